"""Games small enough for OpenSpiel to check, in the forms that the production solver takes."""

import itertools
from collections import Counter
from dataclasses import dataclass

import numpy as np

from fourbet import Rules
from fourbet.solver.abstraction.small import Lossless
from fourbet.solver.best_response.responder import Responder
from fourbet.solver.cfr.solver import Solver, average_strategy, new_tables
from fourbet.solver.deck import Deck
from fourbet.solver.tree import betting_tree

RANKS, SUITS = 3, 2
CARDS = RANKS * SUITS


@dataclass(frozen=True)
class SmallGame:
    rules: Rules
    deck: Deck

    def boards(self):
        boards = [()]
        for board in boards:
            if len(board) < self.deck.board_sizes[-1]:
                boards += self.deck.successors(board)
        return boards


def small_game(hole_size, board_sizes, **rules):
    """Hold'em with two suits of three ranks, in which only pairs and high cards count."""
    hands = list(itertools.combinations(range(CARDS), hole_size))
    holes = hands if hole_size == 2 else [(card, CARDS + card) for (card,) in hands]

    def score(board):
        counts = [Counter(card // SUITS for card in hand + board) for hand in hands]
        keys = [sorted(((n, rank) for rank, n in each.items()), reverse=True) for each in counts]
        return np.array([sorted(keys).index(key) for key in keys], np.uint16)

    deck = Deck(CARDS, np.array(holes, np.uint8), board_sizes, score, hole_size)
    dealt = np.diff([0, *board_sizes]).tolist()
    cards = {"ranks": RANKS, "suits": SUITS, "hole_cards": hole_size, "board_cards": dealt}
    return SmallGame(Rules(max_seats=2, **cards, **rules), deck)


LEDUC = small_game(
    1, (0, 1), small_blind=1, big_blind=1, bets=(2, 4), max_raises=(2, 2), small_blind_first=True
)
SHORT_DECK = small_game(2, (0, 1), small_blind=1, big_blind=2, bets=(2, 4), max_raises=(2, 2))
# Its lines have different trees, as under the course's rules.
THREE_STREETS = small_game(
    1,
    (0, 1, 2),
    small_blind=1,
    big_blind=2,
    bets=(2, 2, 4),
    max_raises=(2, 3, 3),
    raises_per_hand=3,
)


class TableStrategy:
    """A Strategy held as {(board, history): [hand, action]}."""

    def __init__(self, table):
        self.table = table

    def strategy(self, board, histories):
        return np.array([self.table[board, history] for history in histories])


def random_strategy(game, seed, free_folds=True):
    rng, table = np.random.default_rng(seed), {}
    for board in game.boards():
        street = betting_tree(game.rules, free_folds=free_folds)[game.deck.street(board)]
        for history, legal in zip(street.histories, street.legal, strict=True):
            weights = rng.random((len(game.deck.holes), 3)) * [0.3, 1, 1] * legal
            table[board, history] = weights / weights.sum(axis=1, keepdims=True)
    return TableStrategy(table)


class EvenChance:
    """Deals each board in turn and averages every iteration, so a short run has little noise."""

    def __init__(self, game):
        self._rng = np.random.default_rng(0)
        last = list(game.deck.boards(len(game.deck.board_sizes) - 1))
        self._boards = itertools.chain.from_iterable(
            map(self._rng.permutation, itertools.repeat(last))
        )

    def permutation(self, size):
        return next(self._boards)

    def random(self, shape):
        return self._rng.random(shape) * [[0], [1], [1]]


def solve(game, iterations, adversary_share=0):
    streets, bucketing = betting_tree(game.rules), Lossless(game.deck)
    tables = new_tables(streets, bucketing)
    solver, rng = Solver(streets, game.deck, bucketing, tables), EvenChance(game)
    solver.iterate(range(1, iterations + 1), rng, adversary_share)
    table = {}
    for board in game.boards():
        street, (texture, _) = game.deck.street(board), bucketing.buckets(board)
        probs = average_strategy(
            streets[street], tables.regrets[street][texture], tables.averages[street][texture]
        )
        table |= {(board, h): mix for h, mix in zip(streets[street].histories, probs, strict=True)}
    return TableStrategy(table)


def exploitability(game, source):
    """In big blinds per hand."""
    return Responder(game.rules, game.deck, source).respond(()).gains[0, 0]
