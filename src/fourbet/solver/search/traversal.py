"""One traversal of one street: the kernels of the other modules, put together block by block.

A *block* is eight lines. Between streets, reach and values are arrays [column, lane].
"""

import threading
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT
from fourbet.jit import inlined, lean_kernel
from fourbet.solver.lanes import NARROW, Floats, add_to, aligned_zeros
from fourbet.solver.lanes import load_narrow as load
from fourbet.solver.lanes import spread_narrow as spread
from fourbet.solver.search.dealing import (
    ChanceNode,
    clear,
    collect_values,
    deal_reach,
    return_block,
    take_block,
)
from fourbet.solver.search.gadget import Gadget, enter_subgame, update_gadget_regrets
from fourbet.solver.search.hands import Columns
from fourbet.solver.search.leaves import (
    SUM_ROWS,
    add_call_values,
    bucket_showdown_values,
    fold_values,
    pass_calls,
    showdown_values,
)
from fourbet.solver.search.lines import Lines, StreetStakes
from fourbet.solver.search.regrets import UPDATE, Traversal, backward_values, forward_reach

# A board. For a plain 0, which is a type of its own, Numba would compile each callee once more.
_FIRST = cast(int, np.int64(0))


class Traverser(NamedTuple):
    """One player on sibling boards."""

    columns: Columns
    deal: ChanceNode
    table: Floats  # [block, board, row, sequence, lane]
    averages: Floats  # the same, or without rows if no average is kept
    table_boards: NDArray[np.uint16]  # by board: where the tables hold its strategy
    rows: NDArray[np.uint16]  # [board, column]
    corrections: Floats  # for river buckets: [block, turn column, lane], by unit of opposing reach


class StreetArrays(NamedTuple):
    """A `StreetSolver` as the kernels take it."""

    stakes: StreetStakes
    lines: int
    players: tuple[Traverser, Traverser]  # by position


class Scratch(NamedTuple):
    reach_sources: Floats
    value_sources: Floats
    entering: Floats
    values: Floats
    reach: Floats
    cfv: Floats
    sums: Floats


class Between(NamedTuple):
    """What a traversal of a flop or turn holds while the next street is walked."""

    onward: Floats  # [column, next street's lane]: the opponent's reach
    following: Floats  # the same: the traverser's values
    cfv: Floats  # [block, column, sequence, lane]


_threads = threading.local()


def scratch_for(sequences: int) -> Scratch:
    """This thread's working space, which is reused so that it stays in the processor's cache."""
    spaces: dict[int, Scratch] = vars(_threads).setdefault("spaces", {})
    if sequences not in spaces:
        by_source = [aligned_zeros(2 * HOLE_COUNT + 8 * each + 5, NARROW) for each in range(4)]
        reach, cfv = aligned_zeros(2, HOLE_COUNT, sequences, NARROW)
        sums = aligned_zeros(SUM_ROWS, sequences, NARROW)
        spaces[sequences] = Scratch._make([*by_source, reach, cfv, sums])
    return spaces[sequences]


def new_between(lines: Lines, columns: int) -> Between:
    onward, following = aligned_zeros(2, columns, lines.following.lanes + NARROW)
    cfv = aligned_zeros(lines.lanes // NARROW, columns, lines.sequences, NARROW)
    return Between(onward, following, cfv)


def between_for(lines: Lines, columns: int) -> Between:
    """This thread's, which the turns of a flop share."""
    if getattr(_threads, "lines", None) is not lines:
        _threads.lines, _threads.between = lines, new_between(lines, HOLE_COUNT)
    onward, following, cfv = _threads.between
    blocks, _, *by_column = cfv.shape
    used = cfv.reshape(-1, *by_column)[: blocks * columns].reshape(blocks, columns, *by_column)
    return Between(onward[:columns], following[:columns], used)


@lean_kernel
def update_river(
    river: StreetArrays,
    schedule: Floats,
    reach: tuple[Floats, Floats],
    gadget: Gadget,
    values: Floats,
    scratch: Scratch,
) -> None:
    """Iterate on a subgame that starts on the river. A block is finished while it is cached."""
    only_board = _FIRST, _FIRST + 1
    for block in range(len(river.stakes.spent) // NARROW):
        for step in schedule:
            for position in range(2):
                traversal = Traversal(position, UPDATE, np.float64(step[0]), np.float64(step[1]))
                opposing = reach[1 - position]
                if gadget.opponent == 1 - position:
                    enter_subgame(gadget, block, opposing)
                    opposing = gadget.reach
                _walk_block(river, traversal, block, only_board, opposing, values, scratch)
                if gadget.opponent == position:
                    update_gadget_regrets(gadget, block, scratch.values, traversal.discount)


@lean_kernel
def update_turn(
    turn: StreetArrays,
    rivers: StreetArrays,
    schedule: Floats,
    reach: tuple[Floats, Floats],
    spare: Floats,
    between: Between,
    scratch: Scratch,
) -> None:
    """Iterate on a subgame that starts on the turn, without returning to Python."""
    for step in schedule:
        for position in range(2):
            traversal = Traversal(position, UPDATE, np.float64(step[0]), np.float64(step[1]))
            walk_turn(turn, rivers, traversal, reach[1 - position], spare, between, scratch)


@lean_kernel
def walk_turn(
    turn: StreetArrays,
    rivers: StreetArrays,
    traversal: Traversal,
    reach: Floats,
    values: Floats,
    between: Between,
    scratch: Scratch,
) -> None:
    walk_down(turn, traversal, reach, between, scratch)
    boards = _FIRST, len(rivers.players[0].rows)
    walk_rivers(rivers, traversal, boards, between.onward, between.following, scratch)
    walk_up(turn, traversal, between, values, scratch)


@lean_kernel
def walk_rivers(
    rivers: StreetArrays,
    traversal: Traversal,
    boards: tuple[int, int],
    reach: Floats,
    values: Floats,
    scratch: Scratch,
) -> None:
    """Add to `values` those of a range of rivers, given the opposing `reach`."""
    for block in range(len(rivers.stakes.spent) // NARROW):
        _walk_block(rivers, traversal, block, boards, reach, values, scratch)


@lean_kernel
def walk_down(
    street: StreetArrays, traversal: Traversal, reach: Floats, between: Between, scratch: Scratch
) -> None:
    """On a flop or turn, carry the opposing `reach` onward, and value the folds."""
    stakes, opponent = street.stakes, 1 - traversal.position
    own, other = street.players[traversal.position], street.players[opponent]
    clear(between.following, 0, between.following.size // NARROW)
    onward = between.onward[: other.columns.counts[0]]
    for block in range(len(between.cfv) - 1, -1, -1):
        take_block(other.deal, reach, block, scratch.reach_sources)
        _forward(stakes, traversal, own, other, block, _FIRST, scratch)
        pass_calls(stakes, block, street.lines, opponent, scratch.reach, onward)
        cfv = between.cfv[block]
        fold_values(stakes, block, own.columns, other.columns, scratch.reach, scratch.sums, cfv)


@lean_kernel
def walk_up(
    street: StreetArrays, traversal: Traversal, between: Between, values: Floats, scratch: Scratch
) -> None:
    """Finish what `walk_down` began with the next street's values, and add to `values`."""
    stakes, position = street.stakes, traversal.position
    own, other = street.players[position], street.players[1 - position]
    following = between.following[: own.columns.counts[0]]
    for block in range(len(between.cfv)):
        add_call_values(stakes, block, street.lines, position, following, between.cfv[block])
        clear(scratch.value_sources, 0, own.deal.source_count)
        _backward(stakes, traversal, own, other, block, _FIRST, between.cfv[block], scratch)
        return_block(own.deal, scratch.value_sources, block, values)


@lean_kernel
def _walk_block(
    rivers: StreetArrays,
    traversal: Traversal,
    block: int,
    boards: tuple[int, int],
    reach: Floats,
    values: Floats,
    scratch: Scratch,
) -> None:
    stakes, cfv, sums = rivers.stakes, scratch.cfv, scratch.sums
    own, other = rivers.players[traversal.position], rivers.players[1 - traversal.position]
    take_block(other.deal, reach, block, scratch.reach_sources)
    clear(scratch.value_sources, 0, own.deal.source_count)
    for board in range(boards[0], boards[1]):
        _forward(stakes, traversal, own, other, block, board, scratch)
        if own.corrections.size:
            bucket_showdown_values(stakes, block, own.columns.counts[board], scratch.reach, cfv)
        else:
            columns = own.columns, other.columns
            showdown_values(stakes, block, *columns, board, scratch.reach, sums, cfv)
        _backward(stakes, traversal, own, other, block, board, cfv, scratch)
    if own.corrections.size:
        total = spread(0.0)
        for group in range(other.deal.columns, other.deal.source_count):
            total += load(scratch.reach_sources, group)
        for column in range(own.deal.columns):
            add_to(scratch.value_sources, column, load(own.corrections, (block, column)) * total)
    return_block(own.deal, scratch.value_sources, block, values)


@inlined
def _forward(
    stakes: StreetStakes,
    traversal: Traversal,
    own: Traverser,
    other: Traverser,
    block: int,
    board: int,
    scratch: Scratch,
) -> None:
    count, stored = other.columns.counts[board], other.table_boards[board]
    deal_reach(other.deal, board, scratch.reach_sources, count, scratch.entering)
    table, averages = other.table[block, stored], other.averages[block, stored]
    rows, upcoming = other.rows[board, :count], own.table[block, stored]
    entering, reach = scratch.entering, scratch.reach
    forward_reach(stakes, block, traversal, table, rows, averages, entering, reach, upcoming)


@inlined
def _backward(
    stakes: StreetStakes,
    traversal: Traversal,
    own: Traverser,
    other: Traverser,
    block: int,
    board: int,
    cfv: Floats,
    scratch: Scratch,
) -> None:
    count, stored = own.columns.counts[board], own.table_boards[board]
    table, rows = own.table[block, stored], own.rows[board, :count]
    upcoming = other.table[block, stored + 1]  # it is never read, so it may be past the end
    backward_values(stakes, block, traversal, table, rows, cfv, scratch.values, upcoming)
    collect_values(own.deal, board, scratch.values, count, scratch.value_sources)
