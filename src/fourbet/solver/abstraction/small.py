"""The buckets of small games. Nothing is learned or stored: they follow from the rules."""

import functools
import itertools
import math
import random
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from fourbet.game.rules import Rules
from fourbet.solver.deck import Board, Deck, deck_for
from fourbet.solver.tree import betting_tree

_MAX_CLUSTERS = 255
_MAX_RUNOUTS = 2000
_MAX_MATCHUPS = 2_000_000  # that one full traversal values, counting a block of lines as one
_RUNOUTS_SAMPLED = 24
_PAIRINGS, _SUITINGS = 3, 4


class Lossless:
    """No card abstraction: every board is its own texture, and every hand its own cluster."""

    def __init__(self, deck: Deck) -> None:
        self._board_sizes = deck.board_sizes
        self._hands = np.arange(len(deck.holes), dtype=np.uint8)
        self._textures = [
            {board: texture for texture, board in enumerate(deck.boards(street))}
            for street in range(len(deck.board_sizes))
        ]
        self.sizes = [(len(boards), len(self._hands)) for boards in self._textures]

    def buckets(self, board: Board) -> tuple[int, NDArray[np.uint8]]:
        deals = (sorted(board[start:stop]) for start, stop in itertools.pairwise(self._board_sizes))
        textures = self._textures[self._board_sizes.index(len(board))]
        return textures[tuple(itertools.chain(*deals))], self._hands


class ByStrength:
    """For a game with too many boards to walk in every iteration, such as flop hold'em.

    A texture is how paired and how suited the board is, and on the first board its top rank too.
    A cluster is a band of expected strength at the showdown. Starting hands keep their own.
    """

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        holes = [deck.faces(hole[: deck.hole_size]) for hole in deck.holes.tolist()]
        kinds = [(hole[0].rank, hole[-1].rank, hole[0].suit == hole[-1].suit) for hole in holes]
        self._starting = np.unique(kinds, axis=0, return_inverse=True)[1].ravel().astype(np.uint8)
        later = len(deck.board_sizes) - 1
        self._bands = 64 if later == 1 else 32
        self.sizes = [(1, int(self._starting.max()) + 1)]
        self.sizes += [
            (_PAIRINGS * _SUITINGS * (13 if street == 0 else 1), self._bands)
            for street in range(later)
        ]

    def buckets(self, board: Board) -> tuple[int, NDArray[np.uint8]]:
        if not board:
            return 0, self._starting
        cards = self._deck.faces(board)
        repeats = len(cards) - len({card.rank for card in cards})
        longest_suit = max(Counter(card.suit for card in cards).values())
        texture = min(repeats, _PAIRINGS - 1) * _SUITINGS + min(longest_suit, _SUITINGS) - 1
        if self._deck.street(board) == 1:
            texture = texture * 13 + max(cards) // 4
        strength = _expected_strength(self._deck, tuple(sorted(board)))
        return texture, np.minimum(strength * self._bands, self._bands - 1).astype(np.uint8)


@functools.lru_cache(maxsize=8)
def small_abstraction(rules: Rules) -> Lossless | ByStrength:
    """Lossless, if the game is small enough for full traversals."""
    deck, blocks = deck_for(rules), betting_tree(rules)[-1].blocks
    sizes = itertools.pairwise(deck.board_sizes)
    runouts = math.prod(math.comb(deck.size - start, stop - start) for start, stop in sizes)
    hands = len(deck.holes)
    fits = hands <= _MAX_CLUSTERS and runouts <= _MAX_RUNOUTS
    is_small = fits and runouts * blocks * hands**2 <= _MAX_MATCHUPS
    return Lossless(deck) if is_small else ByStrength(deck)


def is_lossless(rules: Rules) -> bool:
    """Whether the game is small enough to be solved without abstraction."""
    return not rules.is_holdem and isinstance(small_abstraction(rules), Lossless)


def showdown_strength(deck: Deck, board: Board) -> NDArray[np.float64]:
    """By hand, from 0 to 1 on a whole board, and stretched at the top. Blocked hands have 0."""
    live = deck.live(board)
    _, level, counts = np.unique(deck.score(board)[live], return_inverse=True, return_counts=True)
    stronger = 1 - (np.cumsum(counts) - counts / 2) / len(level)
    strength = np.zeros(len(live))
    strength[live] = (1 - np.sqrt(stronger))[level]
    return strength


@functools.lru_cache(maxsize=8192)
def _expected_strength(deck: Deck, board: Board) -> NDArray[np.float32]:
    """The mean over some runouts, which are always the same ones for a board."""
    rest = [card for card in range(deck.size) if card not in board]
    to_come, rng = deck.board_sizes[-1] - len(board), random.Random(bytes(board))
    if math.comb(len(rest), to_come) <= 2 * _RUNOUTS_SAMPLED:
        runouts = list(itertools.combinations(rest, to_come))
    else:
        runouts = [tuple(rng.sample(rest, to_come)) for _ in range(_RUNOUTS_SAMPLED)]
    strengths = np.array([showdown_strength(deck, board + runout) for runout in runouts])
    mean = strengths.sum(axis=0) / np.maximum(np.count_nonzero(strengths, axis=0), 1)
    return np.asarray(mean, np.float32)
