"""Equities and their bands, against the odds calculator's sampler."""

import numpy as np
import pytest

from fourbet.bots.shark.bands import MIDDLES, bands_on, drift
from fourbet.bots.shark.equities import EQUITY, grades
from fourbet.cards.holes import HOLES, STARTING_HAND, holes_without
from fourbet.cards.notation import parse_cards
from fourbet.odds.random_hands import equity_against_random


@pytest.mark.parametrize("order", ["poker", "course"])
@pytest.mark.parametrize("cards", ["", "Ks7d2c", "9h8hTs", "9h8hTs2h", "AsAd4c5d3s"])
def test_grades_are_equities_against_a_random_hand(cards, order):
    board = parse_cards(cards) if cards else ()
    found, live = grades(board, order), holes_without(board)
    assert np.array_equal(found > 0, live)
    errors = [
        EQUITY[found[hand]]
        - equity_against_random(HOLES[hand], board, 1, seed=1, samples=20_000, order=order)
        for hand in np.flatnonzero(live)[::40]
    ]
    assert np.abs(errors).mean() < 0.015
    assert np.abs(errors).max() < 0.06


def test_the_next_card_leaves_equity_unchanged_on_average():
    moves = drift("poker")
    before = MIDDLES[bands_on((), "poker")]
    assert (moves.from_starting @ MIDDLES)[STARTING_HAND] == pytest.approx(before, abs=0.02)
    assert moves.from_band.sum(axis=2) == pytest.approx(1, abs=1e-5)
    assert np.abs(moves.from_band @ MIDDLES - MIDDLES)[:, 3:].max() < 0.02
