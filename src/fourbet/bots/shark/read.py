"""The read on an opponent: the best account of its play so far, and whether it beats "sound"."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.shark.evidence import Choice, answers_in
from fourbet.bots.shark.model import Answer, OpponentModel
from fourbet.bots.shark.words import Notes
from fourbet.game.actions import ACTIONS
from fourbet.solver.blueprint import Blueprint

# Evidence is a logarithm of odds. It is bounded, so that the read can turn when the opponent does.
_FIRST_EVIDENCE, _LEAST_EVIDENCE, _MOST_EVIDENCE = -2.0, -16.0, 14.0
_CONVINCED = 2.0
_STRAYS = (0.05, 0.06, 0.15, 0.2)  # by street: how often a sound player leaves the blueprint
_CHANGED = 10.0  # the lead at which a model of the last few hands replaces that of them all
_LONGEST_CHALLENGE = 60  # hands


class Account:
    """The opponent's play since some hand."""

    def __init__(self) -> None:
        self.model, self.notes = OpponentModel(), Notes()

    def learn(
        self, choices: Sequence[Choice], answers: Sequence[Answer], weights: NDArray[np.floating]
    ) -> None:
        held = weights / weights.sum()
        self.notes.take(choices, answers, held)
        self.model.learn(answers, held)


class Read:
    def __init__(self) -> None:
        self.account = Account()
        self.has_changed = False
        self._evidence = _FIRST_EVIDENCE  # that the account explains its play, not the blueprint
        self._challenger, self._lead = Account(), 0.0

    @property
    def sees_leaks(self) -> bool:
        return self._evidence > _CONVINCED

    def learn(
        self, blueprint: Blueprint, choices: Sequence[Choice], possible: NDArray[np.bool_]
    ) -> None:
        """From one hand's decisions, over all the hands that it may have held."""
        answers = answers_in(choices, blueprint.rules.showdown)
        by_account, by_challenger = (
            possible * each.model.chances(answers).prod(axis=0, dtype=np.float64)
            for each in (self.account, self._challenger)
        )
        if_sound = self._if_sound(blueprint, choices, possible)
        evidence = self._evidence + math.log(by_account.sum() / if_sound)
        self._evidence = min(max(evidence, _LEAST_EVIDENCE), _MOST_EVIDENCE)
        self.account.learn(choices, answers, by_account)

        # The challenger starts from nothing whenever it is behind, and so waits at the last change.
        self._lead += math.log(by_challenger.sum() / by_account.sum())
        if self._lead > 0:
            self._challenger.learn(choices, answers, by_challenger)
        if self._lead > _CHANGED:
            self.account, self.has_changed = self._challenger, True
        if not 0 < self._lead <= _CHANGED or self._challenger.model.hands > _LONGEST_CHALLENGE:
            self._lead = 0.0
            if self._challenger.model.hands:
                self._challenger = Account()

    @staticmethod
    def _if_sound(
        blueprint: Blueprint, choices: Sequence[Choice], possible: NDArray[np.bool_]
    ) -> float:
        """How likely a sound player was to play so, on the scale of a sum over hands."""
        weights = possible.astype(np.float64)
        for board in dict.fromkeys(choice.board for choice in choices):
            made = [choice for choice in choices if choice.board == board]
            groups, mixes = blueprint.strategy(board, [choice.history for choice in made])
            for choice, mix in zip(made, mixes, strict=True):
                probs, stray = mix[:, ACTIONS.index(choice.action)], _STRAYS[choice.spot.street]
                if choice.action == "c" and not choice.could_raise:
                    probs = probs + mix[:, 2]
                weights *= ((1 - stray) * probs + stray / 3).take(groups)
        return float(weights.sum())
