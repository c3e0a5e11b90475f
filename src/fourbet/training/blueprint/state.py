"""A blueprint in training, and its checkpoint."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fourbet.game.rules import Rules, rules_from_json, rules_to_json
from fourbet.solver.abstraction.buckets import Abstraction, Bucketing
from fourbet.solver.abstraction.small import small_abstraction
from fourbet.solver.blueprint import ALL_ROWS, Bucketed, Rows
from fourbet.solver.cfr.solver import Learner, Tables, new_tables
from fourbet.solver.cfr.variant import SAMPLED_DEFAULT
from fourbet.solver.lanes import Floats
from fourbet.solver.tree import betting_tree
from fourbet.storage import Format

# Version 1 names no variant, and had the one that `State` defaults to.
CHECKPOINT = Format("blueprint checkpoint", 2)


@dataclass
class State(Bucketed):
    """The regrets and average strategy so far, with the settings of their run."""

    rules: Rules
    preset: str
    seed: int
    abstraction: Bucketing
    iterations: int = 0
    core_seconds: float = 0.0
    commands: list[str] = field(default_factory=list)
    curve: list[dict[str, float]] = field(default_factory=list)
    variant: str = str(SAMPLED_DEFAULT)
    tables: Tables = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.tables = new_tables(betting_tree(self.rules), self.abstraction)

    def probs(self, street: int, texture: int, rows: Rows = ALL_ROWS) -> Floats:
        return Learner(self.rules, self.abstraction, self.tables).probs(street, texture, rows)

    def record(self) -> dict[str, Any]:
        """The run's settings and progress, as they are stored beside the weights."""
        return {name: getattr(self, name) for name in _RECORDED}

    def save(self, path: Path) -> None:
        content = {"rules": rules_to_json(self.rules), **self.record()}
        cards = self.abstraction.arrays() if isinstance(self.abstraction, Abstraction) else {}
        CHECKPOINT.save_arrays(path, content, cards | named(self.tables))


_RECORDED = ("preset", "variant", "seed", "iterations", "core_seconds", "commands", "curve")


def load_state(path: Path) -> State:
    content, arrays = CHECKPOINT.load_arrays(path)
    rules = rules_from_json(content.pop("rules"))
    cards = {name: array for name, array in arrays.items() if "." not in name}
    abstraction = Abstraction(rules.showdown, **cards) if cards else small_abstraction(rules)
    state = State(rules, abstraction=abstraction, **content)
    for name, table in named(state.tables).items():
        table[:] = arrays.pop(name)
    return state


def named(tables: Tables) -> dict[str, Floats]:
    """Every table, under its key in a checkpoint."""
    return {
        f"{kind}.{street}": table
        for kind, by_street in tables._asdict().items()
        for street, table in enumerate(by_street)
    }
