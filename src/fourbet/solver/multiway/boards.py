"""Boards with every hand's buckets worked out, so that many deals can share that work."""

import functools
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT, HOLES, STARTING_HAND
from fourbet.cards.isomorphism import HOLE_MAPS, canonical_boards
from fourbet.jit import inlined, kernel
from fourbet.odds.dealing import below, next_bits
from fourbet.solver.multiway.betting import first_of
from fourbet.solver.multiway.buckets import TableAbstraction, board_number
from fourbet.solver.multiway.strength import (
    Bytes,
    Yardstick,
    nearest_centres,
    river_features,
    texture_of,
    yardstick,
)


def card_sets(cards: Bytes) -> NDArray[np.uint64]:
    """Each row of cards as a number, with a bit for each card."""
    return np.asarray((np.uint64(1) << cards.astype(np.uint64)).sum(axis=1))


HOLE_SETS = card_sets(HOLES)


class BoardBatch(NamedTuple):
    """All that the kernels know of cards, so that games small enough to check run the same code."""

    holes: NDArray[np.uint64]  # [hand]: a bit for each of its cards
    cards: NDArray[np.uint64]  # [board]: likewise
    textures: Bytes  # [board, street]
    buckets: Bytes  # [board, street, hand]
    scores: NDArray[np.uint16]  # [board, hand]: the higher wins a showdown


class BoardSource(Protocol):
    def draw(self, count: int, rng: np.random.Generator) -> BoardBatch: ...


@dataclass(frozen=True, eq=False)
class HoldemBoards:
    abstraction: TableAbstraction
    turn_buckets: Bytes  # [turn, hand]

    def draw(self, count: int, rng: np.random.Generator) -> BoardBatch:
        """Random boards, up to the names of their suits."""
        turns, probs, orders, flops = _turns()
        numbers, last = rng.choice(len(turns), count, p=probs), rng.integers(4, size=count)
        rivers = rng.integers(48, size=count)
        for column in turns[numbers].T:  # in rising order, so this skips each of them
            rivers += rivers >= column
        cards = np.column_stack([orders[numbers, last], rivers]).astype(np.uint8)
        boards = BoardBatch(
            HOLE_SETS,
            card_sets(cards),
            np.zeros((count, 4), np.uint8),
            np.empty((count, 4, HOLE_COUNT), np.uint8),
            np.empty((count, HOLE_COUNT), np.uint16),
        )
        boards.buckets[:, 0], boards.buckets[:, 2] = STARTING_HAND, self.turn_buckets[numbers]
        abstraction = self.abstraction
        _fill_flops(boards, abstraction.flop_buckets, flops[numbers, last], HOLE_MAPS)
        fill_rivers(boards, yardstick(), cards, abstraction.river_centres)
        return boards


@inlined
def deal_hands(
    boards: BoardBatch, board: int, hands: NDArray[np.int64], state: np.uint64
) -> np.uint64:
    """Fill `hands` with hands that share no card, and return the next random state."""
    used, seat = boards.cards[board], 0
    while seat < len(hands):
        state, bits = next_bits(state)
        hand = below(bits, len(boards.holes))
        free = used & boards.holes[hand] == 0
        hands[seat] = hand
        used |= boards.holes[hand] * np.uint64(free)
        seat += free
    return state


@inlined
def pot_share(
    boards: BoardBatch, board: int, hands: NDArray[np.int64], live: int, seat: int
) -> float:
    """The part of the pot that `seat`, which is one of `live`, wins."""
    own, best, ties = boards.scores[board, np.uint64(hands[np.uint64(seat)])], True, 0
    while live:
        score = boards.scores[board, np.uint64(hands[np.uint64(first_of(live))])]
        best, ties, live = best & (score <= own), ties + (score == own), live & live - 1
    return best / ties


@functools.cache
def _turns() -> tuple[Bytes, NDArray[np.float64], Bytes, NDArray[np.int64]]:
    """The canonical turns, their probabilities and, by which card came last, order and flop."""
    turns = canonical_boards(4)
    orders = [[(*t[:last], *t[last + 1 :], t[last]) for last in range(4)] for t in turns]
    flop_number = functools.cache(board_number)
    flops = [[flop_number(order[:3]) for order in each] for each in orders]
    counts = np.array(list(turns.values()))
    cards = np.array(list(turns), np.uint8)
    return cards, counts / counts.sum(), np.array(orders, np.uint8), np.array(flops)


@kernel
def _fill_flops(
    boards: BoardBatch, flop_buckets: Bytes, flops: NDArray[np.int64], hole_maps: NDArray[np.intp]
) -> None:
    for board in range(len(flops)):
        stored, renamed = flop_buckets[flops[board, 0]], hole_maps[flops[board, 1]]
        for hand in range(HOLE_COUNT):
            boards.buckets[board, 1, hand] = stored[renamed[hand]]


@kernel
def fill_rivers(boards: BoardBatch, measure: Yardstick, cards: Bytes, centres: Bytes) -> None:
    for board in range(len(cards)):
        features = river_features(measure, cards[board], boards.scores[board])
        buckets = nearest_centres(features, centres)
        for hand in range(HOLE_COUNT):
            boards.buckets[board, 3, hand] = buckets[hand]
        for street in range(1, 4):
            boards.textures[board, street] = texture_of(cards[board, : street + 2])
