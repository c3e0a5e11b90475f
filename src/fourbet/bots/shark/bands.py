"""Bands of equity. To model an opponent, a hand is no more than its band on each street."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.shark.equities import EQUITY, grades, load_equity_tables
from fourbet.cards.holes import STARTING_HAND
from fourbet.cards.isomorphism import canonical_boards
from fourbet.cards.ranking import Ranking
from fourbet.solver.abstraction.buckets import STARTING_HANDS
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats

# Coarse among the hopeless hands, and finest at the top, where the raising wars are.
EDGES = (
    *np.linspace(0, 0.3, 6, endpoint=False).tolist(),
    *np.linspace(0.3, 0.9, 26, endpoint=False).tolist(),
    *(0.9, 0.92, 0.94, 0.955, 0.97, 0.98, 0.99, 0.996, 1),
)
BANDS = len(EDGES) - 1
MIDDLES = np.add(EDGES[:-1], EDGES[1:]) / 2
BAND_OF_GRADE = np.searchsorted(EDGES[1:-1], EQUITY, side="right").astype(np.uint8)


class Drift(NamedTuple):
    """How hands move between bands as the cards come, over all boards."""

    from_starting: Floats  # [starting hand, band on the flop]
    from_band: Floats  # [street, band, band on the next street]


def bands_on(board: Board, order: Ranking) -> NDArray[np.uint8]:
    """Each hand's band."""
    return BAND_OF_GRADE.take(grades(board, order))


@functools.cache
def drift(order: Ranking, edges: tuple[float, ...] = EDGES) -> Drift:
    """Between these bands, or those with other `edges`."""
    tables, count = load_equity_tables(order), len(edges) - 1
    band_of_grade = np.searchsorted(edges[1:-1], EQUITY, side="right")
    copies = np.array(list(canonical_boards(3).values()))[:, None] * (tables.flops > 0)
    cells = STARTING_HAND.astype(np.intp) * count + band_of_grade[tables.flops]
    starting = np.bincount(cells.ravel(), copies.ravel(), STARTING_HANDS * count).reshape(-1, count)
    members = np.eye(count)[band_of_grade]  # [grade, band]
    examples = np.unique(STARTING_HAND, return_index=True)[1]
    preflop = members[tables.starting[examples]].T @ starting
    steps = np.stack([preflop, *(members.T @ tables.steps @ members)])
    return Drift(
        _normalised(starting), _normalised(steps + np.eye(count))
    )  # an empty band stays put


def _normalised(counts: NDArray[np.number]) -> Floats:
    return np.array(counts / counts.sum(axis=-1, keepdims=True), np.float32)
