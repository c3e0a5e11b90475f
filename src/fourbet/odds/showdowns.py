"""Score blocks of whole deals, and count who won with what, for enumeration and sampling."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.evaluator import HOLE_RANK_PAIRS, made_hands
from fourbet.cards.holes import HOLES
from fourbet.cards.ranking import Category, Ranking
from fourbet.cards.tables import Tables, hole_score
from fourbet.jit import kernel

BLOCK = 512  # deals: few enough to stay in the L1 cache
BEATS_LOWER, WINS_WITHIN, TIES, LOSES_WITHIN, LOSES_TO_HIGHER = OUTCOMES = range(5)

# The columns of a player's totals. The rest are by category and outcome.
WEIGHT, EQUITY, WIN, TIE, BREAKDOWN = range(5)

# Each combo in HOLES as one number, with one byte per card.
HOLE_CODES: NDArray[np.uint16] = HOLES.astype(np.uint16) @ np.array([1, 256], np.uint16)


class DealBlock(NamedTuple):
    codes: NDArray[np.uint16]  # [player, deal]
    keys: NDArray[np.uint64]  # each deal's board, as a key and as a mask
    masks: NDArray[np.uint64]
    weights: NDArray[np.float64]
    scores: NDArray[np.int32]  # [player, deal]
    best: NDArray[np.int32]
    winners: NDArray[np.uint32]  # one bit per player


class Counts(NamedTuple):
    by_winners: NDArray[np.float64]  # by the set of players who share the pot
    outcomes: NDArray[np.float64]  # [player, category, outcome]; no players without a breakdown
    categories: NDArray[np.uint8]  # by score


def new_block(players: int) -> DealBlock:
    return DealBlock(
        np.zeros((players, BLOCK), np.uint16),
        np.zeros(BLOCK, np.uint64),
        np.zeros(BLOCK, np.uint64),
        np.ones(BLOCK),
        np.zeros((players, BLOCK), np.int32),
        np.zeros(BLOCK, np.int32),
        np.zeros(BLOCK, np.uint32),
    )


def new_counts(players: int, order: Ranking, breakdown: bool) -> Counts:
    outcomes = np.zeros((players if breakdown else 0, len(Category), len(OUTCOMES)))
    return Counts(np.zeros(2**players), outcomes, categories_by_score(order))


def totals(counts: Counts) -> NDArray[np.float64]:
    """A row for each player, with the columns named above. Totals of several counts add up."""
    columns = _shares(len(counts.by_winners).bit_length() - 1) @ counts.by_winners
    if not len(counts.outcomes):
        return columns
    return np.hstack([columns, counts.outcomes.reshape(len(columns), -1)])


@functools.cache
def _shares(players: int) -> NDArray[np.float64]:
    """What each set of winners adds to the totals, as [player, column, set of winners]."""
    among = np.arange(2**players) >> np.arange(players)[:, None] & 1
    count = np.maximum(among.sum(axis=0), 1)
    return np.stack(
        [np.ones_like(among), among / count, among & (count == 1), among & (count > 1)], 1
    )


@functools.cache
def categories_by_score(order: Ranking) -> NDArray[np.uint8]:
    categories = np.array([0, *(made.category for made in made_hands(order))], np.uint8)
    return categories if order == "poker" else categories.repeat(HOLE_RANK_PAIRS)


@kernel
def show_down(tables: Tables, block: DealBlock, deals: int, counts: Counts) -> None:
    """Add the first `deals` of the block to the counts."""
    codes, keys, masks, weights, scores, best, winners = block
    for deal in range(deals):
        best[deal] = winners[deal] = 0
    for player in range(len(codes)):
        for deal in range(deals):
            code = codes[player, deal]
            first, second = int(np.uint8(code)), int(np.uint8(code >> 8))
            scores[player, deal] = hole_score(tables, keys[deal], masks[deal], first, second)
        for deal in range(deals):
            best[deal] = max(best[deal], scores[player, deal])
    for player in range(len(codes)):
        for deal in range(deals):
            winners[deal] |= (scores[player, deal] == best[deal]) << player
    for deal in range(deals):
        counts.by_winners[winners[deal]] += weights[deal]
    for player in range(len(counts.outcomes)):
        _break_down(block, deals, player, counts)


@kernel
def _break_down(block: DealBlock, deals: int, player: int, counts: Counts) -> None:
    for deal in range(deals):
        own, opposing = block.scores[player, deal], 0
        for other in range(len(block.scores)):
            opposing = max(opposing, block.scores[other, deal] * (other != player))
        category, opposing_category = counts.categories[own], counts.categories[opposing]
        outcome = TIES - int(own > opposing) - int(category > opposing_category)
        outcome += int(own < opposing) + int(category < opposing_category)
        counts.outcomes[player, category, outcome] += block.weights[deal]
