"""Score many hands at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fourbet.cards.evaluator import EMPTY_KEY
from fourbet.cards.holes import HOLES
from fourbet.cards.notation import DECK
from fourbet.cards.ranking import Ranking
from fourbet.cards.rows import narrow, score_rows
from fourbet.cards.tables import Tables, hole_score, load_tables
from fourbet.errors import MalformedError
from fourbet.jit import kernel


def evaluate_many(hands: ArrayLike) -> NDArray[np.uint16]:
    """`evaluate` for each row of an array of card numbers, with five to seven columns.

    Rows are checked, for repeated cards too. A contiguous array of `uint8` is the fastest.
    """
    cards = _as_bytes(hands)
    scores = np.empty(len(cards), np.uint16)
    if not score_rows(load_tables(), cards.reshape(-1), cards.shape[1], scores):
        raise _bad_row(cards)
    return scores


def score_holes(board: Sequence[int], order: Ranking = "poker") -> NDArray[np.uint16]:
    """`showdown_score` of every combo in HOLES on three to five cards; 0 for a blocked combo."""
    scores = np.empty(len(HOLES), np.uint16)
    fill_hole_scores(load_tables(order), HOLES, np.array(board, np.uint8), scores)
    return scores


@kernel
def fill_hole_scores(
    tables: Tables, holes: NDArray[np.uint8], board: NDArray[np.uint8], scores: NDArray[np.uint16]
) -> None:
    key, mask = np.uint64(EMPTY_KEY), np.uint64(0)
    for card in board:
        key += tables.keys[card]
        mask += tables.masks[card]
    for hole in range(len(holes)):
        first, second = holes[hole, 0], holes[hole, 1]
        blocked = mask & (tables.masks[first] | tables.masks[second])
        scores[hole] = 0 if blocked else hole_score(tables, key, mask, first, second)


def _as_bytes(hands: ArrayLike) -> NDArray[np.uint8]:
    try:
        numbers = np.asarray(hands)
    except ValueError:  # rows of different lengths
        numbers = np.empty(0)
    if numbers.ndim != 2 or not 5 <= numbers.shape[1] <= 7 or numbers.dtype.kind not in "iu":
        raise MalformedError(
            "Give an array of integers with a row of five to seven cards per hand."
        )
    numbers = np.ascontiguousarray(numbers, numbers.dtype.newbyteorder("="))
    if numbers.itemsize == 1:
        return numbers.view(np.uint8)
    cards = np.empty(numbers.shape, np.uint8)
    narrow(numbers.reshape(-1), cards.reshape(-1))
    return cards


def _bad_row(cards: NDArray[np.uint8]) -> MalformedError:
    ordered = np.sort(cards, axis=1)
    if len(rows := np.flatnonzero(ordered[:, -1] > 51)):
        return MalformedError(f"Row {rows[0]} holds a number that is no card. Use 0 to 51.")
    row, place = np.argwhere(ordered[:, 1:] == ordered[:, :-1])[0]
    card = DECK[ordered[row, place]]
    return MalformedError(f"Row {row} holds {card} ({card:d}) twice. A deck has one of each.")
