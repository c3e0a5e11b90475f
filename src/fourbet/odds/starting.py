"""The 169 starting hands, ranked by their equity against random hands."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.evaluator import EMPTY_KEY
from fourbet.cards.holes import HOLE_COUNT, HOLES, STARTING_HAND
from fourbet.cards.ranges import STARTING_HAND_NAMES
from fourbet.cards.ranking import Ranking
from fourbet.cards.tables import Tables, hole_score, load_tables
from fourbet.game.gamedef import RulesLike, as_holdem
from fourbet.jit import kernel
from fourbet.odds.dealing import BOARD_SIZE, unused_card
from fourbet.odds.precision import require_error, sample_to_error
from fourbet.odds.query import require_table_size
from fourbet.odds.showdowns import EQUITY, WEIGHT
from fourbet.workers import Progress, open_workers

DEFAULT_ERROR = 0.002
_DEALS = 2_000  # in a batch
_CELLS = len(STARTING_HAND_NAMES)


class StartingHand(NamedTuple):
    name: str
    equity: float
    ci95: float
    top: float  # the share of all combos that rank this high or higher


def rank_starting_hands(
    players: int = 2,
    *,
    rules: RulesLike | None = None,
    error: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> list[StartingHand]:
    """Every starting hand, best first, at a table of `players` who all stay to the river."""
    require_table_size(players)
    require_error(error)
    batch = functools.partial(_batch, players, as_holdem(rules or "standard").showdown)
    with open_workers(workers, threads=True) as pool:
        totals, ci95, _ = sample_to_error(
            batch, error or DEFAULT_ERROR, math.inf, seed, pool, progress
        )
    equities = totals[:, EQUITY] / totals[:, WEIGHT]
    cells = np.argsort(-equities)
    tops = np.cumsum(np.bincount(STARTING_HAND)[cells]) / HOLE_COUNT
    return [
        StartingHand(STARTING_HAND_NAMES[cell], float(equities[cell]), float(ci95[cell]), top)
        for cell, top in zip(cells, tops.tolist(), strict=True)
    ]


def _batch(players: int, order: Ranking, seed: np.uint64) -> NDArray[np.float64]:
    by_hole = np.zeros((2, HOLE_COUNT))
    _try_every_hole(load_tables(order), HOLES, players - 1, seed, by_hole)
    return np.column_stack([np.bincount(STARTING_HAND, column) for column in by_hole])


@kernel
def _try_every_hole(
    tables: Tables,
    holes: NDArray[np.uint8],
    opponents: int,
    state: np.uint64,
    totals: NDArray[np.float64],
) -> None:
    """Common random numbers: all hands meet the same deals, which steadies their order."""
    for _deal in range(_DEALS):
        key, mask = np.uint64(EMPTY_KEY), np.uint64(0)
        for _card in range(BOARD_SIZE):
            state, card = unused_card(state, mask)
            key += tables.keys[card]
            mask += tables.masks[card]
        used, best, winners = mask, 0, 0
        for _opponent in range(opponents):
            state, first = unused_card(state, used)
            state, second = unused_card(state, used | tables.masks[first])
            used |= tables.masks[first] | tables.masks[second]
            score = hole_score(tables, key, mask, first, second)
            winners = 1 if score > best else winners + (score == best)
            best = max(best, score)
        tied_share = 1 / (winners + 1)
        for hole in range(len(holes)):
            first, second = holes[hole, 0], holes[hole, 1]
            if not used & (tables.masks[first] | tables.masks[second]):
                score = hole_score(tables, key, mask, first, second)
                totals[WEIGHT, hole] += 1
                totals[EQUITY, hole] += (score > best) + tied_share * (score == best)
