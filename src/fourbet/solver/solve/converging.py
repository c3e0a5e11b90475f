"""Running until the strategy is accurate enough.

A flop or turn is first solved with a coarse view of the later cards, which is far cheaper.
Exploitability is always measured with the real cards. If it stops falling, the solve starts again
with a finer view.
"""

import contextlib
import functools
import math
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fourbet.arguments import positive_number
from fourbet.cards.grid import cell_sums
from fourbet.cards.holes import STARTING_HAND
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.actions import RIVER, TURN
from fourbet.solver.search.boards import EVERY_HAND, Boards, CardAbstraction, new_boards
from fourbet.solver.search.street import table_size
from fourbet.solver.solve.attempt import ALL_STREETS, Attempt, SolvedStreet
from fourbet.solver.solve.problem import Problem
from fourbet.workers import Workers, open_workers

_MIN_ACCURACY = 0.001  # percent of the pot; the tables have single precision

_BUCKETED, _EXACT = CardAbstraction(3, 48), CardAbstraction()
_MERGED_FLOOR = 0.04  # percent of the pot: merging suits alone may leak about this much
_FIRST_CHECK = 20  # iterations
_RATE = 1.7  # exploitability falls about as the iterations to this power
_GAIN = 0.75  # a check shows progress if it is this far below the last that did
_PATIENCE, _LAST_PATIENCE = 2, 8  # how many times the iterations may grow without progress


class Status(NamedTuple):
    iterations: int
    expected: int  # in all
    exploitability: float | None  # in percent of the pot, at the last check


class Goal(NamedTuple):
    accuracy: float  # percent of the pot
    gigabytes: float
    workers: int | None = 1  # threads; None is one for each core
    report: Callable[[Status], None] = lambda status: None
    """Hears of each iteration. It may raise KeyboardInterrupt, to stop as Ctrl-C does."""


class Run:
    def __init__(self, problem: Problem, goal: Goal) -> None:
        """A goal that is out of reach, or a problem that needs too much memory, is refused here."""
        positive_number("memory", goal.gigabytes)
        if positive_number("accuracy", goal.accuracy) < _MIN_ACCURACY:
            raise MalformedError(
                f"Give accuracy as {_MIN_ACCURACY}% of the pot or more, not {goal.accuracy}."
            )
        started = time.perf_counter()
        self.problem, self.goal, self.interrupted = problem, goal, False
        self._possible = problem.ranges[0] > 0, problem.ranges[1] > 0
        self._boards = functools.cache(self._new_boards)
        self._views = self._views_that_fit()
        self._pot = 2 * float(problem.lines.stakes.spent[0]) * problem.rules.big_blind
        self._attempt: Attempt | None = None
        self._results: list[SolvedStreet] = []
        self.seconds = time.perf_counter() - started

    def solve(self) -> SolvedStreet:
        """After Ctrl-C, this is the best strategy so far. A second Ctrl-C gives that up too."""
        started = time.perf_counter()
        try:
            with self._threads() as workers:
                self._solve(workers)
        except KeyboardInterrupt:
            self.interrupted = True
            if self._attempt and self._attempt.subgame.iterations:
                with self._threads() as workers:
                    self._keep(self._attempt, self._attempt.exploitability(workers), workers)
            if not self._results:
                raise
        self.seconds += time.perf_counter() - started
        return min(self._results, key=lambda result: result.exploitability)

    def _solve(self, workers: Workers | None) -> None:
        exact = self._boards(_EXACT)
        for place, (abstraction, boards) in enumerate(self._views, start=1):
            self._attempt = Attempt(self.problem, boards, exact)
            is_last = place == len(self._views) and not abstraction.river_buckets
            patience = _LAST_PATIENCE if is_last else _PATIENCE
            exploitability = self._converge(self._attempt, patience, workers)
            self._keep(self._attempt, exploitability, workers)
            if 100 * exploitability / self._pot <= self.goal.accuracy:
                return

    def _converge(self, attempt: Attempt, patience: int, workers: Workers | None) -> float:
        """A check costs several iterations, so the next is made when it is likely to pass."""
        status, check = Status(0, 5 * _FIRST_CHECK, None), _FIRST_CHECK
        progressed_at, progressed_to = 0, math.inf
        while True:
            for done in range(attempt.subgame.iterations + 1, check + 1):
                attempt.iterate(workers)
                self.goal.report(status._replace(iterations=done))
            chips = attempt.exploitability(workers)
            percent = 100 * chips / self._pot
            if percent < _GAIN * progressed_to:
                progressed_at, progressed_to = check, percent
            if percent <= self.goal.accuracy or check >= patience * max(progressed_at, 50):
                return chips
            growth = max(1.05 * (percent / self.goal.accuracy) ** (1 / _RATE), 1.1)
            status = Status(check, math.ceil(check * min(growth, 1e4)), percent)
            check = min(status.expected, check * (4 if check == _FIRST_CHECK else 2))

    def _keep(self, attempt: Attempt, exploitability: float, workers: Workers | None) -> None:
        self._results.append(attempt.result(exploitability, workers))
        self._attempt = None

    @contextlib.contextmanager
    def _threads(self) -> Iterator[Workers | None]:
        with open_workers(self.goal.workers, threads=True) as workers:
            yield workers if workers.count > 1 else None

    def _views_that_fit(self) -> list[tuple[CardAbstraction, Boards]]:
        """From the coarsest to the finest. Buckets leak most, so they are a last resort."""
        views: list[tuple[CardAbstraction, Boards]] = []
        # Each locked player has one more table, beside the two players' regrets and averages.
        tables = 1 + len({lock.position for lock in self.problem.locks}) / 4
        for abstraction in self._abstractions():
            if not (views and abstraction.river_buckets):
                boards = self._boards(abstraction)
                needed = 4e-9 * tables * table_size(boards, self.problem.lines, ALL_STREETS)
                if needed <= self.goal.gigabytes:
                    views.insert(0, (abstraction, boards))
        if not views:
            raise FourbetError(
                f"This spot needs {needed:.2g} GB, and the limit is {self.goal.gigabytes:g} GB. "
                "Narrow the ranges, or allow more memory."
            )
        return views

    def _abstractions(self) -> list[CardAbstraction]:
        """From the finest. A lock must be able to tell its hands from the others."""
        problem, named = self.problem, [lock.hands for lock in self.problem.locks]
        names_suits = any((cell_sums(hands) % np.bincount(STARTING_HAND)).any() for hands in named)
        if problem.street == RIVER or names_suits:
            return [_EXACT]
        if problem.street == TURN:
            return [_EXACT] + [CardAbstraction(4)] * (self.goal.accuracy > _MERGED_FLOOR)
        return [_EXACT, CardAbstraction(3)] + [_BUCKETED] * (not named)

    def _new_boards(self, abstraction: CardAbstraction) -> Boards:
        possible = EVERY_HAND if abstraction.river_buckets else self._possible
        return new_boards(self.problem.board, self.problem.rules.showdown, abstraction, possible)
