"""`fourbet.solve` and `fourbet.open_solution`"""

from collections.abc import Sequence
from typing import Literal

from fourbet.arguments import PathLike, as_path, require_callable, whole_number
from fourbet.cards.notation import CardsLike
from fourbet.game.gamedef import RulesLike, as_rules
from fourbet.odds.query import RangeLike
from fourbet.solver.solve.converging import Goal, Run, Status
from fourbet.solver.solve.problem import read_problem
from fourbet.solver.solve.solution import Solution, read_solution, solve_to_goal
from fourbet.workers import Progress


def solve(
    first: RangeLike,
    second: RangeLike,
    board: CardsLike,
    pot: float,
    *,
    accuracy: float = 0.5,
    rules: RulesLike = "standard",
    locks: Sequence[str] = (),
    memory: float = 8.0,
    workers: int | Literal["all"] = "all",
    progress: Progress | None = None,
) -> Solution:
    """Solve a flop, turn or river between two ranges, as `fourbet solve` does.

    `pot` is in chips, `accuracy` is the exploitability to reach in percent of the pot, and `memory`
    limits the tables, in gigabytes. Each lock is a sentence, such as "second never raises on the
    turn below pair". Ctrl-C returns the best answer so far, as does a KeyboardInterrupt that
    `progress` raises.
    """
    problem = read_problem(first, second, board, pot, as_rules(rules)).with_locks(locks)
    require_callable("progress", progress)

    def report(status: Status) -> None:
        if progress:
            progress(status.iterations, status.expected)

    threads = None if workers == "all" else whole_number("workers", workers, 1)
    return solve_to_goal(Run(problem, Goal(accuracy, memory, threads, report)))


def open_solution(path: PathLike) -> Solution:
    """Read what `Solution.save` or `fourbet solve --out` wrote."""
    return read_solution(as_path("path", path))
