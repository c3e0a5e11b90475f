import random

import numpy as np
import pytest

from fourbet.cards.holes import hole_index
from fourbet.cards.notation import DECK, parse_cards
from fourbet.odds import calculate, parse_range
from fourbet.odds.random_hands import equity_against_random
from fourbet.odds.simulation import POOL_SIZE, STANDARD_ERROR, equity_against_ranges, pool_of


def pool(text):
    return pool_of(parse_range(text).astype(np.float32))


@pytest.mark.parametrize(("opponents", "equity"), [(1, 0.6444), (5, 0.2591)])
def test_known_equities_against_random_hands(opponents, equity):
    found = equity_against_random(parse_cards("AhQs"), (), opponents, seed=1, samples=200_000)
    assert found == pytest.approx(equity, abs=0.003)


def test_a_pool_holds_each_pair_in_proportion():
    weights = parse_range("AA,72o:0.25,32s:0.1")
    counts = np.bincount(list(map(hole_index, pool_of(weights.astype(np.float32)))), minlength=1326)
    assert abs(counts - POOL_SIZE * weights / weights.sum()).max() < 1
    assert not counts[weights == 0].any()


def test_chances_have_the_stated_error_and_no_bias():
    """The second opponent stays three times in ten."""
    rng, first, second, misses = random.Random(1), "30%,T9o:0.4", "8%", []
    for _ in range(80):
        cards = rng.sample(DECK, 6)
        hole, board = cards[:2], cards[2:]
        alone, both = (
            calculate(hole, *ranges, board=board, workers=1).players[0].equity
            for ranges in ([first], [first, second])
        )
        found = equity_against_ranges(hole, board, [pool(first), pool(second)], [1.0, 0.3])
        misses.append(found - 0.7 * alone - 0.3 * both)
    assert abs(np.mean(misses)) < 0.006
    assert np.sqrt(np.mean(np.square(misses))) < 1.1 * STANDARD_ERROR


def test_a_range_that_cannot_be_dealt_counts_as_random():
    found = equity_against_ranges(parse_cards("AhQs"), (), [pool("AhKh")], [1.0])
    assert found == pytest.approx(0.6444, abs=3 * STANDARD_ERROR)
