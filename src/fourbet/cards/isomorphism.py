"""Suit isomorphism: boards that differ only by a permutation of the suits play alike."""

import functools
import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLES

_SUIT_ORDERS = list(itertools.permutations(range(4)))

# The 24 permutations of the suits, as maps of cards and of HOLES. The first is the identity.
CARD_MAPS: list[list[int]] = [
    [card - card % 4 + suits[card % 4] for card in range(52)] for suits in _SUIT_ORDERS
]
_LOW, _HIGH = np.moveaxis(np.sort(np.array(CARD_MAPS)[:, HOLES], axis=2), 2, 0)
HOLE_MAPS: NDArray[np.intp] = np.ascontiguousarray(_HIGH * (_HIGH - 1) // 2 + _LOW)

# For suits listed from first to last in the canonical order, the map that puts them there.
_PERMUTATION_OF = {
    tuple(suits.index(place) for place in range(4)): index
    for index, suits in enumerate(_SUIT_ORDERS)
}


def canonical(board: Sequence[int]) -> tuple[tuple[int, ...], int]:
    """The canonical form of `board`, and the index of a suit permutation that leads there."""
    ranks = [0, 0, 0, 0]
    for card in board:
        ranks[card & 3] |= 1 << (card >> 2)
    permutation = _PERMUTATION_OF[tuple(sorted(range(4), key=ranks.__getitem__, reverse=True))]
    return tuple(sorted(map(CARD_MAPS[permutation].__getitem__, board))), permutation


@functools.cache
def canonical_boards(size: int) -> dict[tuple[int, ...], int]:
    """Every canonical board of `size` cards, in order, with the size of its isomorphism class."""
    if size == 0:
        return {(): 1}
    counts: Counter[tuple[int, ...]] = Counter()
    for smaller, count in canonical_boards(size - 1).items():
        for card in range(52):
            if card not in smaller:
                counts[canonical((*smaller, card))[0]] += count
    return {board: counts[board] // size for board in sorted(counts)}


def symmetries(deals: Sequence[Sequence[int]]) -> list[int]:
    """The indices of the suit permutations that leave each street's cards as they are."""
    return [
        index
        for index, permuted in enumerate(CARD_MAPS)
        if all(permuted[card] in deal for deal in deals for card in deal)
    ]
