"""Score the plans, choose one, and learn from how it went."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from fourbet.bots.fuzzy.mamdani import FuzzySet, Rule, Sets, infer
from fourbet.bots.fuzzy.rulebook import Rulebook
from fourbet.bots.fuzzy.vocabulary import PLAN_INPUTS, Plan

THRESHOLD = 0.5
_FADE = 0.995  # of every shift, each round: a plan that was dropped gets another chance in time

_shifted = functools.lru_cache(maxsize=2048)(FuzzySet.shifted)


class Choice(NamedTuple):
    plan: Plan
    scores: Mapping[Plan, float]
    fired: list[tuple[Rule, float]]
    barred: frozenset[Plan]


class Planner:
    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self.shifts = dict.fromkeys(Plan, 0.0)
        self.sinking_of_bluffs = 0.0  # beyond their own shifts

    def desirability(self, plan: Plan) -> Sets:
        """The plan's sets, as they have shifted."""
        shift = self.shifts[plan] - self.sinking_of_bluffs * (plan in (Plan.BLUFF, Plan.SEMI_BLUFF))
        shift = round(shift, 3)  # so that the engine has often drawn them before
        return {name: _shifted(each, shift) for name, each in self._book.sets[plan].items()}

    def choose(self, inputs: Mapping[str, float], barred: frozenset[Plan]) -> Choice:
        inputs = {
            name: min(max(inputs[name], low), high) for name, (low, high) in PLAN_INPUTS.items()
        }
        scores, fired = {}, []
        for plan in Plan:
            found = infer(self._book.rules[plan], inputs, self._book.sets, self.desirability(plan))
            scores[plan] = found.value or 0.0
            fired += found.fired
        # Rounding keeps a score of exactly one half from passing by a floating-point error.
        allowed = [
            plan for plan in Plan if round(scores[plan], 9) > THRESHOLD and plan not in barred
        ]
        best = max(allowed, key=scores.__getitem__, default=Plan.FREE_RIDE)
        return Choice(best, scores, fired, barred)

    def adapt(self, plan: Plan, met_its_aim: bool) -> None:
        """A plan's sets rise while it meets its aim more often than its par, and else they sink."""
        self.shifts = {each: _FADE * shift for each, shift in self.shifts.items()}
        if row := self._book.rows.get(plan):
            shift = self.shifts[plan] + row["step"] * (met_its_aim - row["par"])
            self.shifts[plan] = min(max(shift, -row["most"]), row.get("rise", row["most"]))
