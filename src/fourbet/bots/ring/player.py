"""Raise if a raise returns more than it costs; else call if a call does; else check or fold."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from fourbet.bots.parameters import TUNED, Parameter, Space, Values, filled, shifted
from fourbet.bots.ring.situation import Assessment, dice_for, size_up, warm_up
from fourbet.bots.ring.terms import MOST, NEUTRAL, STYLES, TERMS
from fourbet.game.actions import CALL, FOLD, RAISE, STREETS, Action
from fourbet.game.rules import Rules
from fourbet.game.view import View
from fourbet.opponents.reading import Reader

SHIPPED = Path(__file__).parents[2] / "weights" / "ring.json"

_Weighted = tuple[str, float, Callable[[Assessment], float]]  # a term's name, factor and measure


class Ring:
    """`parameters` replaces the shipped weights. Without `reading`, all ranges stay uniform."""

    PARAMETERS: ClassVar[Space] = {
        term.name: Parameter(term.guess, 0, MOST, term.meaning) for term in TERMS
    }
    STYLES: ClassVar[Mapping[str, Mapping[str, float]]] = STYLES
    style: ClassVar[str] = ""

    def __init__(
        self, rules: Rules, seed: int = 0, parameters: Values | None = None, reading: bool = True
    ) -> None:
        warm_up(rules.showdown)
        weights = filled(self.PARAMETERS, parameters or _shipped_weights())
        weights = shifted(self.PARAMETERS, weights, STYLES.get(self.style, {}))
        self._weights = tuple(weights.values())
        self._seed, self._reading = seed, reading
        self._reader = Reader(rules)
        self._last: Assessment | None = None
        self.observe = self._reader.observe

    def act(self, view: View) -> Action:
        dice = dice_for(self._seed, view.hole, view.board[:3])
        self._last = now = size_up(view, self._reader, self._reading, dice)
        if RAISE in view.legal and now.raise_return + self._adjustment(now, RAISE) > 1:
            return RAISE
        if not view.to_call or now.call_return + self._adjustment(now, CALL) > 1:
            return CALL
        return FOLD

    def explain(self) -> Mapping[str, Any]:
        now = self._last
        if now is None:
            return {}
        reasons = {"chance": now.chance, "raise": self._account(now, RAISE, now.raise_return)}
        if now.to_call:
            reasons["call"] = self._account(now, CALL, now.call_return)
        return reasons

    def _terms(self, now: Assessment, action: Action) -> list[_Weighted]:
        return _weighted_terms(self._weights)[now.street, action]

    def _adjustment(self, now: Assessment, action: Action) -> float:
        return sum([factor * measure(now) for _, factor, measure in self._terms(now, action)])

    def _account(self, now: Assessment, action: Action, plain: float) -> dict[str, Any]:
        terms = {name: factor * measure(now) for name, factor, measure in self._terms(now, action)}
        return {
            "return": plain,
            "terms": {name: added for name, added in terms.items() if added},
            "adjusted": plain + self._adjustment(now, action),
        }


class AggressiveRing(Ring):
    style = "aggressive"


class TimidRing(Ring):
    style = "timid"


@functools.lru_cache(maxsize=64)
def _weighted_terms(weights: tuple[float, ...]) -> dict[tuple[int, Action], list[_Weighted]]:
    """The terms that bear on each street and action."""
    return {
        (street, action): [
            (term.name, term.reach * (weight - NEUTRAL) / NEUTRAL, term.measure)
            for term, weight in zip(TERMS, weights, strict=True)
            if street in term.streets and action in term.actions
        ]
        for street in range(len(STREETS))
        for action in (CALL, RAISE)
    }


@functools.cache
def _shipped_weights() -> Values:
    return dict(TUNED.load_json(SHIPPED)["parameters"])
