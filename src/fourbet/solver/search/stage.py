"""Discounted CFR+ on one street of one or more lines, for a vector of columns at a time.

A *column* is whatever plays alike: a hand, or a bucket of hands on one river card. The seats take
turns. On a seat's walk, the other seat's reach goes down the tree and its own values come up.
"""

from typing import NamedTuple

import numpy as np

from fourbet.jit import inlined, lean_kernel
from fourbet.solver.lanes import (
    LANES,
    Floats,
    Lanes,
    add_to,
    aligned_zeros,
    if_greater,
    load,
    maximum,
    spread,
    store,
    transpose,
)
from fourbet.solver.search.forms import ROOT, Forms

LEARN, FOLLOW, BEST = range(3)
_NOTHING = 1e-20


class Step(NamedTuple):
    """One seat's walk."""

    seat: int
    mode: int  # LEARN from its values, just FOLLOW its strategy, or take the BEST moves
    discount: float = 1.0  # of its regrets so far
    weight: float = 0.0  # of the other seat's strategy in that seat's average


class Stage(NamedTuple):
    forms: Forms
    regrets: Floats  # [line, seat, sequence, column]: a move is played in proportion to its own
    averages: Floats
    reach: Floats  # [sequence, column]: the other seat's
    facing: Floats  # [sequence, column]: that reach, summed over all that a column can meet
    edge: Floats  # the same, but each counts for the share of the stake that it loses to the column
    cfv: Floats  # [sequence, column]: the walking seat's counterfactual values


def new_stage(forms: Forms, columns: int) -> Stage:
    regrets, averages = aligned_zeros(2, len(forms.folds), 2, LANES, columns)
    return Stage(forms, regrets, averages, *aligned_zeros(4, LANES, columns))


@inlined
def _shares(regrets: Floats, first: int, stop: int, column: int) -> tuple[Lanes, Lanes]:
    """A move's chance is its regret plus the first, times the second. With no regret, all tie."""
    total = spread(0.0)
    for move in range(first, stop):
        total += load(regrets, (move, column))
    even = if_greater(total, _NOTHING, 0.0, 1.0)
    return even, spread(1.0) / (total + even * (stop - first))


@lean_kernel
def walk_down(stage: Stage, line: int, step: Step) -> None:
    """Carry the other seat's reach from the root, where the caller has put it."""
    reach, regrets = stage.reach, stage.regrets[line, 1 - step.seat]
    averages, decisions = stage.averages[line, 1 - step.seat], stage.forms.decisions
    for decision in decisions[line, 1 - step.seat]:
        parent, first, stop = decision[0], decision[1], decision[2]
        for column in range(0, reach.shape[1] * (stop > first), LANES):
            even, scale = _shares(regrets, first, stop, column)
            scale *= load(reach, (parent, column))
            for move in range(first, stop):
                onward = (load(regrets, (move, column)) + even) * scale
                store(reach, (move, column), onward)
                if step.weight:
                    add_to(averages, (move, column), onward * step.weight)
    for column in range(0, reach.shape[1] * (step.weight > 0), LANES):
        add_to(averages, (ROOT, column), load(reach, (ROOT, column)) * step.weight)


@lean_kernel
def walk_up(stage: Stage, line: int, step: Step) -> None:
    """Work out `cfv` from `facing` and `edge`, and learn from it if the step says so."""
    _value_leaves(stage, line, step.seat)
    cfv, regrets = stage.cfv, stage.regrets[line, step.seat]
    for decision in stage.forms.decisions[line, step.seat, ::-1]:
        parent, first, stop = decision[0], decision[1], decision[2]
        for column in range(0, cfv.shape[1] * (stop > first), LANES):
            if step.mode == BEST:
                value = load(cfv, (first, column))
                for move in range(first + 1, stop):
                    value = maximum(value, load(cfv, (move, column)))
            else:
                value, (even, scale) = spread(0.0), _shares(regrets, first, stop, column)
                for move in range(first, stop):
                    value += load(cfv, (move, column)) * (load(regrets, (move, column)) + even)
                value *= scale
            add_to(cfv, (parent, column), value)
            if step.mode == LEARN:
                for move in range(first, stop):
                    kept = load(regrets, (move, column)) * step.discount
                    gained = load(cfv, (move, column)) - value
                    store(regrets, (move, column), maximum(kept + gained, 0.0))


@inlined
def _value_leaves(stage: Stage, line: int, seat: int) -> None:
    forms, cfv = stage.forms, stage.cfv
    for sequence in range(LANES):
        for column in range(0, cfv.shape[1], LANES):
            store(cfv, (sequence, column), 0.0)
    for leaf in range(len(forms.leaves)):
        own, other = forms.leaves[leaf, seat], forms.leaves[leaf, 1 - seat]
        fold, stake = forms.folds[line, leaf], forms.stakes[line, leaf]
        met = stage.edge if stake else stage.facing
        amount = spread(stake + (-fold if seat else fold))
        for column in range(0, cfv.shape[1], LANES):
            add_to(cfv, (own, column), load(met, (other, column)) * amount)


@lean_kernel
def settle(stage: Stage, rarest: float) -> None:
    """Replace the regrets by the average strategy, as chances, less moves below `rarest`.

    Where a column hardly ever gets, its average is stale, so the current strategy takes over.
    """
    for line, seat in np.ndindex(stage.regrets.shape[:2]):
        regrets, averages = stage.regrets[line, seat], stage.averages[line, seat]
        for decision in stage.forms.decisions[line, seat]:
            first, stop = decision[1], decision[2]
            for column in range(0, regrets.shape[1] * (stop > first), LANES):
                even, scale = _shares(regrets, first, stop, column)
                scale *= maximum(load(averages, (ROOT, column)) * 1e-4, 1e3 * _NOTHING)
                for move in range(first, stop):
                    current = (load(regrets, (move, column)) + even) * scale
                    store(regrets, (move, column), load(averages, (move, column)) + current)
                for least in (rarest, 0.0):
                    _, scale = _shares(regrets, first, stop, column)
                    for move in range(first, stop):
                        chance = load(regrets, (move, column)) * scale
                        store(regrets, (move, column), if_greater(chance, least, chance, 0.0))


@lean_kernel
def flip(source: Floats, target: Floats) -> None:
    """Turn [sequence, column] into [column, sequence], or back."""
    for row in range(0, source.shape[0], LANES):
        for column in range(0, source.shape[1], LANES):
            transpose(source, (row, column), target, (column, row))


@inlined
def learning_step(seat: int, iteration: int) -> Step:
    """Early iterations count for little: in the regrets, and still less in the average."""
    faded = iteration**1.5
    return Step(seat, LEARN, faded / (faded + 1), float(iteration) ** 3)
