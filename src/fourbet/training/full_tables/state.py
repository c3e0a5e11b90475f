"""A full-table blueprint in training, and its checkpoint."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fourbet.game.rules import Rules, rules_from_json, rules_to_json
from fourbet.solver.blueprint import Codes
from fourbet.solver.multiway.blueprint import TableBlueprint, encode
from fourbet.solver.multiway.boards import HoldemBoards
from fourbet.solver.multiway.buckets import TableAbstraction
from fourbet.solver.multiway.solver import RegretTables
from fourbet.solver.multiway.tree import Tree
from fourbet.storage import Arrays, Format

CHECKPOINT = Format("full-table checkpoint", 1)

_RECORDED = ("seats", "seed", "iterations", "target", "core_seconds", "commands", "curve")
_SUMS = ("regrets", "averages", "visits")


@dataclass
class TableState:
    rules: Rules
    seats: list[int]  # the sizes of table that it trains at, equally often
    seed: int
    boards: HoldemBoards
    tables: RegretTables
    last_point: tuple[Tree, Codes]  # the strategy at the learning curve's last point
    iterations: int = 0  # traversals
    target: int = 0  # the traversals that were last asked for
    core_seconds: float = 0.0
    commands: list[str] = field(default_factory=list)
    curve: list[dict[str, float]] = field(default_factory=list)

    def record(self) -> dict[str, Any]:
        """How it was trained."""
        return {name: getattr(self, name) for name in _RECORDED}

    def blueprint(self) -> TableBlueprint:
        codes = encode(self.tables.average_policy(self.iterations))
        cards, tree = self.boards.abstraction, self.tables.tree
        return TableBlueprint(self.rules, max(self.seats), cards, tree, codes, self.record())

    def save(self, path: Path) -> None:
        last_tree, last_codes = self.last_point
        groups: dict[str, Arrays] = {
            "cards": self.boards.abstraction.arrays(),
            "tree": self.tables.tree._asdict(),
            "sums": {name: getattr(self.tables, name) for name in _SUMS},
            "last_tree": last_tree._asdict(),
        }
        arrays = {
            f"{group}.{name}": groups[group][name] for group in groups for name in groups[group]
        }
        arrays |= {"turn_buckets": self.boards.turn_buckets, "last_codes": last_codes}
        CHECKPOINT.save_arrays(path, {"rules": rules_to_json(self.rules), **self.record()}, arrays)


def load_state(path: Path) -> TableState:
    content, arrays = CHECKPOINT.load_arrays(path)

    def group(prefix: str) -> Arrays:
        return {key.split(".")[1]: arrays[key] for key in arrays if key.startswith(f"{prefix}.")}

    return TableState(
        rules_from_json(content.pop("rules")),
        boards=HoldemBoards(TableAbstraction(**group("cards")), arrays["turn_buckets"]),
        tables=RegretTables(Tree(**group("tree")), **group("sums")),
        last_point=(Tree(**group("last_tree")), arrays["last_codes"]),
        **content,
    )
