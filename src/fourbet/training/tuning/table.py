"""The training table, at which vote, perturb and cma compare configurations."""

import itertools
import logging
import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourbet.arena.tally import Tally
from fourbet.bots.parameters import Values, shifted
from fourbet.game.actions import CALL, FOLD, RAISE
from fourbet.training.tuning.method import Method, Play, State, Task, Trial, draw_seed

Points = NDArray[np.float64]
"""Configurations as rows, with each parameter's range scaled to run from 0 to 1."""

FULL_TABLE = 10
SIZES = (10, 10, 6, 10, 10, 10, 10, 3, 10, 10, 6, 10)  # the tables of one round
LEARNERS_SHARE = 0.3
RECENT_BESTS = 5
DILUTION = 0.5  # what is kept of an earlier result, once a parameter has been added
_EDGE = 0.05  # of a range


class DuelTables:
    """One round's tables. Each is played twice on the same cards, with other learners."""

    def __init__(
        self, method: "TableMethod", recent: list[Values], play: Play, rng: np.random.Generator
    ) -> None:
        task = method.task
        self._method, self._recent, self._play, self._rng = method, recent, play, rng
        self._hands = task.hands / (2 * len(method.sizes))
        self.base_tally = Tally()  # of the latest best

    def duel(self, firsts: Points, seconds: Points, sizes: Sequence[int]) -> NDArray[np.float64]:
        """The mbb per hand by which each first beats its second, on the same seat and cards.

        There is a pair for each learner's seat at tables of these `sizes`.
        """
        pairs, trials, seatings = iter(range(len(firsts))), [], []
        for size in sizes:
            duels = list(itertools.islice(pairs, learners_at([size])))
            regulars, order = self._regulars(size - len(duels)), self._rng.permutation(size)
            hands, seed = size * math.ceil(self._hands / size), draw_seed(self._rng)
            for side in (firsts, seconds):
                players = [*map(self._method.values, side[duels]), *regulars]
                seated = tuple(players[at] for at in order)
                trials.append(Trial(seated, hands, seed, self._method.HAS_LONG_GAMES))
            seatings.append((duels, np.argsort(order), regulars[0] is self._recent[0]))
        results = self._play(trials)
        leads = np.zeros(len(firsts))
        twins = zip(seatings, results[::2], results[1::2], strict=True)
        for (duels, seats, has_base), one, twin in twins:
            if has_base:
                self.base_tally.add(one[seats[len(duels)]].tally)
            for pair, seat in zip(duels, seats, strict=False):
                # Hands at a short table swing more, and would drown out the others.
                scale = math.sqrt(len(seats) / FULL_TABLE)
                leads[pair] = scale * (one[seat].mbb_per_hand - twin[seat].mbb_per_hand)
        return leads

    def challenge(self, first: Points, second: Points, sizes: Sequence[int]) -> NDArray[np.float64]:
        """Several measures of the first's lead, each on fresh deals.

        In self-play the two take alternate seats, so that every seat adds to the measure.
        """
        if self._method.task.against:
            count = learners_at(sizes)
            return self.duel(np.tile(first, (count, 1)), np.tile(second, (count, 1)), sizes)
        sides = self._method.values(first), self._method.values(second)
        trials = []
        for size in sizes:
            hands, seed = math.ceil(self._hands), draw_seed(self._rng)
            for pair in (sides, sides[::-1]):
                trials.append(Trial(pair * (size // 2), hands, seed, self._method.HAS_LONG_GAMES))
        won = [
            math.sqrt(len(bots) / FULL_TABLE) * np.mean([bot.mbb_per_hand for bot in bots[::2]])
            for bots in self._play(trials)
        ]
        return np.subtract(won[::2], won[1::2])

    def _regulars(self, count: int) -> list[Values | str]:
        """The latest best, and as many as fit of: its styles, other bots and earlier bests."""
        task, base = self._method.task, self._recent[0]
        if count == 1 and task.against:
            rivals: list[Values | str] = [base, *task.against]
            return [rivals[self._rng.integers(len(rivals))]]
        guests = [*(shifted(task.space, base, by) for by in task.styles.values()), *task.against]
        earlier = itertools.cycle(self._recent[1:] or [base])
        full = FULL_TABLE - learners_at([FULL_TABLE]) - 1
        others: list[Any] = [*guests, *itertools.islice(earlier, max(full - len(guests), 0))]
        return [base, *(others[at] for at in self._rng.permutation(len(others))[: count - 1])]


class TableMethod(Method):
    """Keeps the recent bests, and leaves the search itself to a subclass."""

    HAS_LONG_GAMES = False  # a trial is one game, and not a short one for each turn of the seats

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.seats = task.seats or task.rules.max_seats
        sizes = [min(size, self.seats) for size in SIZES]
        # Where tables have room for one learner only, there are more of them.
        self.sizes = sizes * (learners_at(SIZES) // learners_at(sizes))
        self._lows, highs = np.array([(each.low, each.high) for each in task.space.values()]).T
        self._widths = highs - self._lows

    @abstractmethod
    def begin_search(self, start: Points) -> State:
        """The search's own state before the first round."""

    @abstractmethod
    def search(
        self, state: State, tables: DuelTables, rng: np.random.Generator
    ) -> tuple[State, Points]:
        """Play one round, and return the search's state and its best configuration."""

    def begin(self, rng: np.random.Generator) -> State:
        task, start = self.task, self.task.start
        if task.added:
            logging.getLogger("fourbet").info(
                "New since the earlier result: %s. Starting from a diluted copy of it.",
                ", ".join(task.added),
            )
            start = {
                name: each.default + DILUTION * (start[name] - each.default)
                for name, each in task.space.items()
            }
        return {"recent": [start], "search": self.begin_search(self.point(start)), "actions": {}}

    def step(self, state: State, play: Play, rng: np.random.Generator) -> State:
        tables = DuelTables(self, state["recent"], play, rng)
        search, best = self.search(state["search"], tables, rng)
        recent = [self.values(best), *state["recent"]][:RECENT_BESTS]
        return {"recent": recent, "search": search, "actions": dict(tables.base_tally.actions)}

    def best(self, state: State) -> Values:
        return dict(state["recent"][0])

    def warnings(self, state: State) -> list[str]:
        best = self.best(state)
        at_edges = [
            f"{name} ended at {best[name]:.3g}, the edge of its range. Try a wider one."
            for name, place in zip(self.task.space, self.point(best), strict=True)
            if not _EDGE < place < 1 - _EDGE
        ]
        return at_edges + _degeneration(state["actions"])

    def point(self, values: Values) -> Points:
        point: Points = ([values[name] for name in self.task.space] - self._lows) / self._widths
        return point

    def values(self, point: Points) -> Values:
        scaled = self._lows + point.clip(0, 1) * self._widths
        return dict(zip(self.task.space, scaled.tolist(), strict=True))


def learners_at(sizes: Sequence[int]) -> int:
    return sum(max(round(LEARNERS_SHARE * size), 1) for size in sizes)


def _degeneration(actions: dict[str, int]) -> list[str]:
    folds, calls, raises = (actions.get(action, 0) for action in (FOLD, CALL, RAISE))
    turns = folds + calls + raises
    symptoms = (
        (raises, calls + raises, 0.75, "of the turns that it plays are raises: constant bluffing"),
        (calls, turns, 0.9, "of its turns are checks or calls"),
        (folds, turns, 0.9, "of its turns are folds"),
    )
    return [
        f"Play has degenerated: {count / among:.0%} {symptom}. Add other opponents with --against."
        for count, among, most, symptom in symptoms
        if count > most * among
    ]
