"""CMA-ES, through the `cma` package."""

import warnings
from typing import Any

import numpy as np

from fourbet.extras import needs_extra
from fourbet.training.tuning.method import State
from fourbet.training.tuning.table import DuelTables, Points, TableMethod, learners_at

FIRST_SPREAD = 0.14  # as a share of each parameter's range
_MAX_SPREAD, _CUT = 0.175, 0.7
_RECENCY = 2  # the mean after round t counts t ** _RECENCY times in the result


class Cma(TableMethod):
    """Each sample duels its mirror image. The result is the mean's average, which is steadier.

    The package saves itself only by pickling, so each round tells it the earlier ones again.
    """

    def begin_search(self, start: Points) -> State:
        self._strategy(start, np.random.default_rng(0))  # a missing extra is refused at once
        return {"start": start.tolist(), "rounds": []}

    def search(
        self, state: State, tables: DuelTables, rng: np.random.Generator
    ) -> tuple[State, Points]:
        means = [np.array(state["start"])]
        strategy = self._strategy(means[0], rng)
        for earlier in state["rounds"]:
            strategy.ask(1)
            _tell(strategy, means, **earlier)
        samples = np.round(strategy.ask(learners_at(self.sizes)), 3)
        leads = tables.duel(*_with_mirrors(strategy, samples), self.sizes)
        latest = {"samples": samples.tolist(), "leads": leads.tolist()}
        _tell(strategy, means, **latest)
        best = np.average(means, axis=0, weights=np.arange(len(means)) ** _RECENCY)
        return {**state, "rounds": [*state["rounds"], latest]}, best

    def _strategy(self, start: Points, rng: np.random.Generator) -> Any:
        with needs_extra("learning", "Tuning by cma"), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it warns if it cannot plot
            import cma
        options = {
            "popsize": 2 * learners_at(self.sizes),
            # Its own `seed` would reseed NumPy for everyone.
            "randn": lambda *shape: rng.standard_normal(shape),
            "seed": np.nan,
            "verbose": -9,
        }
        return cma.CMAEvolutionStrategy(start, FIRST_SPREAD, options)


def _with_mirrors(strategy: Any, samples: Points) -> tuple[Points, Points]:
    """Both are brought into range, so that the mean never drifts out to where nothing differs."""
    return samples.clip(0, 1), (2 * strategy.mean - samples).clip(0, 1)


def _tell(
    strategy: Any, means: list[Points], samples: list[list[float]], leads: list[float]
) -> None:
    """Report a round's duels as costs, and add the new mean to `means`."""
    points = np.concatenate(_with_mirrors(strategy, np.array(samples)))
    strategy.tell(list(points), [*(-lead for lead in leads), *leads], check_points=False)
    means.append(np.array(strategy.mean))
    # Duels show a slope but no summit, so on clear results the step size would only grow.
    strategy.sigma *= min(_MAX_SPREAD * _CUT ** _reversals(means) / np.mean(strategy.stds), 1)


def _reversals(means: list[Points]) -> int:
    """How often the mean has turned by over 120 degrees, as it does after passing a summit."""
    steps = np.diff(means, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    return int(np.sum((steps[1:] * steps[:-1]).sum(axis=1) < -lengths[1:] * lengths[:-1] / 2))
