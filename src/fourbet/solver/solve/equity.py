"""Each hand's all-in equity against a range."""

import itertools

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.batch import score_holes
from fourbet.cards.holes import HOLE_COUNT, HOLES
from fourbet.cards.ranking import Ranking
from fourbet.jit import kernel
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats


def pot_shares(board: Board, ranking: Ranking) -> Floats:
    """[hole, opposing hole]: the mean share of the pot, or 0 if the two cannot be dealt."""
    runouts = itertools.combinations(set(range(52)).difference(board), 5 - len(board))
    halves = np.zeros((HOLE_COUNT, HOLE_COUNT), np.int16)
    for runout in runouts:
        _add_showdown(score_holes(board + runout, ranking), halves)
    apart = (HOLES[:, None, :, None] != HOLES[None, :, None, :]).all(axis=(2, 3))
    return np.asarray(apart * halves / np.maximum(halves + halves.T, 1), np.float32)


@kernel
def _add_showdown(scores: NDArray[np.uint16], halves: NDArray[np.int16]) -> None:
    """A win counts two halves, and a tie one. A hole that the board blocks has no score."""
    for hole, own in enumerate(scores):
        row = halves[hole]
        for other in range(len(scores) if own else 0):
            score = scores[other]
            row[other] += np.int16(score > 0) * (np.int16(own > score) + np.int16(own >= score))
