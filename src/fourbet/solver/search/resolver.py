"""The blueprint before the turn, and from there on the search, as one Strategy."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fourbet.cards.batch import score_holes
from fourbet.cards.holes import HOLE_COUNT, holes_without
from fourbet.solver.blueprint import Blueprint
from fourbet.solver.deck import Board
from fourbet.solver.lanes import LANES, Floats
from fourbet.solver.search.passage import BUCKETS
from fourbet.solver.search.river import River
from fourbet.solver.search.subgame import Subgame
from fourbet.solver.search.turn import Turn
from fourbet.solver.strategy import Grouped
from fourbet.solver.tree import ACTIONS, betting_tree, split_history

_EVERY_HAND = np.arange(HOLE_COUNT)


class Effort(NamedTuple):
    """Iterations of each street's search."""

    turn: int
    river: int  # with none, the river is played as the turn's search planned it


class Resolver:
    """A seat searches once a street, and its answer covers every hand and all that street's play.

    So its play never depends on the hand that it holds. It is for one thread at a time.
    """

    def __init__(
        self, blueprint: Blueprint, effort: Effort, out_of_time: Callable[[], bool] = lambda: False
    ) -> None:
        self.blueprint, self.effort = blueprint, effort
        self._tree = betting_tree(blueprint.rules)
        self._out_of_time = out_of_time
        self._turn = functools.lru_cache(maxsize=2)(self._search_turn)
        self._river = functools.lru_cache(maxsize=32)(self._search_river)

    def strategy(self, board: Board, histories: Sequence[str]) -> Grouped:
        if len(board) < 4:
            return self.blueprint.strategy(board, histories)
        if len(board) == 5 and not self.effort.river:
            return self._as_planned(board, histories)
        probs = [self.subgame(board, history).probs(history) for history in histories]
        return Grouped(_EVERY_HAND, np.stack(probs))

    def without_river_search(self) -> "Resolver":
        """A weaker player, which costs a hundredth as much to measure."""
        return Resolver(self.blueprint, self.effort._replace(river=0))

    def subgame(self, board: Board, history: str) -> Subgame:
        """The search behind a decision on the turn or the river."""
        seat, line = self._tree[len(board) - 2].seat(history), split_history(history)[0]
        return (self._turn if len(board) == 4 else self._river)(_in_order(board), line, seat)

    def ranges(self, board: Board, history: str) -> Floats:
        """[seat, hole]: how likely each hand is to have played so, as the seat to act sees it."""
        if len(board) < 4:
            return self._blueprint_ranges(board, history)
        return self.subgame(board, history).ranges(split_history(history)[1])

    def _blueprint_ranges(self, board: Board, history: str) -> Floats:
        ranges = np.ones((2, HOLE_COUNT), np.float32) * holes_without(board)
        for place, move in enumerate(history):
            if move in ACTIONS:
                before = history[:place]
                street = before.count("/")
                groups, probs = self.blueprint.strategy(board[: 3 * street], [before])
                ranges[self._tree[street].seat(before)] *= probs[0, groups, ACTIONS.index(move)]
        return ranges

    def _search_turn(self, board: Board, line: str, seat: int) -> Turn:
        ranges = self._blueprint_ranges(board, line)
        turn = Turn(self.blueprint, board, self._tree[2].lines.index(line), seat, ranges)
        turn.solve(self.effort.turn, self._out_of_time)
        return turn

    def _search_river(self, board: Board, line: str, seat: int) -> River:
        turn_line, path = split_history(line[:-1])
        turn, number = self._turn(board[:4], turn_line, seat), self._tree[3].lines.index(line)
        plan = turn.river_plan(board[4], number).take(turn.buckets(board[4]), axis=2)
        scores = score_holes(board, order=self.blueprint.rules.showdown)
        river = River(turn.river_form, number, seat, scores, turn.ranges(path), plan)
        river.solve(self.effort.river, self._out_of_time)
        return river

    def _as_planned(self, board: Board, histories: Sequence[str]) -> Grouped:
        street, turn_board = self._tree[3], _in_order(board[:4])
        rows = np.array([street.index[history] for history in histories])
        lines, nodes = street.decision_lines[rows], street.decision_nodes[rows]
        seats = street.tree.actor[street.tree.first_child[nodes]]
        plans = np.zeros((len(rows), LANES, BUCKETS), np.float32)
        for line, seat in sorted(set(zip(lines.tolist(), seats.tolist(), strict=True))):
            turn = self._turn(turn_board, split_history(street.lines[line][:-1])[0], seat)
            plans[(lines == line) & (seats == seat)] = turn.river_plan(board[4], line)[seat]
        moves = turn.river_form.sequences[street.children[nodes], seats[:, None]]
        probs = np.take_along_axis(plans, moves[..., None], axis=1) * street.legal[rows, :, None]
        return Grouped(turn.buckets(board[4]), probs.transpose(0, 2, 1))


def _in_order(board: Board) -> Board:
    return (*sorted(map(int, board[:3])), *map(int, board[3:]))
