"""A query to the calculator, parsed and checked: ranges, a board and dead cards."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT, HOLES, hole_index, holes_without
from fourbet.cards.notation import DECK, Cards, CardsLike, format_cards, parse_cards, parse_hole
from fourbet.cards.ranges import Weights, parse_range
from fourbet.cards.ranking import Ranking
from fourbet.errors import MalformedError
from fourbet.odds.dealing import BOARD_SIZE

MAX_PLAYERS = 10

RangeLike = CardsLike | NDArray[np.floating]
"""A range as text, two cards, or a weight for each combo in HOLES."""


class Query(NamedTuple):
    names: tuple[str, ...]
    weights: Weights  # [player, hole], at most 1; zero where a known card blocks the combo
    board: Cards
    dead: Cards
    unseen: Cards  # neither face up, dead, nor in a player's only hand
    order: Ranking

    @property
    def sizes(self) -> list[int]:
        """How many combos each player may hold."""
        return [int(np.count_nonzero(row)) for row in self.weights]

    @property
    def missing(self) -> int:
        """How many cards the board has yet to get."""
        return BOARD_SIZE - len(self.board)


def read_query(
    hands: Sequence[RangeLike],
    board: CardsLike,
    dead: CardsLike,
    players: int | None,
    order: Ranking,
) -> Query:
    """Seats that `hands` leaves empty get random hands."""
    players = max(len(hands), 2) if players is None else players
    require_table_size(players)
    if players < len(hands):
        raise MalformedError(f"{len(hands)} hands do not fit {players} players. Seat more players.")
    face_up, out = parse_cards(board), parse_cards(dead)
    if len(face_up) > BOARD_SIZE:
        raise MalformedError(f"A board has at most five cards, not {len(face_up)}.")
    parse_cards(face_up + out)
    if len(out) > (spare := len(DECK) - BOARD_SIZE - 2 * players):
        raise MalformedError(
            f"{len(out)} dead cards leave too few to deal. {players} players can spare {spare}."
        )
    names, rows = zip(
        *map(_read_range, [*hands, *["random"] * (players - len(hands))]), strict=True
    )
    weights = np.array(rows)
    unseen = _remove_known_cards(names, weights, face_up + out)
    return Query(names, weights / weights.max(axis=1, keepdims=True), face_up, out, unseen, order)


def require_table_size(players: int) -> None:
    if not 2 <= players <= MAX_PLAYERS:
        raise MalformedError(f"Odds are for 2 to {MAX_PLAYERS} players, not {players}.")


def _read_range(hand: RangeLike) -> tuple[str, Weights]:
    if isinstance(hand, str):
        return hand.strip(), parse_range(hand)
    if isinstance(hand, np.ndarray) and hand.shape == (HOLE_COUNT,):
        if not (np.isfinite(hand).all() and hand.min() >= 0 and hand.any()):
            raise MalformedError("A range's weights are finite, from 0 up, and not all 0.")
        return "weighted range", hand.astype(np.float64)
    hole = parse_hole(hand)
    return format_cards(hole), (np.arange(HOLE_COUNT) == hole_index(hole)).astype(np.float64)


def _remove_known_cards(names: Sequence[str], weights: Weights, known: Cards) -> Cards:
    """Apply card removal to `weights`, and return the cards whose place is unknown."""
    taken, undecided = list(known), list(range(len(names)))
    while True:
        for player in undecided:
            _remove(names[player], weights[player], taken)
        certain = [player for player in undecided if np.count_nonzero(weights[player]) == 1]
        if not certain:
            return tuple(card for card in DECK if card not in taken)
        undecided.remove(certain[0])
        taken += [DECK[card] for card in HOLES[weights[certain[0]].argmax()]]


def _remove(name: str, weights: Weights, taken: Sequence[int]) -> None:
    free = holes_without(taken)
    if not weights[free].any():
        needed = HOLES[weights > 0]
        blockers = format_cards(card for card in taken if card in needed)
        raise MalformedError(
            f"{name} cannot be dealt: it needs {blockers}, already on the board, dead or in "
            "another hand. A deck has one of each card."
        )
    weights[~free] = 0
