"""The best response to champion, which searches many lines at once and so is measured quickly.

The responder sees the real cards. On the river it first meets the plan of the turn's search, which
costs little. Then the river is searched as in play, and the difference is added. A line that
champion takes very seldom is searched only now and then, and its difference weighted up to match.
"""

from typing import NamedTuple

import numpy as np

from fourbet.game.actions import TURN
from fourbet.solver.best_response.by_line import LineResponder
from fourbet.solver.best_response.responder import Response
from fourbet.solver.deck import Board, holdem
from fourbet.solver.lanes import NARROW, Floats, aligned_zeros, padded
from fourbet.solver.search.boards import Boards, CardAbstraction, new_boards
from fourbet.solver.search.lines import Lines
from fourbet.solver.search.regrets import BEST_RESPONSE, Traversal
from fourbet.solver.search.resolver import Resolver
from fourbet.solver.search.resolving import Search, river_plan, search_river
from fourbet.solver.search.subgame import shared_boards
from fourbet.solver.search.tables import by_block

ALWAYS_SEARCHED = 0.01  # of champion's hands, on a line to the river


class _TurnResponse(NamedTuple):
    """Each field is [hole, line], where the last two have the river's lines."""

    values: Floats  # the responder's
    onward: Floats  # champion's reach
    following: Floats  # the responder's values, over all the rivers


class SearchResponder(LineResponder):
    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver.rules, holdem(resolver.rules.showdown), resolver)
        self.resolver = resolver

    def respond_from(self, board: Board, reach: Floats) -> Response:
        if self.deck.street(board) != TURN:
            return super().respond_from(board, reach)
        street, rng = self.streets[TURN], np.random.default_rng(board)
        exact = new_boards(board, self.rules.showdown, CardAbstraction())
        values = np.zeros_like(reach)
        leaves = max(len(street.tree.call_leaves), 3)
        onward, following = np.zeros((2, 2, len(reach[0]), leaves, reach.shape[2]), np.float32)
        for seat in range(2):
            played = np.flatnonzero(reach[seat].any(axis=0))
            for lines in (
                np.split(played, range(NARROW, len(played), NARROW)) if len(played) else ()
            ):
                names = [str(street.lines[line]) for line in lines]
                search = self.resolver.search_turn(board, names, seat)
                response = self._respond_to(search, exact, reach[seat][:, lines], rng)
                values[1 - seat][:, lines] = response.values
                for whole, part in (
                    (onward[seat], response.onward),
                    (following[1 - seat], response.following),
                ):
                    by_leaf = part.reshape(len(part), -1, len(lines))
                    whole[:, : by_leaf.shape[1], lines] = by_leaf
        gains = self._gain(TURN, reach, values), self._gain(TURN, onward, following)
        return Response(values, np.array(gains))

    def _respond_to(
        self, search: Search, exact: Boards, reach: Floats, rng: np.random.Generator
    ) -> _TurnResponse:
        turn, hands = search.subgame.solver.seen_as(exact), exact.hands[0][0]
        traversal, count = Traversal(1 - search.position, BEST_RESPONSE), len(turn.lines.following)
        between = turn.down(traversal, hands.merge(reach))
        turn.following[0].walk(traversal, between.onward, between.following)
        live = self.deck.live(exact.cards[0])[:, None]
        onward = between.onward[hands.column_of, :count] * live
        probs = np.minimum(onward.sum(axis=0) / live.sum() / ALWAYS_SEARCHED, 1)
        lanes = np.flatnonzero(rng.random(count) < probs)
        if len(lanes) and self.resolver.effort.river:
            saved = self._saved_by_searching(search, exact, lanes.tolist(), onward[:, lanes])
            between.following[:, lanes] -= saved[hands.holes] / probs[lanes]
        values = aligned_zeros(len(hands.holes), turn.lines.lanes)
        turn.up(traversal, between, values)
        following = between.following[hands.column_of, :count] * live
        return _TurnResponse(values[hands.column_of, : reach.shape[1]] * live, onward, following)

    def _saved_by_searching(
        self, turn: Search, exact: Boards, lanes: list[int], reach: Floats
    ) -> Floats:
        """[hole, line]: what the responder wins from the plan, less that from the searches."""
        lines = Lines([turn.subgame.lines.following.starts[lane] for lane in lanes])
        traversal, saved = Traversal(1 - turn.position, BEST_RESPONSE), np.zeros_like(reach)
        searches: dict[int, Search] = {}
        for board in exact.following[0].cards:
            kind = turn.subgame.boards.next_board[board[4]]
            if kind not in searches:
                searches[kind] = search_river(
                    turn, board[4], lines, lanes, self.resolver.effort.river
                )
            boards = shared_boards(board, self.rules.showdown, CardAbstraction())
            hands, live = boards.hands[0][0], self.deck.live(board)[:, None]
            river = searches[kind].subgame.solver.seen_as(boards)
            table = river.averages[turn.position][:, 0]
            for sign, probs in (
                (1, river_plan(turn, board[4], lanes)),
                (-1, searches[kind].probs[turn.position]),
            ):
                table[:] = by_block(probs)
                values = aligned_zeros(len(hands.holes), padded(len(lanes), NARROW))
                river.walk(traversal, hands.merge(reach * live), values)
                saved[hands.holes] += sign * values[:, : len(lanes)]
        return np.asarray(saved / self.deck.deals_into(TURN + 1))
