"""Work out from a view the events that led to it, for a bot that was not told them."""

import itertools
from collections.abc import Iterator

from fourbet.errors import IllegalActionError
from fourbet.game.actions import CALL, FOLD, RAISE, Action
from fourbet.game.betting import DEEP_STACK, Betting
from fourbet.game.hand import act_with_events, dealt_hand
from fourbet.game.view import ENDLESS, Event, GameStarted, HandStarted, View


class Recap:
    """Follows the views of one bot, and supplies the events in between.

    A view tells nothing of how earlier hands ended, nor of who sits where. So there is never a
    `Showdown` or a `HandEnded`, and the bot is player 0, with the others numbered to its left.
    """

    def __init__(self) -> None:
        self._told: list[Event] = []  # of the latest hand

    def missed(self, view: View) -> list[Event]:
        """The events since the last view, or since the start of the hand if this one is new."""
        told, events = self._told, events_before(view)
        self._told = events
        if not told:
            start = events[0]
            assert isinstance(start, HandStarted)
            stacks = start.stacks[view.seat :] + start.stacks[: view.seat]
            return [GameStarted(0, stacks, ENDLESS), *events]
        return events[len(told) :] if events[: len(told)] == told else events


def events_before(view: View) -> list[Event]:
    """The hand's events, from its `HandStarted` up to the decision of `view`."""
    seats, moves = len(view.stacks), view.history.replace("/", "")
    stacks = _opening_stacks(view, moves)
    players = tuple((seat - view.seat) % seats for seat in range(seats))
    events: list[Event] = [HandStarted(view.seat, view.hole, players, stacks)]
    hand = dealt_hand(Betting(view.rules, stacks), [view.hole] * seats, view.board)
    for move in moves:
        events += act_with_events(hand, Action(move))
    return events


def _opening_stacks(view: View, moves: str) -> tuple[int, ...]:
    """Stacks before the blinds from which `moves` lead to the decision of `view`.

    A view does not say when a seat went all-in, so we search. The size of an all-in on an earlier
    street is lost, and one that leads to the same decision stands in for it.
    """
    choices = [[DEEP_STACK] for _ in view.stacks]
    for seat, blind in enumerate((view.rules.small_blind, view.rules.big_blind)):
        if not view.stacks[seat]:
            choices[seat] += [chips for chips in (blind, view.bets[seat]) if 0 < chips <= blind]
    for stacks in itertools.product(*choices):
        for betting in _replays(Betting(view.rules, stacks), moves, view):
            if list(map(bool, betting.stacks)) != list(map(bool, view.stacks)):
                continue
            betting.stacks = list(view.stacks)
            decision = (betting.history, betting.seat, tuple(betting.bets), betting.legal_actions())
            if decision == (view.history, view.seat, view.bets, view.offered):
                return tuple(map(sum, zip(view.stacks, betting.spent, strict=True)))
    raise IllegalActionError(
        f"Cannot tell from the view after '{view.history}' how this hand began. "
        "Give the bot's `observe` every event, or seat it at a Table."
    )


def _replays(betting: Betting, moves: str, view: View) -> Iterator[Betting]:
    """Each way to play `moves`, where a seat that is all-in in `view` may become so at any turn."""
    seat = betting.seat
    if seat is None or not view.history.startswith(betting.history):
        return
    if not moves:
        yield betting
        return
    move, stacks = moves[0], [betting.stacks[seat]]
    if move == FOLD and not view.folded[seat]:
        return
    if not view.stacks[seat]:
        low, high = (
            (1, betting.to_call) if move == CALL else (betting.to_call + 1, betting.to_raise)
        )
        sizes = (high, low) if move == RAISE else (high,)
        if betting.street == view.street:
            sizes = (view.bets[seat] - betting.bets[seat],)
        stacks += [chips for chips in sizes if low <= chips <= high]
    for stack in stacks:
        trial = betting.copy()
        trial.stacks[seat] = stack
        if move != RAISE or RAISE in trial.legal_actions():
            trial.act(move)
            yield from _replays(trial, moves[1:], view)
