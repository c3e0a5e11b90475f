"""Deal hands to bots, and tell each what its seat may see."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fourbet.arena.referee import Referee
from fourbet.arena.tally import Tally
from fourbet.bots.protocol import Bot
from fourbet.cards.notation import DECK, Cards
from fourbet.game.betting import DEEP_STACK, Betting
from fourbet.game.hand import BOARD_SIZES, Hand, act_with_events, dealt_hand
from fourbet.game.rules import Rules
from fourbet.game.tree import Node, root
from fourbet.game.view import (
    Event,
    GameStarted,
    HandEnded,
    HandStarted,
    Showdown,
    StreetDealt,
)

_SHUFFLES_AT_ONCE = 256


class Deal(NamedTuple):
    holes: tuple[Cards, ...]  # by seat
    board: Cards  # all five cards


class PlayedHand(NamedTuple):
    """Everything about a finished hand, hidden cards included. Tuples are by seat."""

    players: tuple[int, ...]
    stacks: tuple[int, ...]  # before the blinds
    holes: tuple[Cards, ...]
    board: Cards  # as far as it was dealt
    history: str
    net: tuple[int, ...]


def derive_seed(*parts: object) -> int:
    """A seed for one use of chance, from which those of other uses cannot be read."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4])


def deals(seed: int, seats: int) -> Iterator[Deal]:
    """An endless run of shuffles."""
    generator = np.random.default_rng(seed)
    cards = np.array(DECK, object)
    decks = np.tile(np.arange(len(DECK)), (_SHUFFLES_AT_ONCE, 1))
    while True:
        for deck in cards[generator.permuted(decks, axis=1)[:, : 5 + 2 * seats]].tolist():
            yield Deal(tuple(zip(deck[5::2], deck[6::2], strict=True)), tuple(deck[:5]))


class Table:
    """One game. Players are numbered as `bots` are, and the blinds move on after each hand.

    With a `stack`, chips carry over and a player who has none leaves. Without, stacks are deep.
    """

    def __init__(
        self,
        rules: Rules,
        bots: Sequence[Bot],
        hands: int,
        *,
        stack: int | None = None,
        small_blind: int = 0,
    ) -> None:
        self.rules = rules
        self.stacks = [stack or DEEP_STACK] * len(bots)  # by player
        self.hands_left = hands
        self._carries_chips = stack is not None
        self._referees = [Referee(bot, rules.time_limit) for bot in bots]
        self._listeners = [referee for referee in self._referees if referee.listens]
        self._seated = (*range(small_blind, len(bots)), *range(small_blind))
        is_plain = len(bots) == 2 and stack is None and not self._listeners
        self._start = root(rules) if is_plain else None  # a faster way to the same hands
        for player, referee in enumerate(self._referees):
            if referee.listens:
                referee.tell(GameStarted(player, tuple(self.stacks), hands))

    @property
    def is_over(self) -> bool:
        if self.hands_left <= 0 or len(self._seated) < 2:
            return True
        # The course's engines take no short blind: they end the game instead.
        return self.rules.course_all_ins and (
            self.stacks[self._seated[0]] < self.rules.small_blind
            or self.stacks[self._seated[1]] < self.rules.big_blind
        )

    def play(self, shuffles: Iterator[Deal]) -> Iterator[PlayedHand]:
        """Play the rest of the game."""
        while not self.is_over:
            yield self.play_hand(next(shuffles))

    def play_hand(self, deal: Deal) -> PlayedHand:
        players = self._seated
        stacks = tuple([self.stacks[player] for player in players])
        referees = [self._referees[player] for player in players]
        if self._start:
            hand = self._play_remembered(self._start, deal, referees)
        else:
            hand = dealt_hand(Betting(self.rules, stacks), deal.holes[: len(players)], deal.board)
            self._play_aloud(hand, stacks, referees)
        net = tuple(hand.net)
        self._move_on(net)
        return PlayedHand(players, stacks, hand.holes, hand.board, hand.history, net)

    def tallies(self) -> list[Tally]:
        """What each player has done so far."""
        return [referee.tally() for referee in self._referees]

    def _play_aloud(self, hand: Hand, stacks: tuple[int, ...], referees: list[Referee]) -> None:
        for seat, referee in enumerate(referees):
            if referee.listens:
                referee.tell(HandStarted(seat, hand.holes[seat], self._seated, stacks))
        if hand.is_over:  # the blinds were all-in
            self._tell_all(_run_out(hand))
        while (turn := hand.seat) is not None:
            action = referees[turn].act(hand.view())
            if self._listeners:
                self._tell_all(act_with_events(hand, action))
            else:
                hand.act(action)

    @staticmethod
    def _play_remembered(node: Node, deal: Deal, referees: list[Referee]) -> Hand:
        holes, runout = deal
        while (seat := node.seat) is not None:
            node = node.after(referees[seat].act(node.view(holes[seat], runout)))
        return dealt_hand(node.betting, holes, runout)

    def _tell_all(self, events: list[Event]) -> None:
        for event in events:
            for referee in self._listeners:
                referee.tell(event)

    def _move_on(self, net: tuple[int, ...]) -> None:
        self.hands_left -= 1
        seated = self._seated[1:] + self._seated[:1]
        if self._carries_chips:
            for player, chips in zip(self._seated, net, strict=True):
                self.stacks[player] += chips
            seated = tuple(player for player in seated if self.stacks[player])
            self._listeners = [self._referees[p] for p in seated if self._referees[p].listens]
        self._seated = seated


def _run_out(hand: Hand) -> list[Event]:
    """The events of a hand in which nobody can act."""
    streets = [StreetDealt(street, hand.board[:size]) for street, size in enumerate(BOARD_SIZES)]
    return [*streets[1:], Showdown(hand.shown()), HandEnded("", hand.board, tuple(hand.net))]
