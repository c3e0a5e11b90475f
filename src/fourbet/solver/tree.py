"""The heads-up betting tree, generated from the rules engine and laid out for vector kernels.

A *line* is one way to reach a street. All lines into a street share one small tree of that
street's actions, so a kernel walks it once for a vector of lines. Chips are in big blinds.
"""

import dataclasses
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.errors import MalformedError
from fourbet.game.actions import ACTIONS as ACTIONS
from fourbet.game.actions import FOLD
from fourbet.game.betting import Betting
from fourbet.game.rules import Rules
from fourbet.solver.lanes import LANES, Floats, aligned_zeros, padded

MAX_LINES = 4096


class StreetTree(NamedTuple):
    """One street's tree as arrays. Node 0 is its root, and parents come before their children."""

    parent: NDArray[np.int32]
    action: NDArray[np.int32]  # the index in ACTIONS of the action into the node
    actor: NDArray[np.int32]  # the seat that took that action
    first_child: NDArray[np.int32]  # a node's children are first_child[node : node + 2], half-open
    decisions: NDArray[np.int32]
    folds: NDArray[np.int32]
    call_leaves: NDArray[np.int32]  # leaves where the street ends with both players in
    legal_mask: Floats  # [node, line]: 1 where that line's raise limits let the node be reached
    stake: Floats  # [node, line]: at a leaf, what the loser of the hand has put in
    stride: int  # the next street's line is `stride` × the call leaf's index + this line


@dataclass(frozen=True, eq=False)
class Street:
    """One street's tree, with the histories that name its lines and decisions."""

    tree: StreetTree
    paths: list[str]  # by node: this street's actions
    lines: list[str | None]  # by lane: the history before the street, or None for padding
    histories: list[str]  # every decision of the street, by line and then by node
    decision_lines: NDArray[np.intp]  # by history
    decision_nodes: NDArray[np.intp]

    @property
    def blocks(self) -> int:
        return len(self.lines) // LANES

    @functools.cached_property
    def index(self) -> dict[str, int]:
        """Each decision's place in `histories`."""
        return {history: place for place, history in enumerate(self.histories)}

    @functools.cached_property
    def children(self) -> NDArray[np.intp]:
        """[node, action]: the child, or 0 where there is none."""
        children = np.zeros((len(self.paths), len(ACTIONS)), np.intp)
        children[self.tree.parent[1:], self.tree.action[1:]] = np.arange(1, len(self.paths))
        return children

    @functools.cached_property
    def legal(self) -> NDArray[np.bool_]:
        """[history, action]: whether the tree has that action."""
        children = self.children[self.decision_nodes]
        legal_mask = self.tree.legal_mask[children, self.decision_lines[:, None]]
        return np.logical_and(children > 0, legal_mask > 0)

    @functools.cached_property
    def rows(self) -> NDArray[np.intp]:
        """[node, line]: the decision's place in `histories`, or 0 where there is none."""
        rows = np.zeros(self.tree.legal_mask.shape, np.intp)
        rows[self.decision_nodes, self.decision_lines] = range(len(self.histories))
        return rows

    def seat(self, history: str) -> int:
        """The seat that acts at that decision."""
        node = self.decision_nodes[self.index[history]]
        return int(self.tree.actor[self.tree.first_child[node]])

    def narrowed(self, lines: Sequence[int]) -> "Street":
        """The street with only those lines, packed tightly."""
        lanes = np.full(len(self.lines), -1)
        lanes[lines] = range(len(lines))
        legal_mask, stake = aligned_zeros(2, len(self.paths), padded(len(lines)))
        legal_mask[:, : len(lines)] = self.tree.legal_mask[:, lines]
        stake[:, : len(lines)] = self.tree.stake[:, lines]
        kept = np.flatnonzero(lanes[self.decision_lines] >= 0)
        return Street(
            self.tree._replace(legal_mask=legal_mask, stake=stake, stride=len(lines)),
            self.paths,
            [self.lines[line] for line in lines] + [None] * (legal_mask.shape[1] - len(lines)),
            [self.histories[row] for row in kept],
            lanes[self.decision_lines[kept]],
            self.decision_nodes[kept],
        )

    def by_history(self, table: Floats) -> Floats:
        """Turn [block, group, node, lane] into [history, group, action]; 0 where illegal."""
        block, lane = np.divmod(self.decision_lines[:, None], LANES)
        entries = table[block, :, self.children[self.decision_nodes], lane]
        return np.where(self.legal[:, :, None], entries, np.float32(0)).transpose(0, 2, 1)

    def by_line(self, probs: NDArray[np.floating]) -> Floats:
        """Turn [history, group, action] into [line, node, group]. An illegal action calls."""
        table = np.zeros((len(self.lines), len(self.paths), probs.shape[1]), np.float32)
        children = self.children[self.decision_nodes]
        for action in range(len(ACTIONS)):
            child = np.where(self.legal[:, action], children[:, action], children[:, 1])
            table[self.decision_lines, child] += probs[:, :, action]
        return table


@functools.cache
def betting_tree(rules: Rules, *, free_folds: bool = False) -> tuple[Street, ...]:
    """The deep-stacked heads-up tree. It leaves out folding a free check, unless asked.

    Cards that come after the last betting round get streets on which nobody may bet.
    """
    unbet = len(rules.board_sizes) - len(rules.bets)
    if rules.uncapped_heads_up and (unbet or rules.raises_per_hand is None):
        raise MalformedError("The solver needs a finite tree: cap the raises heads-up too.")
    *early, last = rules.max_raises
    lines_at_least = math.prod(2 * raises + 1 for raises in early)
    if rules.raises_per_hand is None and (lines_at_least > MAX_LINES or last > 255):
        raise MalformedError("The betting tree is too large to solve: allow fewer raises.")
    rules = dataclasses.replace(
        rules, bets=rules.bets + (1,) * unbet, max_raises=rules.max_raises + (0,) * unbet
    )
    streets = []
    starts: list[Betting | None] = [Betting(rules)]
    for street in range(len(rules.bets)):
        if len(starts) > MAX_LINES:
            raise MalformedError("The betting tree is too large to solve: allow fewer raises.")
        lines = [_explore(start, street, free_folds) if start else {} for start in starts]
        # Few lines pack tightly; many keep to whole vectors, which load faster.
        stride = len(lines) if len(lines) < LANES else padded(len(lines))
        lines += [{}] * (padded(len(lines)) - len(lines))
        streets.append(_lay_out(lines, stride))
        call_leaves = [streets[-1].paths[node] for node in streets[-1].tree.call_leaves]
        starts = [line.get(path) for path in call_leaves for line in lines[:stride]]
    return tuple(streets)


def split_history(history: str) -> tuple[str, str]:
    """Split a history into the line to its last street, and the path on that street."""
    start = history.rfind("/") + 1
    return history[:start], history[start:]


def _explore(start: Betting, street: int, free_folds: bool) -> dict[str, Betting]:
    """Every state of one street on one line, by the street's actions."""
    states, paths = {"": start}, [""]
    for path in paths:
        betting = states[path]
        if betting.street == street:
            for action in betting.legal_actions():
                if action is not FOLD or betting.to_call or free_folds:
                    states[path + action] = betting.after(action)
                    paths.append(path + action)
    return states


def _lay_out(lines: list[dict[str, Betting]], stride: int) -> Street:
    examples = {path: state for line in lines for path, state in line.items()}
    paths = sorted(examples, key=lambda path: (len(path), [ACTIONS.index(move) for move in path]))
    node_of = {path: node for node, path in enumerate(paths)}
    parents = [node_of[path[:-1]] for path in paths]
    decisions = sorted(set(parents))
    leaves = [node for node in range(len(paths)) if node not in decisions]

    legal_mask, stake = aligned_zeros(len(paths), len(lines)), aligned_zeros(len(paths), len(lines))
    for lane, line in enumerate(lines):
        for path, state in line.items():
            legal_mask[node_of[path], lane] = 1
            stake[node_of[path], lane] = min(state.spent) / state.rules.big_blind

    tree = StreetTree(
        parent=_integers(parents),
        action=_integers([ACTIONS.index(path[-1:]) for path in paths]),
        actor=_integers([examples[path[:-1]].seat for path in paths]),
        first_child=_integers(1 + np.searchsorted(parents[1:], range(len(paths) + 1))),
        decisions=_integers(decisions),
        folds=_integers([node for node in leaves if paths[node].endswith("f")]),
        call_leaves=_integers([node for node in leaves if paths[node].endswith("c")]),
        legal_mask=legal_mask,
        stake=stake,
        stride=stride,
    )
    spots = [
        (lane, node) for lane, line in enumerate(lines) for node in decisions if paths[node] in line
    ]
    return Street(
        tree,
        paths,
        [line[""].history if line else None for line in lines],
        [lines[lane][paths[node]].history for lane, node in spots],
        *np.array(spots).T,
    )


def _integers(values: object) -> NDArray[np.int32]:
    return np.array(values, np.int32)
