"""The game after the flop by plain recursion, with a matrix for every showdown."""

import numpy as np

from fourbet.cards.batch import score_holes
from fourbet.cards.holes import HOLDS, holes_without


class PlainGame:
    """Only `holes` are ever dealt. `policy(board, history)` is [hole, action], for all holes."""

    def __init__(self, start, holes, policy, extra=0.0):
        self.start, self.holes, self.policy, self.extra = start, holes, policy, extra
        held = HOLDS[:, holes].astype(float)
        self.compatible = held.T @ held == 0

    def cfv(self, betting, board, position, reach, choose=None):
        """The chips that each hand wins from the opposing `reach`.

        `choose(board, history, values)` takes the place of the player's own policy.
        """
        seat, live = (self.start.seat + position) % 2, holes_without(board)[self.holes]
        if betting.seat is None:
            if betting.history.endswith("f"):
                margins = np.full(
                    self.compatible.shape, 1 if betting.spent[seat] > min(betting.spent) else -1
                )
            else:
                scores = score_holes(board, betting.rules.showdown)[self.holes].astype(int)
                margins = np.sign(scores[:, None] - scores)
            return (
                live * (margins * self.compatible @ reach) * (min(betting.spent) + self.extra / 2)
            )
        if len(board) < betting.street + 2:
            boards = [(*board, card) for card in range(52) if card not in board]
            dealt = ((each, reach * holes_without(each)[self.holes]) for each in boards)
            total = sum(self.cfv(betting, each, position, left, choose) for each, left in dealt)
            return total / (len(boards) - 4)
        history = betting.history.removeprefix(self.start.history)
        probs = self.policy(board, history)[self.holes]
        values = np.full((len(self.holes), 3), np.nan)
        for action in betting.legal_actions()[not betting.to_call :]:
            place = "fcr".index(action)
            onward = reach if betting.seat == seat else reach * probs[:, place]
            values[:, place] = self.cfv(betting.after(action), board, position, onward, choose)
        if betting.seat != seat:
            return np.nansum(values, axis=1)
        return choose(board, history, values) if choose else np.nansum(values * probs, axis=1)


def best(board, history, values):
    return np.nanmax(values, axis=1)
