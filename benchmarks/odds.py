"""The odds calculator's sampling, beside eval7's."""

from collections.abc import Iterator

import eval7
import numpy as np

from benchmarks.figures import Figure, best_seconds
from fourbet.odds import calculate
from fourbet.odds.query import read_query
from fourbet.odds.sampling import Sampler

HAND, RANGE = "AhQs", "22+,A2s+,K9s+,QTs+,JTs,ATo+,KJo+"
EVAL7_DEALS, BATCHES = 1_000_000, 50


def measure() -> Iterator[Figure]:
    hole, hands = [eval7.Card(HAND[:2]), eval7.Card(HAND[2:])], eval7.HandRange(RANGE)
    theirs = EVAL7_DEALS / best_seconds(
        lambda: eval7.py_hand_vs_range_monte_carlo(hole, hands, [], EVAL7_DEALS)
    )
    ours = _deals_a_second(HAND, RANGE)
    yield Figure("eval7: a hand against a range", theirs / 1e6, "M deals/s")
    yield Figure("a hand against a range", ours / 1e6, "M deals/s")
    yield Figure("heads-up sampling over eval7's", ours / theirs, "×", at_least=2.5)
    yield Figure("a range against a range", _deals_a_second(RANGE, RANGE) / 1e6, "M deals/s")
    yield Figure("six players", _deals_a_second(HAND, *["random"] * 5) / 1e6, "M deals/s")
    exact = best_seconds(lambda: calculate(HAND, "random", workers=1), repeats=1)
    yield Figure("a hand against a random hand, enumerated", exact, "s", at_most=2)


def _deals_a_second(*hands: str) -> float:
    sampler = Sampler(read_query(hands, (), (), None, "poker"), breakdown=False)
    seconds = best_seconds(lambda: [sampler(np.uint64(seed)) for seed in range(BATCHES)])
    return BATCHES * sampler.deals / seconds
