"""Deals, and the seeds that they come from."""

import copy
import hashlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fourbet.arguments import whole_number
from fourbet.cards.notation import Cards
from fourbet.errors import MalformedError
from fourbet.game.hand import parse_deal
from fourbet.game.rules import Rules

_SHUFFLES_AT_ONCE = 256
_HOLDEM = Rules()


class Deal(NamedTuple):
    """All the cards of one hand."""

    holes: tuple[Cards, ...]  # by seat
    board: Cards  # all its cards: five, in hold'em


def derive_seed(*parts: object) -> int:
    """A seed for one use of chance, from which those of other uses cannot be read."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4])


def derive_deal_seed(seed: int, *parts: object) -> int:
    """A long seed keeps its length, so that no bot can find the deals by trying every seed."""
    return derive_seed("deals", seed, *parts) | abs(seed) >> 64 << 64


def deals(seed: int, seats: int, rules: Rules = _HOLDEM) -> Iterator[Deal]:
    """An endless run of shuffles, which can be copied and pickled."""
    return _Deals(np.random.default_rng(seed), whole_number("seats", seats, 1), rules)


def checked_deal(deal: object, seats: int, rules: Rules = _HOLDEM) -> Deal:
    """A deal that a user made, whose cards may be given as text."""
    if not (isinstance(deal, tuple) and len(deal) == 2 and isinstance(deal[0], tuple | list)):
        raise MalformedError(f"Give a Deal(holes, board), with a list of holes, not {deal!r}.")
    holes, board = parse_deal(rules, *deal)
    if len(holes) < seats or not all(holes) or len(board) != rules.board_sizes[-1]:
        needed = "five board cards" if rules.is_holdem else "the whole board"
        raise MalformedError(f"A deal needs hole cards for {seats} seats, and {needed}.")
    return Deal(tuple(holes), board)


class _Deals(Iterator[Deal]):
    def __init__(self, generator: np.random.Generator, seats: int, rules: Rules) -> None:
        self._generator, self._seats, self._rules = generator, seats, rules
        self._decks: list[Cards] = []  # shuffled, with the next one last

    def __next__(self) -> Deal:
        board, held = self._rules.board_sizes[-1], self._rules.hole_cards
        if not self._decks:
            cards = np.array(self._rules.deck, object)
            decks = np.tile(np.arange(len(cards)), (_SHUFFLES_AT_ONCE, 1))
            shuffled = self._generator.permuted(decks, axis=1)
            self._decks = cards[shuffled[::-1, : board + held * self._seats]].tolist()
        deck = self._decks.pop()
        holes = zip(*[iter(deck[board:])] * held, strict=True)
        return Deal(tuple(holes), tuple(deck[:board]))

    def __copy__(self, memo: object = None) -> "_Deals":
        twin = _Deals(copy.deepcopy(self._generator), self._seats, self._rules)
        twin._decks = self._decks.copy()
        return twin

    __deepcopy__ = __copy__
