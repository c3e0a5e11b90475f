"""How much work goes into a flop book."""

from typing import NamedTuple

from fourbet.solver.book.solving import FlopEffort, LaterStreets
from fourbet.training.book.preflop import Sampling


class Preset(NamedTuple):
    preflop: Sampling
    flops: FlopEffort


PRESETS = {
    "quick": Preset(
        Sampling(12, 80, LaterStreets(8, 2, 2)), FlopEffort(50, 20, LaterStreets(8, 2, 2))
    ),
    "full": Preset(
        Sampling(48, 200, LaterStreets(9, 2, 2)), FlopEffort(200, 40, LaterStreets(16, 3, 3))
    ),
}
