"""Order the combos as a player would: by what each has made, and by what it draws to."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.batch import score_holes
from fourbet.cards.holes import HOLE_COUNT, HOLES
from fourbet.cards.notation import Cards
from fourbet.cards.ranges import starting_percentiles
from fourbet.cards.ranking import Ranking
from fourbet.jit import kernel

LEVELS = 256  # level 0 is for the pairs that the board blocks
_FLUSH_OUTS = 9
_VALUE_OF_AN_OUT = {3: 0.04, 4: 0.025, 5: 0.0}  # by the size of the board


class HandOrdering(NamedTuple):
    """Arrays by the pairs in HOLES."""

    levels: NDArray[np.uint8]
    outs: NDArray[np.uint8]  # cards that would complete a straight or a flush


@functools.lru_cache(maxsize=1024)
def hand_ordering(board: Cards, order: Ranking) -> HandOrdering:
    outs = np.zeros(HOLE_COUNT, np.uint8)
    if not board:
        return HandOrdering((LEVELS - (LEVELS - 1) * starting_percentiles()).astype(np.uint8), outs)
    if len(board) < 5:
        _count_outs(HOLES, np.array(board, np.uint8), _completing_ranks(order), outs)
    levels = np.empty(HOLE_COUNT, np.uint8)
    _set_levels(score_holes(board, order), outs, _VALUE_OF_AN_OUT[len(board)], levels)
    return HandOrdering(levels, outs)


@functools.cache
def _completing_ranks(order: Ranking) -> NDArray[np.uint8]:
    """For each set of ranks, a bit a rank, how many other ranks would make it a straight."""
    straights = [0b11111 << low for low in range(9)] + [0b1_0000_0000_1111] * (order == "poker")
    sets = np.arange(2**13)
    is_straight = np.any([sets & straight == straight for straight in straights], axis=0)
    completing = sum(is_straight[sets | 1 << rank].astype(np.uint8) for rank in range(13))
    return np.where(is_straight, 0, completing).astype(np.uint8)


@kernel
def _count_outs(
    holes: NDArray[np.uint8],
    board: NDArray[np.uint8],
    completing: NDArray[np.uint8],
    outs: NDArray[np.uint8],
) -> None:
    ranks, suited = 0, np.zeros(4, np.int64)
    for card in board:
        ranks |= 1 << (card >> 2)
        suited[card & 3] += 1
    for hole in range(len(holes)):
        first, second = holes[hole, 0], holes[hole, 1]
        held = 1 + (first & 3 == second & 3)
        flush_draw = (suited[first & 3] + held == 4) | (suited[second & 3] + held == 4)
        with_hole = ranks | 1 << (first >> 2) | 1 << (second >> 2)
        own_ranks = max(np.int64(completing[with_hole]) - completing[ranks], 0)
        outs[hole] = _FLUSH_OUTS * flush_draw + (4 - flush_draw) * own_ranks


@kernel
def _set_levels(
    scores: NDArray[np.uint16], outs: NDArray[np.uint8], out_value: float, levels: NDArray[np.uint8]
) -> None:
    up_to = np.zeros(scores.max() + 1, np.int16)  # how many hands score at most so much
    for score in scores:
        up_to[score] += 1
    possible = up_to[0] = 0
    for score in range(1, len(up_to)):
        possible += up_to[score]
        up_to[score] = possible
    for hole in range(len(scores)):
        # Beating three random hands spreads out the top, where the hands that play on lie.
        made = (up_to[scores[hole]] / possible) ** 3
        strength = made + (1 - made) * out_value * outs[hole]
        levels[hole] = (scores[hole] > 0) * (1 + (LEVELS - 2) * strength)
