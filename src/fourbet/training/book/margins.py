"""How the starting hands fare against each other all in, over some boards or all of them."""

import functools
import itertools
import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.batch import fill_hole_scores
from fourbet.cards.holes import HOLES, STARTING_HAND
from fourbet.cards.isomorphism import canonical_boards
from fourbet.cards.ranking import Ranking
from fourbet.cards.tables import Tables, load_tables
from fourbet.jit import kernel
from fourbet.solver.abstraction.strength import RIVER_HANDS, sort_by_score
from fourbet.solver.book.preflop import STARTING_HANDS, Table
from fourbet.solver.deck import Board


@functools.cache
def all_in_margins(ranking: Ranking) -> Table:
    """[starting hand, starting hand]: wins less losses, summed over the ways to deal the two."""
    return _margins(canonical_boards(5).items(), ranking) / math.comb(48, 5)


def flop_margins(flop: Board, ranking: Ranking) -> Table:
    """The same, once that flop is dealt."""
    runouts = itertools.combinations(set(range(52)).difference(flop), 2)
    return _margins(((flop + runout, 1) for runout in runouts), ranking) / math.comb(45, 2)


def _margins(boards: Iterable[tuple[Board, int]], ranking: Ranking) -> Table:
    wins, tables = np.zeros((STARTING_HANDS, STARTING_HANDS)), load_tables(ranking)
    for board, count in boards:
        wins += count * board_wins(tables, HOLES, STARTING_HAND, np.array(board, np.uint8))
    return np.asarray(wins - wins.T)


@kernel
def board_wins(
    tables: Tables, holes: NDArray[np.uint8], cells: NDArray[np.uint8], board: NDArray[np.uint8]
) -> NDArray[np.int32]:
    """[winner, loser] by starting hand, on one board."""
    scores = np.empty(len(holes), np.uint16)
    fill_hole_scores(tables, holes, board, scores)
    order = sort_by_score(scores)[len(holes) - RIVER_HANDS :]
    wins = np.zeros((STARTING_HANDS, STARTING_HANDS), np.int32)
    weaker, by_card = np.zeros(STARTING_HANDS, np.int32), np.zeros((52, STARTING_HANDS), np.int32)
    counted = 0
    for hand in order:
        while scores[order[counted]] < scores[hand]:
            beaten = order[counted]
            weaker[cells[beaten]] += 1
            by_card[holes[beaten, 0], cells[beaten]] += 1
            by_card[holes[beaten, 1], cells[beaten]] += 1
            counted += 1
        row, first, second = wins[cells[hand]], by_card[holes[hand, 0]], by_card[holes[hand, 1]]
        for cell in range(STARTING_HANDS):
            row[cell] += weaker[cell] - first[cell] - second[cell]
    return wins
