"""One street's betting in sequence form, which is how the search walks it.

A *sequence* is all that one seat has done on the street. A seat has fewer than sixteen, so one
vector holds a hand's chance of playing each of them.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.errors import FourbetError
from fourbet.solver.lanes import LANES, Floats
from fourbet.solver.tree import Street

ROOT = LANES - 1  # the sequence of a seat that has not acted yet


class Forms(NamedTuple):
    """What the kernels need of some lines. What a line's raise limits forbid is empty or zero."""

    decisions: NDArray[np.int32]  # [line, seat, decision, 3]: a sequence, and its range of children
    leaves: NDArray[np.int32]  # [leaf, seat]: the sequence that leads there. Closes come first.
    folds: Floats  # [line, leaf]: what seat 0 wins where someone folds
    stakes: Floats  # [line, leaf]: what is at stake where nobody does


@dataclass(frozen=True, eq=False)
class SequenceForm:
    street: Street
    forms: Forms  # for every line of the street
    sequences: NDArray[np.int32]  # [node, seat]: the sequence that leads there
    actions: NDArray[np.int32]  # [seat, sequence]: its last move
    rows: NDArray[np.intp]  # [line, seat, sequence]: where in `histories` that move is chosen

    def take(self, lines: Sequence[int]) -> Forms:
        decisions, leaves, folds, stakes = self.forms
        return Forms(decisions[lines], leaves, folds[lines], stakes[lines])

    def by_action(self, history: str, table: Floats) -> Floats:
        """Turn the acting seat's [sequence, column] into [column, action]; 0 for illegal moves."""
        street, row = self.street, self.street.index[history]
        children = street.children[street.decision_nodes[row]]
        chosen = table[self.sequences[children, street.seat(history)]]
        return np.where(street.legal[row], chosen.T, np.float32(0))


@functools.cache
def sequence_form(street: Street) -> SequenceForm:
    tree, lines = street.tree, len(street.lines)
    sequences = np.full((len(street.paths), 2), ROOT, np.int32)
    actions, counts = np.ones((2, LANES), np.int32), [0, 0]
    for node in range(1, len(sequences)):
        seat = tree.actor[node]
        if counts[seat] == ROOT:
            raise FourbetError("The search allows four raises a street at most. Seat a blueprint.")
        sequences[node] = sequences[tree.parent[node]]
        sequences[node, seat], actions[seat, counts[seat]] = counts[seat], tree.action[node]
        counts[seat] += 1

    decisions = np.zeros((lines, 2, len(tree.decisions), 3), np.int32)
    rows = np.zeros((lines, 2, LANES), np.intp)
    for place, node in enumerate(tree.decisions):
        start, stop = tree.first_child[node : node + 2]
        seat = tree.actor[start]
        first = sequences[start, seat]
        decisions[:, seat, place] = sequences[node, seat], first, first
        decisions[:, seat, place, 2] += tree.legal_mask[start:stop].sum(axis=0).astype(np.int32)
        rows[:, seat, first : first + stop - start] = street.rows[node, :, None]

    leaves = np.concatenate([tree.call_leaves, tree.folds])
    is_fold = np.isin(leaves, tree.folds)
    stakes = tree.stake[leaves].T
    folds = stakes * is_fold * (2 * tree.actor[leaves] - 1)
    amounts = (np.ascontiguousarray(each, np.float32) for each in (folds, stakes * ~is_fold))
    return SequenceForm(
        street, Forms(decisions, sequences[leaves], *amounts), sequences, actions, rows
    )
