"""The kernel of `evaluate_many`: short passes over a block of hands, so that each vectorises.

A hand arrives as a word with a card in each byte, and becomes a set with a bit for each card.
Its key is then worked out by arithmetic, which vectors do well, rather than by seven look-ups.
"""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic
from numpy import uint64 as u64
from numpy.typing import NDArray

from fourbet.cards.evaluator import EMPTY_KEY
from fourbet.cards.tables import Tables, flush_score, has_flush, plain_score
from fourbet.jit import inlined, kernel
from fourbet.jit.intrinsics import popcount, prefer_wide_vectors

Words = NDArray[np.uint64]

_BLOCK = 256
_CLUBS = 0x1111111111111
_NO_CARD = 63  # stands in the bytes that a hand leaves unused


@kernel
def score_rows(
    tables: Tables, cards: NDArray[np.uint8], size: int, scores: NDArray[np.uint16]
) -> bool:
    """Score rows of `size` cards, reading eight bytes at each. Return whether all were sound."""
    words, keys, flushes = np.empty(_BLOCK, u64), np.empty(_BLOCK, u64), np.empty(_BLOCK, u64)
    rank_unit = tables.keys[0] - u64(1)  # the two of clubs, without its suit
    for start in range(0, len(scores), _BLOCK):
        block = scores[start : start + _BLOCK]
        for row in range(len(block)):
            words[row] = _load_word(cards, (start + row) * size)
        if not _fill_keys(words[: len(block)], u64(size), rank_unit, keys):
            return False
        found = u64(0)
        for row in range(len(block)):
            key = keys[row]
            block[row] = plain_score(tables, key)
            # Flushes are too rare to predict, so they are listed without a branch and redone.
            flushes[found] = row
            found += u64(has_flush(key))
        for row in flushes[:found]:
            block[row] = _score_flush(tables, words[row], size)
    return True


@kernel
def narrow(numbers: NDArray[np.integer], cards: NDArray[np.uint8]) -> None:
    """Copy integers to bytes, so that one out of range stays out of range."""
    for index in range(len(numbers)):
        cards[index] = min(u64(numbers[index]), u64(255))


@kernel
def _fill_keys(words: Words, size: u64, rank_unit: u64, keys: Words) -> bool:
    prefer_wide_vectors()
    used = (u64(1) << u64(8) * size) - u64(1)
    filler = u64(0x0101010101010101 * _NO_CARD) & ~used
    faults = u64(0)
    for row in range(len(words)):
        word, cards = words[row] & used | filler, u64(0)
        for place in range(7):
            cards |= u64(1) << (word >> u64(8 * place) & u64(63))
        cards &= u64(2**52 - 1)
        faults |= (popcount(cards) ^ size) | (word & u64(0xC0C0C0C0C0C0C0C0))
        suits = u64(0)
        for suit in range(4):
            suits |= popcount(cards & u64(_CLUBS << suit)) + u64(3)
        keys[row] = _ranks_in_base_five(cards) * rank_unit + (suits & u64(8))
    return not faults


@inlined
def _ranks_in_base_five(cards: u64) -> u64:
    """Count the cards in each rank's nibble, then merge neighbouring digits, four times over."""
    digits = cards - (cards >> u64(1) & u64(0x5555555555555555))
    digits = (digits & u64(0x3333333333333333)) + (digits >> u64(2) & u64(0x3333333333333333))
    digits -= (digits >> u64(4) & u64(0x0F0F0F0F0F0F0F0F)) * u64(2**4 - 5)
    digits -= (digits >> u64(8) & u64(0x00FF00FF00FF00FF)) * u64(2**8 - 5**2)
    digits -= (digits >> u64(16) & u64(0x0000FFFF0000FFFF)) * u64(2**16 - 5**4)
    return (digits & u64(0xFFFFFFFF)) + (digits >> u64(32)) * u64(5**8)


@inlined
def _score_flush(tables: Tables, word: u64, size: int) -> np.uint16:
    key, mask = u64(EMPTY_KEY), u64(0)
    for place in range(7):  # a fixed count, so that it unrolls
        if place < size:
            card = word >> u64(8 * place) & u64(63)
            key += tables.keys[card]
            mask += tables.masks[card]
    return flush_score(tables, key, mask)


def _type_load_word(typing: Any, cards: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = builder.gep(
            context.make_array(cards)(context, builder, values[0]).data, values[1:]
        )
        word = context.get_value_type(numba.uint64)
        return builder.load(builder.bitcast(address, word.as_pointer()), align=1)

    return numba.uint64(cards, index), generate


_load_word = intrinsic(_type_load_word)
