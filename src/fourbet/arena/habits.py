"""A bot's habits, counted from hands in which its cards are known.

A habit is how often it stays in, and how often it then raises, by the kind of decision and by the
band of its hand's equity. That is the model which shark's best response takes.
"""

import numpy as np
from numpy.typing import NDArray

from fourbet.arena.dealer import PlayedHand
from fourbet.bots.shark.bands import BANDS, bands_on
from fourbet.bots.shark.spots import KIND_COUNT, KINDS, spots_of
from fourbet.cards.holes import hole_index
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.rules import Rules
from fourbet.solver.lanes import Floats

Counts = NDArray[np.float64]  # [stays or raises, no or yes, kind, band]

_PRIORS = (0.1, 1.0, 10.0, 100.0, 1e4)  # the decisions' worth that a coarser estimate may count for
_FLOOR = 1e-3  # of any probability, so that no action leaves the opponent without a range


def count_habits(rules: Rules, hands: list[PlayedHand], player: int) -> Counts:
    spots, counts = spots_of(rules), np.zeros((2, 2, KIND_COUNT, BANDS))
    for hand in hands:
        seat = hand.players.index(player)
        hole = hole_index(hand.holes[seat])
        for place, action in enumerate(hand.history):
            spot = spots.by_history.get(hand.history[:place])
            if spot and spot.seat == seat:
                band = bands_on(hand.board[: BOARD_SIZES[spot.street]], rules.showdown)[hole]
                counts[0, int(action != "f"), spot.kind, band] += 1
                counts[1, int(action == "r"), spot.kind, band] += action != "f" and spot.may_raise
    return counts


def fit_habits(first: Counts, second: Counts) -> Floats:
    """[stays or raises, kind, band], from two halves of the hands.

    A cell leans on its neighbours as far as helps one half to predict the other. So a bot that
    ignores its cards gets one number for each kind, and a bot with thresholds keeps their edges.
    """

    def likelihood(prior: float) -> float:
        return _log_likelihood(_smoothed(first, prior), second) + _log_likelihood(
            _smoothed(second, prior), first
        )

    return np.asarray(_smoothed(first + second, max(_PRIORS, key=likelihood)), np.float32)


def _smoothed(counts: Counts, prior: float) -> Counts:
    """From all the kinds of a street, through one kind and some bands, down to one band."""
    by_street = counts.reshape(2, 2, KINDS[0] * KINDS[1], -1).sum(axis=3)
    by_street = by_street.repeat(KIND_COUNT // (KINDS[0] * KINDS[1]), axis=2)[..., None]
    near = (abs(np.arange(BANDS) - np.arange(BANDS)[:, None]) <= 2).astype(float)
    levels = (
        (by_street, 1),
        (counts.sum(axis=3, keepdims=True), 1),
        (counts @ near, prior),
        (counts, prior),
    )
    estimate = np.full((2, 1, 1), 0.5)
    for level, weight in levels:
        estimate = (level[:, 1] + weight * estimate) / (level.sum(axis=1) + weight)
    return estimate.clip(_FLOOR, 1 - _FLOOR)


def _log_likelihood(probs: Counts, counts: Counts) -> float:
    return float((counts[:, 1] * np.log(probs) + counts[:, 0] * np.log1p(-probs)).sum())
