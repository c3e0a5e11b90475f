"""Linear CFR over a card abstraction: one sampled board an iteration, with all hands and lines."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import kernel
from fourbet.solver.cfr.kernels import (
    NOBODY,
    Update,
    Workspace,
    assign_buckets,
    backward_values,
    forward_reach,
    new_workspace,
    solve_last_street,
)
from fourbet.solver.deck import Board, Deck
from fourbet.solver.lanes import LANES, Floats, aligned_zeros
from fourbet.solver.tree import Street, StreetTree

_T = TypeVar("_T")

# Adding to the average touches as much memory as the regrets do, and changes slowly.
_AVERAGE_ONE_IN = 4


class Bucketing(Protocol):
    @property
    def sizes(self) -> Sequence[tuple[int, int]]:
        """By street: how many board textures there are, and how many hand clusters in each."""

    def buckets(self, board: Board) -> tuple[int, NDArray[np.uint8]]:
        """The board's texture, and each hand's cluster."""


class Tables(NamedTuple):
    """What CFR has learned. Each is by street, [texture, block, cluster, node, lane]."""

    regrets: tuple[Floats, ...]
    averages: tuple[Floats, ...]
    adversary: tuple[Floats, ...]  # regrets of the opponent who best-responds on the last street


class _Deals(NamedTuple):
    """All that chance decides in a batch. Each is by iteration."""

    live: NDArray[np.bool_]  # [hand]
    scores: NDArray[np.uint16]  # [hand]
    textures: NDArray[np.intp]  # [street]
    clusters: NDArray[np.uint8]  # [street, hand]
    adversary: NDArray[np.intp]
    regret_weight: NDArray[np.float64]
    average_weight: NDArray[np.float64]


def new_tables(streets: Sequence[Street], bucketing: Bucketing) -> Tables:
    shapes = [
        (textures, street.blocks, clusters, len(street.paths), LANES)
        for street, (textures, clusters) in zip(streets, bucketing.sizes, strict=True)
    ]
    kinds = (shapes, shapes, shapes[:-1])
    return Tables(*(tuple(aligned_zeros(*shape) for shape in kind) for kind in kinds))


class Solver:
    """Runs iterations for one thread. Several may share `tables`, and write them without locks."""

    def __init__(
        self, streets: Sequence[Street], deck: Deck, bucketing: Bucketing, tables: Tables
    ) -> None:
        self._deck, self._bucketing = deck, bucketing
        self._trees = _four([street.tree for street in streets])
        self._tables = Tables(*map(_four, tables))
        self._works = _four(
            [
                new_workspace(street.tree, len(deck.holes), clusters, last=street is streets[-1])
                for street, (_, clusters) in zip(streets, bucketing.sizes, strict=True)
            ]
        )

    def iterate(self, numbers: range, rng: np.random.Generator, adversary_share: float) -> None:
        """Run those iterations, counted from 1, in one call that lets other threads run.

        In `adversary_share` of them, one seat is taken by an opponent who sees the real board on
        the last street and best-responds there, as in CFR-BR.
        """
        deck, weights = self._deck, np.array(numbers, float)
        boards = [deck.draw(len(deck.board_sizes) - 1, rng) for _ in numbers]
        buckets = [[self._bucketing.buckets(b[:size]) for size in deck.board_sizes] for b in boards]
        averaging, contested, seat = rng.random((3, len(numbers)))
        deals = _Deals(
            live=np.array([deck.live(board) for board in boards]),
            scores=np.array([deck.score(board) for board in boards]),
            textures=np.array([[texture for texture, _ in streets] for streets in buckets]),
            clusters=np.array([[clusters for _, clusters in streets] for streets in buckets]),
            adversary=np.where(contested < adversary_share, (2 * seat).astype(np.intp), NOBODY),
            regret_weight=weights,
            average_weight=weights**2 * (averaging * _AVERAGE_ONE_IN < 1),
        )
        _iterate(self._trees, self._works, self._tables, deck.holes, deals)


def _four(by_street: Sequence[_T]) -> tuple[_T, ...]:
    """Padded, so that games of fewer streets run the very same compiled code."""
    return (*by_street, *[by_street[-1]] * (4 - len(by_street)))


@kernel
def _iterate(
    trees: tuple[StreetTree, ...],
    works: tuple[Workspace, ...],
    tables: Tables,
    holes: NDArray[np.uint8],
    deals: _Deals,
) -> None:
    last = deals.textures.shape[1] - 1
    works[0].reach[:, :, 0].fill(1)
    for deal in range(len(deals.live)):
        live, scores = deals.live[deal], deals.scores[deal]
        for street in range(last + 1):
            assign_buckets(works[street], holes, live, deals.clusters[deal, street], scores)
        for street in range(last):
            update = _update(tables, deals, deal, street)
            forward_reach(trees[street], works[street], update, works[street + 1])
        solve_last_street(trees[last], works[last], _update(tables, deals, deal, last))
        for street in range(last - 1, -1, -1):
            update = _update(tables, deals, deal, street)
            backward_values(trees[street], works[street], update, works[street + 1])


@kernel
def _update(tables: Tables, deals: _Deals, deal: int, street: int) -> Update:
    texture, adversary = deals.textures[deal, street], deals.adversary[deal]
    own = other = tables.regrets[street][texture]
    if street < deals.textures.shape[1] - 1:
        other = tables.adversary[street][texture]
    return Update(
        (other if adversary == 0 else own, other if adversary == 1 else own),
        tables.averages[street][texture],
        adversary,
        deals.regret_weight[deal],
        deals.average_weight[deal],
    )


def average_strategy(street: Street, regrets: Floats, averages: Floats) -> Floats:
    """One texture's strategy as [history, cluster, action].

    Where a cluster hardly ever gets, its average dates from the first iterations, so the
    current strategy takes over. Where nothing was ever learned, it calls.
    """
    average = street.by_history(averages)
    current = np.maximum(street.by_history(regrets), 0)
    current[..., 1] += current.sum(axis=2) == 0
    current /= current.sum(axis=2, keepdims=True)
    usual_weight = average.sum(axis=2, keepdims=True).mean(axis=1, keepdims=True)
    blend = average + current * np.maximum(1e-3 * usual_weight, 1e-12)
    return np.asarray(blend / blend.sum(axis=2, keepdims=True))
