"""The two players that measure a black box: one studies it, and one exploits what was learned."""

import math
import random

import numpy as np

from fourbet.bots.shark.counter import Counter, warm_up
from fourbet.bots.shark.spots import KIND_COUNT, spots_of
from fourbet.game.actions import CALL, RAISE, Action
from fourbet.game.rules import Rules
from fourbet.game.view import View

_RAISE_RATES = (0.1, 0.35, 0.8)


class Prober:
    """Never folds, and raises at a rate that it draws for each hand, so as to meet every line."""

    def __init__(self, rules: Rules, seed: int = 0) -> None:
        self._random, self._rate = random.Random(seed), 0.0

    def act(self, view: View) -> Action:
        if len(view.history) < 2:
            self._rate = self._random.choice(_RAISE_RATES)
        return RAISE if RAISE in view.legal and self._random.random() < self._rate else CALL


class Exploiter:
    """Plays shark's best response to a fixed `model`, given as the bytes of a Counter's table."""

    def __init__(self, rules: Rules, model: bytes) -> None:
        warm_up(rules)
        self._spots = spots_of(rules)
        table = np.frombuffer(model, np.float32).reshape(2, KIND_COUNT, -1)
        self._counter = Counter(self._spots, rules.showdown, table, math.inf)

    def act(self, view: View) -> Action:
        return self._counter.decide(view).action if view.history in self._spots.by_history else CALL
