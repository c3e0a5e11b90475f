"""Advice for the person, from a bot that takes their seat and knows only what they know.

`hint_at` and `judge` need only what a seat has seen, so the terminal shares them with the browser.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from fourbet.bots.champion import Champion
from fourbet.bots.ring import Ring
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


def judge(decisions: Sequence[tuple[View, Action]]) -> list[Json]:
    """For each decision, the best action and the big blinds that the one taken gave up."""
    if not decisions:
        return []
    first, _ = decisions[0]
    champion = Champion(first.rules)
    return [_verdict(champion.analyse(view), view, taken) for view, taken in decisions]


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
    verdicts = zip(decisions, judge(list(decisions.values())), strict=True)
    return [{"decision": place, **verdict} for place, verdict in verdicts]


def sensible_actions(view: View) -> list[str]:
    """The names of the legal actions, less a fold when a check is free."""
    return [action.name.lower() for action in view.legal if action is not FOLD or view.to_call]


def _verdict(thought: Json, view: View, taken: Action) -> Json:
    values, name = thought["values"], taken.name.lower()
    if name not in values:  # only short stacks get here, and champion's values are for deep ones
        return {"thought": thought, "best": None, "cost": None}
    best = max((each for each in (*sensible_actions(view), name) if each in values), key=values.get)
    return {"thought": thought, "best": best, "cost": values[best] - values[name]}
