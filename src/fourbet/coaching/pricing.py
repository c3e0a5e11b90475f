"""What a decision cost, by champion's values.

The best of several noisy values is too high, so a cost is not counted from the best action. It is
counted from champion's own mix, whose mean is fair whatever the noise. An action that champion
mixes in costs nothing.
"""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

from fourbet.bots.champion import Champion
from fourbet.bots.mixing import describe, playable
from fourbet.coaching.replaying import Faced, Unjudged, decisions_of
from fourbet.game.actions import ACTION_NAMES, STREETS, Action
from fourbet.game.rules import Rules
from fourbet.game.view import View
from fourbet.histories.record import HandRecord

MIXED_IN = 0.05  # an action that champion takes this often is no mistake
TRIFLE = 0.05  # big blinds; a cost below this is within the values' error


class Price(NamedTuple):
    """Champion's view of a decision. Both fields are by the name of an action."""

    mix: Mapping[str, float]
    values: Mapping[str, float]  # big blinds more than folding

    @property
    def favourite(self) -> str:
        return max(self.values, key=self.mix.__getitem__)

    def is_mistake(self, action: str) -> bool:
        return self.mix[action] < MIXED_IN

    def cost(self, action: str) -> float:
        """In big blinds. It is below zero where the values favour the mistake."""
        mean = sum(self.mix[name] * value for name, value in self.values.items())
        return (mean - self.values[action]) if self.is_mistake(action) else 0.0


class Priced(NamedTuple):
    place: int  # among the hand's moves
    street: str
    stance: str
    situation: str  # a Situation's name
    faces_bet: bool
    played: str
    price: Price


class PricedHand(NamedTuple):
    record: HandRecord
    seat: int
    priced: list[Priced]
    unjudged: list[Unjudged]

    @property
    def cost(self) -> float:
        """The sum of its verdicts' costs, in big blinds."""
        return sum((max(each.price.cost(each.played), 0.0) for each in self.priced), 0.0)


def verdict_on(view: View, played: Action) -> dict[str, Any]:
    """Champion's `thought`, the `cost` of the action, and the `best` one: itself, if it is sound.

    Only short stacks leave those two as None, since champion's values are for deep ones.
    """
    thought, name = Champion(view.rules).analyse(view, as_played=True), played.name.lower()
    if name not in thought["values"]:
        return {"thought": thought, "best": None, "cost": None}
    price = Price(thought["mix"], thought["values"])
    cost = max(price.cost(name), 0.0)
    return {"thought": thought, "best": price.favourite if cost else name, "cost": cost}


def price_hand(record: HandRecord, seat: int) -> PricedHand:
    decisions = list(decisions_of(record, seat))
    priced = [_priced(each) for each in decisions if isinstance(each, Faced)]
    return PricedHand(
        record, seat, priced, [each for each in decisions if isinstance(each, Unjudged)]
    )


def _priced(faced: Faced) -> Priced:
    view, played = faced.view, faced.played.name.lower()
    spot = STREETS[view.street], faced.stance, faced.situation.name, view.to_call > 0
    mix = describe(playable(_champion(view.rules).unhurried_mix(view), view))["mix"]
    if mix[played] < MIXED_IN or any(0 < prob < MIXED_IN for prob in mix.values()):
        said = _champion(view.rules).analyse(view, as_played=True)
        return Priced(faced.place, *spot, played, Price(said["mix"], said["values"]))
    # Values take most of the time, and here they could change no cost.
    unvalued = dict.fromkeys(ACTION_NAMES[: len(view.legal)], 0.0)
    return Priced(faced.place, *spot, played, Price(mix, unvalued))


@functools.cache
def _champion(rules: Rules) -> Champion:
    return Champion(rules)
