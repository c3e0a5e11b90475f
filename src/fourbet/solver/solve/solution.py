"""A solved spot. It keeps its first street, and solves a later one again when asked."""

import dataclasses
import functools
from pathlib import Path
from typing import Any

import numpy as np

from fourbet.arguments import PathLike, as_path
from fourbet.cards.holes import holes_without
from fourbet.cards.notation import CardsLike, format_cards, parse_cards
from fourbet.errors import MalformedError
from fourbet.game.actions import STREETS
from fourbet.game.rules import rules_from_json, rules_to_json
from fourbet.solver.deck import Board
from fourbet.solver.solve.attempt import SolvedStreet
from fourbet.solver.solve.converging import Goal, Run
from fourbet.solver.solve.equity import pot_shares
from fourbet.solver.solve.nodes import SolvedNode, node_after, ranges_after
from fourbet.solver.solve.problem import Problem, matchups
from fourbet.storage import Format

SOLUTION = Format("solution", 1)
_LATER_ACCURACY = 0.05  # percent of the pot; a later street is cheap, so it is solved closely
_MIN_WEIGHT = 1e-9  # of the likeliest hand's, for a hand that never takes a line


class Solution:
    """What `fourbet.solve` returns. Its figures are in chips."""

    def __init__(
        self,
        problem: Problem,
        solved: SolvedStreet,
        accuracy: float,
        seconds: float,
        interrupted: bool,
    ) -> None:
        self.problem, self._solved, self._accuracy = problem, solved, accuracy
        self.exploitability, self.seconds, self.interrupted = (
            solved.exploitability,
            seconds,
            interrupted,
        )
        self._street = functools.lru_cache(maxsize=64)(self._solve_street)
        self._shares = functools.lru_cache(maxsize=3)(pot_shares)

    @property
    def value(self) -> float:
        """The first player's expected part of the pot, less what they add to it."""
        problem, solved = self.problem, self._solved
        cfv = (solved.probs[0] * solved.cfv[0])[:, :2].sum(axis=1, dtype=float)
        return float(
            cfv @ problem.ranges[0] / matchups(problem.rules, problem.ranges) + problem.pot / 2
        )

    def node(self, history: str = "", cards: CardsLike = "") -> SolvedNode:
        """The decision after `history`, such as "cr" or "rc/c", with the `cards` dealt since."""
        line, path, board = locate(self.problem, history, cards)
        problem, solved = self._street(line, board)
        return node_after(
            problem, solved, path, self._shares(problem.board, problem.rules.showdown)
        )

    def summary(self) -> dict[str, Any]:
        """The figures of the whole solve, as `fourbet solve --json` begins."""
        problem = self.problem
        return {
            "value": self.value,
            "exploitability": self.exploitability,
            "seconds": self.seconds,
            "percent_of_pot": 100 * self.exploitability / problem.pot,
            "accuracy": self._accuracy,
            "iterations": self._solved.iterations,
            "interrupted": self.interrupted,
            "board": format_cards(problem.board),
            "pot": problem.pot,
            "rules": problem.rules.name,
            "locks": [lock.text for lock in problem.locks],
        }

    def save(self, path: PathLike) -> None:
        """Write a file that `fourbet.open_solution` reads."""
        content = self.summary() | {"rules": rules_to_json(self.problem.rules)}
        arrays = {
            "ranges": self.problem.ranges,
            "probs": self._solved.probs,
            "cfv": self._solved.cfv,
        }
        SOLUTION.save_arrays(as_path("path", path), content, arrays)

    def _solve_street(self, history: str, board: Board) -> tuple[Problem, SolvedStreet]:
        """`history` leads to the start of the street. The ranges are those that it leaves."""
        if not history:
            return self.problem, self._solved
        earlier, slash, path = history[:-1].rpartition("/")
        before, solved = self._street(earlier + slash, board[:-1])
        ranges = ranges_after(before, solved, path) * holes_without(board)
        if not matchups(before.rules, ranges):
            raise MalformedError(
                f"No two hands of these ranges play {history!r} on {format_cards(board)}."
            )
        floors = _MIN_WEIGHT * ranges.max(axis=1, keepdims=True)
        ranges = np.maximum(ranges, floors * (before.ranges > 0) * holes_without(board))
        problem = dataclasses.replace(before, board=board, ranges=ranges, history=history)
        run = Run(problem, Goal(min(self._accuracy, _LATER_ACCURACY), gigabytes=1.0))
        solved = run.solve()
        if run.interrupted:
            raise KeyboardInterrupt
        return problem, solved


def locate(problem: Problem, history: str, cards: CardsLike) -> tuple[str, str, Board]:
    """A decision's line to its street, its path on that street, and its board."""
    betting, board = problem.betting_after(history), problem.board_with(cards)
    if betting.seat is None:
        raise MalformedError(f"The hand is over after {history!r}. Give a shorter history.")
    if len(board) < betting.street + 2:
        raise MalformedError(
            f"After {history!r} the play is on the {STREETS[betting.street]}. "
            "Give the cards that were dealt."
        )
    earlier, slash, path = problem.history_of(betting).rpartition("/")
    return earlier + slash, path, board[: betting.street + 2]


def solve_to_goal(run: Run) -> Solution:
    solved = run.solve()
    return Solution(run.problem, solved, run.goal.accuracy, run.seconds, run.interrupted)


def read_solution(path: Path) -> Solution:
    content, arrays = SOLUTION.load_arrays(path)
    board = tuple(map(int, parse_cards(content["board"])))
    problem = Problem(rules_from_json(content["rules"]), board, content["pot"], arrays["ranges"])
    solved = SolvedStreet(
        arrays["probs"], arrays["cfv"], content["exploitability"], content["iterations"]
    )
    figures = content["accuracy"], content["seconds"], content["interrupted"]
    return Solution(problem.with_locks(content["locks"]), solved, *figures)
