"""Showdowns in small games, where a player may have fewer than five cards."""

from collections import Counter
from collections.abc import Sequence

from fourbet.cards.evaluator import made_by, showdown_score
from fourbet.cards.ranking import Category, Made, Ranking

_CATEGORIES = {
    (2,): Category.PAIR,
    (2, 2): Category.TWO_PAIR,
    (3,): Category.THREE_OF_A_KIND,
    (4,): Category.FOUR_OF_A_KIND,
}


def score_hand(hole: Sequence[int], board: Sequence[int], ranking: Ranking) -> int:
    """A number by which the higher hand wins, among hands of as many cards."""
    if len(hole) + len(board) >= 5:
        return showdown_score(hole, board, ranking)
    category, ranks = best_hand((*hole, *board), ranking)
    return category * 13**4 + sum(rank * 13 ** (3 - place) for place, rank in enumerate(ranks))


def best_hand(cards: Sequence[int], ranking: Ranking) -> Made:
    """What `cards` make. A straight or a flush needs five."""
    if len(cards) >= 5:
        return made_by(cards, ranking)
    counts = Counter(card // 4 for card in cards)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    repeats = tuple(counts[rank] for rank in ranks if counts[rank] > 1)
    return Made(_CATEGORIES.get(repeats, Category.HIGH_CARD), tuple(ranks))
