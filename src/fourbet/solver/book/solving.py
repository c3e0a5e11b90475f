"""Solving one flop for a book, on each line that leads to it."""

import dataclasses
import functools
from typing import NamedTuple

import numpy as np

from fourbet.cards.holes import STARTING_HAND, holes_without
from fourbet.cards.isomorphism import canonical_boards
from fourbet.game.rules import Rules
from fourbet.solver.book.coding import SolvedFlop, compress, compress_values, encode, stored_columns
from fourbet.solver.book.preflop import Policy, Table, by_starting_hand, preflop_tree
from fourbet.solver.deck import Board, holdem
from fourbet.solver.lanes import Floats
from fourbet.solver.search.boards import CardAbstraction, new_boards
from fourbet.solver.search.lines import Lines, lines_after
from fourbet.solver.search.regrets import EVALUATE
from fourbet.solver.search.subgame import Subgame, merged_reach

TREMBLE = 0.007  # so that a line which the opponent never takes is still played soundly
_FLOOR = 0.005  # of a uniform range, under both players' ranges
_SHORT_SOLVE = 60  # iterations
_CALIBRATIONS = 5  # in a solve, but no more than one in ten iterations


class LaterStreets(NamedTuple):
    """How closely a flop's solve models the later streets, which it does not store."""

    river_buckets: int
    turn_bets: int  # at most
    river_bets: int


class FlopEffort(NamedTuple):
    """Iterations go to the lines and flops that are played most."""

    iterations: int  # for a line that every hand took, on a typical flop
    min_iterations: int
    lookahead: LaterStreets

    def iterations_for(self, line_prob: float, flop: Board) -> int:
        weight = line_prob * (canonical_boards(3)[flop] / 12) ** 0.5
        return max(round(self.iterations * weight**0.4), self.min_iterations)


class SolvedLine(NamedTuple):
    """Each field is by position."""

    probs: list[Floats]  # [column, sequence]
    reach: list[Floats]  # [column]
    values: Table  # [starting hand]: the big blinds that it expects to win in the whole hand


class FlopSolver:
    def __init__(self, rules: Rules, flop: Board, assumed: Policy, lookahead: LaterStreets) -> None:
        """`assumed` is the play before the flop, which gives both ranges."""
        self._rules, self._flop, self._assumed = rules, flop, assumed
        self._lookahead = lookahead
        self.boards = new_boards(flop, rules.showdown, CardAbstraction(0, lookahead.river_buckets))
        self._solved: dict[int, Subgame] = {}  # by pot: the last line's

    def solve(self, line: str, iterations: int) -> SolvedLine:
        """A short solve starts from the regrets of the solved line with the nearest pot.

        That is worth up to twice the iterations, but it would hold back a longer solve.
        """
        tree = preflop_tree(self._rules)
        ranges = tree.reach(self._assumed, line)[list(tree.seats)][:, STARTING_HAND, None]
        reach = merged_reach(self.boards, ranges.astype(np.float32), (_FLOOR, _FLOOR))
        lines = modelled_lines(self._rules, self._lookahead, line)
        subgame = Subgame(self.boards, lines, reach, tremble=TREMBLE)
        pot = tree.lines[line].pot
        if self._solved and iterations <= _SHORT_SOLVE:
            subgame.take_regrets(self._solved[min(self._solved, key=lambda each: abs(each - pot))])
        self._solved[pot] = subgame
        subgame.solve(iterations, max(iterations // _CALIBRATIONS, 10))
        probs = [subgame.probs(position)[:, :, 0] for position in range(2)]
        return SolvedLine(probs, [reach[:, 0] for reach in subgame.reach], self._values(subgame))

    def _values(self, subgame: Subgame) -> Table:
        hands, live = self.boards.hands[0][0], holes_without(self._flop)
        by_hole = np.zeros((2, 2, len(live)))
        for position in range(2):
            subgame.solver.calibrate(position, subgame.reach[1 - position])
            by_hole[0, position] = subgame.values(position, EVALUATE)[hands.column_of, 0]
            opposing = (subgame.reach[1 - position][:, 0] * hands.shares[:, 2])[hands.column_of]
            by_hole[1, position] = holdem(self._rules.showdown).unblocked_reach(opposing * live)
        values, opposing = by_starting_hand(by_hole * live)
        return np.asarray(values / np.maximum(opposing, 1e-30))


def solve_flop(rules: Rules, assumed: Policy, effort: FlopEffort, flop: Board) -> SolvedFlop:
    """All the lines of a canonical flop."""
    tree, solver = preflop_tree(rules), FlopSolver(rules, flop, assumed, effort.lookahead)
    holes, _ = stored_columns(flop, rules.showdown)
    columns, codes, values = solver.boards.hands[0][0].column_of[holes], [], []
    line_probs = dict(zip(tree.lines, tree.line_probs(assumed).tolist(), strict=True))
    solved = {
        line: solver.solve(line, effort.iterations_for(line_probs[line], flop))
        for line in sorted(line_probs, key=line_probs.__getitem__, reverse=True)
    }
    for line in map(solved.__getitem__, tree.lines):
        for position in range(2):
            codes.append(
                encode(line.probs[position][columns], line.reach[position][columns], position)
            )
        values.append(line.values)
    return SolvedFlop(compress(codes), compress_values(np.array(values)))


@functools.cache
def modelled_lines(rules: Rules, lookahead: LaterStreets, *histories: str) -> Lines:
    """The lines to the flop, with no more bets after it than `lookahead` models."""
    later = map(min, rules.max_raises[2:], (lookahead.turn_bets, lookahead.river_bets))
    return lines_after(
        dataclasses.replace(rules, max_raises=(*rules.max_raises[:2], *later)), *histories
    )
