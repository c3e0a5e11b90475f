"""Learning the strategy before the flop, for players who solve the flop.

CFR runs on the whole game, but only a few dozen flops are ever dealt. Those favour some hands, so
a hand's value on them is corrected by a control variate: its all-in margin over all the flops, less
that over the few.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fourbet.cards.holes import STARTING_HAND, holes_without
from fourbet.game.rules import Rules
from fourbet.solver.book.preflop import (
    STARTING_HANDS,
    Policy,
    Table,
    by_starting_hand,
    matchups,
    preflop_tree,
)
from fourbet.solver.book.solving import LaterStreets, modelled_lines
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats, aligned_zeros
from fourbet.solver.search.boards import CardAbstraction, new_boards
from fourbet.solver.search.regrets import EVALUATE, UPDATE, Traversal
from fourbet.solver.search.street import new_street_solver
from fourbet.solver.search.subgame import schedule
from fourbet.training.book.margins import all_in_margins, flop_margins
from fourbet.workers import Workers

# Each player assumes that the other sometimes tries a worse action, and likelier a near miss. So
# a line that neither plays still has a range: the hands that would try it.
_TREMBLE = 0.03
_NEAR_MISS = 0.1  # big blinds
_RAREST = 0.02  # an action that is played less is what is left of the first iterations
_CALIBRATE_EVERY = 30  # iterations


class Sampling(NamedTuple):
    flops: int
    iterations: int
    lookahead: LaterStreets


class PreflopTraining:
    def __init__(
        self, rules: Rules, flops: Sequence[Board], lookahead: LaterStreets, threads: Workers
    ) -> None:
        self.tree, self.iterations, self._threads = preflop_tree(rules), 0, threads
        self._flops = list(threads.map(functools.partial(_Flop, rules, lookahead), flops))
        self._margins = all_in_margins(rules.showdown)
        self._sampled_margins = sum(flop.margins for flop in self._flops)
        self._sampled_matchups = sum(map(matchups, flops))
        # What an all-in margin of one is worth, with some of the later bets.
        pots = np.array([[line.pot] for line in self.tree.lines.values()])
        self._stakes = (pots + sum(rules.bets[1:])) / 2 / rules.big_blind
        shape = len(self.tree.legal), STARTING_HANDS, 3
        self._regrets, self._played_sums, self._assumed_sums = np.zeros((3, *shape))
        self._played = _normalised(np.ones(shape) * self.tree.legal[:, None])
        self._assumed = self._played.copy()

    def iterate(self) -> None:
        ((discount, weight),) = schedule(self.iterations, 1).tolist()
        self.iterations += 1
        calibrates = self.iterations % _CALIBRATE_EVERY == _CALIBRATE_EVERY // 2
        for position, seat in enumerate(self.tree.seats):
            traversal = Traversal(position, UPDATE, discount, weight)
            following = self._flop_values(traversal, self._assumed, calibrates)
            self.tree.walk(
                seat, self._assumed, following, functools.partial(self._update, discount)
            )
        self._played_sums += weight * self._realisation(self._played)
        self._assumed_sums += weight * self._realisation(self._assumed)

    def policies(self) -> tuple[Policy, Policy]:
        """The strategy to play, and the one to assume of either player."""
        played = _normalised(self._played_sums)
        return _normalised(np.where(played < _RAREST, 0, played)), _normalised(self._assumed_sums)

    def action_values(self, played: Policy, assumed: Policy) -> Table:
        """[decision, starting hand, action]: the big blinds won in the whole hand."""
        table = np.zeros_like(played)

        def follow(decision: int, values: Table, opposing: Table) -> Table:
            table[decision] = values / opposing[:, None]
            return np.asarray((values * played[decision]).sum(axis=1))

        for position, seat in enumerate(self.tree.seats):
            following = self._flop_values(Traversal(position, EVALUATE), assumed, calibrates=True)
            self.tree.walk(seat, assumed, following, follow)
        return table

    def _flop_values(self, traversal: Traversal, opponent: Policy, calibrates: bool) -> Table:
        """[line, starting hand]: the counterfactual values, as if all flops had been walked."""
        reach = self.tree.ranges(opponent)[self.tree.seats[1 - traversal.position]]
        by_hole = reach.T[STARTING_HAND].astype(np.float32)
        walks = self._threads.map(
            lambda flop: flop.walk(traversal, by_hole, calibrates), self._flops
        )
        surplus = by_starting_hand(np.sum(list(walks), axis=0).T) + self._stakes * (
            reach @ self._sampled_margins
        )
        surplus *= (reach @ matchups()) / (reach @ self._sampled_matchups)
        return np.asarray(surplus - self._stakes * (reach @ self._margins))

    def _update(self, discount: float, decision: int, values: Table, opposing: Table) -> Table:
        legal, regrets = self.tree.legal[decision], self._regrets[decision]
        value = (values * self._played[decision]).sum(axis=1)
        regrets[:] = np.maximum(regrets * discount + (values - value[:, None]) * legal, 0)
        self._played[decision] = _normalised(regrets + 1e-20 * legal)
        won = np.where(legal, values / opposing[:, None], -np.inf)
        tries = _normalised(np.exp((won - won.max(axis=1, keepdims=True)) / _NEAR_MISS))
        self._assumed[decision] = (1 - _TREMBLE) * self._played[decision] + _TREMBLE * tries
        return np.asarray(value)

    def _realisation(self, policy: Policy) -> Table:
        """The policy times each player's own reach, which is the form in which policies average."""
        decisions = self.tree.decisions.items()
        reach = [self.tree.reach(policy, history)[state.seat] for history, state in decisions]
        return np.asarray(policy * (np.array(reach)[:, :, None] + 1e-3))


class _Flop:
    """The tables of one flop, for all the lines to it."""

    def __init__(self, rules: Rules, lookahead: LaterStreets, flop: Board) -> None:
        boards = new_boards(flop, rules.showdown, CardAbstraction(0, lookahead.river_buckets))
        lines = modelled_lines(rules, lookahead, *preflop_tree(rules).lines)
        self._solver = new_street_solver(boards, lines, averaged_streets=1)
        self._hands, self._live = boards.hands[0][0], holes_without(flop)[:, None]
        self.margins = flop_margins(flop, rules.showdown)

    def walk(self, traversal: Traversal, opposing: Floats, calibrates: bool) -> Floats:
        """The traverser's values. They and `opposing` are [hole, line]."""
        reach = self._hands.merge(opposing * self._live)
        if calibrates:
            self._solver.calibrate(traversal.position, reach)
        values = aligned_zeros(*reach.shape)
        self._solver.walk(traversal, reach, values)
        return np.asarray(values[self._hands.column_of, : opposing.shape[1]] * self._live)


def _normalised(weights: Table) -> Table:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
