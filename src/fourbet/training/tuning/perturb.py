"""Fine-tune: try many small changes side by side, and keep one only if it stays ahead."""

import numpy as np

from fourbet.training.tuning.method import State
from fourbet.training.tuning.table import DuelTables, Points, TableMethod, learners_at

SPREAD = 0.08  # of a change, as a share of the parameter's range
SURVIVORS = 3  # at most, in the retest
STANDARD_ERRORS = 2.0  # by which the challenger must lead


class Perturb(TableMethod):
    """A round tries every change and retests the leaders. Then the best one challenges the base."""

    # In short games, raising more pays until the opponents notice, and small steps drift that way.
    HAS_LONG_GAMES = True

    def begin_search(self, start: Points) -> State:
        return {"base": start.tolist()}

    def search(
        self, state: State, tables: DuelTables, rng: np.random.Generator
    ) -> tuple[State, Points]:
        base, sixth = np.array(state["base"]), len(self.sizes) // 6
        first, retest = self.sizes[: 2 * sixth], self.sizes[2 * sixth : 3 * sixth]
        trials = np.array([_changed(base, rng) for _ in range(learners_at(first))])
        leads = tables.duel(trials, np.tile(base, (len(trials), 1)), first)
        ahead = [at for at in np.argsort(-leads)[:SURVIVORS] if leads[at] > 0]
        if not ahead:
            return state, base
        seated = np.resize(ahead, learners_at(retest))
        fresh = tables.duel(trials[seated], np.tile(base, (len(seated), 1)), retest)
        best = trials[max(ahead, key=lambda at: leads[at] + fresh[seated == at].sum())]
        # The leads so far chose the challenger, and so flatter it. Only the challenge counts.
        leads = tables.challenge(best, base, self.sizes[3 * sixth :])
        if leads.mean() > STANDARD_ERRORS * leads.std(ddof=1) / np.sqrt(len(leads)):
            return {"base": best.tolist()}, best
        return state, base


def _changed(base: Points, rng: np.random.Generator) -> Points:
    half = rng.permutation(len(base)) < len(base) / 2
    changed: Points = (base + half * rng.normal(0, SPREAD, len(base))).clip(0, 1)
    return changed
