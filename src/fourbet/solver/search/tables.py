"""Reading and writing the tables of regrets and averages outside the kernels.

A kernel's table is [block, row, sequence, lane]. Here it is [row, sequence, line].
"""

import numpy as np

from fourbet.solver.lanes import NARROW, Floats, aligned_zeros, padded
from fourbet.solver.search.lines import Decision
from fourbet.solver.search.regrets import TIE_BREAK


def by_line(table: Floats) -> Floats:
    return table.transpose(1, 2, 0, 3).reshape(*table.shape[1:3], -1)


def by_block(table: Floats) -> Floats:
    rows, sequences, lines = table.shape
    whole = np.zeros((rows, sequences, padded(lines, NARROW)), np.float32)
    whole[:, :, :lines] = table
    blocks = aligned_zeros(whole.shape[2] // NARROW, rows, sequences, NARROW)
    blocks[:] = whole.reshape(rows, sequences, -1, NARROW).transpose(2, 0, 1, 3)
    return blocks


def decision_slices(sequences: int) -> list[slice]:
    """Each decision's sequences, by the bets made."""
    return [slice(max(first, 0), first + 3) for first in range(-1, sequences - 1, 3)]


def as_probs(table: Floats, rarest: float = 0.0) -> Floats:
    """Regret matching on [row, sequence, ...], dropping actions that are rarer than `rarest`."""
    probs = table.copy()
    probs[:, ::3] += np.float32(TIE_BREAK)
    for actions in decision_slices(table.shape[1]):
        decision = probs[:, actions]
        decision[decision < rarest * decision.sum(axis=1, keepdims=True)] = 0
        decision /= decision.sum(axis=1, keepdims=True)
    return probs


def with_trembles(policy: Floats, may_raise: bool, tremble: float) -> Floats:
    """What the kernels make of an opponent's `policy` [row, action]."""
    tried = np.array([0, tremble, tremble * may_raise], np.float32)
    return np.asarray((policy + tried) / (1 + tried.sum()))


def trembling(probs: Floats, may_raise: Floats, tremble: float) -> Floats:
    """The same for `probs` [row, sequence, line], where `may_raise` is [bets made, lane]."""
    tried = np.zeros(probs.shape[1:], np.float32)
    tried[0::3], tried[1::3] = tremble, tremble * may_raise[:, : probs.shape[2]]
    return as_probs(probs + tried)


def by_action(by_sequence: Floats, decision: Decision) -> Floats:
    """Turn [row, sequence] into [row, action], with 0 for an action that the tree lacks."""
    first = decision.sequence("f")
    return np.pad(by_sequence, ((0, 0), (1, 1)))[:, first + 1 : first + 4] * np.array(
        [decision.bets > 0, 1, 1], np.float32
    )


def path_probs(probs: Floats, position: int, path: str) -> Floats:
    """From [row, sequence, ...], the probability that a player takes their actions in `path`."""
    reach = np.ones_like(probs[:, 0])
    for place in range(position, len(path), 2):
        reach *= probs[:, Decision.after(path[:place]).sequence(path[place])]
    return reach
