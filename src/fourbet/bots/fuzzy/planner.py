"""Score the plans, choose one, and learn from how it went."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from fourbet.bots.fuzzy.mamdani import FuzzySet, Rule, Sets, infer
from fourbet.bots.fuzzy.rulebook import Rulebook
from fourbet.bots.fuzzy.vocabulary import PLAN_INPUTS, Plan

THRESHOLD = 0.5
_FADE = 0.995  # of every drift, each round: a plan that was dropped gets another chance in time

_shifted = functools.lru_cache(maxsize=2048)(FuzzySet.shifted)


class Choice(NamedTuple):
    plan: Plan
    scores: Mapping[Plan, float]
    fired: list[tuple[Rule, float]]
    barred: frozenset[Plan]


class Planner:
    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self._drifts = dict.fromkeys(Plan, 0.0)  # the fading sum of each plan's verdicts
        self.sinking_of_bluffs = 0.0  # beyond their own drifts

    def shift(self, plan: Plan) -> float:
        """How far the plan's sets have moved. A drift within the slack is put down to luck."""
        drift, slack = self._drifts[plan], self._book.rows.get(plan, {}).get("slack", 0.0)
        shift = drift - min(max(drift, -slack), slack)
        return shift - self.sinking_of_bluffs * (plan in (Plan.BLUFF, Plan.SEMI_BLUFF))

    def desirability(self, plan: Plan) -> Sets:
        """The plan's sets, as they have shifted."""
        shift = round(self.shift(plan), 3)  # so that the engine has often drawn them before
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
        self._drifts = {each: _FADE * drift for each, drift in self._drifts.items()}
        if row := self._book.rows.get(plan):
            drift = self._drifts[plan] + row["step"] * (met_its_aim - row["par"])
            self._drifts[plan] = min(max(drift, -row["most"]), row.get("rise", row["most"]))
