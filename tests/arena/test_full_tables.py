"""Matches at three seats and more: luck, sides and intervals."""

import itertools

import numpy as np
import pytest

from fourbet import Rules, Table, play_match
from fourbet.arena.dealer import PlayedHand, deals
from fourbet.arena.statistics import Sample, estimate
from fourbet.arena.variance.imaginary import imagine
from fourbet.arena.variance.rollouts import Rollouts, without_card_luck
from fourbet.bots.catalog import recipe_for
from fourbet.cards.holes import HOLES
from fourbet.cards.notation import parse_cards

STANDARD = Rules.named("standard")


@pytest.fixture(scope="module")
def game():
    bots = [
        recipe_for(name).build(STANDARD, seed)
        for seed, name in enumerate(("blueprint", "station", "raise"))
    ]
    hands = list(Table(STANDARD, bots, 3000).play(itertools.islice(deals(1, 3), 3000)))
    return bots, hands, np.array([np.array(hand.net)[np.argsort(hand.players)] for hand in hands])


def averages_zero(luck):
    return (abs(luck.mean(axis=0)) < 3 * luck.std(axis=0) / len(luck) ** 0.5).all()


def test_the_luck_that_is_taken_out_averages_zero_and_is_most_of_the_noise(game):
    _, hands, net = game
    corrected = without_card_luck(STANDARD, hands, 0)
    assert averages_zero(net - corrected)
    assert corrected.std() < 0.6 * net.std()
    np.testing.assert_allclose(corrected.sum(axis=1), 0, atol=1e-6)


def test_known_strategies_take_out_more_luck_and_leave_the_mean(game):
    bots, hands, _ = game
    rollouts, as_black_boxes = Rollouts(STANDARD, 3, 0), without_card_luck(STANDARD, hands, 0)
    corrected = np.array([rollouts.correct(hand, bots) for hand in hands])
    assert averages_zero(as_black_boxes - corrected)
    assert corrected.std() < 0.8 * as_black_boxes.std()
    np.testing.assert_allclose(corrected.sum(axis=1), 0, atol=1e-6)


def test_imaginary_deals_are_as_likely_as_they_make_the_betting():
    class Picky:
        """Before the flop it calls with aces, half the time with kings, and with nothing else."""

        def policy(self, view):
            first, second = (HOLES // 4).T
            calls = (first == second) * np.select([first == 12, first == 11], [1, 0.5])
            calls = calls if view.street == 0 else np.full(len(HOLES), 0.75)
            return np.stack([1 - calls, calls, 0 * calls], axis=1)

    holes, flop = tuple(map(parse_cards, ("AsAh", "KsKh", "Kd2c"))), parse_cards("7c5d3h")
    hand = PlayedHand((0, 1, 2), (1000,) * 3, holes, flop, "rcc/ccrff", (-20, -20, 40))
    found = imagine(STANDARD, hand, [Picky(), Picky(), None], 20_000, np.uint64(1))
    assert all(len(set(deal.ravel())) == 6 for deal in found.holes)
    assert (np.sort(found.holes[:, 2]) == sorted(holes[2])).all()
    # Six deals give both seats aces, and 18 each way give one of them kings, at half the weight.
    has_kings = found.holes[:, :2, 0] // 4 == 11
    assert has_kings.mean(axis=0) == pytest.approx([9 / 24, 9 / 24], abs=0.03)
    assert (found.surprises[1, :, 1] == 0.5 * has_kings[:, 0]).all()
    assert not found.surprises[0].any()


def test_a_bot_that_is_seated_twice_is_summed_up():
    result = play_match(["blueprint", "call", "blueprint", "fold"], hands=400, seed=1)
    first, _, third, _ = (bot.mbb_per_hand for bot in result.bots)
    assert result.method == "rollouts" and [side.players for side in result.sides] == [
        [0, 2],
        [1],
        [3],
    ]
    assert abs(result.sides[0].mbb_per_hand - (first + third) / 2) < 1e-3


def test_two_rounds_that_differ_by_chance_do_not_blow_up_the_interval():
    noise = np.random.default_rng(0).normal(size=(2, 1000))
    rounds = [
        Sample(each - each.mean() + shift, np.ones(1000))
        for each, shift in zip(noise, (0.07, -0.07), strict=True)
    ]
    assert estimate(rounds, memoryless=False).half_width() < 0.05


def test_an_attribute_called_strategy_does_not_make_a_bot_memoryless():
    class Learner:
        def __init__(self):
            self.strategy = {}

        def act(self, view):
            return "c"

    result = play_match([Learner, "call"], hands=40, seed=1, aivat=False)
    assert [game.known for game in result.rounds[0]] == [[False, True]] * 2
