"""The card abstraction. A bucket is a board's texture together with a hand's cluster on it."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import STARTING_HAND
from fourbet.cards.isomorphism import CARD_MAPS, HOLE_MAPS, canonical, canonical_boards
from fourbet.cards.ranking import Ranking
from fourbet.jit import kernel
from fourbet.solver.abstraction.strength import StrengthMoments, river_moments, turn_moments
from fourbet.solver.deck import Board

STARTING_HANDS = 169


class Bucketing(Protocol):
    """Any card abstraction."""

    @property
    def sizes(self) -> Sequence[tuple[int, int]]:
        """By street: how many board textures there are, and how many hand clusters in each."""

    def buckets(self, board: Board) -> tuple[int, NDArray[np.uint8]]:
        """The board's texture, and each hand's cluster."""


@dataclass(frozen=True, eq=False)
class Abstraction:
    """Boards are numbered as in `canonical_boards`, and cards renamed as `canonical` says."""

    order: Ranking
    flop_textures: NDArray[np.uint16]  # [flop]
    flop_clusters: NDArray[np.uint8]  # [flop, hand]: stored, being too slow to work out in play
    turn_textures: NDArray[np.uint16]  # [flop, turn card]
    turn_centres: NDArray[np.uint8]  # [texture, cluster, 2]: a hand joins the nearest by moments
    river_textures: NDArray[np.uint16]  # [first four cards, river card]
    river_centres: NDArray[np.uint8]

    @functools.cached_property
    def sizes(self) -> list[tuple[int, int]]:
        flop = int(self.flop_textures.max()) + 1, int(self.flop_clusters.max()) + 1
        later = [(len(each), each.shape[1]) for each in (self.turn_centres, self.river_centres)]
        return [(1, STARTING_HANDS), flop, *later]

    def arrays(self) -> dict[str, NDArray[Any]]:
        """All its fields but `order`, by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    def buckets(self, board: Board) -> tuple[int, NDArray[np.uint8]]:
        """The board's texture, and each hand's cluster."""
        if not board:
            return 0, STARTING_HAND
        if len(board) == 3:
            flop, renaming = _number(board)
            return int(self.flop_textures[flop]), self.flop_clusters[flop].take(HOLE_MAPS[renaming])
        texture = int(self.textures_after(board[:-1])[board[-1]])
        if len(board) == 4:
            return texture, nearest(turn_moments(board, self.order), self.turn_centres[texture])
        return texture, nearest(river_moments(board, self.order), self.river_centres[texture])

    def textures_after(self, board: Board) -> NDArray[np.uint16]:
        """By the card that comes next: the texture of the turn or the river."""
        number, renaming = _number(board)
        textures = self.turn_textures if len(board) == 3 else self.river_textures
        return np.asarray(textures[number].take(CARD_MAPS[renaming]))


@kernel
def nearest(moments: StrengthMoments, centres: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Each hand's nearest centre, the first of those equally near."""
    best = np.full(moments.shape[1], 2**31 - 1, np.int32)
    for cluster in range(len(centres)):
        mean, deviation = np.int32(centres[cluster, 0]), np.int32(centres[cluster, 1])
        for hand in range(len(best)):
            across = np.int32(moments[0, hand] - mean)
            up = np.int32(moments[1, hand] - deviation)
            best[hand] = min(best[hand], np.int32((across * across + up * up) << 8 | cluster))
    return best.astype(np.uint8)


def _number(board: Board) -> tuple[int, int]:
    representative, renaming = canonical(board)
    return _numbers(len(board))[representative], renaming


@functools.cache
def _numbers(size: int) -> dict[Board, int]:
    return {board: number for number, board in enumerate(canonical_boards(size))}
