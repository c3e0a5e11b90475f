"""A player's hands on a board, as the *columns* that the kernels walk.

A suit that can no longer make a flush hardly matters, so the solver may merge the cards of one
rank across such suits. A column then holds all the hands that have the same two *card classes*,
and blocks each opposing column by the share of its hands that it would. With no suits merged, a
class is a card, a column is a hand, and card removal is exact.
"""

import functools
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLES
from fourbet.jit import kernel
from fourbet.solver.deck import Board
from fourbet.solver.lanes import NARROW, Floats, aligned_zeros, padded

ALL_SUITS = frozenset(range(4))

Indices = NDArray[np.intp]


class CardClasses(NamedTuple):
    of_card: Indices  # by card: its class, which is named after one of its cards
    sizes: Indices  # by class: how many of its cards the board leaves

    def survival(self, holes: NDArray[np.uint8], card: int) -> Floats:
        """For hands of the same classes as `holes`, the share that do not hold that card."""
        dealt = self.of_card[card]
        held = (self.of_card[holes] == dealt).sum(axis=1)
        return np.asarray(1 - held / self.sizes[dealt], np.float32)


class Hands(NamedTuple):
    """One player's columns on one board. On the river they run from weakest to strongest."""

    column_of: Indices  # by row of HOLES; -1 where there is none
    holes: Indices  # by column: the row of one of its hands
    cards: Indices  # [column, 2]: its card classes
    shares: Floats  # [column, 3]: one over the size of each class, and over its number of hands
    scores: NDArray[np.uint16]

    def merge(self, weights: Floats) -> Floats:
        """Sum [hole, line] into [column, lane]."""
        merged = aligned_zeros(len(self.holes), padded(weights.shape[1], NARROW))
        _sum_rows(self.column_of, np.ascontiguousarray(weights, np.float32), merged)
        return merged


class Columns(NamedTuple):
    """One player's `Hands` on sibling boards, as the kernels take them."""

    counts: NDArray[np.int32]  # by board
    cards: NDArray[np.uint8]  # [board, column, 2]
    shares: Floats  # [board, column, 3]; the last is zero for a column without a twin
    twins: NDArray[np.uint16]  # [board, column]: the opponent's column of the same two classes
    scores: NDArray[np.uint16]  # [board, column]


def flush_suits(board: Board) -> frozenset[int]:
    """The suits that can still make a flush."""
    to_come = 5 - len(board)
    suits = [card % 4 for card in board]
    return frozenset(suit for suit in range(4) if suits.count(suit) + to_come >= 3)


def card_classes(board: Board, distinct: Collection[int]) -> CardClasses:
    """The classes that keep the `distinct` suits apart, and merge the others."""
    of_card = _class_of_card(frozenset(distinct))
    return CardClasses(of_card, np.bincount(np.delete(of_card, board), minlength=52))


def new_hands(
    classes: CardClasses, possible: NDArray[np.bool_], scores: NDArray[np.uint16] | None = None
) -> Hands:
    """The columns of the `possible` holes. On the river, `scores` has each hole's."""
    first, second = classes.of_card[HOLES].T
    low, high = np.minimum(first, second), np.maximum(first, second)
    paired = low == high
    combinations = classes.sizes[low] * (classes.sizes[high] - paired) >> paired
    keys, kept = low * 52 + high, np.flatnonzero(possible & (combinations > 0))
    example, best = np.full(52 * 52, -1), np.zeros(52 * 52, np.uint16)
    example[keys[kept]] = kept
    if scores is not None:
        unblocked = np.flatnonzero(scores)
        best[keys[unblocked]] = scores[unblocked]
    used = np.flatnonzero(example >= 0)
    used = used[np.argsort(best[used], kind="stable")]
    holes, column_of_key = example[used], np.full(52 * 52, -1)
    column_of_key[used] = np.arange(len(used))
    cards = np.column_stack([low[holes], high[holes]])
    shares = 1 / np.column_stack([classes.sizes[cards], combinations[holes]])
    return Hands(column_of_key[keys], holes, cards, shares.astype(np.float32), best[used])


def stack_columns(own: Sequence[Hands], opposing: Sequence[Hands]) -> Columns:
    counts = np.array([len(hands.holes) for hands in own], np.int32)
    shape = len(own), max(counts.max(), 1)
    cards, shares = np.zeros((*shape, 2), np.uint8), np.zeros((*shape, 3), np.float32)
    twins, scores = np.zeros((2, *shape), np.uint16)
    for board, (hands, others) in enumerate(zip(own, opposing, strict=True)):
        count, twin = counts[board], others.column_of[hands.holes]
        cards[board, :count], shares[board, :count] = hands.cards, hands.shares
        twins[board, :count], scores[board, :count] = np.maximum(twin, 0), hands.scores
        shares[board, :count, 2] *= twin >= 0
    return Columns(counts, cards, shares, twins, scores)


@kernel
def _sum_rows(targets: Indices, rows: Floats, sums: Floats) -> None:
    for row, target in enumerate(targets):
        for lane in range(rows.shape[1] * (target >= 0)):
            sums[target, lane] += rows[row, lane]


@functools.cache
def _class_of_card(distinct: frozenset[int]) -> Indices:
    merged = min(ALL_SUITS - distinct, default=0)
    suits = [suit if suit in distinct else merged for suit in range(4)]
    return np.array([4 * rank + suit for rank in range(13) for suit in suits])
