"""What makes re-solving safe: the opponent may bring any hand that the new strategy would pay.

As in Burch et al. 2014, each opposing hand may follow into the subgame, or terminate and take what
a best response won with it against the strategy that is being replaced. Those that follow come on
top of the range that the opponent is expected to hold, so the search also improves on that
strategy.
"""

from typing import NamedTuple

from fourbet.jit import lean_kernel
from fourbet.solver.lanes import NARROW, Floats, aligned_zeros, maximum, store
from fourbet.solver.lanes import load_narrow as load


class Gadget(NamedTuple):
    """Its arrays are [column, lane], for the opponent's columns."""

    opponent: int  # by position
    max_follow_reach: Floats  # more is safer, but converges more slowly
    terminate_values: Floats
    follow_regrets: Floats
    terminate_regrets: Floats
    follow_probs: Floats
    reach: Floats  # the expected range, with the hands that follow


def new_gadget(opponent: int, max_follow_reach: Floats, terminate_values: Floats) -> Gadget:
    return Gadget(
        opponent, max_follow_reach, terminate_values, *aligned_zeros(4, *terminate_values.shape)
    )


NO_GADGET = new_gadget(-1, aligned_zeros(0, 0), aligned_zeros(0, 0))


@lean_kernel
def enter_subgame(gadget: Gadget, block: int, expected: Floats) -> None:
    """Fill in one block of the opponent's reach at the root."""
    for column in range(len(gadget.reach)):
        at = column, block * NARROW
        following = load(gadget.max_follow_reach, at) * load(gadget.follow_probs, at)
        store(gadget.reach, at, load(expected, at) + following)


@lean_kernel
def update_gadget_regrets(gadget: Gadget, block: int, values: Floats, discount: float) -> None:
    """After the opponent's traversal, which gave `values` by column, let each hand learn."""
    for column in range(len(gadget.reach)):
        at = column, block * NARROW
        gain = load(values, column) - load(gadget.terminate_values, at)
        taken = gain * load(gadget.follow_probs, at)
        follow = maximum(load(gadget.follow_regrets, at) * discount + (gain - taken), 0.0)
        terminate = maximum(load(gadget.terminate_regrets, at) * discount - taken, 0.0)
        store(gadget.follow_regrets, at, follow)
        store(gadget.terminate_regrets, at, terminate)
        store(gadget.follow_probs, at, follow / maximum(follow + terminate, 1e-20))
