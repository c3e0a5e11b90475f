"""The best response to a bot that searches, for which each line to the turn costs a search."""

import numpy as np

from fourbet.game.actions import TURN
from fourbet.solver.best_response.responder import Responder, Response
from fourbet.solver.deck import Board
from fourbet.solver.lanes import LANES, Floats


class LineResponder(Responder):
    """From the turn on, it finishes with one line before it asks about the next."""

    def sample(self, board: Board, rng: np.random.Generator) -> Response:
        """Estimate the gains from one line to the flop or the turn, drawn by its chance."""
        start = board[: self.deck.board_sizes[TURN]]
        reach = self.reach(start)
        probs = np.maximum(
            (reach[0] * self.deck.unblocked_reach(reach[1])).sum(axis=0, dtype=float), 0
        )
        if not probs.any():
            return Response(reach, np.zeros((len(self.streets) - self.deck.street(board), 2)))
        probs /= probs.sum()
        line = int(rng.choice(len(probs), p=probs))
        responder: Responder = self
        if self.deck.street(board) <= TURN:
            reach[:, :, np.arange(len(probs)) != line] = 0
        else:
            responder, reach = self._within(line), _only(reach, line)
        if board != start:
            reach = responder.advance(start, reach) * self.deck.live(board)[:, None]
        values, gains = responder.respond_from(board, reach)
        return Response(values, gains / probs[line])

    def respond_from(self, board: Board, reach: Floats) -> Response:
        if self.deck.street(board) != TURN:
            return super().respond_from(board, reach)
        values, gains = np.zeros_like(reach), np.zeros((2, 2))
        for line in np.flatnonzero(reach.any(axis=(0, 1))).tolist():
            response = self._within(line).respond_from(board, _only(reach, line))
            values[:, :, line] = response.values[:, :, 0]
            gains += response.gains
        return Response(values, gains)

    def _within(self, line: int) -> Responder:
        *earlier, turn, river = self.streets
        onward = [place * turn.tree.stride + line for place in range(len(turn.tree.call_leaves))]
        streets = (*earlier, turn.narrowed([line]), river.narrowed(onward))
        return Responder(self.rules, self.deck, self.source, streets)


def _only(reach: Floats, line: int) -> Floats:
    narrow = np.zeros((*reach.shape[:2], LANES), np.float32)
    narrow[:, :, 0] = reach[:, :, line]
    return narrow
