"""The habits that an opponent may have: curves from its equity to the probability of a yes.

A curve has a threshold and a *form*: how sharply it rises there, from what floor of bluffs or
loose calls, to what ceiling. A threshold at either end makes it flat, as for ignoring the cards.
"""

import itertools

import numpy as np

from fourbet.bots.shark.bands import BANDS, EDGES, MIDDLES
from fourbet.solver.lanes import Floats

STAYS, RAISES = range(2)  # the two questions that a decision answers, the second only if it stays

# Each has a prior weight. A width is in equity; the levels are a floor and a ceiling.
_WIDTHS = {0.012: 0.4, 0.045: 0.35, 0.11: 0.25}
_LEVELS = {
    (0, 1): 0.5,
    (0.08, 1): 0.1,
    (0.22, 1): 0.08,
    (0.5, 1): 0.04,
    (0, 0.67): 0.08,
    (0, 0.33): 0.04,
    (0.1, 0.88): 0.1,
    (0.3, 0.75): 0.06,
}
_THRESHOLDS = np.array([-1, *EDGES[1:-1], 2])
_SHIFT = 0.06  # how far a threshold tends to move from one spot to a like one
_SLIP, _MIN_SLIP = 0.006, 0.0003  # nothing is impossible, but a slip most likely suits the cards

GRID = len(_WIDTHS) * len(_LEVELS), len(_THRESHOLDS)  # [form, threshold]


def _curves() -> Floats:
    curves = []
    for width, (floor, ceiling) in itertools.product(_WIDTHS, _LEVELS):
        rise = (1 + np.tanh((MIDDLES - _THRESHOLDS[:, None]) / (2 * width))) / 2
        curves.append(floor + (ceiling - floor) * rise)
    yes = np.concatenate(curves)
    no_slips, yes_slips = (_MIN_SLIP + _SLIP * each**3 for each in (MIDDLES, 1 - MIDDLES))
    return np.array(yes * (1 - yes_slips) + (1 - yes) * no_slips, np.float32).reshape(-1, BANDS)


def _thresholds(centre: float, spread: float, always: float, never: float) -> Floats:
    """A bell over the thresholds, with some chance of always saying yes, and of never."""
    inner = _THRESHOLDS[1:-1]
    bell = np.gradient(inner) * (0.01 + np.exp(-(((inner - centre) / spread) ** 2) / 2))
    return np.array([always, *(bell / bell.sum() * (1 - always - never)), never], np.float32)


def _priors() -> Floats:
    forms = np.outer(list(_WIDTHS.values()), list(_LEVELS.values())).reshape(-1, 1)
    priors = np.empty((2, 2, *GRID), np.float32)
    priors[STAYS, 0] = 0.06 * forms * _thresholds(0.35, 0.15, 0.01, 0.01)
    priors[STAYS, 0, 0, 0] += 0.94  # few fold when they could check
    priors[STAYS, 1] = forms * _thresholds(0.36, 0.15, 0.15, 0.01)
    priors[RAISES, 0] = forms * _thresholds(0.62, 0.15, 0.06, 0.08)
    priors[RAISES, 1] = forms * _thresholds(0.72, 0.15, 0.06, 0.08)
    return priors


def _shifts() -> Floats:
    places = _THRESHOLDS.clip(0, 1)
    near = np.gradient(places) * np.exp(-(((places - places[:, None]) / _SHIFT) ** 2) / 2)
    near[near < 1e-6] = 0  # products of such numbers underflow, which is slow
    return np.array(near / near.sum(axis=1, keepdims=True), np.float32)


CURVES = _curves()  # [curve, band]
PRIORS = _priors()  # [question, facing a bet, form, threshold]
SHIFTS = _shifts()  # [threshold, a threshold near it]
