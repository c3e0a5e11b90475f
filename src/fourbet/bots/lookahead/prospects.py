"""What our cards are worth now, and after the next deal: the search's chance node."""

import functools
import random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.batch import score_holes
from fourbet.cards.holes import hole_index, holes_without
from fourbet.cards.notation import DECK, Cards
from fourbet.cards.ranking import Ranking

BUCKET_EDGES = (0.4, 0.65, 0.85)
FLOPS_SAMPLED = 200


class Bucket(NamedTuple):
    """Deals that leave our hand about equally strong."""

    prob: float
    strength: float


class Prospects(NamedTuple):
    strength: float  # the chance of being ahead of a random hand
    potential: float  # the strength that the next deal adds on average, counting gains alone
    buckets: tuple[Bucket, ...]


def prospects(hole: Cards, board: Cards, order: Ranking) -> Prospects:
    if not board:  # only the ranks count, and whether the suits match
        low, high = sorted(card - card % 4 for card in hole)
        hole = DECK[low], DECK[high + (hole[0].suit != hole[1].suit)]
    return _prospects(hole, board, order)


@functools.lru_cache(maxsize=2**15)
def _prospects(hole: Cards, board: Cards, order: Ranking) -> Prospects:
    unseen = [card for card in DECK if card not in hole + board]
    if not board:
        sample = random.Random(0).sample
        later = _strengths(hole, [tuple(sample(unseen, 3)) for _ in range(FLOPS_SAMPLED)], order)
        now = later.mean()
    else:
        (now,) = _strengths(hole, [board], order)
        if len(board) == 5:
            return Prospects(float(now), 0.0, ())
        later = _strengths(hole, [(*board, card) for card in unseen], order)
    bucket_of = np.digitize(later, BUCKET_EDGES)
    groups = [later[bucket_of == bucket] for bucket in np.unique(bucket_of)]
    buckets = tuple(Bucket(len(group) / len(later), float(group.mean())) for group in groups)
    return Prospects(float(now), float(np.maximum(later - now, 0).mean()), buckets)


def _strengths(hole: Cards, boards: list[Cards], order: Ranking) -> NDArray[np.float64]:
    """On each board, the share of opposing hands that ours beats. A tie counts half."""
    scores = np.array([score_holes(board, order) for board in boards])
    ours, theirs = scores[:, [hole_index(hole)]], scores[:, holes_without(hole)]
    possible = np.count_nonzero(theirs, axis=1)  # a hand that the board blocks scores 0
    losses = np.count_nonzero(theirs > ours, axis=1) + np.count_nonzero(theirs == ours, axis=1) / 2
    return np.asarray(1 - losses / possible)
