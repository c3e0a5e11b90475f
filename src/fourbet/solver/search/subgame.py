"""What the turn's search and the river's have in common: the loop, and reading off the answer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fourbet.cards.holes import HOLE_COUNT
from fourbet.solver.lanes import Floats
from fourbet.solver.search.forms import ROOT, SequenceForm
from fourbet.solver.search.gadget import Gadget
from fourbet.solver.search.hands import Hands
from fourbet.solver.search.stage import BEST, FOLLOW, Stage, Step, settle

_ITERATIONS_BETWEEN_LOOKS = 4  # at the clock
_HEAD_START = 0.03  # big blinds of regret that the old strategy is worth
_RAREST = 0.005  # a move played less than this is what is left of the first iterations


@dataclass(eq=False)
class Subgame:
    """One line from the start of a street, as one seat searches it.

    Its stages start out holding the strategy that is to be replaced, and end with the answer.
    """

    form: SequenceForm
    line: int
    hands: Hands
    gadget: Gadget
    stages: tuple[Stage, ...]  # this street's first
    iterations: int = 0

    def walk(self, step: Step) -> None:
        raise NotImplementedError

    def iterate(self, first: int, stop: int) -> None:
        raise NotImplementedError

    def solve(self, iterations: int, out_of_time: Callable[[], bool]) -> None:
        self.walk(Step(self.gadget.opponent, BEST))
        self.gadget.outside[:] = self.stages[0].cfv[ROOT]
        for stage in self.stages:
            stage.regrets[:] *= _HEAD_START
        while self.iterations < iterations and not out_of_time():
            done = min(self.iterations + _ITERATIONS_BETWEEN_LOOKS, iterations)
            self.iterate(self.iterations + 1, done + 1)
            self.iterations = done
        for stage in self.stages:
            settle(stage, _RAREST)

    def probs(self, history: str) -> Floats:
        """[hole, action] for the seat to act. Hands that the board blocks call."""
        table = self.stages[0].regrets[0, self.form.street.seat(history)]
        return self._by_hole(self.form.by_action(history, table), blocked=(0, 1, 0))

    def values(self, history: str) -> Floats:
        """[hole, action]: the big blinds that the seat to act expects to win in the whole hand."""
        street, stage = self.form.street, self.stages[0]
        seat, node = street.seat(history), street.decision_nodes[street.index[history]]
        self.walk(Step(seat, FOLLOW))
        met = np.maximum(stage.facing[self.form.sequences[node, 1 - seat]], 1e-30)
        return self._by_hole(self.form.by_action(history, stage.cfv / met), blocked=0)

    def ranges(self, path: str) -> Floats:
        """[seat, hole]: each seat's weight for each hand, after those actions on this street."""
        street, reach = self.form.street, self.gadget.ranges.copy()
        node = street.paths.index(path)
        while node:
            seat = street.tree.actor[node]
            reach[seat] *= self.stages[0].regrets[0, seat, self.form.sequences[node, seat]]
            node = street.tree.parent[node]
        return self._by_hole(reach.T, blocked=0).T

    def _by_hole(self, by_column: Floats, blocked: float | tuple[float, ...]) -> Floats:
        by_hole = np.full((HOLE_COUNT, by_column.shape[1]), blocked, np.float32)
        by_hole[self.hands.holes] = by_column[: len(self.hands.holes)]
        return by_hole
