"""What makes re-solving safe: the opponent may bring any hand that the new strategy would pay.

As in Burch et al. 2014, each opposing hand may enter the subgame, or take instead what a best
response won with it against the strategy that is being replaced. Those that enter come on top of
the range that the opponent is expected to hold, so the search also improves on that strategy.
"""

from typing import NamedTuple

import numpy as np

from fourbet.jit import lean_kernel
from fourbet.solver.lanes import LANES, Floats, aligned_zeros, load, maximum, store
from fourbet.solver.search.forms import ROOT
from fourbet.solver.search.stage import LEARN, Stage, Step

# Both are weights of a uniform range, where the expected range weighs 1.
_FLOOR = 1e-3  # so that every hand has a strategy worth playing
_GUARD = 2.0  # how much can enter, besides the expected range once more. More converges slower.


class Gadget(NamedTuple):
    opponent: int
    ranges: Floats  # [seat, column]: as expected
    guard: Floats  # [column]: the most that the opponent can add
    outside: Floats  # [column]: a hand's value if it stays out
    regrets: Floats  # [2, column]: for entering, and for staying out
    entering: Floats  # [column]: the chance that it does


def new_gadget(seat: int, ranges: Floats, columns: int) -> Gadget:
    """For the search of `seat`, from `ranges` [seat, hand] of any scale."""
    hands = ranges.shape[1]
    own, limits = aligned_zeros(2, columns), aligned_zeros(columns)
    own[:, :hands] = ranges / np.maximum(ranges.sum(axis=1, keepdims=True), 1e-30) + _FLOOR / hands
    limits[:hands] = own[1 - seat, :hands] + _GUARD / hands
    outside, entering = aligned_zeros(2, columns)
    return Gadget(1 - seat, own, limits, outside, aligned_zeros(2, columns), entering)


@lean_kernel
def enter(gadget: Gadget, stage: Stage, step: Step) -> None:
    """Put the other seat's range at the root."""
    other = 1 - step.seat
    guarding = other == gadget.opponent and step.mode == LEARN
    for column in range(0, len(gadget.guard), LANES):
        reach = load(gadget.ranges, (other, column))
        if guarding:
            reach += load(gadget.guard, (column,)) * load(gadget.entering, (column,))
        store(stage.reach, (ROOT, column), reach)


@lean_kernel
def reconsider(gadget: Gadget, stage: Stage, step: Step) -> None:
    """After the opponent's walk, let each of its hands learn whether to enter."""
    if step.seat != gadget.opponent or step.mode != LEARN:
        return
    for column in range(0, len(gadget.guard), LANES):
        gain = load(stage.cfv, (ROOT, column)) - load(gadget.outside, (column,))
        taken = gain * load(gadget.entering, (column,))
        inside = maximum(load(gadget.regrets, (0, column)) * step.discount + gain - taken, 0.0)
        outside = maximum(load(gadget.regrets, (1, column)) * step.discount - taken, 0.0)
        store(gadget.regrets, (0, column), inside)
        store(gadget.regrets, (1, column), outside)
        store(gadget.entering, (column,), inside / maximum(inside + outside, 1e-20))
