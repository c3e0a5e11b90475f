"""The kernel of `evaluate_many`: three short passes over a block of hands.

The first sums each hand's key, the second checks the cards with byte-wide vector compares, and the
third looks the keys up. In a pass of their own, many hands' look-ups wait for the cache at once.
"""

import numpy as np
from numpy import uint8 as u8
from numpy import uint64 as u64
from numpy.typing import NDArray

from fourbet.cards.evaluator import EMPTY_KEY
from fourbet.cards.tables import Tables, flush_score, has_flush, plain_score
from fourbet.jit import kernel, lean_kernel
from fourbet.jit.intrinsics import four_bytes

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint64]

_BLOCK = 1024  # rows
_MAX_GAP = 6  # between two cards of one row


@kernel
def score_rows(tables: Tables, cards: Bytes, size: int, scores: NDArray[np.uint16]) -> bool:
    """Score consecutive rows of `size` cards. Return False at a bad or repeated card."""
    tags, tagged = np.empty(_BLOCK * size, u8), np.empty(_BLOCK * size + _MAX_GAP, u8)
    for row in range(min(len(scores), _BLOCK)):
        tags[row * size : (row + 1) * size] = row % 4 << 6
    keys, flushes, card_keys = np.empty(_BLOCK, u64), np.empty(_BLOCK, u64), np.zeros(256, u64)
    for card, key in enumerate(tables.keys):
        card_keys[card] = key
    for start in range(0, len(scores), _BLOCK):
        rows, block = cards[start * size : (start + _BLOCK) * size], scores[start : start + _BLOCK]
        # Summing comes first, on unchecked bytes, since it is slow enough to hide memory's latency.
        _sum_keys(card_keys, rows, u64(size), keys[: len(block)])
        if not _are_valid(rows, tags, tagged):
            return False
        _look_up(tables, rows, u64(size), keys, flushes, block)
    return True


@kernel
def narrow(numbers: NDArray[np.integer], cards: Bytes) -> None:
    """Copy integers to bytes, so that one out of range stays out of range."""
    for index in range(len(numbers)):
        cards[index] = min(u64(numbers[index]), u64(255))


@lean_kernel
def _sum_keys(card_keys: Words, rows: Bytes, size: u64, keys: Words) -> None:
    """Loads set the pace, so a row's first four cards are read as one word."""
    for row in range(len(keys)):
        start = u64(row) * size
        key, word = u64(EMPTY_KEY), u64(four_bytes(rows, start))
        for place in range(4):
            key += card_keys[word >> u64(8 * place) & u64(255)]
        for place in range(4, 7):  # a fixed count, so that the loop unrolls
            if place < 5 or u64(place) < size:
                key += card_keys[rows[start + u64(place)]]
        keys[row] = key


@lean_kernel
def _are_valid(rows: Bytes, tags: Bytes, tagged: Bytes) -> bool:
    """Whether every byte is a card, and no row repeats one.

    A card's two spare bits take its row's number modulo 4. Then nearby bytes are equal only if they
    are the same card in the same row, and the comparison need not know where rows begin.
    """
    highest, least_difference = u8(0), u8(255)
    for at in range(len(rows)):
        highest = max(highest, rows[at])
        tagged[at] = rows[at] | tags[at]
    for gap in range(_MAX_GAP):
        tagged[len(rows) + gap] = 255  # equal to no card
    for at in range(len(rows)):
        for gap in range(1, _MAX_GAP + 1):
            least_difference = min(least_difference, u8(tagged[at] ^ tagged[at + gap]))
    return bool(highest < 52 and least_difference > 0)


@lean_kernel
def _look_up(
    tables: Tables, rows: Bytes, size: u64, keys: Words, flushes: Words, scores: NDArray[np.uint16]
) -> None:
    """Flushes are too rare to predict, so they are listed without a branch, and scored again."""
    found = u64(0)
    for row in range(len(scores)):
        key = keys[row]
        scores[row], flushes[found] = plain_score(tables, key), row
        found += u64(has_flush(key))
    for flush in flushes[:found]:
        mask = u64(0)
        for place in range(7):
            if place < 5 or u64(place) < size:
                mask += tables.masks[rows[flush * size + u64(place)]]
        scores[flush] = flush_score(tables, keys[flush], mask)
