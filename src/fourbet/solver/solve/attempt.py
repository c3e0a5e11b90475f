"""Iterating on one card abstraction, and measuring the strategy with the real cards."""

import functools
from dataclasses import dataclass

import numpy as np

from fourbet.cards.holes import HOLE_COUNT, holes_without
from fourbet.solver.lanes import Floats, aligned_zeros
from fourbet.solver.search.boards import Boards
from fourbet.solver.search.regrets import BEST_RESPONSE, LOCKED_RESPONSE, UPDATE, Traversal
from fourbet.solver.search.street import StreetSolver
from fourbet.solver.search.subgame import Subgame, schedule
from fourbet.solver.solve.locking import LockTables
from fourbet.solver.solve.problem import Problem, matchups
from fourbet.workers import Workers

ALL_STREETS = 3
_CALIBRATE_EVERY = 20  # iterations
_RAREST = 1e-9  # an action that is played less is only the kernels' tie-break


@dataclass(eq=False)
class SolvedStreet:
    """The street on which a problem begins. The arrays are [position, hole, sequence]."""

    probs: Floats
    cfv: Floats  # chips won in the whole hand, summed over the opposing range
    exploitability: float  # chips, over this street and all that follow
    iterations: int


class Attempt:
    def __init__(self, problem: Problem, boards: Boards, exact: Boards) -> None:
        self.problem, self._exact = problem, exact
        self.subgame = Subgame(
            boards, problem.lines, self._reach(boards), averaged_streets=ALL_STREETS
        )
        self._locks = {
            position: LockTables(problem, self.subgame.solver, position)
            for position in {lock.position for lock in problem.locks}
        }
        for locks in self._locks.values():
            locks.enforce()

    def iterate(self, workers: Workers | None) -> None:
        subgame = self.subgame
        if subgame.iterations % _CALIBRATE_EVERY == _CALIBRATE_EVERY // 2 and self._has_buckets:
            for position in range(2):
                subgame.solver.calibrate(position, subgame.reach[1 - position])
        ((discount, weight),) = schedule(subgame.iterations, 1).tolist()
        for position in range(2):
            traversal = Traversal(position, UPDATE, discount, weight)
            spare = aligned_zeros(*subgame.reach[position].shape)
            subgame.solver.walk(traversal, subgame.reach[1 - position], spare, workers)
            if position in self._locks:
                self._locks[position].enforce()
        subgame.iterations += 1

    def exploitability(self, workers: Workers | None) -> float:
        """In chips: the mean of what the players win by a best response that obeys their locks."""
        reach, won = self._reach(self._exact), 0.0
        for position in range(2):
            solver, mode = self._real, BEST_RESPONSE
            if position in self._locks:
                locks = self._locks[position]
                locks.enforce()
                solver, mode = locks.as_strategy().seen_as(self._exact), LOCKED_RESPONSE
            values = aligned_zeros(*reach[position].shape)
            solver.walk(Traversal(position, mode), reach[1 - position], values, workers)
            won += float(values[:, 0].astype(float) @ reach[position][:, 0])
        totals = self.problem.ranges.sum(axis=1, dtype=float)
        dealt = matchups(self.problem.rules, self.problem.ranges) / totals.prod()
        return max(float(won / 2 / dealt * self.problem.rules.big_blind), 0.0)

    def result(self, exploitability: float, workers: Workers | None) -> SolvedStreet:
        problem, reach = self.problem, self._reach(self._exact)
        probs, cfv = np.zeros((2, 2, HOLE_COUNT, problem.lines.sequences), np.float32)
        for position in range(2):
            holes = self._exact.hands[0][position].holes
            columns = self.subgame.boards.hands[0][position].column_of[holes]
            probs[position, holes] = self.subgame.probs(position, _RAREST)[columns, :, 0]
            values = self._real.sequence_values(position, reach[1 - position], workers)
            cfv[position, holes] = (
                values * problem.ranges[1 - position].sum() * problem.rules.big_blind
            )
        return SolvedStreet(probs, cfv, exploitability, self.subgame.iterations)

    @functools.cached_property
    def _real(self) -> StreetSolver:
        solver = self.subgame.solver
        return solver if solver.boards is self._exact else solver.seen_as(self._exact)

    @functools.cached_property
    def _has_buckets(self) -> bool:
        return any(street.boards.unbucketed for street in self.subgame.solver)

    def _reach(self, boards: Boards) -> tuple[Floats, Floats]:
        """Each range sums to one, so that a rare line is solved as closely as a common one."""
        ranges = self.problem.ranges * holes_without(self.problem.board)
        first, second = (
            hands.merge((weights / weights.sum())[:, None])
            for hands, weights in zip(boards.hands[0], ranges, strict=True)
        )
        return first, second
