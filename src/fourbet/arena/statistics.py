"""Means of poker results, with intervals that hold for bots that adapt."""

import functools
import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

ROUNDS_TO_STAND_ALONE = 20
# Of the test for rounds that differ. With fewer degrees of freedom than these, a false alarm would
# widen an interval several times over, so the test asks for much more.
_FALSE_ALARM, _AMPLE_DF = 0.005, 8


class Sample(NamedTuple):
    """One round of one bot, by deal. Duplicate hands share a deal, so they count as one draw."""

    totals: Doubles
    hands: Doubles


class Estimate(NamedTuple):
    mean: float
    standard_error: float
    df: int  # degrees of freedom; with none, there is no interval

    def half_width(self, alpha: float = 0.05) -> float:
        """Of the interval that misses the truth with probability `alpha`."""
        return student_quantile(alpha, self.df) * self.standard_error if self.df else math.inf


def estimate(rounds: Sequence[Sample], *, memoryless: bool) -> Estimate:
    """The mean a hand. Rounds are independent; their deals are too, if no bot has a memory.

    A bot that learns can settle into a different game in each round. The spread between rounds
    allows for that, so it is used once there are many of them, or if they plainly differ.
    """
    by_deal = _ratio(*map(np.concatenate, zip(*rounds, strict=True)))
    if memoryless or len(rounds) < 2:
        return by_deal
    by_round = _ratio(*np.array([(each.totals.sum(), each.hands.sum()) for each in rounds]).T)
    bar = 1.0 if len(rounds) >= ROUNDS_TO_STAND_ALONE else _variance_ratio_bar(by_round.df)
    return by_round if by_round.standard_error**2 > bar * by_deal.standard_error**2 else by_deal


@functools.cache
def student_quantile(alpha: float, df: int) -> float:
    """The t that Student's distribution exceeds in size with probability `alpha`."""
    if df > 200:
        z = NormalDist().inv_cdf(1 - alpha / 2)
        return z + (z**3 + z) / (4 * df) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * df**2)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _student_within(angle, df) < 1 - alpha else (low, angle)
    return math.sqrt(df) * math.tan(low)


def _student_within(angle: float, df: int) -> float:
    """The probability that |t| is below √df × tan(angle), as a finite series in cos(angle)."""
    odd = df % 2
    term, series = math.cos(angle) ** odd, 0.0
    for power in range(odd, df - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if odd else series


def _variance_ratio_bar(df: int) -> float:
    """What chi-squared over its degrees of freedom seldom exceeds (Wilson and Hilferty)."""
    spread = 2 / (9 * df)
    false_alarm = _FALSE_ALARM * min(df / _AMPLE_DF, 1) ** 3
    return (1 - spread + NormalDist().inv_cdf(1 - false_alarm) * math.sqrt(spread)) ** 3


def _ratio(totals: Doubles, hands: Doubles) -> Estimate:
    mean, df = float(totals.sum() / hands.sum()), len(totals) - 1
    squares = float(np.square(totals - mean * hands).sum())
    return Estimate(mean, math.sqrt(squares * len(totals) / max(df, 1)) / float(hands.sum()), df)
