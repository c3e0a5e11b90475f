"""Sampled odds: independent deals, made a block at a time in loops that never branch on a card.

Ranges are dealt by rejection sampling: all are dealt again if two share a card, which favours no
player. A query is *crowded* if few deals are accepted, and then importance sampling takes over.
"""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.evaluator import EMPTY_KEY
from fourbet.cards.holes import HOLE_COUNT, holes_without
from fourbet.cards.notation import DECK
from fourbet.cards.tables import Tables, load_tables
from fourbet.errors import MalformedError
from fourbet.jit import kernel
from fourbet.odds.dealing import below, hole_masks, next_bits
from fourbet.odds.query import Query
from fourbet.odds.showdowns import (
    BLOCK,
    HOLE_CODES,
    Counts,
    DealBlock,
    new_block,
    new_counts,
    show_down,
    totals,
)

CANNOT_BE_DEALT = (
    "These ranges cannot be dealt together: they need the same cards. "
    "Widen one, or seat fewer players."
)
_BLOCKS, _CROWDED_BLOCKS = 128, 16  # in a batch
_BOARDS_PER_CROWDED_DEAL = 4
_PILOT_BLOCKS = 400
_MIN_ACCEPTANCE = 0.03
_MIN_PROPOSAL_WEIGHT = 0.1  # times a range's mean weight, since only a rare combo may fit


class _Ranges(NamedTuple):
    """The ranges that are neither one hand nor random, narrowest first, as rows of options."""

    players: NDArray[np.intp]
    sizes: NDArray[np.intp]
    codes: NDArray[np.uint16]
    masks: NDArray[np.uint64]
    weights: NDArray[np.float64]  # each row adds up to 1
    keep: NDArray[np.uint64]  # Walker's alias method: the probability × 2**32 of keeping an option
    aliases: NDArray[np.uint64]  # and the option that is otherwise taken


class _Sets(NamedTuple):
    """Equally likely sets of unseen cards."""

    keys: NDArray[np.uint64]
    masks: NDArray[np.uint64]


class _Dealer(NamedTuple):
    ranges: _Ranges
    board_key: np.uint64
    board_mask: np.uint64
    first_cards: _Sets  # the board is completed in two draws
    last_cards: _Sets
    random_players: NDArray[np.intp]
    random_codes: NDArray[np.uint16]
    random_masks: NDArray[np.uint64]


class Sampler:
    """Makes batches of `deals` showdowns for one query."""

    def __init__(self, query: Query, breakdown: bool) -> None:
        self._spot, self._breakdown = query, breakdown
        self._dealer = _dealer(query)
        self._crowded = self._acceptance_rate() < _MIN_ACCEPTANCE
        self.deals = BLOCK * (_CROWDED_BLOCKS if self._crowded else _BLOCKS)

    def __call__(self, seed: np.uint64) -> NDArray[np.float64]:
        """The totals of one batch."""
        query = self._spot
        counts = new_counts(len(query.names), query.order, self._breakdown)
        block = new_block(len(query.names))
        block.codes[:] = HOLE_CODES[query.weights.argmax(axis=1), None]  # single hands stay put
        blocks = self.deals // BLOCK
        _sample(load_tables(query.order), self._dealer, self._crowded, blocks, seed, block, counts)
        return totals(counts)

    def _acceptance_rate(self) -> float:
        """Roughly how often the ranges, dealt without regard to each other, share no card."""
        block, used = new_block(len(self._spot.names)), np.empty(BLOCK, np.uint64)
        for seed in range(_PILOT_BLOCKS):
            _deal_by_importance(self._dealer.ranges, np.uint64(seed), block, used)
            if block.weights.any():
                return float(block.weights.mean()) / (seed + 1)
        raise MalformedError(CANNOT_BE_DEALT)


def _dealer(query: Query) -> _Dealer:
    tables = load_tables(query.order)
    free = holes_without(set(DECK) - set(query.unseen))
    is_random = (query.weights == free).all(axis=1)
    sizes = np.array(query.sizes)
    ranged = [at for at in np.argsort(sizes, kind="stable") if sizes[at] > 1 and not is_random[at]]

    def sets(size: int) -> _Sets:
        cards = np.array(list(itertools.combinations(query.unseen, size)), np.intp)
        return _Sets(tables.keys[cards].sum(axis=1), tables.masks[cards].sum(axis=1))

    return _Dealer(
        _ranges(ranged, query.weights[ranged]),
        tables.keys[list(query.board)].sum(initial=EMPTY_KEY),
        tables.masks[list(query.board)].sum(),
        sets(max(query.missing - 2, 0)),
        sets(min(query.missing, 2)),
        np.flatnonzero(is_random),
        HOLE_CODES[free],
        hole_masks()[free],
    )


def _ranges(players: list[int], weights: NDArray[np.float64]) -> _Ranges:
    options = np.argsort(weights == 0, axis=1, kind="stable")
    shares = np.take_along_axis(weights, options, axis=1) / weights.sum(axis=1, keepdims=True)
    sizes = np.count_nonzero(weights, axis=1)
    keep, aliases = np.zeros((2, len(players), HOLE_COUNT), np.uint64)
    for row, size in enumerate(sizes):
        keep[row, :size], aliases[row, :size] = _alias_table((shares[row, :size] * size).tolist())
    codes, masks = HOLE_CODES[options], hole_masks()[options]
    return _Ranges(np.array(players, np.intp), sizes, codes, masks, shares, keep, aliases)


def _alias_table(heights: list[float]) -> tuple[list[int], list[int]]:
    """Top up each column that is lower than 1, their mean, from one that is higher."""
    aliases = list(range(len(heights)))
    short = [at for at in aliases if heights[at] < 1]
    tall = [at for at in aliases if heights[at] >= 1]
    while short and tall:
        topped = short.pop()
        aliases[topped] = tall[-1]
        heights[tall[-1]] -= 1 - heights[topped]
        if heights[tall[-1]] < 1:
            short.append(tall.pop())
    return [round(height * 2**32) for height in heights], aliases


@kernel
def _sample(
    tables: Tables,
    dealer: _Dealer,
    crowded: bool,
    blocks: int,
    state: np.uint64,
    block: DealBlock,
    counts: Counts,
) -> None:
    held, used = np.empty(BLOCK, np.uint64), np.empty(BLOCK, np.uint64)
    picks = np.empty(BLOCK, np.uint32)
    for number in range(blocks):
        if not crowded:
            state = _deal_by_rejection(dealer.ranges, state, block, held)
        elif number % _BOARDS_PER_CROWDED_DEAL == 0:
            state = _deal_by_importance(dealer.ranges, state, block, held)
        for deal in range(BLOCK):
            used[deal] = held[deal]
            block.keys[deal], block.masks[deal] = dealer.board_key, dealer.board_mask
        for cards in (dealer.first_cards, dealer.last_cards):
            state = _draw(cards.masks, state, used, picks)
            for deal in range(BLOCK):
                block.keys[deal] += cards.keys[picks[deal]]
                block.masks[deal] += cards.masks[picks[deal]]
        for player in dealer.random_players:
            state = _draw(dealer.random_masks, state, used, picks)
            for deal in range(BLOCK):
                block.codes[player, deal] = dealer.random_codes[picks[deal]]
        show_down(tables, block, len(used), counts)


@kernel
def _draw(
    masks: NDArray[np.uint64], state: np.uint64, used: NDArray[np.uint64], picks: NDArray[np.uint32]
) -> np.uint64:
    """For each deal, pick one of `masks` that shares no card with the deal's `used`."""
    deal = np.uint64(0)
    while deal < BLOCK:
        state, bits = next_bits(state)
        picks[deal] = pick = below(bits, len(masks))
        deal += np.uint64(used[deal] & masks[pick] == 0)
    for at in range(BLOCK):
        used[at] |= masks[picks[at]]
    return state


@kernel
def _deal_by_rejection(
    ranges: _Ranges, state: np.uint64, block: DealBlock, held: NDArray[np.uint64]
) -> np.uint64:
    deal = np.uint64(0)
    while deal < BLOCK:
        cards = shared = np.uint64(0)
        for row in range(len(ranges.players)):
            state, bits = next_bits(state)
            column = below(bits, ranges.sizes[row])
            alias = ranges.aliases[row, column]
            option = column if np.uint32(bits) < ranges.keep[row, column] else alias
            shared |= cards & ranges.masks[row, option]
            cards |= ranges.masks[row, option]
            block.codes[ranges.players[row], deal] = ranges.codes[row, option]
        held[deal] = cards
        deal += np.uint64(shared == 0)
    return state


@kernel
def _deal_by_importance(
    ranges: _Ranges, state: np.uint64, block: DealBlock, held: NDArray[np.uint64]
) -> np.uint64:
    """Sequential importance sampling. A deal that leaves a player no option weighs nothing."""
    running = np.empty(HOLE_COUNT)
    for deal in range(BLOCK):
        cards, weight = np.uint64(0), 1.0
        for row in range(len(ranges.players)):
            floor, total = _MIN_PROPOSAL_WEIGHT / ranges.sizes[row], 0.0
            for option in range(ranges.sizes[row]):
                fits = cards & ranges.masks[row, option] == 0
                total += (ranges.weights[row, option] + floor) * fits
                running[option] = total
            if not total:
                weight = 0.0
                break
            state, bits = next_bits(state)
            target, option = np.uint32(bits) / 2**32 * total, 0
            while running[option] <= target:
                option += 1
            weight *= total * ranges.weights[row, option] / (ranges.weights[row, option] + floor)
            cards |= ranges.masks[row, option]
            block.codes[ranges.players[row], deal] = ranges.codes[row, option]
        held[deal], block.weights[deal] = cards, weight
    return state
