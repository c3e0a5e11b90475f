"""The trained strategy of a small game, stored finely enough to keep a solution exact."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourbet.game.rules import Rules, rules_from_json, rules_to_json
from fourbet.solver.abstraction.small import small_abstraction
from fourbet.solver.blueprint import ALL_ROWS, Bucketed, Rows, require_trained_for
from fourbet.solver.lanes import Floats
from fourbet.storage import Format

# Its tables are indexed by `small_abstraction`, so a change there needs a new version here.
SMALL_FORMAT = Format("small-game blueprint", 1)
_STEPS = 2**16 - 1


@dataclass(eq=False)
class SmallBlueprint(Bucketed):
    rules: Rules
    steps: Sequence[NDArray[np.uint16]]  # by street: [texture, history, cluster, action]
    record: Mapping[str, Any]  # how it was trained

    def __post_init__(self) -> None:
        self.abstraction = small_abstraction(self.rules)

    @classmethod
    def of(cls, source: Bucketed, record: Mapping[str, Any]) -> "SmallBlueprint":
        """The strategy that `source` has now."""
        probs = (
            np.stack([source.probs(street, texture) for texture in range(textures)])
            for street, (textures, _) in enumerate(source.abstraction.sizes)
        )
        return cls(
            source.rules, [np.rint(each * _STEPS).astype(np.uint16) for each in probs], record
        )

    def probs(self, street: int, texture: int, rows: Rows = ALL_ROWS) -> Floats:
        steps = self.steps[street][texture][rows].astype(np.float32)
        return np.asarray(steps / steps.sum(axis=2, keepdims=True))

    def save(self, path: Path) -> None:
        arrays = {f"strategy.{street}": steps for street, steps in enumerate(self.steps)}
        content = {"rules": rules_to_json(self.rules), "training": self.record}
        SMALL_FORMAT.save_arrays(path, content, arrays)


def load_small_blueprint(rules: Rules, path: Path) -> SmallBlueprint:
    """The blueprint at `path`, provided that it plays these rules."""
    content, arrays = SMALL_FORMAT.load_arrays(path)
    trained = rules_from_json(content["rules"])
    require_trained_for(rules, trained, path)
    steps = [arrays[f"strategy.{street}"] for street in range(len(arrays))]
    return SmallBlueprint(trained, steps, content["training"])
