"""What happened in a hand: enough to show it again, or to go on with it, without its bots."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from fourbet.cards.notation import DECK, Cards, format_cards, parse_cards
from fourbet.game.actions import Action
from fourbet.game.betting import Betting, replay
from fourbet.game.hand import Hand, act_with_events, dealt_hand
from fourbet.game.rules import Rules
from fourbet.game.view import Event, HandStarted
from fourbet.room.setup import PERSON, Setup

Thought = dict[str, Any] | None  # a bot's explanation of a move
_T = TypeVar("_T")


@dataclass
class HandLog:
    """Sequences are by seat, counted from the small blind."""

    number: int  # from 1
    players: tuple[int, ...]
    stacks: tuple[int, ...]  # before the blinds
    rebuys: tuple[int, ...]  # chips bought for this hand, and counted in `stacks`
    winnings: tuple[int, ...]  # in all earlier hands
    holes: tuple[Cards, ...]
    runout: Cards  # all five cards
    moves: str = ""
    thoughts: list[Thought] = field(default_factory=list)  # by move
    net: tuple[int, ...] = ()  # these two are empty until the hand is over
    luck: tuple[float, ...] = ()

    @property
    def is_over(self) -> bool:
        return bool(self.net)

    @property
    def hands_finished(self) -> int:
        return self.number if self.is_over else self.number - 1

    @property
    def winnings_so_far(self) -> tuple[int, ...]:
        return _added(self.winnings, self.net) if self.is_over else self.winnings

    def by_player(self, by_seat: Sequence[_T]) -> list[_T]:
        return [by_seat[self.players.index(player)] for player in range(len(by_seat))]

    def hand(self, rules: Rules) -> Hand:
        """The hand as it stands."""
        return dealt_hand(replay(Betting(rules, self.stacks), self.moves), self.holes, self.runout)

    def opening(self, rules: Rules) -> tuple[Betting, Hand]:
        """The hand before its first move, and the betting that it drives."""
        betting = Betting(rules, self.stacks)
        return betting, dealt_hand(betting, self.holes, self.runout)

    def start_for(self, player: int) -> HandStarted:
        seat = self.players.index(player)
        return HandStarted(seat, self.holes[seat], self.players, self.stacks)

    def public_events(self, rules: Rules) -> Iterator[Event]:
        _, hand = self.opening(rules)
        for move in self.moves:
            yield from act_with_events(hand, Action(move))

    def to_json(self) -> dict[str, Any]:
        """All but the thoughts, which are long and seldom needed."""
        cards = {"holes": list(map(format_cards, self.holes)), "runout": format_cards(self.runout)}
        return {name: value for name, value in vars(self).items() if name != "thoughts"} | cards

    @staticmethod
    def from_json(fields: Mapping[str, Any], thoughts: list[Thought]) -> "HandLog":
        read: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in fields.items()
        }
        read["holes"] = tuple(map(parse_cards, fields["holes"]))
        read["runout"] = parse_cards(fields["runout"])
        return HandLog(**read, thoughts=thoughts)


def deal(setup: Setup, last: HandLog | None) -> HandLog:
    """The hand after `last`: the blinds move on, and whoever is short buys more chips."""
    seats = len(setup.names)
    if last is None:
        number, players = 1, tuple(range(seats))
        left, winnings = (setup.stack,) * seats, (0,) * seats
    else:
        number, players = last.number + 1, _turned(last.players)
        left, winnings = _turned(_added(last.stacks, last.net)), _turned(last.winnings_so_far)
    # With more than a big blind each, every hand has a decision in it.
    rebuys = tuple(setup.stack - chips if chips <= setup.rules.big_blind else 0 for chips in left)
    stacks = _added(left, rebuys)
    cards = random.Random(f"{setup.seed} {number}").sample(DECK, 5 + 2 * seats)
    holes = tuple(zip(cards[5::2], cards[6::2], strict=True))
    return HandLog(number, players, stacks, rebuys, winnings, holes, tuple(cards[:5]))


def visible_holes(setup: Setup, log: HandLog, hand: Hand) -> tuple[Cards, ...]:
    """By seat, the cards that the person may see in `hand` now. The others are empty."""
    if setup.watching:
        return log.holes
    seats = {log.players.index(PERSON), *(shown.seat for shown in hand.shown())}
    return tuple(hole if seat in seats else () for seat, hole in enumerate(log.holes))


def _added(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(one + other for one, other in zip(first, second, strict=True))


def _turned(by_seat: tuple[int, ...]) -> tuple[int, ...]:
    return (*by_seat[1:], by_seat[0])
