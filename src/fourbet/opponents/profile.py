"""What has been seen of one player: how their actions and shown hands differ from the usual.

A tendency is the mean of (what they did − what most players do in that spot), shrunk towards zero
while there is little to go on. So a stranger has none, and it does not matter which spots a player
happened to meet.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fourbet.cards.ranking import Category, Made

# What a player last did on this street, or else whether they made the last raise of the one before.
FRESH, LED, CHECKED, CALLED, RAISED = range(5)
SPOTS = (4, 3, 5, 2)  # the range of each field of Context

PRIOR_ACTIONS = 8  # a tendency is halved when it rests on this many
LONG_MEMORY, SHORT_MEMORY = 0.998, 0.9  # the weight that is kept at each new observation


class Context(NamedTuple):
    street: int
    bets_to_call: int  # 0, 1, or 2 for more
    role: int
    heads_up: int


class _Mean:
    """A fading mean of three numbers."""

    __slots__ = ("memory", "sums", "weight")

    def __init__(self, memory: float = LONG_MEMORY) -> None:
        self.memory, self.weight, self.sums = memory, 0.0, (0.0, 0.0, 0.0)

    def add(self, values: Sequence[float]) -> None:
        keep, (first, second, third) = self.memory, self.sums
        self.weight = keep * self.weight + 1
        self.sums = (keep * first + values[0], keep * second + values[1], keep * third + values[2])

    def shrunk(self) -> list[float]:
        weight, (first, second, third) = self.weight + PRIOR_ACTIONS, self.sums
        return [first / weight, second / weight, third / weight]

    def certainty(self) -> float:
        return self.weight / (self.weight + PRIOR_ACTIONS)


class Profile:
    def __init__(self) -> None:
        self.hands = 0
        self._spots: defaultdict[tuple[int, ...], _Mean] = defaultdict(_Mean)
        # By phase: before the flop, after it with no bet to call, and after it with one.
        self._phases = [_Mean() for _ in range(3)]
        self._lately = [_Mean(SHORT_MEMORY) for _ in range(3)]
        self._shown = [_Mean() for _ in range(2)]  # after checking and calling, or after betting

    def note_action(self, spot: Context, surprise: Sequence[float]) -> None:
        """`surprise` is, for fold, call and raise, 1 if it was chosen, less its usual share."""
        phase = _phase(spot)
        for mean in (*self._near(spot), self._phases[phase], self._lately[phase]):
            mean.add(surprise)

    def note_shown(self, ranks: Sequence[int], made: Made, board: Made, *, bet: bool) -> None:
        high, low = ranks
        start = (high + low - 19) / 9 + (high == low)
        nothing = made.category == board.category
        # A pair that the board's highest card beats, or one pair beside the board's own.
        modest = made.category == board.category + 1 <= Category.TWO_PAIR and (
            made.ranks[:1] < board.ranks[:1] or board.category == Category.PAIR
        )
        self._shown[bet].add((start, nothing - 0.15, (not (nothing or modest)) - 0.5))

    def in_spot(self, spot: Context) -> list[float]:
        means = self._near(spot)
        return [*(value for mean in means for value in mean.shrunk()), means[0].certainty()]

    def overall(self) -> list[float]:
        """The leaning to fold and to raise, in each phase."""
        return [value for mean in self._phases for value in mean.shrunk()[::2]]

    def lately(self) -> list[float]:
        return [value for mean in self._lately for value in mean.shrunk()[::2]]

    def shown(self) -> list[float]:
        return [value for mean in self._shown for value in mean.shrunk()]

    def familiarity(self) -> float:
        return self.hands / (self.hands + 50)

    def _near(self, spot: Context) -> tuple[_Mean, ...]:
        """This very spot, the same street and price, and the same role and price on any street."""
        street, price, role, _ = spot
        spots = self._spots
        return spots[spot], spots[street, price], spots[street > 0, price > 0, role]


def _phase(spot: Context) -> int:
    return 0 if spot.street == 0 else 2 if spot.bets_to_call else 1
