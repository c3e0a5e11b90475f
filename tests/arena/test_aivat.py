import functools
import itertools

import numpy as np
import pytest
from small_games import LEDUC, SHORT_DECK, THREE_STREETS, random_strategy

from fourbet import Rules
from fourbet.arena.variance.aivat import Aivat
from fourbet.arena.variance.edges import sampled_edge
from fourbet.bots.baselines import RandomBot
from fourbet.cards.evaluator import showdown_score
from fourbet.cards.holes import HOLE_COUNT, hole_index
from fourbet.cards.notation import DECK, parse_cards
from fourbet.game.tree import root


class Enumeration:
    """Every way that a small game can go, with its chance."""

    def __init__(self, game, strategies):
        self.game, self.deck, self.strategies = game, game.deck, strategies
        self.disjoint = self.deck.holds.T @ self.deck.holds == 0

    def outcomes(self):
        whole = [board for board in self.game.boards() if len(board) == self.deck.board_sizes[-1]]
        deals = [(hands, board) for board in whole for hands in np.argwhere(self.pairs(board))]
        for hands, board in deals:
            for chance, spot in self.lines(root(self.game.rules), hands, board):
                lead = self.leads(board)[tuple(hands)]
                if spot.betting.live == 1:
                    lead = -1 if spot.betting.folded[0] else 1
                yield chance / len(deals), hands, board, spot.history, lead * spot.stake

    def lines(self, spot, hands, board):
        if spot.seat is None:
            yield 1.0, spot
            return
        shown = board[: self.deck.board_sizes[spot.street]]
        (mixes,) = self.strategies[spot.seat].strategy(shown, [spot.history])
        for move, chance in zip("fcr", mixes[hands[spot.seat] % len(mixes)], strict=True):
            if chance:
                ends = self.lines(spot.after(move), hands, board)
                yield from ((chance * later, end) for later, end in ends)

    def pairs(self, board):
        live = self.deck.live(board)
        return self.disjoint & live & live[:, None]

    @functools.cache  # noqa: B019
    def leads(self, board):
        """[hand, hand]: the chance to win a showdown less the chance to lose it."""
        if len(board) == self.deck.board_sizes[-1]:
            scores = self.deck.score(board).astype(int)
            return np.sign(scores[:, None] - scores) * self.pairs(board)
        later = sum(map(self.leads, self.deck.successors(board)))
        return later / self.deck.deals_into(self.deck.street(board) + 1)

    def edge(self, first, second, board):
        return float(first @ self.leads(board) @ second / (first @ self.pairs(board) @ second))


def assert_unbiased(game, strategies, known):
    """Return the variances of the chips and of their estimate."""
    everything = Enumeration(game, strategies)
    told = [strategy if seat in known else None for seat, strategy in enumerate(strategies)]
    aivat = Aivat(game.rules, game.deck, told)
    chances, chips, estimates = np.array(
        [
            (chance, chips, aivat.result(hands, board, history, everything.edge))
            for chance, hands, board, history, chips in everything.outcomes()
        ]
    ).T
    value = chances @ chips
    assert chances.sum() == pytest.approx(1) and abs(value) > 0.001
    assert chances @ estimates == pytest.approx(value, abs=1e-5)
    return chances @ (chips - value) ** 2, chances @ (estimates - value) ** 2


def sparse_strategy(game, seed):
    """Random, but with one action left out of each mix, so that there are few lines to follow."""
    strategy, rng = random_strategy(game, seed, free_folds=True), np.random.default_rng(seed)
    for mixes in strategy.table.values():
        mixes[np.arange(len(mixes)), rng.choice([0, 2], len(mixes), p=[0.2, 0.8])] = 0
        mixes /= mixes.sum(axis=1, keepdims=True)
    return strategy


@pytest.mark.parametrize("known", [(), (0,), (1,), (0, 1)])
def test_the_mean_over_all_of_leduc_is_the_exact_value(known):
    strategies = [sparse_strategy(LEDUC, seed) for seed in (1, 2)]
    raw, reduced = assert_unbiased(LEDUC, strategies, known)
    assert reduced < raw or not known


@pytest.mark.parametrize(("game", "known"), [(SHORT_DECK, (0, 1)), (THREE_STREETS, (1,))])
def test_it_is_exact_with_two_cards_a_hand_and_with_limits_on_raises(game, known):
    assert_unbiased(game, [sparse_strategy(game, seed) for seed in (3, 4)], known)


def test_it_is_exact_against_a_player_who_ignores_the_cards():
    assert_unbiased(LEDUC, [RandomBot(LEDUC.rules), sparse_strategy(LEDUC, 5)], known=(0,))


def test_rules_without_a_cap_have_values_too():
    rules = Rules(uncapped_heads_up=True)
    aivat = Aivat(rules, LEDUC.deck, [None, None])
    assert aivat.result((0, 1), (), "r" * 12 + "f", lambda *_: 0.0) == pytest.approx(-120)


@pytest.mark.parametrize(("board", "order"), [("2h7h9s", "poker"), ("Ac2d3s4h", "course")])
def test_sampled_edges_average_the_enumerated_one(board, order):
    board = parse_cards(board)
    first = {parse_cards("AhQh"): 3, parse_cards("5c5d"): 1}
    second = {parse_cards("AhKd"): 5, parse_cards("Qc9d"): 1, parse_cards("5cTc"): 0.5}
    lead = total = 0
    for own, other in itertools.product(first, second):
        if len(seen := {*own, *other, *board}) == 4 + len(board):
            for rest in itertools.combinations(set(DECK) - seen, 5 - len(board)):
                scores = [showdown_score(hole, board + rest, order) for hole in (own, other)]
                lead += first[own] * second[other] * np.sign(scores[0] - scores[1])
                total += first[own] * second[other]
    ranges = np.zeros((2, HOLE_COUNT), np.float32)
    for weights, hands in zip(ranges, (first, second), strict=True):
        weights[[hole_index(hole) for hole in hands]] = list(hands.values())
    samples = [sampled_edge(*ranges, board, order=order, seed=seed * 7919) for seed in range(1000)]
    assert np.mean(samples) == pytest.approx(lead / total, abs=0.01)
