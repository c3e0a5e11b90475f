"""Discounted CFR+ on one street, for eight lines at a time.

The players take turns to be the traverser. The opponent's reach goes down the street's tree, and
the traverser's counterfactual values come back up. An information set is a column and a decision,
and regret matching plays its actions in proportion to their entries in a *table*. A table of
regrets so gives the current strategy, and a table of summed reach gives the average strategy.

Arrays here are read as [column, sequence] of vectors.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import inlined, lean_kernel
from fourbet.solver.lanes import NARROW, Floats, Lanes, add_to, if_greater, maximum, prefetch, store
from fourbet.solver.lanes import load_narrow as load
from fourbet.solver.lanes import spread_narrow as spread
from fourbet.solver.search.lines import CHECK, StreetStakes

UPDATE, EVALUATE, BEST_RESPONSE, LOCKED_RESPONSE = range(4)
FREE = -1.0  # in a table of locks: an action that a best response may take as it likes

TIE_BREAK = 1e-14  # added to each call's entry, so that a decision without entries calls
_NEGLIGIBLE = 1e-12  # less reach than this is dropped, before it becomes slow to multiply
_TRACE = 1e-7  # of reach, so that the average has a strategy where a hand never goes
_NEVER = -1e30


class Traversal(NamedTuple):
    position: int  # the traverser's
    mode: int
    discount: float = 1.0  # of the traverser's regrets so far
    weight: float = 0.0  # of the opponent's current strategy in the opponent's average


@lean_kernel
def forward_reach(
    stakes: StreetStakes,
    block: int,
    traversal: Traversal,
    table: Floats,
    rows: NDArray[np.uint16],
    averages: Floats,
    entering: Floats,
    reach: Floats,
    upcoming: Floats,
) -> None:
    """Fill `reach` with the opponent's reach after each sequence. `rows` is by column."""
    if stakes.tremble or (averages.size and traversal.weight):
        weight = traversal.weight if averages.size else 0.0
        rule = weight, stakes.tremble
        _forward(stakes, block, traversal, rule, table, rows, averages, entering, reach, upcoming)
    else:  # constants compile the hot loop without averages and trembles
        rule = 0.0, 0.0
        _forward(stakes, block, traversal, rule, table, rows, averages, entering, reach, upcoming)


@inlined
def _forward(
    stakes: StreetStakes,
    block: int,
    traversal: Traversal,
    rule: tuple[float, float],
    table: Floats,
    rows: NDArray[np.uint16],
    averages: Floats,
    entering: Floats,
    reach: Floats,
    upcoming: Floats,
) -> None:
    cap, position, lane = len(stakes.bets) - 1, 1 - traversal.position, block * NARROW
    tables, may_raise = (table, averages, reach), stakes.may_raise[position]
    for column in range(len(rows)):
        row, at = rows[column] * (3 * cap + 1), column * (3 * cap + 1)
        _fetch(upcoming, row, 3 * cap + 1)
        root = load(entering, column)
        root = if_greater(root, _NEGLIGIBLE, root, 0.0)
        legal = load(may_raise, (0, lane))
        check, bet = _split(rule, tables, row - 1, at - 1, False, True, root, legal)
        # A player's raise to n bets leads to that player's decision against n + 1.
        arriving, next_arriving = (root if position else check), bet
        for bets in range(1, cap):
            first, legal = 3 * bets - 1, load(may_raise, (bets, lane))
            _, bet = _split(rule, tables, row + first, at + first, True, True, arriving, legal)
            arriving, next_arriving = next_arriving, bet
        first = 3 * cap - 1
        _split(rule, tables, row + first, at + first, True, False, arriving, spread(0.0))


@inlined
def _split(
    rule: tuple[float, float],
    tables: tuple[Floats, Floats, Floats],
    row: int,
    at: int,
    can_fold: bool,
    can_raise: bool,
    arriving: Lanes,
    legal: Lanes,
) -> tuple[Lanes, Lanes]:
    """Share the reach `arriving` at a decision among its actions. Return all but the fold's."""
    (weight, tremble), (table, averages, reach) = rule, tables
    fold = load(table, row) if can_fold else spread(0.0)
    call = total = load(table, row + 1) + TIE_BREAK
    bet = load(table, row + 2) if can_raise else spread(0.0)
    if can_fold:
        total += fold
    if can_raise:
        total += bet
    scale = spread(1.0) / total
    if weight:
        share = (arriving + _TRACE) * weight * scale
        add_to(averages, row + 1, call * share)
        if can_fold:
            add_to(averages, row, fold * share)
        if can_raise:
            add_to(averages, row + 2, bet * share)
    if tremble:  # towards calls and raises only, since a fold leaves nothing to learn
        call, bet = call + total * tremble, bet + total * legal * tremble
        scale /= (legal + 1.0) * tremble + 1.0
    scale *= arriving
    store(reach, at + 1, call * scale)
    if can_fold:
        store(reach, at, fold * scale)
    if can_raise:
        store(reach, at + 2, bet * scale)
    return call * scale, bet * scale


@lean_kernel
def backward_values(
    stakes: StreetStakes,
    block: int,
    traversal: Traversal,
    table: Floats,
    rows: NDArray[np.uint16],
    cfv: Floats,
    values: Floats,
    upcoming: Floats,
) -> None:
    """Fill `values` [column] from `cfv`, the values of the leaves that follow each sequence.

    Unless the traversal updates regrets, `cfv` is left holding each sequence's whole value.
    """
    if traversal.mode == UPDATE:  # a constant mode compiles the hot loop without the others
        _backward(stakes, block, traversal, UPDATE, table, rows, cfv, values, upcoming)
    else:
        _backward(stakes, block, traversal, traversal.mode, table, rows, cfv, values, upcoming)


@inlined
def _backward(
    stakes: StreetStakes,
    block: int,
    traversal: Traversal,
    mode: int,
    table: Floats,
    rows: NDArray[np.uint16],
    cfv: Floats,
    values: Floats,
    upcoming: Floats,
) -> None:
    cap, position, lane = len(stakes.bets) - 1, traversal.position, block * NARROW
    rule, may_raise = (mode, spread(traversal.discount)), stakes.may_raise[position]
    for column in range(len(rows)):
        row, at = rows[column] * (3 * cap + 1), column * (3 * cap + 1)
        if mode == UPDATE:
            _fetch(upcoming, row, 3 * cap + 1)
        # These are the values of the decisions against one and two more bets than the next has.
        first, nothing = 3 * cap - 1, spread(0.0)
        one_more = _decide(rule, table, row + first, cfv, at + first, True, False, nothing, nothing)
        two_more = nothing
        for bets in range(cap - 1, 0, -1):
            first, legal = 3 * bets - 1, load(may_raise, (bets, lane))
            value = _decide(rule, table, row + first, cfv, at + first, True, True, two_more, legal)
            one_more, two_more = value, one_more
        if position == 0:  # who meets a bet only after checking
            add_to(cfv, at + CHECK, one_more)
        legal = load(may_raise, (0, lane))
        value = _decide(rule, table, row - 1, cfv, at - 1, False, True, two_more, legal)
        store(values, column, value + one_more if position else value)


@inlined
def _decide(
    rule: tuple[int, Lanes],
    table: Floats,
    row: int,
    cfv: Floats,
    at: int,
    can_fold: bool,
    can_raise: bool,
    after_raise: Lanes,
    legal: Lanes,
) -> Lanes:
    """The value of one decision, whose fold, call and raise start at `row` and at `at`."""
    mode, discount = rule
    call = load(cfv, at + 1)
    fold = load(cfv, at) if can_fold else call
    bet = load(cfv, at + 2) + after_raise if can_raise else call
    if can_raise and mode != UPDATE:
        store(cfv, at + 2, bet)
    if mode == BEST_RESPONSE:
        return maximum(maximum(fold, call), if_greater(legal, 0.0, bet, call))
    calls = load(table, row + 1)
    folds = load(table, row) if can_fold else spread(0.0)
    raises = load(table, row + 2) if can_raise else spread(0.0)
    if mode == LOCKED_RESPONSE:
        return _locked_response(fold, call, bet, folds, calls, raises * legal)

    # From here on, values are counted from the call's.
    total, gain = calls + TIE_BREAK, spread(0.0)
    if can_fold:
        total, fold = total + folds, fold - call
        gain = fold * folds
    if can_raise:
        total, bet = total + raises, bet - call
        gain = gain + bet * raises if can_fold else bet * raises
    gain /= total
    if mode == UPDATE:
        store(table, row + 1, maximum(calls * discount - gain, 0.0))
        if can_fold:
            store(table, row, maximum(folds * discount + (fold - gain), 0.0))
        if can_raise:
            store(table, row + 2, maximum(raises * discount + (bet - gain) * legal, 0.0))
    return call + gain


@inlined
def _fetch(table: Floats, row: int, sequences: int) -> None:
    """A flop's tables outgrow the cache, so each pass asks for those that the next will read."""
    for sequence in range(0, sequences, 2):
        prefetch(table, (row + sequence) * NARROW)


@inlined
def _locked_response(
    fold: Lanes, call: Lanes, bet: Lanes, folds: Lanes, calls: Lanes, raises: Lanes
) -> Lanes:
    """The value of a decision whose actions are each FREE or have a fixed probability."""
    value, left, best = spread(0.0), spread(1.0), spread(_NEVER)
    for action, lock in ((fold, folds), (call, calls), (bet, raises)):
        value += action * maximum(lock, 0.0)
        left -= maximum(lock, 0.0)
        best = maximum(best, if_greater(0.0, lock, action, _NEVER))
    return value + if_greater(best, _NEVER, best * left, 0.0)
