"""How far to trust the model: an anchor to the blueprint, and a test of the winnings.

A rough model misjudges each action by more than a balanced opponent leaks. So the response settles
the choices that the blueprint leaves open, and overrules the blueprint only for a large gain.
"""

from __future__ import annotations

import math

# In big blinds, as are the margins. A model's promise less the doubt of mixing is its margin.
MAX_ANCHOR, FULLY_ANCHORED, UNANCHORED, DOUBT_OF_MIXING = 1.3, 0.17, 0.4, 2.5
PURE, MIXED = 0.075, 0.11  # the variance of the opponent's answers, given its hand
MIN_PROB = 0.001
ALARM = 4.0  # the log-likelihood ratio of winning nothing to winning the target
TARGET_SHARE = 0.6  # of the promise, which is optimistic
FIRST_REST = 50  # hands. Each later rest is twice as long.
FIRST_VARIANCE, VARIANCE_MEMORY = 20.0, 0.98  # in big blinds squared


def anchor_weight(promise: float, mixing: float) -> float:
    """Large leaks need no anchor, nor does play that the cards settle. Small, mixed ones do."""
    smallness = ramp(promise - DOUBT_OF_MIXING * mixing, UNANCHORED, FULLY_ANCHORED)
    return MAX_ANCHOR * smallness**2 * ramp(mixing, PURE, MIXED)


def ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(max((value - zero_at) / (one_at - zero_at), 0), 1)


def anchored(values: dict[str, float], mix: list[int], weight: float) -> dict[str, float]:
    """Each action's value, less a penalty for how seldom the blueprint's `mix` takes it."""
    probs = dict.fromkeys(values, MIN_PROB)
    for letter, count in zip("fcr", mix):
        probs[letter if letter in values else "c"] += count / sum(mix)
    return {letter: value + weight * math.log(probs[letter]) for letter, value in values.items()}


class WinningsTest:
    """Page's CUSUM test. When winnings fall clearly short of the promise, the response rests."""

    def __init__(self) -> None:
        self.rests_until = 0  # the number of a hand
        self._next_rest, self._cusum, self._variance = FIRST_REST, 0.0, FIRST_VARIANCE

    def enter(self, hand: int, won: float, promise: float) -> None:
        target = TARGET_SHARE * promise
        self._variance += (1 - VARIANCE_MEMORY) * ((won - target) ** 2 - self._variance)
        self._cusum = max(self._cusum + target * (target / 2 - won) / self._variance, 0)
        if self._cusum > ALARM:
            self.rests_until, self._next_rest = hand + self._next_rest, 2 * self._next_rest
            self._cusum = ALARM / 2
