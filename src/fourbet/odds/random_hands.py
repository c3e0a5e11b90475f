"""Monte Carlo equity against random hands, quick enough for every decision of a bot."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.ranking import Ranking
from fourbet.cards.tables import Tables, hole_score, load_tables
from fourbet.jit import kernel
from fourbet.odds.dealing import BOARD_SIZE, key_and_mask, unused_card


def equity_against_random(
    hole: Sequence[int],
    board: Sequence[int],
    opponents: int,
    *,
    seed: int,
    samples: int = 500,
    order: Ranking = "poker",
) -> float:
    """The mean share of the pot that `hole` takes from random hands. Nothing is checked."""
    cards = np.array((*hole, *board), np.uint8)
    return _against_random(load_tables(order), cards, opponents, samples, np.uint64(seed % 2**64))


@kernel
def _against_random(
    tables: Tables, cards: NDArray[np.uint8], opponents: int, samples: int, state: np.uint64
) -> float:
    _, seen = key_and_mask(tables, cards)
    shown_key, shown_mask = key_and_mask(tables, cards[2:])
    shares = 0.0
    for _sample in range(samples):
        key, mask, used = shown_key, shown_mask, seen
        for _card in range(BOARD_SIZE + 2 - len(cards)):
            state, card = unused_card(state, used)
            key += tables.keys[card]
            mask += tables.masks[card]
            used |= mask
        own = hole_score(tables, key, mask, cards[0], cards[1])
        winners = 1
        for _opponent in range(opponents):
            state, first = unused_card(state, used)
            state, second = unused_card(state, used | tables.masks[first])
            used |= tables.masks[first] | tables.masks[second]
            score = hole_score(tables, key, mask, first, second)
            if score > own:
                break
            winners += score == own
        else:
            shares += 1 / winners
    return shares / samples
