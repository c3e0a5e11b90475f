"""A Bayesian model of the opponent: for each question and kind of spot, a belief over curves.

The kinds form a tree, in which each tends to keep its parent's curve. So what one spot shows
counts for those like it, until they show otherwise.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.shark.bands import BANDS
from fourbet.bots.shark.curves import CURVES, GRID, PRIORS, SHIFTS
from fourbet.bots.shark.spots import KIND_COUNT, KINDS
from fourbet.solver.lanes import Floats

_MIN_LIKELIHOOD = np.float32(1e-9)  # no curve falls further behind, since opponents change
_MIXING_MEMORY = 200  # answers
_REFRESH_AFTER, _MAX_STALE = 0.1, 12  # a share of the hands so far, and a number of hands


class InheritancePrior(NamedTuple):
    """The probabilities that a kind keeps its parent's curve, and that it shifts the threshold."""

    keeps: float
    shifts: float


# For each axis of KINDS but the first. Otherwise a kind draws its curve from the prior.
_INHERITANCE = (
    InheritancePrior(0.55, 0.33),
    InheritancePrior(0.65, 0.28),
    InheritancePrior(0.75, 0.22),
)


class Answer(NamedTuple):
    question: int
    kind: int
    is_yes: bool
    bands: NDArray[np.uint8]  # by hand, on the street where it was given


class BayesianModel:
    def __init__(self) -> None:
        self.hands = 0
        self.yes = _first_guess()  # [question, kind, band]; replaced when refreshed, never changed
        self._likelihoods = np.ones((2, KIND_COUNT, len(CURVES)), np.float32)
        self._refreshed_at = self._answers = 0
        self.mixing = 0.25  # the variance of an answer given the hand: 0 if the cards settle it

    def answer_probs(self, answers: Sequence[Answer]) -> Floats:
        """[answer, hand]: the probability that each hand would have given each answer."""
        return np.array([self._by_band(answer).take(answer.bands) for answer in answers])

    def learn(self, answers: Sequence[Answer], posterior: NDArray[np.floating]) -> None:
        """`posterior` is the probability of each hand, given these answers and any showdown."""
        for answer in answers:
            held, probs = np.bincount(answer.bands, posterior, BANDS), self._by_band(answer)
            self._answers = min(self._answers + 1, _MIXING_MEMORY)
            self.mixing += (float(held @ (probs * (1 - probs))) - self.mixing) / self._answers
            bands = held / probs  # what the rest of the hand says, leaving this answer out
            yes = CURVES @ (bands / bands.sum()).astype(np.float32)
            likelihoods = self._likelihoods[answer.question, answer.kind]
            likelihoods *= yes if answer.is_yes else 1 - yes
            np.maximum(likelihoods / likelihoods.max(), _MIN_LIKELIHOOD, out=likelihoods)
        self.hands += 1
        if self.hands - self._refreshed_at >= min(_REFRESH_AFTER * self.hands, _MAX_STALE):
            self.yes, self._refreshed_at = forecast(self._likelihoods), self.hands

    def _by_band(self, answer: Answer) -> Floats:
        yes: Floats = self.yes[answer.question, answer.kind]
        return yes if answer.is_yes else 1 - yes


def forecast(likelihoods: Floats) -> Floats:
    """The mean curves, given the likelihood of each kind's own evidence under each curve."""
    beliefs = _beliefs(likelihoods.reshape(2, *KINDS, *GRID), len(_INHERITANCE))
    return np.asarray(beliefs.reshape(-1, len(CURVES)) @ CURVES).reshape(2, KIND_COUNT, BANDS)


def _beliefs(likelihoods: Floats, depth: int) -> Floats:
    """Belief propagation. `likelihoods` is the evidence at and below each node of that depth."""
    if depth == 0:
        return _normalised(likelihoods * PRIORS)
    keeps, shifts = _INHERITANCE[depth - 1]
    from_prior = (1 - keeps - shifts) * PRIORS.reshape(2, 2, *[1] * depth, *GRID)
    moves = keeps * np.eye(len(SHIFTS), dtype=np.float32) + shifts * SHIFTS
    messages = _moved(likelihoods, moves.T) + _total(likelihoods * from_prior)  # to the parent
    together = messages.prod(axis=-3, dtype=np.float64)
    parents = _beliefs(np.maximum(_normalised(together), _MIN_LIKELIHOOD), depth - 1)
    from_others = _normalised(parents[..., None, :, :] / messages)
    return _normalised(likelihoods * (_moved(from_others, moves) + from_prior))


def _moved(weights: Floats, moves: Floats) -> Floats:
    return np.asarray(weights.reshape(-1, len(moves)) @ moves).reshape(weights.shape)


def _total(weights: NDArray[np.floating]) -> Floats:
    return np.asarray(weights.sum(axis=(-2, -1), keepdims=True))


def _normalised(weights: NDArray[np.floating]) -> Floats:
    return np.asarray(weights / _total(weights), np.float32)


@functools.cache
def _first_guess() -> Floats:
    return forecast(np.ones((2, KIND_COUNT, len(CURVES)), np.float32))
