"""How far one range of hold'em hands is ahead of another, by sampling."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLES
from fourbet.cards.ranking import Ranking
from fourbet.cards.tables import Tables, hole_score, load_tables
from fourbet.jit import inlined, kernel
from fourbet.odds.dealing import BOARD_SIZE, key_and_mask, next_bits, unused_card

SAMPLES = 128
_MAX_TRIES = 1000  # for each sample: two ranges may nearly always want the same card

Range = NDArray[np.float32]


def sampled_edge(
    first: Range, second: Range, board: Sequence[int], *, order: Ranking, seed: int
) -> float:
    """An unbiased estimate of the first range's chance to win a showdown, less its chance to lose.

    The ranges are weights over HOLES, zero for the hands that the board blocks.
    """
    cards = np.array(board, np.uint8)
    return _sample(load_tables(order), HOLES, first, second, cards, SAMPLES, np.uint64(seed))


@kernel
def _sample(
    tables: Tables,
    holes: NDArray[np.uint8],
    first: Range,
    second: Range,
    board: NDArray[np.uint8],
    samples: int,
    state: np.uint64,
) -> float:
    own_hands, own_sums = _running_sums(first)
    other_hands, other_sums = _running_sums(second)
    shown_key, shown_mask = key_and_mask(tables, board)
    lead = dealt = 0
    for _try in range(samples * _MAX_TRIES):
        state, own = _draw_hand(own_hands, own_sums, state)
        state, other = _draw_hand(other_hands, other_sums, state)
        own_mask = tables.masks[holes[own, 0]] | tables.masks[holes[own, 1]]
        other_mask = tables.masks[holes[other, 0]] | tables.masks[holes[other, 1]]
        if own_mask & other_mask:
            continue
        key, mask = shown_key, shown_mask
        for _card in range(BOARD_SIZE - len(board)):
            state, card = unused_card(state, mask | own_mask | other_mask)
            key += tables.keys[card]
            mask += tables.masks[card]
        own_score = hole_score(tables, key, mask, holes[own, 0], holes[own, 1])
        other_score = hole_score(tables, key, mask, holes[other, 0], holes[other, 1])
        lead += int(own_score > other_score) - int(own_score < other_score)
        dealt += 1
        if dealt == samples:
            break
    return lead / max(dealt, 1)


@kernel
def _running_sums(weights: Range) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The hands that have weight, and the weight up to each."""
    hands, sums = np.empty(len(weights), np.int64), np.empty(len(weights), np.float64)
    count, total = 0, 0.0
    for hand in range(len(weights)):
        if weights[hand] > 0:
            total += weights[hand]
            hands[count], sums[count] = hand, total
            count += 1
    return hands[:count], sums[:count]


@inlined
def _draw_hand(
    hands: NDArray[np.int64], sums: NDArray[np.float64], state: np.uint64
) -> tuple[np.uint64, int]:
    state, bits = next_bits(state)
    target = (bits >> np.uint64(11)) / 2**53 * sums[len(sums) - 1]
    place, size = 0, len(sums)
    while size > 1:  # a binary search without branches to mispredict
        half = size >> 1
        place += half * (sums[place + half - 1] <= target)
        size -= half
    return state, int(hands[place])
