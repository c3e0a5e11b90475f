import numpy as np
import pytest

from fourbet.cards.holes import STARTING_HAND, hole_index
from fourbet.cards.notation import parse_cards
from fourbet.cards.ranges import STARTING_HAND_NAMES, starting_percentiles
from fourbet.odds import rank_starting_hands


def test_the_ranking_has_the_known_equities():
    ranked = rank_starting_hands(6, error=0.01, seed=1)
    by_name = {hand.name: hand for hand in ranked}
    assert len(by_name) == 169
    assert [ranked[0].name, ranked[0].top, ranked[-1].top] == ["AA", 6 / 1326, 1]
    for name, equity in {"97s": 0.1883, "AQo": 0.2591}.items():
        assert by_name[name].equity == pytest.approx(equity, abs=2 * by_name[name].ci95)


def by_hole(players):
    ranked = rank_starting_hands(players, error=0.005, seed=1)
    equities = {hand.name: hand.equity for hand in ranked}
    return np.array([equities[name] for name in STARTING_HAND_NAMES])[STARTING_HAND]


def test_heads_up_equities():
    equities = by_hole(2)
    assert equities[hole_index(parse_cards("AhQs"))] == pytest.approx(0.6444, abs=0.008)
    assert equities.mean() == pytest.approx(0.5, abs=0.008)


def test_percentages_follow_equity_against_three_hands():
    in_order = by_hole(4)[np.argsort(starting_percentiles())]
    assert (in_order - np.minimum.accumulate(in_order)).max() < 0.01
