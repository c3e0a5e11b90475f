"""What actions say of a player's cards, by Bayes's rule.

A player who raises a share r of the time is taken to raise with about the best r of
the range that it has, and to fold about the worst. So a constant raiser tells nothing.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT
from fourbet.cards.notation import Cards
from fourbet.cards.ranking import Ranking
from fourbet.jit import kernel
from fourbet.opponents.hand_ordering import LEVELS, hand_ordering
from fourbet.opponents.tendencies import Shares

STAYS = "cr"  # all that is known of a player who has not folded
NOISE = 0.35  # the share of actions that ignore the cards: bluffs, traps and mistakes
_MIN_SHARE = 0.01
_PLACES = np.linspace(0, 1, 201)  # in a range, from its worst hand up


class ObservedAction(NamedTuple):
    board: Cards
    shares: Shares  # the player's, in that kind of turn
    actions: str  # it took one of these letters


@functools.lru_cache(maxsize=2048)
def weights_after(observed: tuple[ObservedAction, ...], order: Ranking) -> NDArray[np.float32]:
    """Each combo's probability. Bots at one table share the array, so do not change it."""
    if not observed:
        return np.full(HOLE_COUNT, 1 / HOLE_COUNT, np.float32)
    board, shares, actions = observed[-1]
    weights = weights_after(observed[:-1], order).copy()
    _reweigh(weights, hand_ordering(board, order).levels, likelihoods(shares, actions))
    return weights


@functools.cache
def likelihoods(shares: Shares, actions: str) -> NDArray[np.float64]:
    """The probability of one of `actions`, for evenly spaced places in a range."""
    staying, raising = _top(1 - shares.folds), _top(shares.raises)
    by_cards = {"f": 1 - staying, "c": (staying - raising).clip(min=0), "r": raising}
    probs: NDArray[np.float64] = np.sum([by_cards[letter] for letter in actions], axis=0)
    return (1 - NOISE) * probs + NOISE * max(float(probs.mean()), _MIN_SHARE)


def _top(share: float) -> NDArray[np.float64]:
    """The best `share` of a range, with a sloping edge."""
    edge = max(2 * min(share, 1 - share), 1e-6)
    return (0.5 + (_PLACES - (1 - share)) / edge).clip(0, 1)


@kernel
def _reweigh(
    weights: NDArray[np.float32], levels: NDArray[np.uint8], likelihoods: NDArray[np.float64]
) -> None:
    masses, factors = np.zeros(LEVELS), np.zeros(LEVELS)
    for hole in range(len(weights)):
        masses[levels[hole]] += weights[hole]
    to_place, below, total = (len(likelihoods) - 1) / masses[1:].sum(), 0.0, 0.0
    for level in range(1, LEVELS):
        factors[level] = likelihoods[int((below + masses[level] / 2) * to_place + 0.5)]
        below += masses[level]
        total += masses[level] * factors[level]
    scale = 1 / total
    for hole in range(len(weights)):
        weights[hole] *= factors[levels[hole]] * scale
