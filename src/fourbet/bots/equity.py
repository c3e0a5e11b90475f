"""The yardstick that plays its cards, and ignores what the betting says of the others'."""

import random

from fourbet.game.actions import CALL, FOLD, RAISE, Action
from fourbet.game.view import View
from fourbet.odds.random_hands import equity_against_random

SAMPLES = 500
RAISING_EDGE = 1.3  # times an even share of the pot


class EquityBot:
    """Raises well above an even share, and otherwise calls when the pot odds are good enough."""

    def __init__(self, seed: int = 0) -> None:
        self._random = random.Random(seed)

    def act(self, view: View) -> Action:
        players = view.folded.count(False)
        equity = equity_against_random(
            view.hole,
            view.board,
            players - 1,
            seed=self._random.getrandbits(32),
            samples=SAMPLES,
            order=view.rules.showdown,
        )
        if equity > RAISING_EDGE / players:
            return RAISE if RAISE in view.legal else CALL
        return CALL if equity >= view.to_call / (view.pot + view.to_call) else FOLD
