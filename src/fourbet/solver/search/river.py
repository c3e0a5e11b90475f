"""The river's search: every hand for itself, with exact card removal."""

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT
from fourbet.jit import lean_kernel
from fourbet.solver.abstraction.strength import RIVER_HANDS, sort_by_score
from fourbet.solver.lanes import Floats, padded
from fourbet.solver.search.forms import SequenceForm
from fourbet.solver.search.gadget import Gadget, enter, new_gadget, reconsider
from fourbet.solver.search.hands import Hands, new_hands, show_down
from fourbet.solver.search.stage import (
    Stage,
    Step,
    flip,
    learning_step,
    new_stage,
    walk_down,
    walk_up,
)
from fourbet.solver.search.subgame import Subgame


class River(Subgame):
    def __init__(
        self,
        form: SequenceForm,
        line: int,
        seat: int,
        scores: NDArray[np.uint16],
        ranges: Floats,
        start: Floats,
    ) -> None:
        """`ranges` is [seat, hole], and the strategy to replace is [seat, sequence, hole]."""
        holes = sort_by_score(scores)[HOLE_COUNT - RIVER_HANDS :].astype(np.intp)
        self._ties = np.flatnonzero(np.diff(scores[holes].astype(int), prepend=-1, append=-1))
        stage = new_stage(form.take([line]), padded(len(holes)))
        stage.regrets[0, ..., : len(holes)] = start.take(holes, axis=2)
        gadget = new_gadget(seat, ranges[:, holes], padded(len(holes)))
        super().__init__(form, line, new_hands(holes), gadget, (stage,))

    def walk(self, step: Step) -> None:
        _walk(self.stages[0], self.hands, self._ties, self.gadget, step)

    def iterate(self, first: int, stop: int) -> None:
        _iterate(self.stages[0], self.hands, self._ties, self.gadget, first, stop)


@lean_kernel
def _iterate(
    stage: Stage, hands: Hands, ties: NDArray[np.intp], gadget: Gadget, first: int, stop: int
) -> None:
    for iteration in range(first, stop):
        for seat in range(2):
            _walk(stage, hands, ties, gadget, learning_step(seat, iteration))


@lean_kernel
def _walk(stage: Stage, hands: Hands, ties: NDArray[np.intp], gadget: Gadget, step: Step) -> None:
    enter(gadget, stage, step)
    walk_down(stage, 0, step)
    flip(stage.reach, hands.reach)
    show_down(hands, ties)
    flip(hands.facing, stage.facing)
    flip(hands.edge, stage.edge)
    walk_up(stage, 0, step)
    reconsider(gadget, stage, step)
