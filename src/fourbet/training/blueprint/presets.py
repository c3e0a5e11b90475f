"""How large a blueprint is, and how long it trains."""

from typing import NamedTuple

from fourbet.solver.abstraction.clustering import Size


class Preset(NamedTuple):
    sizes: tuple[Size, Size, Size]  # flop, turn, river
    iterations: int
    traversals: int  # the iterations of a small game, each of which walks every board


PRESETS = {
    "quick": Preset((Size(48, 48), Size(48, 40), Size(48, 24)), 100_000, 1000),
    "full": Preset((Size(160, 64), Size(200, 64), Size(256, 30)), 3_000_000, 10_000),
}
