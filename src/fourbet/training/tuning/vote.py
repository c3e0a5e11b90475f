"""Search many hills at once: draw players from histograms, and let the winners vote."""

import numpy as np
from numpy.typing import NDArray

from fourbet.training.tuning.method import State
from fourbet.training.tuning.table import DILUTION, DuelTables, Points, TableMethod, learners_at

VALUES = np.linspace(0, 1, 21)  # a histogram's bins
FIRST_SPREAD = 0.2  # of the bell around the start
VOTE_SPREAD = 0.1  # a vote counts for nearby values too
VOTE_WEIGHT = 0.08
_MIN_SHARE = 1e-4  # no value is ever ruled out
_HILL_WIDTH = 0.25


class Vote(TableMethod):
    """A duel multiplies up the votes for its winner's values, and down those for its loser's."""

    def begin_search(self, start: Points) -> State:
        task, histograms = self.task, _bells(start, FIRST_SPREAD)
        for row, (name, parameter) in enumerate(task.space.items()):
            learned = histograms_by_round(task.earlier.get("state", {})).get(name)
            if learned and task.earlier["ranges"][name] == [parameter.low, parameter.high]:
                histograms[row] = np.power(learned[-1], DILUTION if task.added else 1)
        return self._extended({name: [] for name in task.space}, histograms)

    def search(
        self, state: State, tables: DuelTables, rng: np.random.Generator
    ) -> tuple[State, Points]:
        histograms = np.array([state["histograms"][name][-1] for name in self.task.space])
        pairs = learners_at(self.sizes)
        firsts, seconds = _draw(histograms, pairs, rng), _draw(histograms, pairs, rng)
        leads = tables.duel(firsts, seconds, self.sizes)
        margins = leads / (np.sqrt(np.mean(leads**2)) or 1)
        votes = np.tensordot(margins, _bells(firsts, VOTE_SPREAD) - _bells(seconds, VOTE_SPREAD), 1)
        histograms *= np.exp(VOTE_WEIGHT * votes)
        return self._extended(state["histograms"], histograms), _summits(histograms)

    def _extended(self, history: State, histograms: NDArray[np.float64]) -> State:
        shares = (histograms / histograms.sum(axis=1, keepdims=True)).clip(_MIN_SHARE).round(4)
        rows = zip(self.task.space, shares.tolist(), strict=True)
        return {"histograms": {name: [*history[name], row] for name, row in rows}}


def histograms_by_round(state: State) -> dict[str, list[list[float]]]:
    """Each parameter's histograms, from before the first round on. Other methods have none."""
    return dict(state.get("search", {}).get("histograms", {}))


def _bells(centres: Points, spread: float) -> NDArray[np.float64]:
    bells: NDArray[np.float64] = np.exp(-(((VALUES - centres[..., None]) / spread) ** 2) / 2)
    return bells


def _draw(histograms: NDArray[np.float64], count: int, rng: np.random.Generator) -> Points:
    return np.column_stack([rng.choice(VALUES, count, p=row / row.sum()) for row in histograms])


def _summits(histograms: NDArray[np.float64]) -> Points:
    """The middle of each histogram's greatest hill. Its mean could lie between two."""
    peaks = VALUES[(histograms @ _bells(VALUES, VOTE_SPREAD)).argmax(axis=1)]
    hills = histograms * (abs(VALUES - peaks[:, None]) < _HILL_WIDTH + 1e-9)
    summits: Points = hills @ VALUES / hills.sum(axis=1)
    return summits
