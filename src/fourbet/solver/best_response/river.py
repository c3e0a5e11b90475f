"""The best response on the last street, hand by hand, for a vector of betting lines at a time.

The responder has only about ten plans for a street. A plan's value is linear in the opponent's
hands: each counts a flat amount, plus a swing if it loses the showdown and minus that if it wins.
So one sweep from the weakest hand to the strongest values every plan for every hand, with a
running sum per card to take out the hands that are blocked. Hands of equal strength that play
alike enter those sums together.

Arrays that end in [plan, lane] are addressed by the number of a vector, so that a plan's offset is
a constant.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import inlined, kernel, lean_kernel
from fourbet.solver.best_response.plans import FORBIDDEN, Plans
from fourbet.solver.best_response.sweeps import ANY_CARD, Sweep, one_of
from fourbet.solver.lanes import (
    LANES,
    Floats,
    Lanes,
    add_to,
    aligned_zeros,
    any_positive,
    load,
    maximum,
    padded,
    spread,
    store,
)
from fourbet.solver.tree import StreetTree

_CACHED_BLOCKS = 2  # whose reach and values stay in the cache from board to board


class Ending(NamedTuple):
    """Last boards on which the opponent's groups play alike."""

    sweeps: Sweep
    weights: Floats  # by board
    policy: Floats  # from `Street.by_line`


class Block(NamedTuple):
    """Up to sixteen lines, gathered into lanes. Or several blocks, along a first axis."""

    lines: NDArray[np.intp]
    reach: Floats  # [hand, lane]: the opponent's
    stake: Floats  # [node, lane]
    penalty: Floats  # [plan, lane]
    values: Floats  # [hand, lane]


class Scratch(NamedTuple):
    moves: Floats  # [node, group, lane]: the product of the opponent's moves
    flat: Floats  # [group, plan, lane]
    swing: Floats
    beaten: Floats  # flat less swing: the price of a hand that beats the responder's
    mass: Floats  # [slot, lane]: the opponent's reach
    sums: Floats  # [card, plan, lane]


def respond(
    tree: StreetTree, plans: Plans, endings: list[Ending], reach: Floats, values: Floats
) -> None:
    """Add each hand's weighted best value to `values`. That and the opponent's are [hand, line]."""
    groups = max(ending.policy.shape[2] for ending in endings)
    flat, swing, beaten = aligned_zeros(3, groups, len(plans.numbers), LANES)
    scratch = Scratch(
        aligned_zeros(len(tree.parent), groups, LANES),
        flat,
        swing,
        beaten,
        aligned_zeros(3 * len(reach), LANES),
        aligned_zeros(ANY_CARD + 1, len(plans.numbers), LANES),
    )
    # A line that no opposing hand takes is worth nothing. Those that few take share a block, in
    # which most cells are then empty.
    takers = _count_takers(reach)
    lines = np.argsort(takers, kind="stable")[np.count_nonzero(takers == 0) :]
    packed = [_in_blocks(table, lines) for table in (reach, tree.stake, plans.penalty)]
    blocks = Block(lines, packed[0], packed[1], packed[2], aligned_zeros(*packed[0].shape))
    for first in range(0, len(blocks.reach), _CACHED_BLOCKS):
        for ending in endings:
            _respond(plans, ending, blocks, first, scratch)
    _add_by_line(blocks.values, lines, values)


def _in_blocks(by_line: Floats, lines: NDArray[np.intp]) -> Floats:
    """Turn [row, line] into [block, row, lane], for those lines."""
    blocks = aligned_zeros(padded(len(lines)) // LANES, len(by_line), LANES)
    _gather_lines(by_line, lines, blocks)
    return blocks


@kernel
def _count_takers(reach: Floats) -> NDArray[np.int32]:
    takers = np.zeros(reach.shape[1], np.int32)
    for hand in range(len(reach)):
        for line in range(len(takers)):
            takers[line] += reach[hand, line] > 0
    return takers


@lean_kernel
def _gather_lines(by_line: Floats, lines: NDArray[np.intp], blocks: Floats) -> None:
    for row in range(len(by_line)):
        for place, line in enumerate(lines):
            blocks[place // LANES, row, place % LANES] = by_line[row, line]


@lean_kernel
def _add_by_line(blocks: Floats, lines: NDArray[np.intp], by_line: Floats) -> None:
    for row in range(len(by_line)):
        for place, line in enumerate(lines):
            by_line[row, line] += blocks[place // LANES, row, place % LANES]


@lean_kernel
def _respond(plans: Plans, ending: Ending, blocks: Block, first: int, scratch: Scratch) -> None:
    lines, reach, stake, penalty, values = blocks
    for at in range(first, min(first + _CACHED_BLOCKS, len(reach))):
        own_lines = lines[at * LANES : (at + 1) * LANES]
        block = Block(own_lines, reach[at], stake[at], penalty[at], values[at])
        _gather_moves(plans, ending.policy, own_lines, scratch.moves)
        for group in range(ending.policy.shape[2]):
            _price_plans(plans, group, block, scratch)
        for board, weight in enumerate(ending.weights):
            sweep = one_of(ending.sweeps, board)
            _count_all_as_stronger(plans, sweep, block, scratch)
            _run_sweep(plans, sweep, weight, block, scratch)


@lean_kernel
def _gather_moves(plans: Plans, policy: Floats, lines: NDArray[np.intp], moves: Floats) -> None:
    for lane in range(LANES):
        line = lines[min(lane, len(lines) - 1)]  # spare lanes have no reach, so any line will do
        for node in range(1, len(moves)):
            for group in range(policy.shape[2] * plans.opposing[node]):
                moves[node, group, lane] = policy[line, node, group]


@inlined
def _price_plans(plans: Plans, group: int, block: Block, scratch: Scratch) -> None:
    moves, first = scratch.moves, group * len(plans.numbers)
    store(moves, (0, group), 1.0)
    for node in range(1, len(moves)):
        chance = load(moves, (plans.parent[node], group))
        if plans.opposing[node]:
            chance *= load(moves, (node, group))
        store(moves, (node, group), chance)
    for price in range(first, first + len(plans.numbers)):
        store(scratch.flat, price, 0.0)
        store(scratch.swing, price, 0.0)
    for entry in range(len(plans.folds)):
        plan, leaf = plans.folds[entry, 0], plans.folds[entry, 1]
        won = load(moves, (leaf, group)) * load(block.stake, leaf)
        add_to(scratch.flat, first + plan, won * (1 if plans.opposing[leaf] else -1))
    for entry in range(len(plans.showdowns)):
        plan, leaf = plans.showdowns[entry, 0], plans.showdowns[entry, 1]
        add_to(scratch.swing, first + plan, load(moves, (leaf, group)) * load(block.stake, leaf))
    for price in range(first, first + len(plans.numbers)):
        store(scratch.beaten, price, load(scratch.flat, price) - load(scratch.swing, price))


@lean_kernel
def _count_all_as_stronger(plans: Plans, sweep: Sweep, block: Block, scratch: Scratch) -> None:
    """Gather the opponent's reach into slots, and start the running sums."""
    hands, cells, mass, count = sweep.hands, sweep.cells, scratch.mass, len(plans.numbers)
    for vector in range(ANY_CARD * count):
        store(scratch.sums, vector, 0.0)
    for plan in range(count):
        store(scratch.sums, ANY_CARD * count + plan, load(block.penalty, plan))
    for cell in range(sweep.sizes[0]):
        places, total = range(cells[cell, 0], cells[cell + 1, 0]), spread(0.0)
        for place in places:
            total += load(block.reach, hands[place, 0])
        store(mass, cells[cell, 1], total)
        if any_positive(total):
            for slot in range(cells[cell, 1] + 1, cells[cell + 1, 1]):
                store(mass, slot, 0.0)
            for place in places:
                arriving = load(block.reach, hands[place, 0])
                add_to(mass, hands[place, 3], arriving)
                add_to(mass, hands[place, 4], arriving)
            _count_cells(plans, sweep, scratch, range(cell, cell + 1), scratch.beaten)


@lean_kernel
def _run_sweep(plans: Plans, sweep: Sweep, weight: float, block: Block, scratch: Scratch) -> None:
    for tie in range(sweep.sizes[1]):
        level = range(sweep.ties[tie], sweep.ties[tie + 1])
        _count_cells(plans, sweep, scratch, level, scratch.swing)  # now these tie
        for cell in level:
            is_held, group = _is_held(sweep, scratch, cell), sweep.cells[cell, 2]
            for place in range(sweep.cells[cell, 0], sweep.cells[cell + 1, 0]):
                hand, cards = sweep.hands[place, 0], (sweep.hands[place, 1], sweep.hands[place, 2])
                if is_held:
                    value = _best_plans(plans, scratch, cards, group, load(block.reach, hand))
                else:
                    value = _best_plans(plans, scratch, cards, group, None)
                add_to(block.values, hand, value * weight)
        _count_cells(plans, sweep, scratch, level, scratch.swing)  # and from here on they lose


@inlined
def _is_held(sweep: Sweep, scratch: Scratch, cell: int) -> bool:
    """Whether the opponent can hold a hand of the cell, on any line of the block."""
    return any_positive(load(scratch.mass, sweep.cells[cell, 1]))


@inlined
def _count_cells(
    plans: Plans, sweep: Sweep, scratch: Scratch, cells: range, prices: Floats
) -> None:
    """Add the hands of those cells to the running sums, at `prices` [group, plan, lane]."""
    count = len(plans.numbers)
    for cell in cells:
        if not _is_held(sweep, scratch, cell):
            continue
        first = sweep.cells[cell, 2] * count
        for slot in range(sweep.cells[cell, 1], sweep.cells[cell + 1, 1]):
            mass, card = load(scratch.mass, slot), sweep.slot_cards[slot]
            for plan in range(count):
                add_to(scratch.sums, card * count + plan, mass * load(prices, first + plan))


@inlined
def _best_plans(
    plans: Plans, scratch: Scratch, cards: tuple[int, int], group: int, twin: Lanes | None
) -> Lanes:
    """A hand's value. Its `twin` among the opponent's is blocked twice, so is put back once."""
    sums, count = scratch.sums, len(plans.numbers)
    value, best = spread(0.0), spread(FORBIDDEN)
    for plan in range(count):
        met = load(sums, ANY_CARD * count + plan)
        if twin is not None:
            met += twin * load(scratch.flat, group * count + plan)
        blocked = load(sums, cards[0] * count + plan) + load(sums, cards[1] * count + plan)
        best = maximum(best, met - blocked)
        if plan + 1 == len(plans.first_part) < count:
            value, best = best, spread(FORBIDDEN)
    return value + best
