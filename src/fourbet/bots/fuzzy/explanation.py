"""The reasons for a decision, as data."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from fourbet.bots.fuzzy.forecasts import Expectation
from fourbet.bots.fuzzy.mamdani import Sets
from fourbet.bots.fuzzy.planner import THRESHOLD, Choice, Planner
from fourbet.bots.fuzzy.preflop import Start
from fourbet.bots.fuzzy.rulebook import Rulebook
from fourbet.bots.fuzzy.vocabulary import FORECAST_INPUTS, PLAN_INPUTS, Plan
from fourbet.game.actions import FOLD, RAISE, STREETS, Action

_POSITIONS = {
    "button": "on the button",
    "heads_up": "in the small blind",
    "small_blind": "in the small blind",
    "big_blind": "in the big blind",
}


class PlannedAction(NamedTuple):
    """The choice and the forecasts are those of the round's first turn."""

    street: int
    action: Action
    reason: str
    inputs: Mapping[str, float]
    choice: Choice
    opponents: Sequence[Expectation] = ()


def explain_decision(decision: PlannedAction) -> dict[str, Any]:
    plan, scores, fired, barred = decision.choice
    return {
        "street": STREETS[decision.street],
        "plan": str(plan),
        "action": decision.action.name.lower(),
        "reason": f"{plan} {decision.reason}.",
        "inputs": dict(decision.inputs),
        "scores": {str(each): score for each, score in scores.items()},
        "threshold": THRESHOLD,
        "barred": [str(each) for each in Plan if each in barred],
        "rules": [
            {"line": rule.line, "text": rule.text, "plan": str(rule.output), "degree": degree}
            # What an `otherwise` says is the least news.
            for rule, degree in sorted(fired, key=lambda each: (not each[0].alternatives, -each[1]))
        ],
        "forecasts": [
            {name: list(at) if isinstance(at, tuple) else at for name, at in each._asdict().items()}
            for each in decision.opponents
        ],
    }


def explain_start(start: Start, wish: Action) -> str:
    """The reason for a decision before the flop. It leaves out the rank, which names the hand."""
    here = f"after this betting {_POSITIONS.get(start.position, f'in {start.position} position')}"
    if wish is RAISE:
        return f"raises with {_best(start.raising)} {here}, and this is one of them"
    if wish is FOLD:
        return f"plays only {_best(start.playing)} {here}, and this is not one of them"
    if start.rank > start.playing:
        return "has already chosen to play this hand, and so calls the raise"
    return f"plays {_best(start.playing)} {here}, but this one is too weak to raise with"


def _best(share: float) -> str:
    if share >= 1:
        return "every hand"
    return f"the best {share:.{0 if 0.05 < share < 0.95 else 1}%} of hands"


def explain_sets(book: Rulebook, planner: Planner) -> dict[str, Any]:
    return {
        "plans": {
            str(plan): {"shift": planner.shift(plan), "sets": _corners(planner.desirability(plan))}
            for plan in Plan
        },
        "inputs": {
            name: {"range": list(span), "sets": _corners(book.sets[name])}
            for name, span in (PLAN_INPUTS | FORECAST_INPUTS).items()
            if name in book.sets
        },
    }


def _corners(sets: Sets) -> dict[str, list[float]]:
    return {name: list(fuzzy_set) for name, fuzzy_set in sets.items()}
