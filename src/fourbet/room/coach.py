"""Advice for the person, from a bot that takes their seat and knows only what they know.

`hint_at` needs only what a seat has seen, so the terminal shares it with the browser.
"""

from collections.abc import Iterable
from typing import Any

from fourbet.bots.champion import Champion
from fourbet.bots.ring import Ring
from fourbet.coaching.pricing import verdict_on
from fourbet.errors import FourbetError, IllegalActionError
from fourbet.game.actions import FOLD, Action
from fourbet.game.view import Event, View
from fourbet.room.log import HandLog
from fourbet.room.offers import labels
from fourbet.room.setup import PERSON, Setup

Json = dict[str, Any]


def hint_at(view: View, events: Iterable[Event]) -> Json:
    """What champion would most often do, and why. Where champion cannot play, what ring would do.

    `events` are those that the seat has seen in this hand.
    """
    try:
        thought = Champion(view.rules).analyse(view)
    except FourbetError:  # no blueprint is shipped for these rules
        thought = None
    if thought:
        action = max(sensible_actions(view), key=thought["mix"].get)
        return {"coach": "champion", "action": action, "thought": thought}
    ring = Ring(view.rules)
    for event in events:
        ring.observe(event)
    action = ring.act(view).name.lower()
    return {"coach": "ring", "action": action, "thought": dict(ring.explain())}


def hint(setup: Setup, log: HandLog) -> Json:
    """The hint for the person's turn at a table."""
    if setup.watching or log.is_over:
        raise IllegalActionError("A hint is for your turn.")
    betting, hand = log.opening(setup.rules)
    for move in log.moves:
        hand.act(move)
    events = (log.start_for(PERSON), *log.public_events(setup.rules))
    return hint_at(hand.view(), events) | {"labels": labels(betting)}


def review(setup: Setup, log: HandLog) -> list[Json]:
    """The verdict on each of the person's decisions in a finished hand, and its place."""
    if setup.watching or not log.is_over:
        raise IllegalActionError("A review is of a hand that you have played to its end.")
    _, hand = log.opening(setup.rules)
    decisions = {}
    for place, move in enumerate(log.moves):
        if hand.seat == log.players.index(PERSON):
            decisions[place] = hand.view(), Action(move)
        hand.act(move)
    return [{"decision": place, **verdict_on(*faced)} for place, faced in decisions.items()]


def sensible_actions(view: View) -> list[str]:
    """The names of the legal actions, less a fold when a check is free."""
    return [action.name.lower() for action in view.legal if action is not FOLD or view.to_call]
