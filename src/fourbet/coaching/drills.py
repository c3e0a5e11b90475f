"""Dealing the spots of a topic as often as they arise when the agent plays.

A seat, a street and one of that seat's turns on it are drawn, and a hand is played up to there. If
the turn never comes, or is off the topic, all is drawn again. So every decision of every hand has
the same chance, however many of them the hand holds.
"""

import functools
import random
from typing import NamedTuple

from fourbet.bots.blueprint import BlueprintBot
from fourbet.bots.champion import Champion
from fourbet.bots.characters import Novice
from fourbet.bots.mixing import Mix, draw, playable
from fourbet.bots.spot import view_of
from fourbet.cards.notation import format_cards
from fourbet.coaching.topics import RULES, Topic
from fourbet.errors import MalformedError
from fourbet.game.actions import STREETS, TURN
from fourbet.game.betting import DEEP_STACK
from fourbet.game.hand import Hand
from fourbet.game.situations import Situation
from fourbet.game.view import View

_TURNS_A_STREET = max(RULES.max_raises) + 1  # a check, and then a call of every raise
_MAX_HANDS = 40_000


class DrillSpot(NamedTuple):
    """A decision with deep stacks, as `fourbet advise` takes it."""

    hole: str
    board: str
    history: str
    seats: int

    def view(self) -> View:
        return view_of(RULES, *self)


def deal_spot(topic: Topic, rng: random.Random) -> DrillSpot:
    for _ in range(_MAX_HANDS):
        seat = rng.randrange(topic.seats) if topic.seat is None else topic.seat
        street = rng.randrange(len(STREETS)) if topic.street is None else topic.street
        view = _play_up_to(topic, seat, street, rng.randrange(_TURNS_A_STREET), rng)
        if view and topic.covers(view):
            cards = format_cards(view.hole), format_cards(view.board)
            return DrillSpot(*cards, view.history, topic.seats)
    raise MalformedError(f"{topic.title}: that almost never happens. Choose another drill.")


def _play_up_to(topic: Topic, seat: int, street: int, turn: int, rng: random.Random) -> View | None:
    """`turn` counts the seat's earlier turns on that street."""
    hand = Hand(RULES, [DEEP_STACK] * topic.seats, seed=rng.getrandbits(64))
    while not hand.is_over and hand.street <= street:
        view = hand.view()
        if view.folded[seat]:
            break
        if (view.seat, view.street) == (seat, street):
            if not turn:
                return view
            turn -= 1
        limps = topic.situation is Situation.LIMPED and view.seat != seat
        hand.act(draw(playable(_mix(view, limps=limps), view), rng))
    return None


def _mix(view: View, *, limps: bool) -> Mix:
    """The agent hardly limps, so novices make the limped pots. Searches would be too slow here."""
    if limps:
        return _novice().mix(view)
    is_in_book = len(view.stacks) == 2 and view.street < TURN
    return (_champion() if is_in_book else _blueprint()).mix(view)


_novice = functools.cache(lambda: Novice(RULES))
_champion = functools.cache(lambda: Champion(RULES))
_blueprint = functools.cache(lambda: BlueprintBot(RULES))
