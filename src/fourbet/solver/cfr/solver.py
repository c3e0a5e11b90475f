"""CFR over a card abstraction, for all hands and betting lines at once.

An iteration samples one board, or in a small game walks every board. Both run the same kernel.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fourbet.errors import MalformedError
from fourbet.game.rules import Rules
from fourbet.jit import kernel
from fourbet.solver.abstraction.buckets import Bucketing
from fourbet.solver.abstraction.small import Lossless
from fourbet.solver.blueprint import ALL_ROWS, Bucketed, Rows
from fourbet.solver.cfr.kernels import (
    BOTH,
    NOBODY,
    Update,
    Workspace,
    assign_buckets,
    backward_values,
    forward_reach,
    new_workspace,
    root_value,
    solve_last_street,
    start_reach,
)
from fourbet.solver.cfr.variant import SAMPLED_DEFAULT, CFRVariant
from fourbet.solver.deck import Board, Deck
from fourbet.solver.lanes import LANES, Floats, aligned_zeros
from fourbet.solver.tree import Street, StreetTree, betting_tree

_T = TypeVar("_T")

# Adding to the average touches as much memory as the regrets do, and changes slowly.
_AVERAGE_ONE_IN = 4
_MAX_SAMPLED_GAMMA = 4  # above which millions of iterations would overflow the average


class Tables(NamedTuple):
    """What CFR has learned. Each is by street, [texture, block, cluster, node, lane]."""

    regrets: tuple[Floats, ...]
    averages: tuple[Floats, ...]
    adversary: tuple[Floats, ...]  # regrets of the opponent who best-responds on the last street


class _Boards(NamedTuple):
    """What the kernel needs of each whole board in a batch."""

    live: NDArray[np.bool_]  # [board, hand]
    scores: NDArray[np.uint16]  # [board, hand]
    textures: NDArray[np.intp]  # [board, street]
    clusters: NDArray[np.uint8]  # [board, street, hand]


class _Schedule(NamedTuple):
    """The fields of `Update` that are numbers, for each board in a batch."""

    learner: int
    adversary: NDArray[np.intp]
    weights: NDArray[np.float64]  # [board, 4]: of the regrets, their two discounts, the average


def new_tables(streets: Sequence[Street], bucketing: Bucketing) -> Tables:
    shapes = [
        (textures, street.blocks, clusters, len(street.paths), LANES)
        for street, (textures, clusters) in zip(streets, bucketing.sizes, strict=True)
    ]
    kinds = (shapes, shapes, shapes[:-1])
    return Tables(*(tuple(aligned_zeros(*shape) for shape in kind) for kind in kinds))


def default_variant(bucketing: Bucketing) -> CFRVariant:
    return CFRVariant() if isinstance(bucketing, Lossless) else SAMPLED_DEFAULT


def require_sampleable(variant: CFRVariant) -> None:
    if variant.gamma > _MAX_SAMPLED_GAMMA:
        raise MalformedError(
            f"A game whose boards are sampled takes a gamma of at most {_MAX_SAMPLED_GAMMA}."
        )


class Solver:
    """Runs iterations for one thread. Several may share `tables`, and write them without locks."""

    def __init__(
        self,
        streets: Sequence[Street],
        deck: Deck,
        bucketing: Bucketing,
        tables: Tables,
        variant: CFRVariant = SAMPLED_DEFAULT,
    ) -> None:
        self._deck, self._bucketing, self._variant = deck, bucketing, variant
        self._trees = _four([street.tree for street in streets])
        self._tables = tables
        self._padded = Tables(*(_four(kind or tables.regrets) for kind in tables))
        self._works = _four(
            [
                new_workspace(street.tree, len(deck.holes), clusters, last=street is streets[-1])
                for street, (_, clusters) in zip(streets, bucketing.sizes, strict=True)
            ]
        )
        self._all_boards: _Boards | None = None

    def iterate(
        self, numbers: range, rng: np.random.Generator, adversary_share: float, learner: int = BOTH
    ) -> None:
        """Run those iterations, counted from 1, each on a sampled board. Other threads may run.

        In `adversary_share` of them, one seat is taken by an opponent who sees the real board on
        the last street and best-responds there, as in CFR-BR. If `learner` is a seat, the other
        seat's strategy stays as it is.

        Discounting a whole table would cost more than an iteration. So linear regrets are weighted
        by t, which comes to the same, and other discounts fall on the infosets that are visited.
        """
        require_sampleable(self._variant)
        deck, t = self._deck, np.array(numbers, float)
        boards = self._describe([deck.draw(len(deck.board_sizes) - 1, rng) for _ in numbers])
        averaging, contested, seat = rng.random((3, len(numbers)))
        adversary = np.where(contested < adversary_share, (2 * seat).astype(np.intp), NOBODY)
        regret = (t, 1, 1) if self._is_linear else (1, *self._variant.discounts(t))
        average = t**self._variant.gamma * (averaging * _AVERAGE_ONE_IN < 1)
        schedule = _Schedule(learner, adversary, _columns(len(t), *regret, average))
        self._walk(self._padded.regrets, boards, schedule)

    def traverse(self, number: int) -> None:
        """Run iteration `number`, counted from 1, on every board. The seats update in turn."""
        if self._all_boards is None:
            last = len(self._deck.board_sizes) - 1
            self._all_boards = self._describe(list(self._deck.boards(last)))
        for seat in range(2):
            frozen = _four([regrets.copy() for regrets in self._tables.regrets])
            self._walk(frozen, self._all_boards, _unweighted(seat, len(self._all_boards.live)))
        positive, negative = map(np.float32, self._variant.discounts(number))
        for regrets, averages in zip(*self._tables[:2], strict=True):
            regrets *= np.where(regrets > 0, positive, negative)
            averages *= (number / (number + 1)) ** self._variant.gamma

    def evaluate(self, policy: Sequence[Floats], boards: Sequence[Board], seat: int) -> float:
        """The big blinds per hand that `seat` wins on those boards, when both seats play `policy`.

        `policy` is laid out like the regrets. The seat's regrets and reach are added to the tables.
        """
        total = self._walk(_four(policy), self._describe(boards), _unweighted(seat, len(boards)))
        return total / len(boards) / self._deck.matchups(len(self._deck.board_sizes) - 1)

    def regret_scale(self, iterations: int) -> float:
        """What turns the table's regrets into big blinds, weighted by the probability of chance."""
        matchups = self._deck.matchups(len(self._deck.board_sizes) - 1)
        if self._all_boards is not None:
            return 1 / (matchups * len(self._all_boards.live))
        return 1 / (matchups * (iterations + 1 if self._is_linear else 1))

    @property
    def _is_linear(self) -> bool:
        return self._variant.alpha == self._variant.beta == 1

    def _describe(self, boards: Sequence[Board]) -> _Boards:
        deck = self._deck
        buckets = [[self._bucketing.buckets(b[:size]) for size in deck.board_sizes] for b in boards]
        return _Boards(
            live=np.array([deck.live(board) for board in boards]),
            scores=np.array([deck.score(board) for board in boards]),
            textures=np.array([[texture for texture, _ in streets] for streets in buckets]),
            clusters=np.array([[clusters for _, clusters in streets] for streets in buckets]),
        )

    def _walk(self, policy: tuple[Floats, ...], boards: _Boards, schedule: _Schedule) -> float:
        trees, works, holes = self._trees, self._works, self._deck.holes
        return _walk_boards(trees, works, self._padded, policy, holes, boards, schedule)


def _four(by_street: Sequence[_T]) -> tuple[_T, ...]:
    """Padded, so that games of fewer streets run the very same compiled code."""
    return (*by_street, *[by_street[-1]] * (4 - len(by_street)))


def _columns(count: int, *columns: ArrayLike) -> NDArray[np.float64]:
    table = np.empty((count, len(columns)))
    for place, column in enumerate(columns):
        table[:, place] = column
    return table


def _unweighted(seat: int, boards: int) -> _Schedule:
    return _Schedule(seat, np.full(boards, NOBODY, np.intp), np.ones((boards, 4)))


@kernel
def _walk_boards(
    trees: tuple[StreetTree, ...],
    works: tuple[Workspace, ...],
    tables: Tables,
    policy: tuple[Floats, ...],
    holes: NDArray[np.uint8],
    boards: _Boards,
    schedule: _Schedule,
) -> float:
    """Play by regret matching on `policy`, and add to `tables`. Return the learner's total cfv."""
    last, total = boards.textures.shape[1] - 1, 0.0
    for board in range(len(boards.live)):
        live, scores = boards.live[board], boards.scores[board]
        for street in range(last + 1):
            assign_buckets(works[street], holes, live, boards.clusters[board, street], scores)
        start_reach(works[0])
        for street in range(last):
            update = _update(tables, policy, boards, schedule, board, street)
            forward_reach(trees[street], works[street], update, works[street + 1])
        update = _update(tables, policy, boards, schedule, board, last)
        solve_last_street(trees[last], works[last], update)
        for street in range(last - 1, -1, -1):
            update = _update(tables, policy, boards, schedule, board, street)
            backward_values(trees[street], works[street], update, works[street + 1])
        if schedule.learner != BOTH:
            total += root_value(works[0], schedule.learner)
    return total


@kernel
def _update(
    tables: Tables,
    policy: tuple[Floats, ...],
    boards: _Boards,
    schedule: _Schedule,
    board: int,
    street: int,
) -> Update:
    texture, adversary = boards.textures[board, street], schedule.adversary[board]
    played = played_against = policy[street][texture]
    own = other = tables.regrets[street][texture]
    if street < boards.textures.shape[1] - 1:
        played_against = other = tables.adversary[street][texture]
    weights = schedule.weights[board]
    return Update(
        (
            played_against if adversary == 0 else played,
            played_against if adversary == 1 else played,
        ),
        (other if adversary == 0 else own, other if adversary == 1 else own),
        tables.averages[street][texture],
        schedule.learner,
        adversary,
        weights[0],
        weights[1],
        weights[2],
        weights[3],
    )


@dataclass
class Learner(Bucketed):
    """The average strategy of tables that are in training."""

    rules: Rules
    abstraction: Bucketing
    tables: Tables

    def probs(self, street: int, texture: int, rows: Rows = ALL_ROWS) -> Floats:
        regrets, averages = (kind[street][texture] for kind in self.tables[:2])
        share = 0 if isinstance(self.abstraction, Lossless) else 1e-3
        return average_strategy(betting_tree(self.rules)[street], regrets, averages, share)[rows]


def average_strategy(
    street: Street, regrets: Floats, averages: Floats, current_share: float = 1e-3
) -> Floats:
    """One texture's average strategy, as [history, cluster, action].

    A cluster that seldom reaches a decision has an average that dates from the first iterations.
    So the current strategy is blended in, with `current_share` of the usual cluster's weight.
    Where nothing was ever learned, the strategy is to call.
    """
    average = street.by_history(averages)
    current = np.maximum(street.by_history(regrets), 0)
    current[..., 1] += current.sum(axis=2) == 0
    current /= current.sum(axis=2, keepdims=True)
    usual_weight = average.sum(axis=2, keepdims=True).mean(axis=1, keepdims=True)
    blend = average + current * np.maximum(current_share * usual_weight, 1e-12)
    return np.asarray(blend / blend.sum(axis=2, keepdims=True))
