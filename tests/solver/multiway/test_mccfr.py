"""The production kernel, growing abstraction included, on games whose answers are known."""

import itertools

import numpy as np
import pytest

from fourbet.solver.multiway.betting import (
    NOBODY,
    Stakes,
    advance,
    bet_of,
    faces_bet,
    first_state,
    may_raise,
)
from fourbet.solver.multiway.boards import BoardBatch
from fourbet.solver.multiway.playouts import lone_winnings
from fourbet.solver.multiway.sampling import RegretPlayer
from fourbet.solver.multiway.solver import NO_TREMBLES, RegretTables, respond, self_play
from fourbet.solver.multiway.tree import find_row, infosets_of


class SmallGame:
    """Each player holds one card. A pair with the board wins, and else the highest rank."""

    def __init__(self, seats, ranks, bets, max_raises):
        self.seats, self.ranks, streets = seats, np.array(ranks), len(bets)
        unused = 4 - streets
        self.stakes = Stakes(1, 1, 1, streets, bets + (1,) * unused, max_raises + (0,) * unused)
        self.boards = list(range(len(ranks))) if streets > 1 else [None]

    def buckets(self, board):
        """By card, from the weakest up."""
        return (
            self.ranks
            if board is None
            else np.where(self.ranks == self.ranks[board], 3, self.ranks)
        )

    def texture(self, board, street):
        return int(self.ranks[board]) if street else 0

    def draw(self, count, rng):
        cards, drawn = range(len(self.ranks)), rng.integers(len(self.boards), size=count)
        boards = [self.boards[number] for number in drawn]
        return BoardBatch(
            np.array([1 << card for card in cards], np.uint64),
            np.array([0 if board is None else 1 << board for board in boards], np.uint64),
            np.array(
                [[self.texture(b, b is not None) * s for s in (0, 1, 0, 0)] for b in boards],
                np.uint8,
            ),
            np.array([[self.ranks, *[self.buckets(b)] * 3] for b in self.boards], np.uint8)[drawn],
            np.array([self.buckets(board) for board in boards], np.uint16),
        )

    def solve(self, traversals):
        tables, done = RegretTables.new([4] * 4), 0
        while done < traversals:
            numbers = range(done, done + max(2000, done // 8))
            self_play(tables, self.stakes, self, [self.seats], numbers, 1, NO_TREMBLES)
            tables.grow(done := numbers.stop)
        return RegretPlayer(tables.tree, tables.average_policy(done))

    def value(self, player, seat, *, best):
        """The seat's exact value, by a walk over all deals at once; `best` makes it respond."""
        deals = [
            (hands, board)
            for board in self.boards
            for hands in itertools.permutations(set(range(len(self.ranks))) - {board}, self.seats)
        ]
        held = np.array([self.ranks[list(hands)] for hands, _ in deals])
        scores = np.array([self.buckets(board)[list(hands)] for hands, board in deals])

        def walk(state, reach):
            spent = state.stake + bet_of(self.stakes, state, seat)
            if state.actor == NOBODY:
                live = scores + 100 * (state.live >> np.arange(self.seats) & 1)
                wins = live == live.max(axis=1, keepdims=True)
                return reach * (state.pot * wins[:, seat] / wins.sum(axis=1) - spent)
            textures = np.array([self.texture(board, state.street) for _, board in deals])
            rows = [find_row(player.tree, self.stakes, state, each) for each in range(4)]
            table = np.array([player.regrets[infosets_of(player.tree, row)] for row in rows])
            buckets = (scores if state.street else held)[:, state.actor]
            policy = table[textures, buckets]
            legal = np.flatnonzero(
                [faces_bet(self.stakes, state), 1, may_raise(self.stakes, state)]
            )

            def after(action, reach):
                if action == 0 and state.actor == seat:
                    return -spent * reach
                return walk(advance(self.stakes, state, int(action)), reach)

            if not best or state.actor != seat:
                return sum(after(action, reach * policy[:, action]) for action in legal)
            values = np.array([after(action, reach) for action in legal])
            infosets = 4 * textures + buckets
            choices = np.argmax([np.bincount(infosets, each) for each in values], axis=0)
            return values[choices[infosets], np.arange(len(deals))]

        return walk(first_state(self.stakes, self.seats), np.ones(len(deals))).mean()

    def gains(self, player):
        return [
            self.value(player, seat, best=True) - self.value(player, seat, best=False)
            for seat in range(self.seats)
        ]


KUHN = SmallGame(2, [0, 1, 2], (1,), (1,))
KUHN_FOR_THREE = SmallGame(3, [0, 1, 2, 3], (1,), (1,))
LEDUC = SmallGame(2, [0, 0, 1, 1, 2, 2], (2, 4), (2, 2))


@pytest.mark.parametrize(
    ("game", "traversals", "seat", "value", "tolerance"),
    [
        (KUHN, 4_000_000, 0, -1 / 18, 0.003),
        # Szafron, Gibson and Sturtevant 2013: the second to act, who here is seat 0, loses 1/48.
        pytest.param(KUHN_FOR_THREE, 12_000_000, 0, -1 / 48, 0.003, marks=pytest.mark.exhaustive),
        pytest.param(LEDUC, 10_000_000, 0, -0.0856, 0.02, marks=pytest.mark.exhaustive),
    ],
    ids=["Kuhn", "three-player Kuhn", "Leduc"],
)
def test_self_play_finds_the_known_equilibrium(
    game, traversals, seat, value, tolerance, monkeypatch
):
    monkeypatch.setattr("fourbet.solver.multiway.solver.TRAVERSALS_A_BOARD", 24)  # these are cheap
    player = game.solve(traversals)
    assert max(game.gains(player)) < tolerance
    assert game.value(player, seat, best=False) == pytest.approx(value, abs=tolerance / 3)


def test_a_trained_responder_wins_what_a_best_response_does():
    game, crude = KUHN_FOR_THREE, RegretTables.new([4] * 4)
    self_play(crude, game.stakes, game, [3], range(60), 1, NO_TREMBLES)
    frozen = RegretPlayer(crude.tree, crude.average_policy(60))
    exact = 1000 * np.mean(game.gains(frozen))
    responder = respond(frozen, game.stakes, game, [3], 400_000, seed=2)
    mbb, ci95 = lone_winnings(game.stakes, responder, frozen, game, [3], 400_000, seed=3)
    assert exact > 10 * ci95 and mbb == pytest.approx(exact, abs=2 * ci95)


def test_a_strategy_wins_nothing_among_copies_of_itself():
    player = KUHN.solve(2000)
    assert lone_winnings(KUHN.stakes, player, player, KUHN, [2], 5000, seed=1) == (0, 0)
