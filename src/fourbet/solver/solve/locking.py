"""Holding a subgame to its locks. A table of locks has a probability or FREE for each sequence."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import holes_without
from fourbet.jit import kernel
from fourbet.solver.lanes import NARROW, Floats, aligned_zeros
from fourbet.solver.search.regrets import FREE
from fourbet.solver.search.street import StreetSolver, legal_sequences
from fourbet.solver.solve.problem import Problem

_MIN_REGRET = 1e-10  # of a free action, or a decision without regrets would call despite a lock


class LockTables:
    """Those of one player."""

    def __init__(self, problem: Problem, solver: StreetSolver, position: int) -> None:
        self._solver, self._position = solver, position
        self._tables: dict[StreetSolver, Floats] = {}
        self._locked: set[StreetSolver] = set()
        by_lines = {street.lines: None for street in solver}
        fixed = {lines: list(problem.locked(lines)) for lines in by_lines}
        for street in solver:
            table = self._tables[street] = aligned_zeros(*street.regrets[position].shape)
            table[:] = FREE * legal_sequences(street.lines, position)[:, None, None]
            rows = {
                lock: _rows(
                    street,
                    position,
                    [lock.hands_on(board, problem.rules.showdown) for board in street.boards.cards],
                )
                for lock in {lock for lock, *_ in fixed[street.lines] if lock.position == position}
            }
            for lock, lane, decision, probs in fixed[street.lines]:
                if lock.position == position:
                    self._locked.add(street)
                    first, by_row = (
                        decision.sequence("f"),
                        table[lane // NARROW, ..., lane % NARROW],
                    )
                    skipped = int(first < 0)
                    entries = by_row[:, :, first + skipped : first + 3]
                    entries[rows[lock]] = _combined(
                        entries[rows[lock]], probs[skipped:][: entries.shape[2]]
                    )

    def enforce(self) -> None:
        """Make the current strategy obey. The average then does too."""
        for street in self._locked:
            _overwrite(street.regrets[self._position].reshape(-1), self._tables[street].reshape(-1))

    def as_strategy(self) -> StreetSolver:
        """The solver with these tables for the player's average, as LOCKED_RESPONSE takes it."""

        def replaced(street: StreetSolver) -> StreetSolver:
            averages = list(street.averages)
            averages[self._position] = self._tables[street]
            following = list(map(replaced, street.following))
            return dataclasses.replace(street, averages=averages, following=following)

        return replaced(self._solver)


def _rows(street: StreetSolver, position: int, hands: list[NDArray[np.bool_]]) -> NDArray[np.bool_]:
    """[board, row], from `hands` [board][hole]."""
    rows = np.zeros(street.rows[position].shape, np.bool_)
    for board, chosen in enumerate(hands):
        columns = street.boards.hands[board][position].column_of[
            chosen & holes_without(street.boards.cards[board])
        ]
        rows[board, columns[columns >= 0]] = True
    return rows


def _combined(earlier: Floats, probs: Floats) -> Floats:
    """Locks that each forbid an action add up. Otherwise the later lock stands."""
    both = np.where((probs == FREE) & (earlier == 0), 0, probs)
    return np.where((both == FREE).any(axis=1, keepdims=True), both, probs)


@kernel
def _overwrite(regrets: Floats, locks: Floats) -> None:
    for at in range(len(locks)):
        regrets[at] = locks[at] if locks[at] >= 0 else max(regrets[at], np.float32(_MIN_REGRET))
