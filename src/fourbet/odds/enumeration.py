"""Exact odds: every deal of the ranges, against every board.

Suits matter only to a flush, and a board allows a flush in one suit at most. So each choice of
ranks is first counted as if nobody had a flush; then the boards that give somebody one are
counted as they are, and taken back out of that first count.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.evaluator import EMPTY_KEY, SUIT_BITS, rank_multisets
from fourbet.cards.holes import HOLES
from fourbet.cards.isomorphism import HOLE_MAPS, symmetries
from fourbet.cards.tables import Tables, load_tables
from fourbet.jit import inlined, kernel
from fourbet.odds.dealing import BOARD_SIZE, hole_masks, key_and_mask
from fourbet.odds.query import Query
from fourbet.odds.showdowns import (
    BLOCK,
    Counts,
    DealBlock,
    new_block,
    new_counts,
    show_down,
    totals,
)

# Costs in nanoseconds of one 2.6 GHz core. Every machine decides by them what to enumerate.
_LISTING_NS, _DEAL_NS, _PLAYER_NS = 25, 4, 3
_SHOWDOWNS_BY_MISSING_CARDS = (8, 45, 260, 1_900, 12_000, 75_000)
_JOB_NS = 30e6
_MAX_MERGED = 300_000
_MAX_BOARDS = 300_000  # a bound on the classes of board for one deal: 6,175 + 2 × 4 × 36,608
_RANK_KEY = 2**64 - 2**SUIT_BITS
_EVERY_SUIT = 0x0001_0001_0001_0001  # the four twos in a mask, and a multiplier that sums suits


class Deals(NamedTuple):
    holes: NDArray[np.uint16]  # [deal, player]
    weights: NDArray[np.float64]


class _RankMultisets(NamedTuple):
    """Every multiset of up to five ranks. Those of one size are rows starts[size] onwards."""

    starts: NDArray[np.intp]
    ranks: NDArray[np.uint8]  # [row, place], ascending
    repeats: NDArray[np.uint8]  # how many earlier places hold the same rank
    orderings: NDArray[np.float64]  # the number of ways to order the row's equal ranks
    keys: NDArray[np.uint64]  # the ranks' key, without suits
    bits: NDArray[np.uint64]  # one bit per rank


class _Boards(NamedTuple):
    keys: NDArray[np.uint64]
    masks: NDArray[np.uint64]  # correct in the flush suit only
    ways: NDArray[np.float64]  # how many boards each stands for; negative in a correction


def plan_enumeration(query: Query, max_seconds: float) -> list[Deals] | None:
    """The deals in short jobs, or None if they would take one core over `max_seconds`."""
    players = len(query.names)
    deal_ns = _SHOWDOWNS_BY_MISSING_CARDS[query.missing] * (_DEAL_NS + _PLAYER_NS * players)
    max_deals = max_seconds * 1e9 / deal_ns
    merging = query.missing > 2
    deals = _list_deals(query, _MAX_MERGED if merging else max_deals, max_seconds)
    if deals is not None and merging:
        deals = _merge_isomorphic(query, deals)
    if deals is None or len(deals.weights) > max_deals:
        return None
    step = math.ceil(_JOB_NS / deal_ns)
    starts = range(0, len(deals.weights), step)
    return [Deals(deals.holes[at : at + step], deals.weights[at : at + step]) for at in starts]


def enumerate_boards(query: Query, breakdown: bool, deals: Deals) -> NDArray[np.float64]:
    """The totals of these deals over all boards."""
    players = len(query.names)
    counts = new_counts(players, query.order, breakdown)
    _enumerate(
        load_tables(query.order),
        _rank_multisets(),
        np.array(query.board, np.uint8),
        np.array(query.dead, np.uint8),
        HOLES[deals.holes].reshape(-1, 2 * players),
        deals.weights,
        new_block(players),
        counts,
    )
    return totals(counts)


def _list_deals(query: Query, max_deals: float, max_seconds: float) -> Deals | None:
    """List the compatible deals, narrowest range first. Return None if there are too many."""
    seating = np.argsort(query.sizes, kind="stable")
    holes, weights, used = np.zeros((1, 0), np.uint16), np.ones(1), np.zeros(1, np.uint64)
    for player in seating:
        options = np.flatnonzero(query.weights[player]).astype(np.uint16)
        if len(used) * len(options) * _LISTING_NS > max_seconds * 1e9 / 4:
            return None
        masks = hole_masks()[options]
        fits = used[:, None] & masks == 0
        if np.count_nonzero(fits) > max_deals:
            return None
        rows, picks = np.nonzero(fits)
        holes = np.column_stack([holes[rows], options[picks]])
        weights = weights[rows] * query.weights[player, options][picks]
        used = used[rows] | masks[picks]
    return Deals(holes[:, np.argsort(seating)], weights)


def _merge_isomorphic(query: Query, deals: Deals) -> Deals:
    """Merge the deals that differ only by a permutation of the suits."""
    canonical, rows = deals.holes.copy(), np.arange(len(deals.holes))
    for permutation in symmetries([query.board, query.dead])[1:]:
        permuted = HOLE_MAPS[permutation][deals.holes]
        differing = (permuted != canonical).argmax(axis=1)
        lower = permuted[rows, differing] < canonical[rows, differing]
        canonical[lower] = permuted[lower]
    holes, groups = np.unique(canonical, axis=0, return_inverse=True)
    return Deals(holes, np.bincount(groups.ravel(), deals.weights).astype(np.float64))


@functools.cache
def _rank_multisets() -> _RankMultisets:
    rows = [ranks for size in range(BOARD_SIZE + 1) for ranks in rank_multisets(size)]
    sizes = np.array([len(ranks) for ranks in rows])
    ranks = np.array([(*row, *[0] * (BOARD_SIZE - len(row))) for row in rows], np.uint8)
    filled = np.arange(BOARD_SIZE) < sizes[:, None]
    repeats = np.tril(ranks[:, :, None] == ranks[:, None, :], -1).sum(axis=2) * filled
    rank_keys = load_tables().keys[::4] & np.uint64(_RANK_KEY)
    return _RankMultisets(
        np.searchsorted(sizes, np.arange(BOARD_SIZE + 2)),
        ranks,
        repeats.astype(np.uint8),
        (repeats + 1.0).prod(axis=1),
        (rank_keys[ranks] * filled).sum(axis=1),
        np.bitwise_or.reduce((np.uint64(1) << ranks) * filled, axis=1),
    )


@kernel
def _enumerate(
    tables: Tables,
    multisets: _RankMultisets,
    board: NDArray[np.uint8],
    dead: NDArray[np.uint8],
    deals: NDArray[np.uint8],
    weights: NDArray[np.float64],
    block: DealBlock,
    counts: Counts,
) -> None:
    key, mask = key_and_mask(tables, board)
    out = mask | key_and_mask(tables, dead)[1]
    boards = _Boards(
        np.empty(_MAX_BOARDS, np.uint64), np.empty(_MAX_BOARDS, np.uint64), np.empty(_MAX_BOARDS)
    )
    filled = 0
    for deal in range(len(deals)):
        cards = deals[deal]
        free = ~(out | key_and_mask(tables, cards)[1])
        for kind in range(_list_boards(multisets, key, mask, len(board), cards, free, boards)):
            for player in range(len(block.codes)):
                block.codes[player, filled] = cards[2 * player] | cards[2 * player + 1] << 8
            block.keys[filled], block.masks[filled] = boards.keys[kind], boards.masks[kind]
            block.weights[filled] = boards.ways[kind] * weights[deal]
            filled += 1
            if filled == BLOCK:
                show_down(tables, block, filled, counts)
                filled = 0
    show_down(tables, block, filled, counts)


@inlined
def _list_boards(
    multisets: _RankMultisets,
    key: np.uint64,
    mask: np.uint64,
    dealt: int,
    cards: NDArray[np.uint8],
    free: np.uint64,
    boards: _Boards,
) -> int:
    """List the classes of board that the `free` cards can complete, and return their number."""
    missing, count = BOARD_SIZE - dealt, 0
    for row in range(multisets.starts[missing], multisets.starts[missing + 1]):
        ways = _ways(multisets, row, missing, free)
        if ways:
            plain_key = key + multisets.keys[row] & np.uint64(_RANK_KEY)
            boards.keys[count], boards.ways[count] = plain_key, ways
            count += 1
    for suit in range(4):
        shift, nibble = np.uint64(16 * suit), np.uint64(4 * suit)
        of_suit = np.uint64(0xFFFF) << shift
        on_board = int(np.int64(key >> nibble & np.uint64(15))) - (EMPTY_KEY & 15)
        for size in range(max(5 - on_board - _max_held(cards, suit), 0), missing + 1):
            rest = missing - size
            for suited in range(multisets.starts[size], multisets.starts[size + 1]):
                if not _ways(multisets, suited, size, free & of_suit):
                    continue
                suited_key = key + multisets.keys[suited] + (np.uint64(size) << nibble)
                for row in range(multisets.starts[rest], multisets.starts[rest + 1]):
                    ways = _ways(multisets, row, rest, free & ~of_suit)
                    if ways:
                        boards.keys[count], boards.ways[count] = (
                            suited_key + multisets.keys[row],
                            ways,
                        )
                        boards.masks[count] = mask | multisets.bits[suited] << shift
                        boards.keys[count + 1] = boards.keys[count] & np.uint64(_RANK_KEY)
                        boards.ways[count + 1] = -ways
                        count += 2
    return count


@inlined
def _ways(multisets: _RankMultisets, row: int, size: int, free: np.uint64) -> float:
    """In how many ways the `free` cards give this row's ranks."""
    ways = 1
    for place in range(size):
        of_rank = free >> multisets.ranks[row, place] & np.uint64(_EVERY_SUIT)
        available = np.int64(of_rank * np.uint64(_EVERY_SUIT) >> np.uint64(48))
        ways *= available - multisets.repeats[row, place]
    return float(ways / multisets.orderings[row])


@inlined
def _max_held(cards: NDArray[np.uint8], suit: int) -> int:
    most = 0
    for at in range(0, len(cards), 2):
        most = max(most, int(cards[at] % 4 == suit) + int(cards[at + 1] % 4 == suit))
    return most
