"""What beats what: the definition from which the evaluators' tables are filled.

Ranks here run from 0 (a two) to 12 (an ace).
"""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

Ranking = Literal["poker", "course"]
ACE, FIVE = 12, 3


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


class Made(NamedTuple):
    """A made hand. The better of two compares greater."""

    category: Category
    ranks: tuple[int, ...]  # the ranks that make the category, then the kickers


def made_hand(ranks: Sequence[int], *, suited: bool, order: Ranking) -> Made:
    """The best hand in five to seven cards: all of one suit if `suited`, else with no flush."""
    made = _best_five(ranks, suited, wheel=order == "poker")
    if order == "poker":
        return made
    # The course ignores kickers, and lets the hole cards break ties instead.
    defining = {Category.HIGH_CARD: 0, Category.TWO_PAIR: 2, Category.FULL_HOUSE: 2}
    return Made(made.category, made.ranks[: defining.get(made.category, 1)])


def _best_five(ranks: Sequence[int], suited: bool, wheel: bool) -> Made:
    counts = Counter(ranks)
    descending = sorted(counts, reverse=True)
    straight = _straight_top(descending, wheel)
    if suited:
        if straight:
            return Made(Category.STRAIGHT_FLUSH, straight)
        return Made(Category.FLUSH, tuple(descending[:5]))

    def with_kickers(category: Category, defining: tuple[int, ...], kickers: int) -> Made:
        others = [rank for rank in descending if rank not in defining]
        return Made(category, (*defining, *others[:kickers]))

    first, second, *_ = sorted(descending, key=counts.__getitem__, reverse=True)
    if counts[first] == 4:
        return with_kickers(Category.FOUR_OF_A_KIND, (first,), 1)
    if counts[first] == 3 and counts[second] >= 2:
        return Made(Category.FULL_HOUSE, (first, second))
    if straight:
        return Made(Category.STRAIGHT, straight)
    if counts[first] == 3:
        return with_kickers(Category.THREE_OF_A_KIND, (first,), 2)
    if counts[second] == 2:
        return with_kickers(Category.TWO_PAIR, (first, second), 1)
    if counts[first] == 2:
        return with_kickers(Category.PAIR, (first,), 3)
    return with_kickers(Category.HIGH_CARD, (), 5)


def _straight_top(descending: list[int], wheel: bool) -> tuple[int, ...]:
    for top, bottom in zip(descending, descending[4:], strict=False):
        if top - bottom == 4:
            return (top,)
    if wheel and descending[0] == ACE and descending[-4:] == [FIVE, 2, 1, 0]:
        return (FIVE,)
    return ()
