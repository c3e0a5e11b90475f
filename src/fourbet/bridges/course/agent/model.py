"""Learn the opponent's habits by Bayes's rule, whether or not it shows its cards."""

from __future__ import annotations

import operator
from typing import NamedTuple

from fourbet.bridges.course.agent.bands import BANDS, Vector, carry_back, carry_forward, dot, times
from fourbet.bridges.course.agent.habits import (
    CURVES,
    Posterior,
    Question,
    Topic,
    normalised,
    rescaled,
)
from fourbet.bridges.course.agent.tables import data

MEMORY = 0.997  # what is left of old evidence after each new piece, since opponents change
MIXING_MEMORY = 200  # answers
REFRESH_AFTER, MAX_STALE = 0.1, 15  # a share of the hands so far, and a number of hands


class Answer(NamedTuple):
    question: Question
    is_yes: bool


class HabitModel:
    def __init__(self) -> None:
        self.hands = self._refreshed_at = self._answers = 0
        self.mixing = 0.25  # the variance of an answer given the hand: 0 if the cards settle it
        self._fits: dict[Topic, list[float]] = {}  # how well each curve explains a question
        self.forecast = Posterior(self._fits)

    def learn(self, answers: list[Answer], glimpses: list[Vector]) -> None:
        """`glimpses` holds, for each street, how well each band fits what we saw of its cards."""
        probs = [self._chances(answer) for answer in answers]
        seen = list(glimpses)
        for answer, by_band in zip(answers, probs):
            seen[answer.question.street] = times(seen[answer.question.street], by_band)
        held = infer_bands(seen)
        for answer, by_band in zip(answers, probs):
            variance = dot(normalised(held[answer.question.street]), [p * (1 - p) for p in by_band])
            self._answers = min(self._answers + 1, MIXING_MEMORY)
            self.mixing += (variance - self.mixing) / self._answers
            # What the rest of the hand says that it held, leaving out this answer.
            bands = list(map(operator.truediv, held[answer.question.street], by_band))
            self._weigh(answer, normalised(bands))
        self.hands += 1
        if self.hands - self._refreshed_at >= min(REFRESH_AFTER * self.hands, MAX_STALE):
            self.forecast, self._refreshed_at = Posterior(self._fits), self.hands

    def _chances(self, answer: Answer) -> Vector:
        yes = self.forecast.yes(answer.question)
        return yes if answer.is_yes else [1 - prob for prob in yes]

    def _weigh(self, answer: Answer, bands: Vector) -> None:
        yes = [dot(bands, probs) for probs in CURVES]
        fits = yes if answer.is_yes else [1 - prob for prob in yes]
        if answer.question in self._fits:
            fits = [old**MEMORY * new for old, new in zip(self._fits[answer.question], fits)]
        self._fits[answer.question] = rescaled(fits)


def infer_bands(seen: list[Vector]) -> list[Vector]:
    """For each street, the joint probability of each band and of all that was seen."""
    so_far = [times(data("starting bands"), seen[0])]
    for street, fit in enumerate(seen[1:]):
        so_far.append(times(carry_forward(so_far[-1], street), fit))
    to_come = [[1.0] * len(BANDS)]
    for street in reversed(range(len(seen) - 1)):
        to_come.insert(0, carry_back(times(seen[street + 1], to_come[0]), street))
    return list(map(times, so_far, to_come))
