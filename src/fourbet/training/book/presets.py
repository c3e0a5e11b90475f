"""How much work goes into a flop book."""

from typing import NamedTuple

from fourbet.solver.book.solving import Effort, Lookahead
from fourbet.training.book.preflop import Sampling


class Preset(NamedTuple):
    preflop: Sampling
    flops: Effort


PRESETS = {
    "quick": Preset(Sampling(12, 80, Lookahead(8, 2, 2)), Effort(50, 20, Lookahead(8, 2, 2))),
    "full": Preset(Sampling(48, 200, Lookahead(9, 2, 2)), Effort(200, 40, Lookahead(16, 3, 3))),
}
