"""An abstraction of the betting that grows with training, so that no part of it goes untrained.

Every public state maps to a row, which has one information set for each bucket of hands. At first
the rows are just the roots of `features.py`. Once enough visits to a row have shared their next
detail, those states get a row of their own, and the rarer ones stay together in the parent.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import inlined, lean_kernel
from fourbet.solver.multiway.betting import PublicState, Stakes
from fourbet.solver.multiway.features import (
    DETAIL_BITS,
    DETAIL_COUNT,
    DETAIL_VALUES,
    ROOT_SHAPE,
    describe,
    pack,
)

ROOTS = int(np.prod(ROOT_SHAPE))

Indices = NDArray[np.intp]


class Tree(NamedTuple):
    """A row always comes after its parent."""

    children: NDArray[np.uint32]  # [row, detail]: a row, or 0 where there is none
    starts: NDArray[np.int64]  # [row + 1]: each row's first infoset, and then their number


def roots_only(buckets: Sequence[int]) -> Tree:
    """The coarsest tree, for so many buckets on each of the four streets."""
    widths = np.repeat(buckets, ROOTS // len(buckets))
    return Tree(np.zeros((ROOTS, DETAIL_VALUES), np.uint32), np.append(0, np.cumsum(widths)))


def with_children(tree: Tree, parents: Indices, details: Indices) -> Tree:
    """A copy of `tree` with a new row for each of those details of those rows."""
    rows = len(tree.children)
    children = np.pad(tree.children, ((0, len(parents)), (0, 0)))
    children[parents, details] = np.arange(rows, len(children))
    ends = tree.starts[-1] + np.cumsum(np.diff(tree.starts)[parents])
    return Tree(children, np.append(tree.starts, ends))


def parents_of(tree: Tree) -> Indices:
    """By row. A root is its own parent."""
    parents = np.arange(len(tree.children))
    rows, details = np.nonzero(tree.children)
    parents[tree.children[rows, details]] = rows
    return parents


def infosets_of(tree: Tree, row: int) -> slice:
    return slice(*tree.starts[row : row + 2])


@inlined
def descend(tree: Tree, row: int, details: int) -> tuple[int, int]:
    """The row's child for the next detail, and the details after it. Without one, no change."""
    child = int(np.int64(tree.children[np.uint64(row), np.uint64(next_detail(details))]))
    return max(row, child), details >> DETAIL_BITS * min(child, 1)


@inlined
def next_detail(details: int) -> int:
    return details & DETAIL_VALUES - 1


@lean_kernel
def find_row(tree: Tree, stakes: Stakes, state: PublicState, texture: int) -> int:
    row, unpacked = describe(stakes, state, texture)
    details = pack(unpacked)
    for _ in range(DETAIL_COUNT):
        row, details = descend(tree, row, details)
    return row
