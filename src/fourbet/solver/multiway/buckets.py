"""The card abstraction of full tables. A bucket means the same on every board of its street.

So a row that is split by the board's texture can start from what its parent has learned.
"""

import functools
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT, STARTING_HAND, holes_without
from fourbet.cards.isomorphism import HOLE_MAPS, canonical, canonical_boards
from fourbet.solver.abstraction.buckets import STARTING_HANDS
from fourbet.solver.abstraction.kmeans import fit_centres
from fourbet.solver.deck import Board
from fourbet.solver.multiway.strength import (
    FEATURES,
    WIDE_MEAN,
    Bytes,
    add_features,
    nearest_centres,
    pooled_features,
    river_features,
    texture_of,
    turn_features,
    yardstick,
)
from fourbet.workers import Progress

BUCKETS = (STARTING_HANDS, 96, 96, 48)  # by street

_BOARDS_SAMPLED, _HANDS_A_BOARD = 1500, 40


@dataclass(frozen=True, eq=False)
class TableAbstraction:
    """Boards are numbered as in `canonical_boards`, and cards renamed as `canonical` says."""

    flop_buckets: Bytes  # [flop, hand]: stored, being too slow to work out in play
    turn_centres: Bytes  # [bucket, feature]: a hand joins the nearest
    river_centres: Bytes

    def arrays(self) -> dict[str, Bytes]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @functools.lru_cache(maxsize=4096)  # noqa: B019 (a process holds only a few abstractions)
    def buckets(self, board: Board) -> tuple[int, Bytes]:
        """The board's texture, and each hand's bucket."""
        if not board:
            return 0, STARTING_HAND
        cards = np.array(board, np.uint8)
        if len(board) == 3:
            flop, renaming = board_number(board)
            buckets = self.flop_buckets[flop].take(HOLE_MAPS[renaming])
        elif len(board) == 4:
            buckets = nearest_centres(turn_features(yardstick(), cards), self.turn_centres)
        else:
            buckets = nearest_centres(_river_features(board), self.river_centres)
        return texture_of(cards), buckets


def learn_buckets(rng: np.random.Generator, progress: Progress) -> tuple[TableAbstraction, Bytes]:
    """A new abstraction, and its buckets [turn, hand], which only training needs."""
    flops, turns = canonical_boards(3), canonical_boards(4)
    on_turns = np.empty((len(turns), FEATURES, HOLE_COUNT), np.uint8)
    for number, turn in enumerate(turns):
        on_turns[number] = turn_features(yardstick(), np.array(turn, np.uint8))
        progress(number, len(turns))

    def on_turn(board: Board) -> Bytes:
        number, renaming = board_number(board)
        return np.asarray(on_turns[number].take(HOLE_MAPS[renaming], axis=1))

    @functools.cache
    def on_flop(board: Board) -> Bytes:
        sums = np.zeros((FEATURES, HOLE_COUNT), np.int32)
        for card in set(range(52)).difference(board):
            add_features(sums, on_turn((*board, card)))
        return pooled_features(sums, 47)

    centres = []
    for size, features in ((3, on_flop), (4, on_turn), (5, _river_features)):
        boards = [canonical(rng.permutation(52)[:size].tolist())[0] for _ in range(_BOARDS_SAMPLED)]
        points = np.concatenate([features(each).T[_likely_hands(each, rng)] for each in boards])
        weights = 32.0 + points[:, WIDE_MEAN]  # strong hands play the large pots
        centres.append(fit_centres(points, weights, BUCKETS[size - 2], rng))
    flop_buckets = np.stack([nearest_centres(on_flop(flop), centres[0]) for flop in flops])
    turn_buckets = np.stack([nearest_centres(features, centres[1]) for features in on_turns])
    return TableAbstraction(flop_buckets, centres[1], centres[2]), turn_buckets


def turn_buckets_of(abstraction: TableAbstraction) -> Bytes:
    """The same buckets [turn, hand] for a stored abstraction."""
    features = (
        turn_features(yardstick(), np.array(turn, np.uint8)) for turn in canonical_boards(4)
    )
    return np.stack([nearest_centres(each, abstraction.turn_centres) for each in features])


def board_number(board: Board) -> tuple[int, int]:
    """The number of a flop or a turn, and the renaming of suits that makes it canonical."""
    representative, renaming = canonical(board)
    return _numbers(len(board))[representative], renaming


@functools.cache
def _numbers(size: int) -> dict[Board, int]:
    return {board: number for number, board in enumerate(canonical_boards(size))}


def _river_features(board: Board) -> Bytes:
    return river_features(yardstick(), np.array(board, np.uint8), np.empty(HOLE_COUNT, np.uint16))


def _likely_hands(board: Board, rng: np.random.Generator) -> NDArray[np.int64]:
    """Hands drawn from the wide range, so that buckets are finest among those that get played."""
    weights = yardstick().ranges[WIDE_MEAN] * holes_without(board)
    return rng.choice(HOLE_COUNT, _HANDS_A_BOARD, p=weights / weights.sum())
