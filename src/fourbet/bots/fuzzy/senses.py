"""Turn a spot after the flop into the numbers that the rules ask about."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from fourbet.bots.fuzzy.forecasts import Expectation
from fourbet.bots.fuzzy.rulebook import Row
from fourbet.bots.ring import situation
from fourbet.cards.notation import DECK
from fourbet.game.rules import Rules
from fourbet.game.view import View
from fourbet.odds.strength import strength_and_potential
from fourbet.opponents.model import Style
from fourbet.opponents.reading import Reader


class PotFacts(NamedTuple):
    """What is weighed again at every turn. If nobody has bet, the price is that of one bet."""

    equity: float  # the share of the pot at a showdown
    lead: float  # the same against one average opponent: 0.5 is a fair share
    pot_odds: float
    value: float  # what comes back for each chip of a call
    position: float
    initiative: int
    opponents: int
    street: int
    raises: int


def weigh_stakes(view: View, reader: Reader, limits: Row) -> PotFacts:
    now = situation.size_up(view, reader, True, 0.0)
    pot_odds = now.to_call / now.pot if now.to_call else 1 / (now.pot + 2)
    shares = now.chance * now.rivals
    return PotFacts(
        now.chance,
        shares / (shares + 1 - now.chance),
        pot_odds,
        limits["keep"] * now.chance / pot_odds,
        (now.position + 1) / 2,
        now.initiative,
        view.folded.count(False) - 1,
        view.street,
        now.raises,
    )


def sense_hand(view: View, reader: Reader, opponents: Sequence[Expectation]) -> dict[str, float]:
    """Strength is against all the opponents, and potential against the most dangerous."""
    order, strength = view.rules.showdown, 1.0
    strengths = [
        strength_and_potential(view.hole, view.board, reader.weights(each.seat), order=order)
        for each in opponents
    ]
    for each in strengths:
        strength *= each.strength
    return {"strength": strength, "potential": min(strengths).positive}


def sense_table(table: Style, opponents: Sequence[Expectation]) -> dict[str, float]:
    return {
        "looseness": table.looseness,
        "aggression": table.aggression,
        "folding": min(each.folds for each in opponents),
        "betting": max(each.bets or 0.0 for each in opponents),
    }


@functools.cache
def warm_up(rules: Rules) -> None:
    """Load every kernel now, so that no decision waits for one."""
    situation.warm_up(rules.showdown)
    strength_and_potential(DECK[:2], DECK[2:5], order=rules.showdown)
