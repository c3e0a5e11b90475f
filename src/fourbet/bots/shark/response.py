"""The best response to a model of the opponent, by expectimax over all the betting to come.

From the turn on, it runs on the actual cards. Before that, the streets to come are played with
bands, which move as they do on an average board.
"""

import functools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.shark.bands import BAND_OF_GRADE, BANDS, EDGES, bands_on, drift
from fourbet.bots.shark.equities import river_grades
from fourbet.bots.shark.spots import DecisionPoint, Spots
from fourbet.bots.shark.walk import backward_values, forward_reach, river_transitions
from fourbet.cards.batch import score_holes
from fourbet.cards.holes import STARTING_HAND, hole_index
from fourbet.cards.notation import DECK, Cards
from fourbet.cards.ranking import Ranking
from fourbet.game.actions import FLOP, PREFLOP, RIVER, TURN
from fourbet.odds.random_hands import equity_against_random
from fourbet.solver.lanes import Floats

_RIVERS = 44  # that can come, once both hands are known
_SAMPLES = 500  # for our own equity after each turn card
_TINY = np.float32(1e-30)
_BEATS = np.sign(np.arange(BANDS) - np.arange(BANDS)[:, None]).astype(np.float32)  # [theirs, ours]

Lines = NDArray[np.int64]
# The values [line, close, case] where a street ends, from its lines and the reach there.
Ending = Callable[[Lines, Floats], Floats]


class Response:
    """For one seat against one policy. `all_in` is the shorter stack, in big blinds."""

    def __init__(
        self, spots: Spots, order: Ranking, seat: int, policy: Floats, all_in: float
    ) -> None:
        self._seat_trees, self._order = spots.seat_trees[seat], order
        self._policy, self._all_in = policy, all_in
        self._drift = drift(order)

    @functools.cached_property
    def expected_value(self) -> float:
        """The big blinds that a hand in this seat would win if the model were right."""
        return float(self._preflop[0][0, STARTING_HAND].mean())

    def values(self, spot: DecisionPoint, hole: Cards, board: Cards, weights: Floats) -> Floats:
        """The big blinds that we end the hand with after each node of this street, by node.

        `weights` is the opponent's range at the street's start. Each value is multiplied by the
        chance, up to a common factor, that the opponent's moves on this street lead there.
        """
        if spot.street == PREFLOP:
            return np.asarray(self._preflop[0][:, STARTING_HAND[hole_index(hole)]])
        bands, weights = bands_on(board, self._order), weights / weights.sum()
        reach = np.bincount(bands, weights, BANDS).astype(np.float32)
        if spot.street == FLOP:
            ending = self._drifting(FLOP, self._turn_prospects(hole, board))
        elif spot.street == TURN:
            ending = self._each_river(hole, board, weights, reach)
        else:
            scores = score_holes(board, self._order).astype(np.int32)
            leads = np.bincount(bands, weights * np.sign(scores[hole_index(hole)] - scores), BANDS)
            ending = self._showdown(np.array(leads / (reach + _TINY), np.float32)[:, None])
        return self._street(spot.street, np.array([spot.line]), reach[None], ending)[0, :, 0]

    @functools.cached_property
    def _preflop(self) -> Floats:
        """[1, node, starting hand]. It leaves out card removal, and so serves for every hand."""
        bands = bands_on((), self._order)
        reach = np.array(np.bincount(bands, minlength=BANDS) / len(bands), np.float32)
        ending = self._drifting(PREFLOP, self._drift.from_starting)
        return self._street(PREFLOP, np.zeros(1, np.int64), reach[None], ending)

    def _street(self, street: int, lines: Lines, reach: Floats, ending: Ending) -> Floats:
        seat_tree = self._seat_trees[street]
        folded, closed = forward_reach(seat_tree, lines, reach, self._policy, self._all_in)
        return backward_values(seat_tree, lines, folded, ending(lines, closed), self._all_in)

    def _next_lines(self, street: int, lines: Lines) -> Lines:
        tree = self._seat_trees[street].tree
        return (lines[:, None] + tree.stride * np.arange(len(tree.call_leaves))).ravel()

    def _drifting(self, street: int, prospects: Floats) -> Ending:
        """`prospects` [case, band] are the probabilities of our own band on the next street."""
        moves, following = self._drift.from_band, street + 1
        if following == RIVER:
            later = self._showdown(_BEATS)
        else:
            later = self._drifting(following, moves[following])

        def ending(lines: Lines, closed: Floats) -> Floats:
            reach = closed.reshape(-1, BANDS) @ moves[street]
            values = self._street(following, self._next_lines(street, lines), reach, later)[:, 0]
            return np.asarray(values @ prospects.T).reshape(*closed.shape[:2], -1)

        return ending

    def _each_river(self, hole: Cards, board: Cards, weights: Floats, reach: Floats) -> Ending:
        hand, finals = hole_index(hole), river_grades(board, self._order)
        finals, bands = finals[finals[:, hand] > 0], bands_on(board, self._order)
        moves, leads = river_transitions(finals, BAND_OF_GRADE, bands, weights, hand)
        edges = leads / (moves.sum(axis=1) + _TINY)
        moves /= _RIVERS * reach[:, None] + _TINY

        def ending(lines: Lines, closed: Floats) -> Floats:
            call_leaves = closed.shape[1]
            rivers = np.tile(self._next_lines(TURN, lines), len(finals))
            showdown = self._showdown(edges.repeat(call_leaves, axis=0)[:, :, None])
            values = self._street(RIVER, rivers, (closed @ moves).reshape(-1, BANDS), showdown)
            return np.asarray(values[:, 0].reshape(-1, 1, call_leaves, 1).sum(axis=0))

        return ending

    def _showdown(self, edges: Floats) -> Ending:
        """`edges` [band, case], or one such for each line: our chance to win less that to lose."""
        tree = self._seat_trees[RIVER].tree

        def ending(lines: Lines, closed: Floats) -> Floats:
            stakes = np.minimum(tree.stake[tree.call_leaves, lines[:, None], None], self._all_in)
            return np.ascontiguousarray(stakes * (closed @ edges))

        return ending

    def _turn_prospects(self, hole: Cards, flop: Cards) -> Floats:
        equities = [
            equity_against_random(
                hole, (*flop, card), 1, seed=card, samples=_SAMPLES, order=self._order
            )
            for card in DECK
            if card not in hole + flop
        ]
        return np.array([np.histogram(equities, EDGES)[0] / len(equities)], np.float32)
