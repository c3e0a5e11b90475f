"""Bands of equity. To read an opponent, a hand is no more than its band on each street.

A hand's equity is its probability of beating a random one at the showdown.
"""

from __future__ import annotations

import bisect
import functools
import operator
from typing import List, Sequence

from fourbet.bridges.course.agent.cards import (
    ahead_after_next_card,
    hands_ahead,
    outs,
    percentile,
    starting_hand,
)
from fourbet.bridges.course.agent.tables import data

# They are finer at the top, where the money goes in.
PERCENTS = (0, 14, 24, 32, 38, 44, 50, 56, 62, 68, 74, 80, 86, 91, 95, 98, 100)
EDGES = tuple(percent / 100 for percent in PERCENTS)
BANDS = list(zip(EDGES, EDGES[1:]))

Vector = List[float]  # an entry for each band


def dot(first: Sequence[float], second: Sequence[float]) -> float:
    total: float = sum(map(operator.mul, first, second))
    return total


def times(first: Sequence[float], second: Sequence[float]) -> Vector:
    return list(map(operator.mul, first, second))


def band_of(share: float) -> int:
    return bisect.bisect(EDGES[1:-1], share)


def equity(hole: tuple[int, ...], board: tuple[int, ...]) -> float:
    if not board:
        return float(data("starting equities")[starting_hand(hole)])
    if len(board) == 5:
        return percentile(hands_ahead(hole, board), 5)
    outcomes = next_equities(hole, board)
    return sum(outcomes) / len(outcomes)


@functools.lru_cache(maxsize=4)
def next_equities(hole: tuple[int, ...], board: tuple[int, ...]) -> list[float]:
    """The hand's equity after each card that may come: exact on the river, rough on the turn."""
    equities = []
    for card, ahead in ahead_after_next_card(hole, board).items():
        share = percentile(ahead, len(board) + 1)
        if len(board) == 3:
            made = 0.08 + 0.62 * share + 0.26 * share**2  # a fit to sampled turns
            share = made + (1 - made) * outs(hole, (*board, card)) / 50
        equities.append(share)
    return equities


def carry_forward(probs: Vector, street: int) -> Vector:
    """Turn the probabilities of each band on a street into those on the next."""
    return [dot(probs, sources) for sources in data("arrivals")[street]]


def carry_back(values: Vector, street: int) -> Vector:
    """What each band is worth on a street, given what each is worth on the next."""
    return [dot(moves, values) for moves in data("departures")[street]]


def showdown_edges(share: float) -> Vector:
    """How often a hand of this equity on the river beats each band, less how often it loses."""
    return [min(max(2 * (share - low) / (high - low) - 1, -1), 1) for low, high in BANDS]


def prospect(hole: tuple[int, ...], board: tuple[int, ...]) -> Vector:
    """Our probability of each band on the next street; on the river, our showdown_edges()."""
    if not board:
        return list(data("starting prospects")[starting_hand(hole)])
    if len(board) == 5:
        return showdown_edges(equity(hole, board))
    bands = list(map(band_of, next_equities(hole, board)))
    return [bands.count(band) / len(bands) for band in range(len(BANDS))]
