"""Chance nodes: reach goes from a board's columns to the next boards', and values come back."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import lean_kernel
from fourbet.solver.lanes import NARROW, Floats, add_to, store
from fourbet.solver.lanes import load_narrow as load
from fourbet.solver.lanes import spread_narrow as spread
from fourbet.solver.search.hands import Indices

Entries = tuple[Indices, Indices, Floats]  # sources, targets and weights, for one next board


class ChanceNode(NamedTuple):
    """For one player, a sparse matrix for each next board.

    A source is one of the earlier board's columns, or a *group* of them that shares a target on
    every next board. Groups are numbered after the columns.
    """

    starts: NDArray[np.uint32]  # a board's entries are starts[board : board + 2], half-open
    sources: NDArray[np.uint16]
    targets: NDArray[np.uint16]
    weights: Floats
    probs: Floats  # by board: the probability of the cards that it stands for
    groups: NDArray[np.uint16]  # by column; empty where there are no groups
    columns: int  # of the earlier board
    source_count: int


def new_deal(
    entries: Sequence[Entries], probs: Sequence[float], columns: int, groups: Indices | None = None
) -> ChanceNode:
    sources, targets, weights = (np.concatenate(part) for part in zip(*entries, strict=True))
    groups = np.zeros(0, np.intp) if groups is None else groups
    return ChanceNode(
        np.cumsum([0, *(len(each[0]) for each in entries)], dtype=np.uint32),
        sources.astype(np.uint16),
        targets.astype(np.uint16),
        weights.astype(np.float32),
        np.array(probs, np.float32),
        groups.astype(np.uint16),
        columns,
        int(groups.max(initial=columns - 1)) + 1,
    )


@lean_kernel
def take_block(deal: ChanceNode, onward: Floats, block: int, sources: Floats) -> None:
    """Fill `sources` with one block of the reach `onward` [column, lane]."""
    for column in range(deal.columns):
        store(sources, column, load(onward, (column, block * NARROW)))
    clear(sources, deal.columns, deal.source_count)
    for column, group in enumerate(deal.groups):
        add_to(sources, group, load(sources, column))


@lean_kernel
def return_block(deal: ChanceNode, sources: Floats, block: int, following: Floats) -> None:
    """Add the values in `sources` to one block of `following` [column, lane]."""
    for column, group in enumerate(deal.groups):
        add_to(sources, column, load(sources, group))
    for column in range(deal.columns):
        add_to(following, (column, block * NARROW), load(sources, column))


@lean_kernel
def deal_reach(
    deal: ChanceNode, board: int, sources: Floats, columns: int, entering: Floats
) -> None:
    clear(entering, 0, columns)
    for entry in range(deal.starts[board], deal.starts[board + 1]):
        reach = load(sources, deal.sources[entry]) * deal.weights[entry]
        add_to(entering, deal.targets[entry], reach)


@lean_kernel
def collect_values(
    deal: ChanceNode, board: int, values: Floats, columns: int, sources: Floats
) -> None:
    """Add the board's share of its `values` to `sources`."""
    for column in range(columns):
        store(values, column, load(values, column) * deal.probs[board])
    for entry in range(deal.starts[board], deal.starts[board + 1]):
        value = load(values, deal.targets[entry]) * deal.weights[entry]
        add_to(sources, deal.sources[entry], value)


@lean_kernel
def clear(vectors: Floats, start: int, stop: int) -> None:
    for at in range(start, stop):
        store(vectors, at, spread(0.0))
