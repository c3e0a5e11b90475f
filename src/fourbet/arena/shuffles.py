"""Deals, and the seeds that they come from."""

import copy
import hashlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fourbet.arguments import whole_number
from fourbet.cards.notation import DECK, Cards, parse_cards, parse_hole, require_distinct
from fourbet.errors import MalformedError

_SHUFFLES_AT_ONCE = 256
_CARDS = np.array(DECK, object)
_DECKS = np.tile(np.arange(len(DECK)), (_SHUFFLES_AT_ONCE, 1))


class Deal(NamedTuple):
    """All the cards of one hand."""

    holes: tuple[Cards, ...]  # by seat
    board: Cards  # all five cards


def derive_seed(*parts: object) -> int:
    """A seed for one use of chance, from which those of other uses cannot be read."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4])


def derive_deal_seed(seed: int, *parts: object) -> int:
    """A long seed keeps its length, so that no bot can find the deals by trying every seed."""
    return derive_seed("deals", seed, *parts) | abs(seed) >> 64 << 64


def deals(seed: int, seats: int) -> Iterator[Deal]:
    """An endless run of shuffles, which can be copied and pickled."""
    return _Deals(np.random.default_rng(seed), whole_number("seats", seats, 1))


def checked_deal(deal: object, seats: int) -> Deal:
    """A deal that a user made, whose cards may be given as text."""
    if not (isinstance(deal, tuple) and len(deal) == 2 and isinstance(deal[0], tuple | list)):
        raise MalformedError(f"Give a Deal(holes, board), with a list of holes, not {deal!r}.")
    holes, board = tuple(map(parse_hole, deal[0])), parse_cards(deal[1])
    if len(holes) < seats or len(board) != 5:
        raise MalformedError(f"A deal needs hole cards for {seats} seats, and five board cards.")
    require_distinct(sum(holes, board))
    return Deal(holes, board)


class _Deals(Iterator[Deal]):
    def __init__(self, generator: np.random.Generator, seats: int) -> None:
        self._generator, self._seats = generator, seats
        self._decks: list[Cards] = []  # shuffled, with the next one last

    def __next__(self) -> Deal:
        if not self._decks:
            shuffled = self._generator.permuted(_DECKS, axis=1)
            self._decks = _CARDS[shuffled[::-1, : 5 + 2 * self._seats]].tolist()
        deck = self._decks.pop()
        return Deal(tuple(zip(deck[5::2], deck[6::2], strict=True)), tuple(deck[:5]))

    def __copy__(self, memo: object = None) -> "_Deals":
        twin = _Deals(copy.deepcopy(self._generator), self._seats)
        twin._decks = self._decks.copy()
        return twin

    __deepcopy__ = __copy__
