"""What the kernels that deal cards share: a random stream, and sets of cards as keys and masks."""

import functools

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.evaluator import EMPTY_KEY
from fourbet.cards.holes import HOLES
from fourbet.cards.tables import Tables, load_tables
from fourbet.jit import inlined

BOARD_SIZE = 5


@functools.cache
def hole_masks() -> NDArray[np.uint64]:
    """The mask of each combo in HOLES."""
    masks: NDArray[np.uint64] = load_tables().masks[HOLES].sum(axis=1)
    return masks


@inlined
def next_bits(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """One step of SplitMix64: the next state, and 64 random bits. Any seed is a good state."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state, bits ^ bits >> np.uint64(31)


@inlined
def below(bits: np.uint64, count: int) -> np.uint64:
    """A number below `count`, from the upper half of `bits`."""
    return (bits >> np.uint64(32)) * np.uint64(count) >> np.uint64(32)


@inlined
def card_mask(card: int) -> np.uint64:
    """`Tables.masks[card]` without the array, whose references Numba would count at each call."""
    return np.uint64(1) << np.uint64(16 * (card & 3) + (card >> 2))


@inlined
def unused_card(state: np.uint64, used: np.uint64) -> tuple[np.uint64, int]:
    """The next state, and a card outside the mask `used`."""
    while True:
        state, bits = next_bits(state)
        card = int(np.uint8(below(bits, 52)))
        if not used & card_mask(card):
            return state, card


@inlined
def key_and_mask(tables: Tables, cards: NDArray[np.integer]) -> tuple[np.uint64, np.uint64]:
    key, mask = np.uint64(EMPTY_KEY), np.uint64(0)
    for index in range(len(cards)):
        key += tables.keys[cards[index]]
        mask += tables.masks[cards[index]]
    return key, mask
