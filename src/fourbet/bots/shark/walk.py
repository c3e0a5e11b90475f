"""The kernels of the search: down and up one street's tree for many lines, and across a river.

`reach` is the probability that the opponent holds each band and has taken this line. A value is in
big blinds won, weighted by it, and is worked out for several *cases* of our own cards at once.
"""

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.shark.spots import SeatTree
from fourbet.jit import kernel
from fourbet.solver.lanes import Floats

_CALL = 1


@kernel
def forward_reach(
    seat_tree: SeatTree, lines: NDArray[np.int64], reach: Floats, policy: Floats, all_in: float
) -> tuple[Floats, Floats]:
    """From `reach` [line, band]: its sum at each fold [line, node], and [line, close, band].

    Once the stake is `all_in`, the opponent has nothing left to decide.
    """
    tree, bands = seat_tree.tree, reach.shape[1]
    folded = np.zeros((len(lines), len(tree.parent)), np.float32)
    closed = np.empty((len(lines), len(tree.call_leaves), bands), np.float32)
    at = np.empty((len(tree.parent), bands), np.float32)
    for place, line in enumerate(lines):
        for band in range(bands):
            at[0, band] = reach[place, band]
        for node in range(1, len(at)):
            parent, row = tree.parent[node], seat_tree.rows[line, node]
            if tree.stake[parent, line] >= all_in:
                row = len(policy) - (2 if tree.action[node] == _CALL else 1)
            for band in range(bands):
                at[node, band] = at[parent, band] * policy[row, band]
        for node in tree.folds:
            total = np.float32(0)
            for band in range(bands):
                total += at[node, band]
            folded[place, node] = total
        for call_leaf, node in enumerate(tree.call_leaves):
            for band in range(bands):
                closed[place, call_leaf, band] = at[node, band]
    return folded, closed


@kernel
def backward_values(
    seat_tree: SeatTree, lines: NDArray[np.int64], folded: Floats, closed: Floats, all_in: float
) -> Floats:
    """The values [line, node, case] of playing our best, from those [line, close, case]."""
    tree, cases = seat_tree.tree, closed.shape[2]
    values = np.empty((len(lines), len(tree.parent), cases), np.float32)
    for place, line in enumerate(lines):
        at = values[place]
        for node in tree.folds:
            won = folded[place, node] * min(tree.stake[node, line], all_in)
            for case in range(cases):
                at[node, case] = -won if tree.actor[node] == seat_tree.seat else won
        for call_leaf, node in enumerate(tree.call_leaves):
            for case in range(cases):
                at[node, case] = closed[place, call_leaf, case]
        for node in tree.decisions[::-1]:
            first = tree.first_child[node]
            for case in range(cases):
                at[node, case] = at[first, case]
            for child in range(first + 1, tree.first_child[node + 1]):
                if tree.actor[child] != seat_tree.seat:
                    for case in range(cases):
                        at[node, case] += at[child, case]
                elif tree.legal_mask[child, line] and tree.stake[node, line] < all_in:
                    for case in range(cases):
                        at[node, case] = max(at[node, case], at[child, case])
                elif tree.action[child] == _CALL:
                    for case in range(cases):
                        at[node, case] = at[child, case]
    return values


@kernel
def river_transitions(
    finals: NDArray[np.uint8],
    band_of_grade: NDArray[np.uint8],
    bands: NDArray[np.uint8],
    weights: Floats,
    hand: int,
) -> tuple[Floats, Floats]:
    """For each river's grades in `finals`, the `weights` [river, band now, band then].

    Also their sums [river, band then], counted for us where `hand` wins and against where it loses.
    """
    size = band_of_grade[-1] + 1
    moves = np.zeros((len(finals), size, size), np.float32)
    leads = np.zeros((len(finals), size), np.float32)
    for river, grades in enumerate(finals):
        for other, grade in enumerate(grades):
            weight, band = weights[other] * (grade > 0), band_of_grade[grade]
            moves[river, bands[other], band] += weight
            leads[river, band] += weight * (int(grades[hand] > grade) - int(grades[hand] < grade))
    return moves, leads
