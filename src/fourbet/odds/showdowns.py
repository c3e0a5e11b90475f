"""Score blocks of whole deals, and tally who won with what. Enumeration and sampling share it."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.evaluator import HOLE_RANK_PAIRS, made_hands
from fourbet.cards.holes import HOLES
from fourbet.cards.ranking import Category, Ranking
from fourbet.cards.tables import Tables, hole_score
from fourbet.jit import kernel

BLOCK = 512  # deals: few enough to stay in the processor's first cache
BEATS_LOWER, WINS_WITHIN, TIES, LOSES_WITHIN, LOSES_TO_HIGHER = OUTCOMES = range(5)

# The columns of a player's totals. The rest are by category and outcome.
WEIGHT, EQUITY, WIN, TIE, BREAKDOWN = range(5)

# Each pair in HOLES as one number, a byte a card.
HOLE_CODES: NDArray[np.uint16] = HOLES.astype(np.uint16) @ np.array([1, 256], np.uint16)


class Block(NamedTuple):
    codes: NDArray[np.uint16]  # [player, deal]
    keys: NDArray[np.uint64]  # of the boards
    masks: NDArray[np.uint64]
    weights: NDArray[np.float64]
    scores: NDArray[np.int32]  # [player, deal]
    best: NDArray[np.int32]
    winners: NDArray[np.uint32]  # a bit a player


class Tally(NamedTuple):
    by_winners: NDArray[np.float64]  # by the set of players who share the pot
    outcomes: NDArray[np.float64]  # [player, category, outcome]; no players without a breakdown
    categories: NDArray[np.uint8]  # by score


def new_block(players: int) -> Block:
    return Block(
        np.zeros((players, BLOCK), np.uint16),
        np.zeros(BLOCK, np.uint64),
        np.zeros(BLOCK, np.uint64),
        np.ones(BLOCK),
        np.zeros((players, BLOCK), np.int32),
        np.zeros(BLOCK, np.int32),
        np.zeros(BLOCK, np.uint32),
    )


def new_tally(players: int, order: Ranking, breakdown: bool) -> Tally:
    outcomes = np.zeros((players if breakdown else 0, len(Category), len(OUTCOMES)))
    return Tally(np.zeros(2**players), outcomes, categories_by_score(order))


def totals(tally: Tally) -> NDArray[np.float64]:
    """A row for each player, with the columns named above. Totals of several tallies add up."""
    columns = _shares(len(tally.by_winners).bit_length() - 1) @ tally.by_winners
    if not len(tally.outcomes):
        return columns
    return np.hstack([columns, tally.outcomes.reshape(len(columns), -1)])


@functools.cache
def _shares(players: int) -> NDArray[np.float64]:
    """[player, column, set of winners]"""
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
def show_down(tables: Tables, block: Block, deals: int, tally: Tally) -> None:
    """Add the first `deals` of the block to the tally."""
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
        tally.by_winners[winners[deal]] += weights[deal]
    for player in range(len(tally.outcomes)):
        _break_down(block, deals, player, tally)


@kernel
def _break_down(block: Block, deals: int, player: int, tally: Tally) -> None:
    for deal in range(deals):
        own, rival = block.scores[player, deal], 0
        for other in range(len(block.scores)):
            rival = max(rival, block.scores[other, deal] * (other != player))
        category, rivals_category = tally.categories[own], tally.categories[rival]
        outcome = TIES - int(own > rival) - int(category > rivals_category)
        outcome += int(own < rival) + int(category < rivals_category)
        tally.outcomes[player, category, outcome] += block.weights[deal]
