"""The 1,326 combos of two hole cards, in the order that every array over hands uses."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

HOLES: NDArray[np.uint8] = np.array(
    [(low, high) for high in range(52) for low in range(high)], np.uint8
)
HOLE_COUNT = len(HOLES)

# HOLDS[card, hole] says whether the combo holds the card.
HOLDS: NDArray[np.bool_] = (np.arange(52)[:, None, None] == HOLES).any(axis=2)


def _starting_hands() -> NDArray[np.uint8]:
    low, high = (12 - HOLES // 4).T
    suited = HOLES[:, 0] % 4 == HOLES[:, 1] % 4
    return np.array(np.where(suited, high * 13 + low, low * 13 + high), np.uint8)


# Each combo's cell in the usual 13 × 13 grid: aces first, suited hands above the diagonal.
STARTING_HAND = _starting_hands()


def hole_index(hole: Sequence[int]) -> int:
    """The row of HOLES that holds these two cards."""
    low, high = sorted(map(int, hole))
    return high * (high - 1) // 2 + low


def holes_without(cards: Iterable[int]) -> NDArray[np.bool_]:
    """Card removal: a mask of the combos that none of `cards` blocks."""
    return np.logical_not(HOLDS[list(cards)].any(axis=0))
