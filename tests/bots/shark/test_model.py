"""The model's inference, and what it is given to learn from."""

import numpy as np
import pytest

from fourbet import Hand, Rules
from fourbet.bots.shark import model
from fourbet.bots.shark.bands import BANDS, MIDDLES
from fourbet.bots.shark.curves import CURVES, GRID, PRIORS, RAISES, SHIFTS
from fourbet.bots.shark.cusum import WinningsTest
from fourbet.bots.shark.evidence import decisions_in, possible_hands
from fourbet.bots.shark.model import Answer, BayesianModel, forecast
from fourbet.bots.shark.spots import KIND_COUNT, KINDS, spots_of
from fourbet.cards.holes import HOLES
from fourbet.cards.notation import DECK, format_cards

EVERY_BAND = np.arange(BANDS, dtype=np.uint8)  # a deck with one hand in each


def kind(*place):
    return int(np.ravel_multi_index(place, KINDS))


def test_the_forecast_is_the_posterior_of_the_tree_written_out():
    seen, asked = kind(1, 2, 0, 0), kind(1, 2, 1, 0)  # they share a street, and nothing below it
    fits = np.ones((2, KIND_COUNT, len(CURVES)), np.float32)
    fits[RAISES, [seen, asked]] = np.random.default_rng(0).random((2, len(CURVES))) ** 40 + 1e-6
    prior = PRIORS[RAISES, 1].ravel().astype(float)
    to_street, to_bets, to_kind = (
        keeps * np.eye(len(prior))
        + shifts * np.kron(np.eye(GRID[0]), SHIFTS)
        + (1 - keeps - shifts) * prior
        for keeps, shifts in model._INHERITANCE
    )
    street = (prior @ to_street) * (to_bets @ (to_kind @ fits[RAISES, seen]))
    belief = street @ to_bets @ to_kind * fits[RAISES, asked]
    assert forecast(fits)[RAISES, asked] == pytest.approx(belief @ CURVES / belief.sum(), abs=1e-4)


def test_showdowns_place_a_threshold_which_carries_over_to_like_spots():
    learner, rng = BayesianModel(), np.random.default_rng(0)
    for band in rng.integers(BANDS, size=80):
        answer = Answer(RAISES, kind(0, 1, 0, 0), MIDDLES[band] > 0.8, EVERY_BAND)
        learner.learn([answer], np.eye(BANDS)[band])
    below, above = np.searchsorted(MIDDLES, (0.72, 0.88))
    here, on_the_river = learner.yes[RAISES, [kind(0, 1, 0, 0), kind(0, 3, 0, 0)]]
    assert here[below] < 0.05 and here[above] > 0.95
    assert on_the_river[below] < BayesianModel().yes[RAISES, kind(0, 3, 0, 0), below] - 0.15


def test_without_showdowns_it_learns_how_often():
    learner = BayesianModel()
    for hand in range(200):
        answers = [Answer(RAISES, 0, hand % 10 == 0, EVERY_BAND)]
        (chances,) = learner.answer_probs(answers)
        learner.learn(answers, chances / chances.sum())
    assert learner.yes[RAISES, 0].mean() == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize(
    ("name", "hole", "expected"),
    [("nus", "Qh7h", {"7hQh"}), ("umass", "Qh7h", {"7hQh"}), ("umass", "Kc9s", 9)],
)
def test_a_showdown_leaves_the_hands_that_fit_what_it_told(name, hole, expected):
    rules = Rules.named(name)
    hand = Hand(rules, holes=["9d3c", hole], board="Kh4h2hJs6d")
    while not hand.is_over:
        hand.act("c")
    possible = possible_hands(hand.holes[0], hand.board, hand.shown()[1], rules.showdown)
    found = {format_cards([DECK[card] for card in cards]) for cards in HOLES[possible]}
    assert expected in (found, len(found))


def test_a_call_is_no_refusal_to_raise_where_the_stack_forbade_it():
    rules, board = Rules.named("standard"), DECK[:5]
    deep, short = (
        list(decisions_in(spots_of(rules), rules, (1000, stack), "rc/crc", board, 1))
        for stack in (1000, 35)
    )
    assert [choice.could_raise for choice in deep] == [True, True, True]
    assert [choice.could_raise for choice in short] == [True, True, False]


@pytest.mark.parametrize(("mean", "least", "most"), [(0.9, 0, 0.05), (-0.2, 0.6, 1)])
def test_the_winnings_test_rests_a_read_that_does_not_pay(mean, least, most):
    test, rested = WinningsTest(), 0
    for won in np.random.default_rng(0).normal(mean, 3.5, 5000):
        rested += test.rest > 0
        test.sit_out() if test.rest else test.enter(won, expected=1.0)
    assert least <= rested / 5000 <= most
