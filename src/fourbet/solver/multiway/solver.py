"""The tables of a run of Monte Carlo CFR: how they grow, and the strategy that they stand for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourbet.solver.lanes import Floats
from fourbet.solver.multiway.betting import CALL, Stakes
from fourbet.solver.multiway.boards import BoardSource
from fourbet.solver.multiway.features import DETAIL_VALUES, ROOT_SHAPE
from fourbet.solver.multiway.mccfr import Matchup, Trembles, traverse
from fourbet.solver.multiway.sampling import Batch, RegretPlayer
from fourbet.solver.multiway.tree import (
    ROOTS,
    Tree,
    infosets_of,
    parents_of,
    roots_only,
    with_children,
)

TRAVERSALS_A_BOARD = 500
MAX_INFOSETS = 24_000_000  # about 700 MB in training, and under 15 MB as weights

# Self-play alone would never see a limped six-way pot, nor learn what to do in one. So a few deals
# are at a loose table or a wild one. A slip from a call to a raise is a bluff, of which limit poker
# needs so few that any more would crowd out the strategy's own.
TREMBLES = Trembles(
    shares=np.array([0.975, 0.022, 0.003]),
    slips=np.array(
        [
            [[0.002, 0.002, 0.02], [0.005, 0.001, 0.01]],
            [[0.3, 0.01, 0.5], [0.25, 0.005, 0.15]],
            [[0.35, 0.3, 0.0], [0.3, 0.08, 0.0]],
        ]
    ),
)
NO_TREMBLES = Trembles(np.ones(1), np.zeros((1, 2, 3)))

_WARM = 1e8  # traversals
_NOISE = 0.08  # of pruning, until then
# The visits for each infoset that earn a row of its own, after that many traversals. The
# bar rises with their cube root, so that a longer run has both more rows and better ones.
_VISITS_TO_SPLIT = 2500
_MIN_KEPT = 0.02  # of a parent's regrets, when its children take their shares
_PRIOR_VISITS = 3.0  # what a parent's strategy counts for in a child's
_RESPONDER_PRIOR = 20  # big blinds of regret, in favour of the frozen strategy's actions
_ROOT_PRIOR = 1e-4  # of that, for a root, whose visits may all have been early and light


@dataclass
class RegretTables:
    tree: Tree
    regrets: Floats  # [infoset, action or SWINGS]
    averages: Floats  # [infoset, action]
    visits: NDArray[np.int64]  # [row, detail]

    @staticmethod
    def new(buckets: Sequence[int]) -> "RegretTables":
        tree = roots_only(buckets)
        regrets, averages = (np.zeros((tree.starts[-1], size), np.float32) for size in (4, 3))
        return RegretTables(tree, regrets, averages, np.zeros((ROOTS, DETAIL_VALUES), np.int64))

    def grow(self, traversals: int) -> None:
        """Give rows of their own to the states that have earned them, the most visited first."""
        widths = np.diff(self.tree.starts)
        bar = _VISITS_TO_SPLIT * math.cbrt(traversals / _WARM)
        parents, details = np.nonzero(self.visits > bar * widths[:, None])
        order = np.argsort(-self.visits[parents, details], kind="stable")
        order = order[np.cumsum(widths[parents[order]]) <= MAX_INFOSETS - len(self.regrets)]
        if not len(order):
            return
        parents, details = parents[order], details[order]
        shares = self.visits[parents, details] / self.visits[parents].sum(axis=1)
        # A child takes the part of its parent's regrets that its visits made. Of the average it
        # takes less, the more of that was made in other states.
        regrets, averages = [self.regrets], [self.averages]
        for parent, share in zip(parents.tolist(), shares.astype(np.float32), strict=True):
            regrets.append(self.regrets[infosets_of(self.tree, parent)] * share)
            averages.append(self.averages[infosets_of(self.tree, parent)] * share**2)
        taken = np.bincount(parents, shares)
        for parent in np.flatnonzero(taken).tolist():
            self.regrets[infosets_of(self.tree, parent)] *= max(1 - taken[parent], _MIN_KEPT)
        self.visits[parents, details] = 0
        self.tree = with_children(self.tree, parents, details)
        self.regrets, self.averages = np.concatenate(regrets), np.concatenate(averages)
        self.visits = np.pad(self.visits, ((0, len(parents)), (0, 0)))

    def average_policy(self, traversals: int) -> Floats:
        """[infoset, action]. An infoset with few visits leans on its parent's, and a root's on
        those of all the roots that have the same street and number of raises."""
        prior = _PRIOR_VISITS * weight_after(traversals) ** 2
        policy = self.averages * self.regrets.any(axis=1, keepdims=True)
        for first in range(0, ROOTS, ROOT_SHAPE[2]):
            start, stop = self.tree.starts[[first, first + ROOT_SHAPE[2]]]
            roots = policy[start:stop].reshape(ROOT_SHAPE[2], -1, 3)
            pooled = roots.sum(axis=0)
            pooled[pooled.sum(axis=1) == 0, CALL] = 1
            roots[:] = _normalised(roots + _ROOT_PRIOR * prior * _normalised(pooled))
        for row, parent in enumerate(parents_of(self.tree)[ROOTS:].tolist(), ROOTS):
            own = infosets_of(self.tree, row)
            policy[own] = _normalised(policy[own] + prior * policy[infosets_of(self.tree, parent)])
        return policy


def weight_after(traversals: int) -> float:
    return (traversals + 1000) / 1e6


def _noise_after(traversals: int) -> float:
    """As infosets gather visits, the signs of their regrets grow surer, and pruning bolder."""
    return float(_NOISE * min(_WARM / (traversals + 1), 1) ** 0.25)


def self_play(
    tables: RegretTables,
    stakes: Stakes,
    source: BoardSource,
    seats: Sequence[int],
    numbers: range,
    seed: int,
    trembles: Trembles = TREMBLES,
) -> None:
    """Run the traversals with those `numbers`, each board at a table drawn from `seats`."""
    player, batch = (
        RegretPlayer(tables.tree, tables.regrets),
        draw_batch(source, seats, numbers, seed),
    )
    noise = _noise_after(numbers.start)
    traverse(
        Matchup(stakes, player, player, tables.averages, tables.visits, trembles, noise), batch
    )


def respond(
    frozen: RegretPlayer,
    stakes: Stakes,
    source: BoardSource,
    seats: Sequence[int],
    traversals: int,
    seed: int,
) -> RegretPlayer:
    """Train one player against copies of `frozen`, whose table holds probabilities.

    The responder starts as `frozen`, and leaves it where the regrets give good reason.
    """
    regrets = np.pad(frozen.regrets, ((0, 0), (0, 1))) * np.float32(
        _RESPONDER_PRIOR * stakes.big_blind
    )
    visits = np.zeros(frozen.tree.children.shape, np.int64)
    tables, done = RegretTables(frozen.tree, regrets, np.zeros_like(frozen.regrets), visits), 0
    policies, no_averages = regrets.copy(), np.zeros((0, 3), np.float32)
    while done < traversals:
        numbers = range(done, min(done + min(max(done // 16, 2000), 2_000_000), traversals))
        batch = draw_batch(source, seats, numbers, seed)._replace(weight=1.0)
        players = RegretPlayer(tables.tree, tables.regrets), RegretPlayer(tables.tree, policies)
        traverse(Matchup(stakes, *players, no_averages, tables.visits, NO_TREMBLES, _NOISE), batch)
        rows = len(tables.tree.children)
        tables.grow(done := numbers.stop)
        # The opponents play a state with a new row as they did before.
        copies = [policies[infosets_of(tables.tree, row)] for row in parents_of(tables.tree)[rows:]]
        policies = np.concatenate([policies, *copies])
    return RegretPlayer(tables.tree, np.ascontiguousarray(tables.regrets[:, :3]))


def draw_batch(source: BoardSource, seats: Sequence[int], numbers: range, seed: int) -> Batch:
    rng = np.random.default_rng([seed, numbers.start])
    count = math.ceil(len(numbers) / TRAVERSALS_A_BOARD)
    return Batch(
        source.draw(count, rng),
        rng.choice(seats, count),
        math.ceil(len(numbers) / count),
        weight_after(numbers.start),
        rng.integers(2**64, dtype=np.uint64),
    )


def _normalised(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
