"""What training and play-outs share: a table that plays, and how its actions are sampled."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import inlined
from fourbet.solver.lanes import Floats
from fourbet.solver.multiway.betting import CALL, FOLD, RAISE, PublicState, Stakes
from fourbet.solver.multiway.boards import BoardBatch
from fourbet.solver.multiway.tree import Tree, find_row

Policy = tuple[float, float, float]


class RegretPlayer(NamedTuple):
    """Plays by regret matching. A table of probabilities in place of regrets plays as it says."""

    tree: Tree
    regrets: Floats  # [infoset, action], and in training a column for the swings


class Batch(NamedTuple):
    boards: BoardBatch
    seats: NDArray[np.int64]  # [board]
    traversals: int  # on each board
    weight: float  # of their regrets; the average strategy takes its square
    seed: np.uint64


@inlined
def current_policy(regrets: Floats, infoset: np.uint64) -> Policy:
    """Regret matching. Before any action has regret, it calls."""
    zero = np.float32(0)
    fold, call = max(regrets[infoset, FOLD], zero), max(regrets[infoset, CALL], zero)
    bet = max(regrets[infoset, RAISE], zero)
    call += np.float32(fold + call + bet == 0)
    scale = np.float32(1) / (fold + call + bet)
    return fold * scale, call * scale, bet * scale  # type: ignore[return-value]


@inlined
def sample_action(policy: Policy, bits: np.uint64) -> int:
    """From the upper half of `bits`. An action of probability zero is never drawn."""
    fold, call, bet = policy
    draw = uniform(bits >> np.uint64(32)) * (float(fold) + float(call) + float(bet))
    return int(draw >= fold) + int(draw >= float(fold) + float(call))


@inlined
def uniform(bits: np.uint64) -> float:
    """A number from 0 up to 1, from the lower half of `bits`."""
    return float(np.uint32(bits)) / 2**32


@inlined
def locate(
    tree: Tree, stakes: Stakes, state: PublicState, boards: BoardBatch, board: int, hand: int
) -> np.uint64:
    """The actor's infoset."""
    street, number = np.uint64(state.street), np.uint64(board)
    row = find_row(tree, stakes, state, int(np.int64(boards.textures[number, street])))
    return np.uint64(tree.starts[np.uint64(row)] + boards.buckets[number, street, np.uint64(hand)])
