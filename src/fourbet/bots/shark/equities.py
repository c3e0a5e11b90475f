"""Every hand's equity against a random hand, on any board, fast enough to ask in every hand.

An equity is kept as a *grade*: a byte on the solver's scale of strength, which is finest at the
top. A hand that the board blocks has the grade 0.
"""

import contextlib
import functools
import logging
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT, STARTING_HAND, holes_without
from fourbet.cards.isomorphism import HOLE_MAPS, canonical, canonical_boards
from fourbet.cards.ranking import Ranking
from fourbet.errors import StoredFileError
from fourbet.jit import cache_folder
from fourbet.solver.abstraction.strength import moments_by_river, river_moments
from fourbet.solver.deck import Board
from fourbet.storage import Format

Grades = NDArray[np.uint8]

GRADES = 256
EQUITY = np.array([0, *(1 - (np.arange(254.5, 0, -1) / 255) ** 2)], np.float32)  # by grade
_PARTNERS = (1, 2)  # in a shuffled circle of the unseen cards, each runs out with these next
_CACHE = Format("equity tables", 1, is_cache=True)


class EquityTables(NamedTuple):
    """The equities that are too slow to work out in play."""

    starting: Grades  # [hand]
    flops: Grades  # [canonical flop, hand]
    steps: NDArray[np.float32]  # [2, grade, grade]: how many go from flop to turn, turn to river


@functools.lru_cache(maxsize=8)
def grades(board: Board, order: Ranking) -> Grades:
    """Each hand's grade on a board."""
    if not board:
        return load_equity_tables(order).starting
    if len(board) == 3:
        flop, renaming = canonical(board)
        return np.asarray(
            load_equity_tables(order).flops[_flop_numbers()[flop]].take(HOLE_MAPS[renaming])
        )
    if len(board) == 4:
        return _mean_grades(river_grades(board, order))
    return np.asarray(river_moments(board, order)[0])


@functools.lru_cache(maxsize=2)
def river_grades(turn: Board, order: Ranking) -> Grades:
    """[river card, hand]"""
    return np.ascontiguousarray(moments_by_river(turn, order)[:, 0])


@functools.cache
def load_equity_tables(order: Ranking) -> EquityTables:
    path = cache_folder(__name__) / f"equities-{order}.safetensors"
    try:
        _, arrays = _CACHE.load_arrays(path)
    except StoredFileError:
        logging.getLogger("fourbet").info("Working out equities. This happens only once.")
        arrays = _compute_tables(order)._asdict()
        with contextlib.suppress(StoredFileError):
            _CACHE.save_arrays(path, {}, arrays)
    return EquityTables(**arrays)


def _compute_tables(order: Ranking) -> EquityTables:
    rng = np.random.default_rng(0)
    flops = np.empty((len(canonical_boards(3)), HOLE_COUNT), np.uint8)
    steps = np.zeros((2, GRADES, GRADES), np.float32)
    for number, (flop, copies) in enumerate(canonical_boards(3).items()):
        # Every card comes equally often, which takes most of the error out of so few run-outs.
        cards = rng.permutation([card for card in range(52) if card not in flop]).tolist()
        runouts = [
            (card, cards[place - gap]) for place, card in enumerate(cards) for gap in _PARTNERS
        ]
        finals = np.stack([river_moments((*flop, *runout), order)[0] for runout in runouts])
        flops[number] = _mean_grades(finals)
        turn, river = (*flop, cards[0]), cards[1]
        live, rivers = holes_without((*turn, river)), river_grades(turn, order)
        on_turn = _mean_grades(rivers)[live]
        np.add.at(steps[0], (flops[number, live], on_turn), np.float32(copies))
        np.add.at(steps[1], (on_turn, rivers[river, live]), np.float32(copies))
    weights = np.array(list(canonical_boards(3).values()), np.float32)
    totals, counts = (
        np.bincount(STARTING_HAND, weights @ each) for each in (EQUITY[flops], flops > 0)
    )
    return EquityTables(_grade(totals / counts)[STARTING_HAND], flops, steps)


def _mean_grades(finals: Grades) -> Grades:
    """From each hand's grades after some run-outs, as [run-out, hand]."""
    counts = np.count_nonzero(finals, axis=0)
    means = EQUITY.take(finals).sum(axis=0) / np.maximum(counts, 1)
    return np.asarray(_grade(means) * (counts > 0))


def _grade(equities: NDArray[np.floating]) -> Grades:
    return np.array((255 - np.floor(255 * np.sqrt(1 - equities))).clip(1, 255), np.uint8)


@functools.cache
def _flop_numbers() -> dict[Board, int]:
    return {flop: number for number, flop in enumerate(canonical_boards(3))}
