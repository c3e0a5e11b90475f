"""Stand-ins: a crude model of how anyone plays, quick enough to finish a hand many times over.

A stand-in looks only at the class of its hand, the street and the bets so far.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLES
from fourbet.cards.ranges import starting_percentiles
from fourbet.jit import inlined

CLASSES = 8
AIR, OVERCARD, DRAW, WEAK_PAIR, SECOND_PAIR, TOP_PAIR, TWO_PAIR, MONSTER = range(CLASSES)
BET_LEVELS = 3  # no bet, one, and more

_PREFLOP_EDGES = (0.025, 0.06, 0.12, 0.2, 0.3, 0.45, 0.65)  # shares of hands that are better
_SUIT = 0x1FFF
_ACE = 1 << 12

# Percentages by [street, bets so far, class], from the weakest class up.
_FOLDS = (
    ((90, 80, 62, 35, 10, 2, 0, 0), (85, 72, 60, 48, 32, 10, 2, 0), (95, 92, 85, 75, 55, 30, 8, 0)),
    ((0,) * 8, (60, 35, 5, 12, 4, 0, 0, 0), (60, 40, 5, 20, 8, 1, 0, 0)),
    ((0,) * 8, (80, 55, 10, 25, 10, 2, 0, 0), (80, 70, 15, 45, 25, 6, 1, 0)),
    ((0,) * 8, (90, 60, 90, 25, 12, 3, 1, 0), (90, 80, 90, 50, 35, 12, 3, 0)),
)
_RAISES = (
    ((3, 8, 20, 45, 70, 85, 90, 95), (1, 2, 3, 6, 12, 25, 50, 85), (0, 0, 1, 2, 4, 8, 20, 65)),
    (
        (25, 35, 55, 45, 60, 75, 75, 70),
        (3, 4, 20, 10, 20, 45, 65, 65),
        (2, 2, 10, 4, 8, 25, 50, 60),
    ),
    ((15, 20, 40, 35, 55, 75, 80, 80), (2, 2, 10, 3, 8, 25, 55, 75), (1, 1, 3, 1, 2, 8, 25, 60)),
    ((15, 10, 15, 25, 45, 70, 80, 85), (2, 1, 2, 2, 4, 15, 45, 75), (1, 1, 1, 1, 1, 4, 15, 50)),
)


@functools.cache
def typical_play() -> NDArray[np.float64]:
    """[street, bets so far, class, action]"""
    folds, raises = np.array(_FOLDS) / 100, np.array(_RAISES) / 100
    return np.stack([folds, 1 - folds - raises, raises], axis=-1)


@functools.cache
def preflop_classes() -> NDArray[np.int64]:
    """[card, card]"""
    classes = np.zeros((52, 52), np.int64)
    by_hand = CLASSES - 1 - np.searchsorted(_PREFLOP_EDGES, starting_percentiles())
    classes[HOLES[:, 0], HOLES[:, 1]] = classes[HOLES[:, 1], HOLES[:, 0]] = by_hand
    return classes


@inlined
def postflop_class(hole: int, board: int, has_cards_to_come: bool) -> int:
    """Cards are sets, as in Tables.masks. Only what the hole cards add to the board counts."""
    held, shown = _ranks(hole), _ranks(board)
    suited = 0
    for shift in range(0, 64, 16):
        suited = max(suited, _BITS[(hole | board) >> shift & _SUIT] * (hole >> shift & _SUIT != 0))
    outs = _STRAIGHT_OUTS[held | shown] - _STRAIGHT_OUTS[shown]
    is_pocket_pair, hits = _BITS[held] == 1, held & shown
    if suited >= 5 or outs > 2 or hits & _paired_ranks(board) or (is_pocket_pair and hits):
        return MONSTER
    if _BITS[hits] == 2:
        return TWO_PAIR
    pair = held if is_pocket_pair else hits
    higher = _BITS[shown & -pair & ~pair]
    if pair and higher <= 1:
        return int(TOP_PAIR - higher)
    if has_cards_to_come and (suited == 4 or outs == 2):
        return DRAW
    if pair:
        return WEAK_PAIR
    return OVERCARD if held > shown or held & _ACE else AIR


@inlined
def _ranks(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & _SUIT


@inlined
def _paired_ranks(cards: int) -> int:
    low, high = cards | cards >> 16, cards & cards >> 16
    return (high | high >> 32 | low & low >> 32) & _SUIT


def _straight_outs() -> NDArray[np.int8]:
    """By set of ranks: how many ranks would make a straight, up to 2, or 5 if there is one."""
    ranks = np.arange(_SUIT + 1)
    runs = [31 << low for low in range(9)] + [_ACE | 15]
    made = np.any([ranks & run == run for run in runs], axis=0)
    outs = np.sum([made[ranks | 1 << rank] for rank in range(13)], axis=0)
    return np.where(made, 5, np.minimum(outs, 2)).astype(np.int8)


_BITS = np.array([ranks.bit_count() for ranks in range(_SUIT + 1)], np.int8)
_STRAIGHT_OUTS = _straight_outs()
