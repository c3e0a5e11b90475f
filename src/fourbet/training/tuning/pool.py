"""The handout's method: configurations play each other, and the best replace the weakest."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.parameters import Values
from fourbet.training.tuning.method import Method, Play, State, Trial, draw_seed

POOL_SIZE = 8
REPLACED = 2  # each round, by a variation of each of as many of the best
ALPHA = 0.3
FIRST_SPREAD = 0.2  # of a variation, as a share of each parameter's range
HALF_SPREAD_ROUND = 12


class QPool(Method):
    """Each configuration keeps Q(c) ← (1 − α) Q(c) + α Σ r(c, c'), with r in mbb per hand."""

    def begin(self, rng: np.random.Generator) -> State:
        start = self.task.start
        pool = [start, *(self._vary(start, 0, rng) for _ in range(POOL_SIZE - 1))]
        return {"round": 0, "pool": pool, "q": [0.0] * POOL_SIZE}

    def step(self, state: State, play: Play, rng: np.random.Generator) -> State:
        q = (1 - ALPHA) * np.array(state["q"]) + ALPHA * self._rewards(state["pool"], play, rng)
        kept = np.argsort(-q, kind="stable")[:-REPLACED]
        pool = [state["pool"][place] for place in kept]
        done = state["round"] + 1
        pool += [self._vary(parent, done, rng) for parent in pool[:REPLACED]]
        # A newcomer starts as an average member, and has to earn the lead.
        return {"round": done, "pool": pool, "q": q[kept].tolist() + [float(q.mean())] * REPLACED}

    def best(self, state: State) -> Values:
        return dict(state["pool"][0])

    def _rewards(
        self, pool: list[Values], play: Play, rng: np.random.Generator
    ) -> NDArray[np.float64]:
        """Σ r(c, c') for each c. Every pair gets the same cards, so that luck favours none."""
        players: list[Values | str] = [*pool, *self.task.against]
        pairs = [(a, b) for a, b in itertools.combinations(range(len(players)), 2) if a < len(pool)]
        hands, seed = 2 * math.ceil(self.task.hands / len(pairs) / 2), draw_seed(rng)
        results = play([Trial((players[a], players[b]), hands, seed) for a, b in pairs])
        rewards = np.zeros(len(players))
        for pair, result in zip(pairs, results, strict=True):
            rewards[list(pair)] += [player.mbb_per_hand for player in result]
        return rewards[: len(pool)]

    def _vary(self, parent: Values, rounds_done: int, rng: np.random.Generator) -> Values:
        spread = FIRST_SPREAD / (1 + rounds_done / HALF_SPREAD_ROUND)
        return {
            name: parameter.clip(
                rng.normal(parent[name], spread * (parameter.high - parameter.low))
            )
            for name, parameter in self.task.space.items()
        }
