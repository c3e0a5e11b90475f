"""A blueprint in training, and its checkpoint."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fourbet.game.rules import Rules, rules_from_json, rules_to_json
from fourbet.solver.abstraction.buckets import Abstraction
from fourbet.solver.blueprint import ALL_ROWS, Bucketed, Rows
from fourbet.solver.cfr.solver import Tables, average_strategy, new_tables
from fourbet.solver.lanes import Floats
from fourbet.solver.tree import betting_tree
from fourbet.storage import Format

CHECKPOINT = Format("blueprint checkpoint", 1)


@dataclass
class State(Bucketed):
    rules: Rules
    preset: str
    seed: int
    abstraction: Abstraction
    iterations: int = 0
    core_seconds: float = 0.0
    commands: list[str] = field(default_factory=list)
    curve: list[dict[str, float]] = field(default_factory=list)
    tables: Tables = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.tables = new_tables(betting_tree(self.rules), self.abstraction)

    def probs(self, street: int, texture: int, rows: Rows = ALL_ROWS) -> Floats:
        regrets, averages = (kind[street][texture] for kind in self.tables[:2])
        return average_strategy(betting_tree(self.rules)[street], regrets, averages)[rows]

    def record(self) -> dict[str, Any]:
        """How it was trained."""
        return {name: getattr(self, name) for name in _RECORDED}

    def save(self, path: Path) -> None:
        content = {"rules": rules_to_json(self.rules), **self.record()}
        CHECKPOINT.save_arrays(path, content, self.abstraction.arrays() | named(self.tables))


_RECORDED = ("preset", "seed", "iterations", "core_seconds", "commands", "curve")


def load_state(path: Path) -> State:
    content, arrays = CHECKPOINT.load_arrays(path)
    rules = rules_from_json(content.pop("rules"))
    cards = {name: array for name, array in arrays.items() if "." not in name}
    state = State(rules, abstraction=Abstraction(rules.showdown, **cards), **content)
    for name, table in named(state.tables).items():
        table[:] = arrays.pop(name)
    return state


def named(tables: Tables) -> dict[str, Floats]:
    return {
        f"{kind}.{street}": table
        for kind, by_street in tables._asdict().items()
        for street, table in enumerate(by_street)
    }
