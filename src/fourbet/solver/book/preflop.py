"""Heads-up play before the flop, by starting hand, and the ranges that it brings to the flop."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLDS, STARTING_HAND, holes_without
from fourbet.game.actions import ACTIONS
from fourbet.game.betting import Betting
from fourbet.game.rules import Rules
from fourbet.solver.deck import Board

STARTING_HANDS = 169

Table = NDArray[np.float64]
Policy = Table  # [decision, starting hand, action]
# A decision's counterfactual value by starting hand, from its place in the tree, its actions'
# values [starting hand, action], and the opposing reach that those are summed over.
Choice = Callable[[int, Table, Table], Table]


@dataclass(frozen=True, eq=False)
class PreflopTree:
    decisions: dict[str, Betting]  # by history, with parents before their children
    lines: dict[str, Betting]  # the ways to the flop, such as "rc/"

    @functools.cached_property
    def index(self) -> dict[str, int]:
        return {history: place for place, history in enumerate(self.decisions)}

    @functools.cached_property
    def legal(self) -> NDArray[np.bool_]:
        """[decision, action]. Folding a free check is left out."""
        states = self.decisions.values()
        return np.array([(each.to_call > 0, True, "r" in each.legal_actions()) for each in states])

    @property
    def seats(self) -> tuple[int, int]:
        """The seats in the order in which they act after the flop."""
        first = next(iter(self.lines.values())).seat or 0
        return first, 1 - first

    def reach(self, policy: Policy, history: str) -> Table:
        """[seat, starting hand]: the probability of taking one's own actions in `history`."""
        reach = np.ones((2, STARTING_HANDS))
        for place, action in enumerate(history.partition("/")[0]):
            before = history[:place]
            reach[self.decisions[before].seat] *= policy[
                self.index[before], :, ACTIONS.index(action)
            ]
        return reach

    def ranges(self, policy: Policy) -> Table:
        """[seat, line, starting hand]: the reach on each way to the flop."""
        return np.stack([self.reach(policy, line) for line in self.lines], axis=1)

    def walk(self, seat: int, opponent: Policy, following: Table, choose: Choice) -> Table:
        """The counterfactual value of each starting hand, summed over its combinations.

        `following` is the same for the flop, by line. Values are big blinds won in the whole hand.
        """
        by_line = dict(zip(self.lines, following, strict=True))

        def after(history: str, action: str, reach: Table) -> Table:
            if action == "f":
                folder = self.decisions[history]
                stake = min(folder.spent) / folder.rules.big_blind
                return np.asarray(matchups() @ reach * (-stake if folder.seat == seat else stake))
            line = f"{history}{action}/"
            return by_line[line] if line in by_line else at(history + action, reach)

        def at(history: str, reach: Table) -> Table:
            decision, own = self.index[history], self.decisions[history].seat == seat
            values = np.zeros((STARTING_HANDS, 3))
            for action in np.flatnonzero(self.legal[decision]):
                onward = reach if own else reach * opponent[decision, :, action]
                values[:, action] = after(history, ACTIONS[action], onward)
            return choose(decision, values, matchups() @ reach) if own else values.sum(axis=1)

        return at("", np.ones(STARTING_HANDS))

    def line_probs(self, policy: Policy) -> Table:
        """How often each line is played."""
        reach = [self.reach(policy, line) for line in self.lines]
        dealt = [first @ matchups() @ second for first, second in reach]
        return np.asarray(dealt / matchups().sum())


@functools.cache
def preflop_tree(rules: Rules) -> PreflopTree:
    states, tree = [Betting(rules)], PreflopTree({}, {})
    for state in states:
        (tree.lines if state.street else tree.decisions)[state.history] = state
        if not state.street:
            states += [state.after(action) for action in state.legal_actions()[1:]]
    return tree


@functools.lru_cache(maxsize=4)
def matchups(board: Board = ()) -> Table:
    """[starting hand, starting hand]: the ways to deal the two beside that board."""
    live = holes_without(board)
    counts = np.bincount(STARTING_HAND, live)
    by_card = np.array([np.bincount(STARTING_HAND, held & live) for held in HOLDS])
    return np.asarray(np.outer(counts, counts) - by_card.T @ by_card + np.diag(counts))


def by_starting_hand(by_hole: Table) -> Table:
    """Sum the last axis, which is by hole."""
    return np.asarray(by_hole @ np.eye(STARTING_HANDS)[STARTING_HAND])
