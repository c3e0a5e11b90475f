"""The evaluator's tables as arrays, and the look-ups that kernels share."""

import contextlib
import functools
import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.evaluator import (
    FLUSH_BITS,
    HOLE_RANK_PAIRS,
    SUIT_BITS,
    rank_multisets,
    score_ranks,
)
from fourbet.cards.ranking import Ranking
from fourbet.errors import StoredFileError
from fourbet.jit import cache_folder, inlined
from fourbet.storage import Arrays, Format

# Multiplying is linear, so a sum of scrambled card keys is the scrambled sum, ready to hash.
_SCRAMBLE = 0x9E3779B97F4A7C15
_ROW_BITS, _SLOT_BITS = 13, 17
_ROW_SHIFT = 64 - _ROW_BITS
_SLOT_SHIFT = _ROW_SHIFT - _SLOT_BITS
_CACHE = Format("evaluator table", 1, is_cache=True)


class Tables(NamedTuple):
    """A hand's key is EMPTY_KEY plus its cards' `keys`; its mask is the sum of their `masks`."""

    keys: NDArray[np.uint64]
    masks: NDArray[np.uint64]  # one bit per card, sixteen bits per suit
    row_offsets: NDArray[np.uint16]  # a perfect hash of rank keys, by row displacement
    plain: NDArray[np.uint16]  # scores of hands without a flush, by hashed rank key
    flushes: NDArray[np.uint16]  # scores of flushes, by the bitmask of the suit's ranks
    hole_breaks_ties: bool


@functools.cache
def load_tables(order: Ranking = "poker") -> Tables:
    path = cache_folder(__name__) / f"{order}.safetensors"
    try:
        _, arrays = _CACHE.load_arrays(path)
    except StoredFileError:
        arrays = _build(order)
        with contextlib.suppress(StoredFileError):
            _CACHE.save_arrays(path, {}, arrays)
    return Tables(**arrays, hole_breaks_ties=order == "course")


@inlined
def has_flush(key: np.uint64) -> bool:
    return bool(key & np.uint64(FLUSH_BITS))


@inlined
def plain_score(tables: Tables, key: np.uint64) -> np.uint16:
    """The score of five to seven cards without a flush."""
    slot = (key >> np.uint64(_SLOT_SHIFT)) + tables.row_offsets[key >> np.uint64(_ROW_SHIFT)]
    score: np.uint16 = tables.plain[slot & np.uint64(2**_SLOT_BITS - 1)]
    return score


@inlined
def flush_score(tables: Tables, key: np.uint64, mask: np.uint64) -> np.uint16:
    """The score of five to seven cards with a flush."""
    bit = key & np.uint64(FLUSH_BITS)
    suit = np.uint64(int(bit > 0x8) + int(bit > 0x80) + int(bit > 0x800))
    score: np.uint16 = tables.flushes[(mask >> np.uint64(16) * suit) & np.uint64(0x1FFF)]
    return score


@inlined
def hole_score(tables: Tables, key: np.uint64, mask: np.uint64, first: int, second: int) -> int:
    """`showdown_score` of two hole cards, given the key and mask of a board."""
    key += tables.keys[first] + tables.keys[second]
    if has_flush(key):
        score = flush_score(tables, key, mask + tables.masks[first] + tables.masks[second])
    else:
        score = plain_score(tables, key)
    if tables.hole_breaks_ties:
        ranks = (max(first, second) >> 2) * 13 + (min(first, second) >> 2)
        return int(score) * HOLE_RANK_PAIRS + int(ranks)
    return int(score)


def _build(order: Ranking) -> Arrays:
    rank_keys = [(5**rank * _SCRAMBLE << SUIT_BITS) % 2**64 for rank in range(13)]
    rows: list[dict[int, int]] = [{} for _ in range(2**_ROW_BITS)]
    flushes = np.zeros(2**13, np.uint16)
    for size in (5, 6, 7):
        for ranks in rank_multisets(size):
            key = sum(rank_keys[rank] for rank in ranks) % 2**64
            score = score_ranks(ranks, suited=False, order=order)
            if rows[key >> _ROW_SHIFT].setdefault(key >> _SLOT_SHIFT, score) != score:
                raise AssertionError("Two hands share a hash: choose another _SCRAMBLE.")
        for ranks in itertools.combinations(range(13), size):
            flushes[sum(1 << rank for rank in ranks)] = score_ranks(ranks, suited=True, order=order)
    keys = [rank_keys[card // 4] + (1 << 4 * (card % 4)) for card in range(52)]
    masks = [1 << 16 * (card % 4) + card // 4 for card in range(52)]
    return {
        "keys": np.array(keys, np.uint64),
        "masks": np.array(masks, np.uint64),
        "flushes": flushes,
        **_pack(rows),
    }


def _pack(rows: list[dict[int, int]]) -> Arrays:
    """Build the perfect hash: displace each row, fullest first, until all its slots are free."""
    size = 2**_SLOT_BITS
    plain, offsets = [0] * size, [0] * len(rows)
    for index, row in sorted(enumerate(rows), key=lambda entry: -len(entry[1])):
        while any(plain[(slot + offsets[index]) % size] for slot in row):
            offsets[index] += 1
        for slot, score in row.items():
            plain[(slot + offsets[index]) % size] = score
    return {"row_offsets": np.array(offsets, np.uint16), "plain": np.array(plain, np.uint16)}
