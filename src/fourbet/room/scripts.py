"""All that the felt may show of a hand: from a table's log, a hand history or a drill."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from fourbet.cards.notation import Cards
from fourbet.game.betting import DEEP_STACK, Betting
from fourbet.game.positions import short_position_names
from fourbet.game.view import View
from fourbet.histories.record import HandRecord
from fourbet.histories.replay import opening_of
from fourbet.room.log import HandLog, Thought, visible_holes
from fourbet.room.setup import PERSON, Setup

_T = TypeVar("_T")


class Script(NamedTuple):
    """Sequences are by seat. Players are numbered round the felt, from the nearest place."""

    number: int | str
    names: Sequence[str]
    players: Sequence[int]
    person: int | None  # their seat, unless they are watching
    betting: Betting  # before the first move
    moves: str
    runout: Cards
    holes: Sequence[Cards]  # empty where they are hidden
    holes_at_end: Sequence[Cards]
    net: Sequence[int] = ()  # empty until the hand is over
    thoughts: Sequence[Thought] = ()  # by move, or none at all

    def by_player(self, by_seat: Sequence[_T]) -> list[_T]:
        return [by_seat[self.players.index(player)] for player in range(len(by_seat))]


def script_of_log(setup: Setup, log: HandLog) -> Script:
    """Even rough reasons must wait for the hand's end, unless the person is only watching."""
    (betting, opening), names = log.opening(setup.rules), setup.names
    return Script(
        log.number,
        [names[player] for player in log.players],
        log.players,
        None if setup.watching else log.players.index(PERSON),
        betting,
        log.moves,
        log.runout,
        visible_holes(setup, log, opening),
        visible_holes(setup, log, log.hand(setup.rules)),
        log.net,
        log.thoughts if setup.watching or log.is_over else (),
    )


def script_of_record(record: HandRecord, person: int) -> Script:
    """As the player in that seat saw it."""
    holes = record.deal.holes
    return Script(
        record.origin.number,
        *_seen_from(person, record.seating.players),
        opening_of(record),
        record.history.replace("/", ""),
        record.deal.board,
        _only({person}, holes),
        _only({person, *record.showdown}, holes),
        [round(chips) for chips in record.pot_net],
    )


def script_of_view(view: View, number: int) -> Script:
    """The hand up to a decision with deep stacks, among players who are named by position."""
    seats = len(view.stacks)
    holes = _only({view.seat}, [view.hole] * seats)
    return Script(
        number,
        *_seen_from(view.seat, short_position_names(view.rules, seats)),
        Betting(view.rules, [DEEP_STACK] * seats),
        view.history.replace("/", ""),
        view.board,
        holes,
        holes,
    )


def _seen_from(person: int, names: Sequence[str]) -> tuple[list[str], list[int], int]:
    """A script's names, players and person."""
    seats = range(len(names))
    players = [(seat - person) % len(seats) for seat in seats]
    return ["You" if seat == person else names[seat] for seat in seats], players, person


def _only(seats: set[int], holes: Sequence[Cards]) -> list[Cards]:
    return [hole if seat in seats else () for seat, hole in enumerate(holes)]
