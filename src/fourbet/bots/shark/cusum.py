"""Check that countering pays, since an opponent may be sounder than it looks, or counter back."""

from fourbet.bots.shark.equities import EQUITY, grades
from fourbet.bots.shark.spots import Spots
from fourbet.cards.holes import hole_index
from fourbet.cards.notation import Cards
from fourbet.cards.ranking import Ranking
from fourbet.game.hand import BOARD_SIZES

_THRESHOLD = 4.0  # the log-likelihood ratio of winning nothing to winning the target
_TARGET_SHARE = 0.6  # of the model's expected value, which is optimistic
_FIRST_REST = 50  # hands. Each later rest is twice as long.
_FIRST_VARIANCE, _VARIANCE_MEMORY = 12.0, 0.98  # in big blinds squared
_STAKE_TO_COME = (3.0, 3.0, 2.5, 1.0)  # by street, roughly, in big blinds


class WinningsTest:
    """Page's CUSUM test, over the hands in which the counter-strategy played."""

    def __init__(self) -> None:
        self.rest = 0  # hands until the counter-strategy may play again
        self._next_rest = _FIRST_REST
        self._cusum = 0.0
        self._variance = _FIRST_VARIANCE

    def enter(self, won: float, expected: float) -> None:
        target = _TARGET_SHARE * expected
        self._variance += (1 - _VARIANCE_MEMORY) * ((won - target) ** 2 - self._variance)
        self._cusum = max(self._cusum + target * (target / 2 - won) / self._variance, 0)
        if self._cusum > _THRESHOLD:
            self.rest, self._next_rest = self._next_rest, 2 * self._next_rest
            self._cusum = _THRESHOLD / 2

    def sit_out(self) -> None:
        self.rest = max(self.rest - 1, 0)


def luck_of_cards(spots: Spots, order: Ranking, hole: Cards, board: Cards, history: str) -> float:
    """About what our own cards were worth in a hand, in big blinds. It averages zero."""
    starts = [0, *(place + 1 for place, letter in enumerate(history) if letter == "/")]
    luck, before = 0.0, 0.5
    for start, size, to_come in zip(starts, BOARD_SIZES, _STAKE_TO_COME, strict=False):
        if spot := spots.by_history.get(history[:start]):
            equity = float(EQUITY[grades(board[:size], order)[hole_index(hole)]])
            luck, before = luck + 2 * (equity - before) * (spot.stake + to_come), equity
    return luck
