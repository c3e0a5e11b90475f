"""How strong each hand is, or will be by the river: the features that the abstraction clusters.

All of it is integer arithmetic, so that every machine puts a hand in the same bucket.
"""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.batch import fill_hole_scores
from fourbet.cards.holes import HOLE_COUNT, HOLES
from fourbet.cards.isomorphism import HOLE_MAPS, canonical
from fourbet.cards.ranking import Ranking
from fourbet.cards.tables import Tables, load_tables
from fourbet.jit import kernel
from fourbet.solver.deck import Board

RIVER_HANDS = 1081
_RIVERS_A_HAND = 46

# Strength runs from 0 to 255. It is indexed by twice the hands that are better plus those level,
# and stretched at the top, where the raising wars tell the best few hands apart.
STRENGTH = np.array(
    [255 - math.isqrt(255**2 * ahead // (2 * RIVER_HANDS)) for ahead in range(2 * RIVER_HANDS + 1)],
    np.uint8,
)

# [2, hand]: the mean and the standard deviation of each hand's strength on the river.
StrengthMoments = NDArray[np.uint8]


def river_moments(board: Board, order: Ranking) -> StrengthMoments:
    moments = np.zeros((2, HOLE_COUNT), np.uint8)
    _fill_strengths(load_tables(order), HOLES, STRENGTH, np.array(board, np.uint8), moments[0])
    return moments


def turn_moments(board: Board, order: Ranking) -> StrengthMoments:
    representative, renaming = canonical(board)
    return np.asarray(_canonical_turn_moments(representative, order).take(HOLE_MAPS[renaming], 1))


def combine(all_moments: NDArray[np.uint8], possible: int) -> StrengthMoments:
    """The outlook before a card, from those after it: [card, 2, hand], zero where blocked.

    Each hand can meet `possible` of the cards.
    """
    after = all_moments.astype(np.int32)
    total = after[:, 0].sum(axis=0, dtype=np.int64)
    squares = (after * after).sum(axis=(0, 1), dtype=np.int64)
    deviation = np.sqrt(np.maximum(possible * squares - total * total, 0)).astype(np.int64)
    return np.array((np.stack([total, deviation]) + possible // 2) // possible, np.uint8)


def moments_by_river(turn: Board, order: Ranking) -> NDArray[np.uint8]:
    """[card, 2, hand]: the outlook after each river card; zero for the cards of the board."""
    all_moments = np.zeros((52, 2, HOLE_COUNT), np.uint8)
    _fill_rivers(load_tables(order), HOLES, STRENGTH, np.array((*turn, 0), np.uint8), all_moments)
    return all_moments


@functools.cache
def _canonical_turn_moments(turn: Board, order: Ranking) -> StrengthMoments:
    return combine(moments_by_river(turn, order), _RIVERS_A_HAND)


@kernel
def sort_by_score(scores: NDArray[np.uint16]) -> NDArray[np.int32]:
    """The hands from weakest to strongest, by a stable radix sort."""
    order, spare = np.arange(len(scores), dtype=np.int32), np.empty(len(scores), np.int32)
    for shift in (0, 8):
        starts = np.zeros(257, np.int32)
        for score in scores:
            starts[(score >> shift & 255) + 1] += 1
        for digit in range(256):
            starts[digit + 1] += starts[digit]
        for hand in order:
            digit = scores[hand] >> shift & 255
            spare[starts[digit]] = hand
            starts[digit] += 1
        order, spare = spare, order
    return order


@kernel
def _fill_strengths(
    tables: Tables,
    holes: NDArray[np.uint8],
    scale: NDArray[np.uint8],
    board: NDArray[np.uint8],
    strengths: NDArray[np.uint8],
) -> None:
    scores = np.empty(len(holes), np.uint16)
    fill_hole_scores(tables, holes, board, scores)
    order = sort_by_score(scores)
    start = len(holes) - RIVER_HANDS  # blocked hands score zero, and come first
    while start < len(holes):
        stop = start + 1
        while stop < len(holes) and scores[order[stop]] == scores[order[start]]:
            stop += 1
        for place in range(start, stop):
            strengths[order[place]] = scale[2 * (len(holes) - stop) + stop - start]
        start = stop


@kernel
def _fill_rivers(
    tables: Tables,
    holes: NDArray[np.uint8],
    scale: NDArray[np.uint8],
    board: NDArray[np.uint8],
    all_moments: NDArray[np.uint8],
) -> None:
    for card in range(52):
        if card != board[0] and card != board[1] and card != board[2] and card != board[3]:
            board[4] = card
            _fill_strengths(tables, holes, scale, board, all_moments[card, 0])
