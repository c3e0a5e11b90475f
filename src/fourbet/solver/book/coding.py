"""One flop's strategies in about 14 KB: rounded to a few steps, put in order and compressed.

Hands that play alike must be neighbours, so the columns are sorted by flush draw and then by made
hand. That order is part of the stored format.
"""

import functools
import lzma
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.batch import score_holes
from fourbet.cards.holes import HOLES, holes_without
from fourbet.cards.ranking import Ranking
from fourbet.jit import kernel
from fourbet.solver.book.preflop import STARTING_HANDS, Table
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats
from fourbet.solver.search.hands import Indices, card_classes, flush_suits
from fourbet.solver.search.lines import Decision, path_to
from fourbet.solver.search.tables import by_action, path_probs

# A decision is stored as one byte: 16 × the steps of a fold, plus the steps of a raise.
STEPS = 12
Codes = NDArray[np.uint8]

_UNREACHED = 1e-3  # of the likeliest hand's reach; below this, only the favoured action is kept
_LZMA = [{"id": lzma.FILTER_LZMA2, "preset": 9, "dict_size": 1 << 17, "lc": 0, "pb": 0}]
_VALUE_STEP = 0.05  # big blinds


class SolvedFlop(NamedTuple):
    """Both fields are compressed."""

    strategies: bytes
    values: bytes


@functools.lru_cache(maxsize=16)
def stored_columns(flop: Board, ranking: Ranking) -> tuple[Indices, Indices]:
    """One hole of each column, and each hole's column. Suits without a flush draw are merged."""
    suits, on_board = HOLES % 4, np.bincount(np.array(flop) % 4, minlength=4)
    suited = suits[:, :1] == suits[:, 1:]
    draws = (on_board[suits] + suited).max(axis=1).clip(1)
    classes = np.sort(card_classes(flop, flush_suits(flop)).of_card[HOLES], axis=1)
    keys = ((draws << 16 | score_holes(flop, ranking)) << 6 | classes[:, 1]) << 6 | classes[:, 0]
    live = np.flatnonzero(holes_without(flop))
    _, first, inverse = np.unique(keys[live], return_index=True, return_inverse=True)
    column_of = np.zeros(len(HOLES), np.intp)
    column_of[live] = inverse
    return live[first], column_of


def encode(probs: Floats, reach: Floats, position: int) -> Codes:
    """Turn a player's `probs` [column, sequence] into codes [bets made, column].

    `reach` is by column, as the flop begins.
    """
    codes = []
    for bets in range(probs.shape[1] // 3 + 1):
        decision = Decision(position, bets)
        weights = reach * path_probs(probs, position, path_to(decision))
        mixes = by_action(probs, decision)
        unreached = weights <= _UNREACHED * weights.max()
        mixes[unreached] = np.eye(3)[mixes[unreached].argmax(axis=1)]
        folds, raises = (_dither(mixes[:, each] * STEPS, weights) for each in (0, 2))
        codes.append(16 * folds + np.minimum(raises, STEPS - folds))
    return np.array(codes, np.uint8)


def decode(codes: Codes) -> Floats:
    """Turn codes [bets made, column] into probabilities [column, sequence]."""
    folds, raises = np.divmod(codes.T, 16)
    steps = np.stack([folds, STEPS - folds - raises, raises], axis=2)
    return np.asarray(steps.reshape(len(steps), -1)[:, 1:-1] / np.float32(STEPS))


def compress(codes: Sequence[Codes]) -> bytes:
    return lzma.compress(np.concatenate(codes).tobytes(), lzma.FORMAT_RAW, filters=_LZMA)


def decompress(packed: bytes, columns: int) -> Codes:
    """The codes that were compressed, one after another: [decision, column]."""
    flat = lzma.decompress(packed, lzma.FORMAT_RAW, filters=_LZMA)
    return np.frombuffer(flat, np.uint8).reshape(-1, columns)


def compress_values(values: Table) -> bytes:
    """`values` is [line, position, starting hand]. Each is stored as its change from the last."""
    steps = np.rint(values / _VALUE_STEP).transpose(1, 0, 2).reshape(-1, STARTING_HANDS)
    changes = np.diff(steps, axis=0, prepend=0).astype(np.int16)
    low_and_high = np.stack(np.divmod(changes + 128, 256)[::-1]).astype(np.uint8)
    return compress([low_and_high])


def decompress_values(packed: bytes) -> Table:
    low, high = np.split(decompress(packed, STARTING_HANDS), 2)
    steps = np.cumsum(256 * high.astype(np.int8).astype(int) + low - 128, axis=0)
    return np.asarray(_VALUE_STEP * steps.reshape(2, -1, STARTING_HANDS).transpose(1, 0, 2))


@kernel
def _dither(steps: Floats, weights: Floats) -> Indices:
    """Round each number up or down, so that the weighted errors of neighbours cancel.

    Like hands often mix alike, and rounding them all one way would unbalance the range.
    """
    rounded, carried = np.zeros(len(steps), np.intp), 0.0
    for column, wanted in enumerate(steps):
        choice = np.rint(wanted)
        if abs(wanted - choice) > 0.1 and weights[column] > 0:
            choice = min(
                max(np.rint(wanted + carried / weights[column]), wanted // 1), wanted // 1 + 1
            )
        carried += (wanted - choice) * weights[column]
        rounded[column] = choice
    return rounded
