"""The read on an opponent: the best model of its play, and whether the blueprint fits better."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.shark.evidence import ObservedDecision, answers_in
from fourbet.bots.shark.model import Answer, BayesianModel
from fourbet.bots.shark.words import Notes
from fourbet.game.actions import ACTIONS
from fourbet.solver.blueprint import Blueprint

# Evidence is a log-likelihood ratio. Its bounds let the read turn when the opponent does.
_FIRST_EVIDENCE, _MIN_EVIDENCE, _MAX_EVIDENCE = -2.0, -16.0, 14.0
_CONVINCED = 2.0
_STRAYS = (0.05, 0.06, 0.15, 0.2)  # by street: how often a sound player leaves the blueprint
_CHANGED = 10.0  # the lead at which a model of the last few hands replaces that of them all
_MAX_CHALLENGE = 60  # hands


class Hypothesis:
    """A model of the opponent, fitted to the hands since a supposed change in its play."""

    def __init__(self) -> None:
        self.model, self.notes = BayesianModel(), Notes()

    def learn(
        self,
        decisions: Sequence[ObservedDecision],
        answers: Sequence[Answer],
        weights: NDArray[np.floating],
    ) -> None:
        held = weights / weights.sum()
        self.notes.take(decisions, answers, held)
        self.model.learn(answers, held)


class Read:
    def __init__(self) -> None:
        self.hypothesis = Hypothesis()
        self.has_changed = False
        self._evidence = _FIRST_EVIDENCE  # for the hypothesis, against the blueprint
        self._challenger, self._lead = Hypothesis(), 0.0

    @property
    def sees_leaks(self) -> bool:
        return self._evidence > _CONVINCED

    def learn(
        self,
        blueprint: Blueprint,
        decisions: Sequence[ObservedDecision],
        possible: NDArray[np.bool_],
    ) -> None:
        """Update on one hand's decisions, summing over all that the opponent may have held."""
        answers = answers_in(decisions, blueprint.rules.showdown)
        by_hypothesis, by_challenger = (
            possible * each.model.answer_probs(answers).prod(axis=0, dtype=np.float64)
            for each in (self.hypothesis, self._challenger)
        )
        if_sound = self._if_sound(blueprint, decisions, possible)
        evidence = self._evidence + math.log(by_hypothesis.sum() / if_sound)
        self._evidence = min(max(evidence, _MIN_EVIDENCE), _MAX_EVIDENCE)
        self.hypothesis.learn(decisions, answers, by_hypothesis)

        # The challenger starts from nothing whenever it is behind, and so waits at the last change.
        self._lead += math.log(by_challenger.sum() / by_hypothesis.sum())
        if self._lead > 0:
            self._challenger.learn(decisions, answers, by_challenger)
        if self._lead > _CHANGED:
            self.hypothesis, self.has_changed = self._challenger, True
        if not 0 < self._lead <= _CHANGED or self._challenger.model.hands > _MAX_CHALLENGE:
            self._lead = 0.0
            if self._challenger.model.hands:
                self._challenger = Hypothesis()

    @staticmethod
    def _if_sound(
        blueprint: Blueprint, decisions: Sequence[ObservedDecision], possible: NDArray[np.bool_]
    ) -> float:
        """The likelihood of the decisions under the blueprint, summed over the possible hands."""
        weights = possible.astype(np.float64)
        for board in dict.fromkeys(decision.board for decision in decisions):
            made = [decision for decision in decisions if decision.board == board]
            groups, mixes = blueprint.strategy(board, [decision.history for decision in made])
            for decision, mix in zip(made, mixes, strict=True):
                probs, stray = mix[:, ACTIONS.index(decision.action)], _STRAYS[decision.spot.street]
                if decision.action == "c" and not decision.could_raise:
                    probs = probs + mix[:, 2]
                weights *= ((1 - stray) * probs + stray / 3).take(groups)
        return float(weights.sum())
