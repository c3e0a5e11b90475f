"""Characters: the blueprint with the habits of people, who limp and call far more than it does.

A character is four biases. Each moves a share of the hands from the action that the blueprint
would take to the next one, starting with the hands nearest to the line. To make another, subclass
one and give it other `BIASES`.
"""

import functools
import random
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.blueprint import BlueprintBot
from fourbet.bots.mixing import Mix, describe, draw, playable
from fourbet.bots.parameters import Parameter, Space
from fourbet.cards.holes import hole_index, holes_without
from fourbet.cards.ranges import starting_percentiles
from fourbet.errors import MalformedError
from fourbet.game.actions import PREFLOP, Action
from fourbet.game.rules import RULE_SETS, Rules
from fourbet.game.view import View
from fourbet.solver.multiway.blueprint import load_table_blueprint

_LOOSENESS = "the share of folds that become calls or, below zero, of played hands that fold"
_AGGRESSION = "the share of checks and calls that become raises or, below zero, the reverse"
_MEANINGS = {
    "preflop_looseness": f"before the flop, {_LOOSENESS}",
    "preflop_aggression": f"before the flop, {_AGGRESSION}",
    "postflop_looseness": f"after the flop, {_LOOSENESS}",
    "postflop_aggression": f"after the flop, {_AGGRESSION}",
}


class Character:
    """`parameters` replaces some of the class's `BIASES`, which run from -1 to 1."""

    BIASES: ClassVar[Mapping[str, float]] = {}
    PARAMETERS: ClassVar[Space] = {name: Parameter(0, -1, 1, _MEANINGS[name]) for name in _MEANINGS}

    def __init_subclass__(cls) -> None:
        biases = _checked({name: each.default for name, each in cls.PARAMETERS.items()}, cls.BIASES)
        cls.PARAMETERS = {name: Parameter(biases[name], -1, 1, _MEANINGS[name]) for name in biases}

    def __init__(
        self, rules: Rules, seed: int = 0, parameters: Mapping[str, float] | None = None
    ) -> None:
        defaults = {name: each.default for name, each in self.PARAMETERS.items()}
        self.biases = _checked(defaults, parameters or {})
        self._blueprint = BlueprintBot(rules)
        self._random = random.Random(seed)
        self._explanation: dict[str, Any] = {}
        for size in (3, 4, 5):  # so that no decision waits for loading
            _strengths(tuple(range(size)))

    def prepare_for_seats(self, seats: int) -> None:
        self._blueprint.prepare_for_seats(seats)

    def act(self, view: View) -> Action:
        mix = playable(self.mix(view), view)
        self._explanation = describe(mix)
        return draw(mix, self._random)

    def mix(self, view: View) -> Mix:
        """The probabilities of fold, call and raise, were the stacks deep."""
        fold, call, bet = self.policy(view)[hole_index(view.hole)].tolist()
        return fold, call, bet

    def policy(self, view: View) -> NDArray[np.float64]:
        """`mix` for every hand that the player to act might hold, as [hand, action]."""
        stage = "preflop" if view.street == PREFLOP else "postflop"
        looseness, aggression = (self.biases[f"{stage}_{of}"] for of in ("looseness", "aggression"))
        live, strengths = holes_without(view.board), _strengths(view.board)
        fold, call, bet = self._blueprint.policy(view).T * live.astype(float)
        if looseness > 0 and view.to_call:
            # Even a loose player thinks twice about two bets.
            bets_to_call = max(view.to_call / view.rules.bets[view.street], 1)
            moved = fold * _strongest(fold, strengths, looseness / bets_to_call)
            fold, call = fold - moved, call + moved
        elif view.to_call:
            kept = _strongest(call + bet, strengths, 1 + looseness)
            fold, call, bet = fold + (call + bet) * (1 - kept), call * kept, bet * kept
        if aggression > 0:
            moved = call * _strongest(call, strengths, aggression)
        else:
            moved = bet * (_strongest(bet, strengths, 1 + aggression) - 1)
        return np.stack([fold, call - moved, bet + moved]).T

    def explain(self) -> dict[str, Any]:
        return self._explanation


@functools.lru_cache(maxsize=16)
def _strengths(board: tuple[int, ...]) -> NDArray[np.intp]:
    """Each hand's place in an order of strength, from 0 for the weakest."""
    if not board:
        return _PREFLOP_STRENGTHS
    # The buckets of the shipped abstraction are numbered by their mean strength.
    _, buckets = load_table_blueprint(RULE_SETS["standard"]).abstraction.buckets(board)
    return buckets.astype(np.intp)


def _strongest(
    weights: NDArray[np.float64], strengths: NDArray[np.intp], share: float
) -> NDArray[np.float64]:
    """By hand, how far it is among that share of `weights`. The line is blurred, as people's is."""
    if not 0 < share < 1 or not weights.any():
        return np.full(len(weights), float(share >= 1))
    by_strength = np.bincount(strengths, weights) / weights.sum()
    stronger = 1 - np.cumsum(by_strength) + by_strength / 2
    blur = 2 * min(share, 1 - share)
    return np.asarray(np.clip((share - stronger) / blur + 0.5, 0, 1)[strengths])


def _checked(defaults: Mapping[str, float], biases: Mapping[str, float]) -> dict[str, float]:
    for name, value in biases.items():
        if name not in _MEANINGS:
            raise MalformedError(f"{name!r} is not a bias. Choose from {', '.join(_MEANINGS)}.")
        if not isinstance(value, int | float) or not -1 <= value <= 1:
            raise MalformedError(f"The bias {name} is a number from -1 to 1, not {value!r}.")
    return {**defaults, **biases}


_PREFLOP_STRENGTHS = np.unique(-starting_percentiles(), return_inverse=True)[1]


class Novice(Character):
    """Limps with too many hands, and seldom raises before the flop."""

    BIASES: ClassVar[Mapping[str, float]] = {
        "preflop_looseness": 0.27,
        "preflop_aggression": -0.5,
        "postflop_looseness": 0.05,
        "postflop_aggression": -0.15,
    }


class Station(Character):
    """A calling station: sees most flops, and calls down with anything."""

    BIASES: ClassVar[Mapping[str, float]] = {
        "preflop_looseness": 0.62,
        "preflop_aggression": -0.5,
        "postflop_looseness": 0.3,
        "postflop_aggression": -0.25,
    }


class Rock(Character):
    """Waits for good cards, and gives up without them."""

    BIASES: ClassVar[Mapping[str, float]] = {
        "preflop_looseness": -0.02,
        "preflop_aggression": -0.6,
        "postflop_looseness": -0.18,
        "postflop_aggression": -0.17,
    }


class Maniac(Character):
    """Plays most hands, and raises with too many of them."""

    BIASES: ClassVar[Mapping[str, float]] = {
        "preflop_looseness": 0.39,
        "preflop_aggression": 0.36,
        "postflop_looseness": 0.2,
        "postflop_aggression": 0.09,
    }
