"""A responder's *plans* for the last street, such as "check, then raise a bet, then call"."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.solver.lanes import Floats
from fourbet.solver.tree import ACTIONS, StreetTree

FORBIDDEN = -1e30


class Plans(NamedTuple):
    """One seat's pure strategies. It takes the best plan of each part, and the parts add up.

    Who acts second answers a check and a bet apart, and so has two parts. The length of a tuple
    is compiled into a kernel, so that its loops over plans unroll.
    """

    numbers: tuple[int, ...]
    first_part: tuple[int, ...]
    parent: NDArray[np.int32]  # by node
    opposing: NDArray[np.bool_]  # by node: whether the opponent's move leads there
    folds: NDArray[np.uint32]  # [entry, 2]: a plan, and a fold that it can end in
    showdowns: NDArray[np.uint32]
    penalty: Floats  # [plan, line]: far below any value where the line's limits forbid the plan


def list_plans(tree: StreetTree, seat: int) -> Plans:
    grouped = _parts(tree, seat, 0)
    plans = [plan for part in grouped for plan in part]
    penalty = np.zeros((len(plans), tree.legal_mask.shape[1]), np.float32)
    for row, plan in zip(penalty, plans, strict=True):
        for node in plan:
            if tree.actor[node] == seat:
                row[tree.legal_mask[node] < tree.legal_mask[tree.parent[node]]] = FORBIDDEN

    def entries(leaves: NDArray[np.int32]) -> NDArray[np.uint32]:
        pairs = [(index, n) for index, plan in enumerate(plans) for n in plan if n in leaves]
        return np.array(pairs, np.uint32).reshape(-1, 2)

    numbers, first_part = tuple(range(len(plans))), tuple(range(len(grouped[0])))
    folds, showdowns = entries(tree.folds), entries(tree.call_leaves)
    return Plans(numbers, first_part, tree.parent, tree.actor != seat, folds, showdowns, penalty)


def _parts(tree: StreetTree, seat: int, node: int) -> list[list[list[int]]]:
    """Independent choices below `node`: each a list of plans, each a list of nodes passed."""
    children = range(tree.first_child[node], tree.first_child[node + 1])
    if not children:
        return [[[node]]]
    if tree.actor[children[0]] == seat:
        if node == 0 or ACTIONS[tree.action[node]] != "r":
            # Folding is never better than a free check.
            children = children[int(ACTIONS[tree.action[children[0]]] == "f") :]
        # With two players, only a raise brings the turn back, so each child has one part.
        return [[[node, *plan] for child in children for plan in _parts(tree, seat, child)[0]]]
    every = [part for child in children for part in _parts(tree, seat, child)]
    settled = [passed for part in every if len(part) == 1 for passed in part[0]]
    first, *others = [part for part in every if len(part) > 1] or [[[]]]
    return [[[node, *settled, *plan] for plan in first], *others]
