"""Matches at three seats and more: luck, sides and intervals."""

import itertools

import numpy as np

from fourbet import Rules, Table, play_match
from fourbet.arena.dealer import deals
from fourbet.arena.statistics import Sample, estimate
from fourbet.arena.variance.rollouts import without_card_luck
from fourbet.bots.catalog import recipe_for

STANDARD = Rules.named("standard")


def test_the_luck_that_is_taken_out_averages_zero_and_is_most_of_the_noise():
    bots = [
        recipe_for(name).build(STANDARD, seed)
        for seed, name in enumerate(("blueprint", "station", "raise"))
    ]
    hands = list(Table(STANDARD, bots, 3000).play(itertools.islice(deals(1, 3), 3000)))
    net = np.array([np.array(hand.net)[np.argsort(hand.players)] for hand in hands])
    corrected = without_card_luck(STANDARD, hands, 0)
    luck = net - corrected
    assert (abs(luck.mean(axis=0)) < 3 * luck.std(axis=0) / len(hands) ** 0.5).all()
    assert corrected.std() < 0.6 * net.std()
    np.testing.assert_allclose(corrected.sum(axis=1), 0, atol=1e-6)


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
