"""The features by which hands are bucketed at a full table, and the textures of boards.

Players who enter a pot there hold far better than random cards. So a hand's strength on the river
is measured against a wide range and against a tight one, and before the river it is described by
the mean of each and by the spread of the first, which tells a draw from a made hand. All of it is
integer arithmetic, so that every machine puts a hand in the same bucket.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.batch import fill_hole_scores
from fourbet.cards.holes import HOLE_COUNT, HOLES
from fourbet.cards.ranges import parse_range
from fourbet.cards.tables import Tables, load_tables
from fourbet.jit import inlined, kernel
from fourbet.solver.abstraction.strength import RIVER_HANDS, STRENGTH, sort_by_score

WIDE_MEAN, TIGHT_MEAN, SPREAD = range(3)  # the spread is twice the standard deviation
FEATURES = 3

Bytes = NDArray[np.uint8]

_DEFENDS = "22+,A2+,K2s+,K7o+,Q2s+,Q8o+,J5s+,J8o+,T6s+,T8o+,96s+,98o,85s+,87o,75s+,64s+,54s"
_OPENS_EARLY = "55+,A7s+,ATo+,K9s+,KJo+,QTs+,JTs"
_TEN, _QUEEN, _ACE = 8, 10, 12


class Yardstick(NamedTuple):
    """What kernels need to measure strength."""

    tables: Tables
    holes: Bytes
    ranges: NDArray[np.int32]  # [wide or tight, hand]: weights


@functools.cache
def yardstick() -> Yardstick:
    defends, opens = (parse_range(text) > 0 for text in (_DEFENDS, _OPENS_EARLY))
    ranges = np.array([1 + 4 * defends, 1 + 3 * defends + 36 * opens], np.int32)
    return Yardstick(load_tables(), HOLES, ranges)


@kernel
def river_features(measure: Yardstick, board: Bytes, scores: NDArray[np.uint16]) -> Bytes:
    """[feature, hand], zero for the hands that the board blocks. It also fills `scores`."""
    fill_hole_scores(measure.tables, measure.holes, board, scores)
    order = sort_by_score(scores)[HOLE_COUNT - RIVER_HANDS :]  # blocked hands score zero
    features = np.zeros((FEATURES, HOLE_COUNT), np.uint8)
    # For each place in the order, where its run of tied hands starts and stops.
    starts, stops = np.zeros(RIVER_HANDS, np.uint32), np.full(RIVER_HANDS, RIVER_HANDS, np.uint32)
    for place in range(1, RIVER_HANDS):
        tied = scores[order[place]] == scores[order[place - 1]]
        starts[place] = starts[place - 1] if tied else place
    for place in range(RIVER_HANDS - 2, -1, -1):
        stops[place] = stops[place + 1] if starts[place + 1] <= place else place + 1
    weaker = np.zeros(RIVER_HANDS + 1, np.int64)
    for feature in (WIDE_MEAN, TIGHT_MEAN):
        weights, total = measure.ranges[feature], 0
        for place in range(RIVER_HANDS):
            total += weights[order[place]]
            weaker[place + 1] = total
        scale = (RIVER_HANDS << 32) // total
        for place in range(RIVER_HANDS):
            ahead = 2 * total - weaker[starts[place]] - weaker[stops[place]]
            features[feature, order[place]] = STRENGTH[np.uint64(ahead * scale >> 32)]
    return features


@kernel
def turn_features(measure: Yardstick, turn: Bytes) -> Bytes:
    board, scores = np.zeros(5, np.uint8), np.empty(HOLE_COUNT, np.uint16)
    for place in range(4):
        board[place] = turn[place]
    sums = np.zeros((FEATURES, HOLE_COUNT), np.int32)
    for card in range(52):
        if card != turn[0] and card != turn[1] and card != turn[2] and card != turn[3]:
            board[4] = card
            add_features(sums, river_features(measure, board, scores))
    return pooled_features(sums, 46)


@kernel
def add_features(sums: NDArray[np.int32], features: Bytes) -> None:
    """Add the features after one more card to `sums`, whose spreads are sums of squares."""
    for hand in range(HOLE_COUNT):
        mean, spread = np.int32(features[WIDE_MEAN, hand]), np.int32(features[SPREAD, hand])
        sums[WIDE_MEAN, hand] += mean
        sums[TIGHT_MEAN, hand] += features[TIGHT_MEAN, hand]
        sums[SPREAD, hand] += 4 * mean * mean + spread * spread


@kernel
def pooled_features(sums: NDArray[np.int32], cards: int) -> Bytes:
    """The features before a card, from the sums over the `cards` that each hand can meet."""
    features = np.empty((FEATURES, HOLE_COUNT), np.uint8)
    for hand in range(HOLE_COUNT):
        total = np.int64(sums[WIDE_MEAN, hand])
        variance = int(cards * np.int64(sums[SPREAD, hand]) - 4 * total * total)
        spread = int(np.sqrt(max(variance, 0)))
        features[WIDE_MEAN, hand] = (total + cards // 2) // cards
        features[TIGHT_MEAN, hand] = (sums[TIGHT_MEAN, hand] + cards // 2) // cards
        features[SPREAD, hand] = min((spread + cards // 2) // cards, 255)
    return features


@kernel
def nearest_centres(features: Bytes, centres: Bytes) -> Bytes:
    """Each hand's nearest row of `centres`, the first of those equally near."""
    best = np.full(HOLE_COUNT, 2**31 - 1, np.int32)
    for bucket in range(len(centres)):
        x, y, z = centres[bucket, 0], centres[bucket, 1], centres[bucket, 2]
        for hand in range(HOLE_COUNT):
            distance = (
                _squared(features[0, hand], x)
                + _squared(features[1, hand], y)
                + _squared(features[2, hand], z)
            )
            best[hand] = min(best[hand], np.int32(distance << 8 | bucket))
    return best.astype(np.uint8)


@inlined
def _squared(first: np.uint8, second: np.uint8) -> np.int32:
    difference = np.int32(np.int32(first) - np.int32(second))
    return np.int32(difference * difference)


@kernel
def texture_of(board: Bytes) -> int:
    """One of 24 kinds of flop or, from the turn on, of board and last card."""
    ranks = suits = earlier_ranks = top = 0
    for card in board:
        earlier_ranks = ranks
        ranks |= 1 << (card >> 2)
        suits += 1 << 4 * (card & 3)
        top = max(top, int(card >> 2))
    suited = max(suits & 15, suits >> 4 & 15, suits >> 8 & 15, suits >> 12)
    paired = _bit_count(ranks) < len(board)
    connected, with_low_ace = 0, ranks << 1 | ranks >> _ACE
    for low in range(10):
        connected = max(connected, _bit_count(with_low_ace >> low & 31))
    if len(board) == 3:
        height = int(top >= _TEN) + int(top >= _QUEEN) + int(top == _ACE)
        shape = 1 if paired else 2 if connected == 3 or suited == 3 else 0
        return 6 * height + 2 * shape + int(suited > 1)
    last = int(board[len(board) - 1])
    if suits >> 4 * (last & 3) & 15 >= 3:
        change = 3  # it makes a flush possible, or likelier
    elif ranks == earlier_ranks:
        change = 2  # it pairs the board
    else:
        change = int(1 << (last >> 2) > earlier_ranks)  # an overcard, or a blank
    wet = connected >= 4 or suited >= 3 + int(change == 3)
    return 8 * (int(top >= _QUEEN) + int(top == _ACE)) + 2 * change + int(wet)


@inlined
def _bit_count(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & (bits - 1), count + 1
    return count
