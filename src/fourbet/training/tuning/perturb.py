"""Fine-tune: try many small changes side by side, and keep one only if it stays ahead."""

import numpy as np

from fourbet.training.tuning.method import State
from fourbet.training.tuning.table import DuelTables, Points, TableMethod, learners_at

SPREAD = 0.12  # of a change, as a share of the parameter's range
SURVIVORS = (4, 2)  # at most, in each retest
STANDARD_ERRORS = 1.5  # by which a change must lead in the retests


class Perturb(TableMethod):
    """Half of a round's tables try every change; the rest retest the leaders, on fresh deals."""

    def begin_search(self, start: Points) -> State:
        return {"base": start.tolist()}

    def search(
        self, state: State, tables: DuelTables, rng: np.random.Generator
    ) -> tuple[State, Points]:
        base, quarter = np.array(state["base"]), len(self.sizes) // 4
        first, *retests = (
            self.sizes[: 2 * quarter],
            self.sizes[2 * quarter : -quarter],
            self.sizes[-quarter:],
        )
        trials = np.array([_changed(base, rng) for _ in range(learners_at(first))])
        leads = tables.duel(trials, np.tile(base, (len(trials), 1)), first)
        most_noise = np.sqrt(np.mean(leads**2))  # of one duel, if no change mattered
        retested: list[list[float]] = [[] for _ in trials]  # the first lead chose it, so is biased
        ahead = list(range(len(trials)))
        for sizes, most in zip(retests, SURVIVORS, strict=True):
            ahead = sorted((at for at in ahead if leads[at] > 0), key=lambda at: -leads[at])[:most]
            if not ahead:
                return state, base
            seated = np.resize(ahead, learners_at(sizes))
            fresh = tables.duel(trials[seated], np.tile(base, (len(seated), 1)), sizes)
            for at in ahead:
                retested[at] += fresh[seated == at].tolist()
                leads[at] = fresh[seated == at].mean()
        best = max(ahead, key=lambda at: np.mean(retested[at]))
        error = min(most_noise, _scatter(retested)) / np.sqrt(len(retested[best]))
        if leads[best] > 0 and np.mean(retested[best]) > STANDARD_ERRORS * error:
            return {"base": trials[best].tolist()}, trials[best]
        return state, base


def _scatter(repeats: list[list[float]]) -> float:
    """The standard deviation of a duel, pooled over the repeats of each."""
    squares = sum(np.var(leads) * len(leads) for leads in repeats if leads)
    return float(np.sqrt(squares / sum(len(leads) - 1 for leads in repeats if leads)))


def _changed(base: Points, rng: np.random.Generator) -> Points:
    half = rng.permutation(len(base)) < len(base) / 2
    changed: Points = (base + half * rng.normal(0, SPREAD, len(base))).clip(0, 1)
    return changed
