"""Hand strength and potential against one weighted range, as in Billings et al. 2002."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT, HOLES
from fourbet.cards.ranking import Ranking
from fourbet.cards.tables import Tables, hole_score, load_tables
from fourbet.jit import inlined, kernel
from fourbet.odds.dealing import BOARD_SIZE, key_and_mask

BEHIND, TIED, AHEAD = range(3)
_UNIFORM = np.ones(HOLE_COUNT)


class HandStrength(NamedTuple):
    """Hand strength and potential against one opponent. A tie counts as half of being ahead."""

    strength: float  # the chance of being ahead now
    positive: float  # the chance of pulling ahead, if behind now
    negative: float  # the chance of falling behind, if ahead now

    @property
    def effective(self) -> float:
        """Effective hand strength: the chance of being ahead once the next cards have come."""
        return self.strength * (1 - self.negative) + (1 - self.strength) * self.positive


def strength_and_potential(
    hole: Sequence[int],
    board: Sequence[int],
    weights: NDArray[np.floating] | None = None,
    *,
    cards_ahead: int = 1,
    order: Ranking = "poker",
    dead: Sequence[int] = (),
) -> HandStrength:
    """Exact strength and potential on three to five cards. The cards are not checked.

    `weights` has an entry for each combo in HOLES. `cards_ahead` is 0, 1 or 2, and stops at the
    river; with none to come, both potentials are 0.
    """
    transitions = np.zeros((3, 3))
    _count_transitions(
        load_tables(order),
        HOLES,
        _UNIFORM if weights is None else np.ascontiguousarray(weights, np.float64),
        np.array((*hole, *board), np.uint8),
        np.array(dead, np.uint8),
        min(cards_ahead, BOARD_SIZE - len(board)),
        transitions,
    )
    behind, tied, ahead = transitions.tolist()
    return HandStrength(
        _ratio(sum(ahead) + sum(tied) / 2, sum(behind + tied + ahead)),
        _ratio(behind[AHEAD] + (behind[TIED] + tied[AHEAD]) / 2, sum(behind) + sum(tied) / 2),
        _ratio(ahead[BEHIND] + (ahead[TIED] + tied[BEHIND]) / 2, sum(ahead) + sum(tied) / 2),
    )


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@kernel
def _count_transitions(
    tables: Tables,
    holes: NDArray[np.uint8],
    weights: NDArray[np.float64],
    cards: NDArray[np.uint8],
    dead: NDArray[np.uint8],
    cards_ahead: int,
    transitions: NDArray[np.float64],
) -> None:
    """Add up transitions[standing now, standing later] over opposing combos and run-outs."""
    seen = key_and_mask(tables, cards)[1] | key_and_mask(tables, dead)[1]
    key, mask = key_and_mask(tables, cards[2:])
    keys, masks = _runouts(tables, seen, cards_ahead)
    own_now = hole_score(tables, key, mask, cards[0], cards[1])
    own = np.empty(len(keys), np.int64)
    for runout in range(len(keys)):
        own[runout] = hole_score(
            tables, key + keys[runout], mask + masks[runout], cards[0], cards[1]
        )
    for hole in range(len(holes)):
        first, second = holes[hole, 0], holes[hole, 1]
        held = tables.masks[first] | tables.masks[second]
        if held & seen or not weights[hole]:
            continue
        dealt = ahead = behind = 0
        for runout in range(len(keys)):
            if not held & masks[runout]:
                other = hole_score(tables, key + keys[runout], mask + masks[runout], first, second)
                dealt += 1
                ahead += own[runout] > other
                behind += own[runout] < other
        now = _standing(own_now, hole_score(tables, key, mask, first, second))
        transitions[now, BEHIND] += weights[hole] * behind
        transitions[now, TIED] += weights[hole] * (dealt - ahead - behind)
        transitions[now, AHEAD] += weights[hole] * ahead


@inlined
def _standing(own: int, other: int) -> int:
    return TIED + int(own > other) - int(own < other)


@kernel
def _runouts(
    tables: Tables, seen: np.uint64, size: int
) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """What each set of no, one or two unseen cards adds to a key and to a mask."""
    keys, masks = np.zeros(HOLE_COUNT, np.uint64), np.zeros(HOLE_COUNT, np.uint64)
    count = int(size == 0)
    for high in range(52 if size else 0):
        for low in range(high if size == 2 else 1):
            keys[count], masks[count] = tables.keys[high], tables.masks[high]
            if size == 2:
                keys[count] += tables.keys[low]
                masks[count] += tables.masks[low]
            count += not masks[count] & seen
    return keys[:count], masks[:count]
