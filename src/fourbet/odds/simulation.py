"""Monte Carlo equity of one hand against weighted ranges, to a set standard error."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLES
from fourbet.cards.ranking import Ranking
from fourbet.cards.tables import Tables, hole_score, load_tables
from fourbet.jit import inlined, kernel
from fourbet.odds.dealing import BOARD_SIZE, below, card_mask, key_and_mask, next_bits, unused_card

STANDARD_ERROR = 0.02
POOL_SIZE = 2048

Pool = NDArray[np.uint8]
"""A range as POOL_SIZE combos, in which each appears in proportion to its weight."""

_BATCH = 32  # deals between looks at the error
_MAX_DRAWS = 32  # a range that is blocked so many times in a row is taken as random


class _Batch(NamedTuple):
    states: NDArray[np.uint64]  # a random stream per deal, for common random numbers
    used: NDArray[np.uint64]
    counts: NDArray[np.intp]  # how many opponents stay
    holes: NDArray[np.uint8]  # [deal, opponent who stays, card]


def pool_of(weights: NDArray[np.float32]) -> Pool:
    pool = np.empty((POOL_SIZE, 2), np.uint8)
    _fill_pool(HOLES, weights, pool)
    return pool


def equity_against_ranges(
    hole: Sequence[int],
    board: Sequence[int],
    pools: Sequence[Pool],
    stay_probs: Sequence[float],
    order: Ranking = "poker",
) -> float:
    """The mean share of the pot, if each opponent reaches the showdown with its `stay_probs`.

    The cards seed the deals, so a query always gets the same answer.
    """
    cards = np.array((*hole, *board), np.uint8)
    return _simulate(load_tables(order), cards, np.concatenate(pools), np.array(stay_probs))


@kernel
def _fill_pool(holes: NDArray[np.uint8], weights: NDArray[np.float32], pool: Pool) -> None:
    """Systematic sampling: mark where each combo's stretch of the pool starts, then fill them."""
    marks = np.zeros(POOL_SIZE + 2, np.uint16)
    scale, position = POOL_SIZE / weights.sum(), 0.5
    for hole in range(len(holes)):
        marks[np.uint32(position)] = hole
        position += weights[hole] * scale
    hole = 0
    for place in range(POOL_SIZE):
        hole = max(hole, marks[place])
        pool[place, 0], pool[place, 1] = holes[hole, 0], holes[hole, 1]


@kernel
def _simulate(
    tables: Tables, cards: NDArray[np.uint8], pools: Pool, stay_probs: NDArray[np.float64]
) -> float:
    _, seen = key_and_mask(tables, cards)
    shown_key, shown_mask = key_and_mask(tables, cards[2:])
    batch = _Batch(
        np.empty(_BATCH, np.uint64),
        np.empty(_BATCH, np.uint64),
        np.empty(_BATCH, np.intp),
        np.empty((_BATCH, len(stay_probs) + 1, 2), np.uint8),
    )
    seeds, samples, shares, squares = seen, 0, 0.0, 0.0
    while not _is_precise(samples, shares, squares):
        seeds = _deal_opponents(pools, stay_probs, seeds, seen, batch)
        for deal in range(_BATCH):
            state, key, mask = batch.states[deal], shown_key, shown_mask
            for _card in range(BOARD_SIZE + 2 - len(cards)):
                state, card = unused_card(state, batch.used[deal] | mask)
                key += tables.keys[card]
                mask += card_mask(card)
            own, beaten, winners = hole_score(tables, key, mask, cards[0], cards[1]), False, 1
            for stayer in range(batch.counts[deal]):
                first, second = batch.holes[deal, stayer, 0], batch.holes[deal, stayer, 1]
                score = hole_score(tables, key, mask, first, second)
                beaten |= score > own
                winners += score == own
            share = (not beaten) / winners
            shares, squares = shares + share, squares + share * share
        samples += _BATCH
    return shares / samples


@kernel
def _deal_opponents(
    pools: Pool, stay_probs: NDArray[np.float64], seeds: np.uint64, seen: np.uint64, batch: _Batch
) -> np.uint64:
    """Choose who stays in each deal of the batch, and give them cards."""
    holes = batch.holes
    for deal in range(_BATCH):
        seeds, state = next_bits(seeds)
        count, used = 0, seen
        for opponent in range(len(stay_probs)):
            state, bits = next_bits(state)
            holes[deal, count, 0] = opponent
            count += np.uint32(bits) < stay_probs[opponent] * 2**32
        for stayer in range(count):
            start = np.uint64(holes[deal, stayer, 0]) * np.uint64(POOL_SIZE)
            for _draw in range(_MAX_DRAWS):
                state, bits = next_bits(state)
                place = start + below(bits, POOL_SIZE)
                first, second = int(pools[place, 0]), int(pools[place, 1])
                if not used & (card_mask(first) | card_mask(second)):
                    break
            else:
                state, first = unused_card(state, used)
                state, second = unused_card(state, used | card_mask(first))
            used |= card_mask(first) | card_mask(second)
            holes[deal, stayer, 0], holes[deal, stayer, 1] = first, second
        batch.states[deal], batch.used[deal], batch.counts[deal] = state, used, count
    return seeds


@inlined
def _is_precise(samples: int, shares: float, squares: float) -> bool:
    # Pseudocounts of two wins and two losses keep a one-sided start from ending the run early.
    variance = (squares + 2) / (samples + 4) - ((shares + 2) / (samples + 4)) ** 2
    return variance <= STANDARD_ERROR**2 * samples
