"""Keep the response near the blueprint, as far as the model is too rough to be followed.

A rough model misjudges each action by more than a balanced opponent leaks, so its plain best
response wins less than the blueprint. Anchored, it settles the choices that the blueprint leaves
open, and overrules the blueprint only for a large gain (after Jacob et al. 2022).
"""

import math
from collections.abc import Sequence

import numpy as np

# In big blinds, as are the margins. A model's promise less the doubt of mixing is its margin.
_MAX_ANCHOR, _FULLY_ANCHORED, _UNANCHORED, _DOUBT_OF_MIXING = 0.7, 0.24, 0.5, 2.5
_PURE, _MIXED = 0.06, 0.1  # the variance of the opponent's answers, given its hand
_MIN_PROB = 0.001


def anchor_weight(promise: float, mixing: float) -> float:
    """Large leaks need no anchor, nor does play that the cards settle. Small, mixed ones do."""
    margin = promise - _DOUBT_OF_MIXING * mixing
    smallness = np.interp(margin, (_FULLY_ANCHORED, _UNANCHORED), (1, 0))
    return float(_MAX_ANCHOR * smallness**2 * np.interp(mixing, (_PURE, _MIXED), (0, 1)))


def anchored(values: Sequence[float], mix: Sequence[float], weight: float) -> list[float]:
    """Each action's value, less a penalty for how seldom the blueprint's `mix` takes it."""
    return [
        value + weight * math.log(prob + _MIN_PROB) for value, prob in zip(values, mix, strict=True)
    ]
