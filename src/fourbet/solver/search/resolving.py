"""One player's searches of the turn and the river, for any number of lines at once."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import thread_time
from typing import NamedTuple

import numpy as np

from fourbet.cards.ranking import Ranking
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats
from fourbet.solver.search.boards import CardAbstraction
from fourbet.solver.search.gadget import new_gadget
from fourbet.solver.search.hands import flush_suits
from fourbet.solver.search.lines import Decision, Lines
from fourbet.solver.search.regrets import BEST_RESPONSE
from fourbet.solver.search.subgame import (
    MERGED,
    Subgame,
    by_hole,
    merged_reach,
    scaled_reach,
    shared_boards,
)
from fourbet.solver.search.tables import by_action, by_block, by_line, path_probs, trembling

_RIVER_BUCKETS = 32  # beneath a search of the turn
# How much of a uniform range is added to the searcher's own range, and to the opponent's.
_TURN_FLOORS, _RIVER_FLOORS = (0.002, 0.05), (3e-4, 0.005)
_TREMBLE = 0.002  # so that the answer is sound after an action that the opponent should never take
_MAX_FOLLOW = 0.5  # of the opponent's range on the turn, for the river's gadget
_BATCH = 25  # iterations
_ADVICE_ITERATIONS = 400  # advice has no time limit
_RAREST = 0.001  # an action that is played less is what is left of the first iterations


class Effort(NamedTuple):
    """Iterations of each street's search."""

    turn: int
    river: int


@dataclass(eq=False)
class Search:
    """A finished search, and the strategy that it gives."""

    subgame: Subgame
    ranking: Ranking
    position: int  # of the player who searched

    def __post_init__(self) -> None:
        self.reach = [self.subgame.mean_reach(position) for position in range(2)]
        self.probs = [self.subgame.probs(position, _RAREST) for position in range(2)]
        for probs, table in zip(self.probs, self.subgame.solver.averages, strict=True):
            table[:, 0] = by_block(probs)

    def policy(self, path: str) -> Floats:
        """[hole, action] for the player to act after `path`, on the first line."""
        decision = Decision.after(path)
        by_column = by_action(self.probs[decision.position][:, :, 0], decision)
        return by_column[self.subgame.boards.hands[0][decision.position].column_of]

    def ranges(self, paths: Sequence[str]) -> Floats:
        """[position, hole, line]: the ranges after each path in turn, on all the lines."""
        subgame = self.subgame

        def after(position: int) -> Floats:
            root, probs = self.reach[position][:, : len(subgame.lines)], self.probs[position]
            if position != self.position:
                probs = trembling(
                    probs, subgame.lines.stakes.may_raise[position], subgame.solver.tremble
                )
            reach = [root * path_probs(probs, position, path) for path in paths]
            return by_hole(subgame.boards, position, np.hstack(reach))

        return np.stack([after(0), after(1)])

    def values(self, path: str) -> Floats:
        """[hole, action]: the big blinds that the searcher expects to win in the whole hand."""
        opponent = 1 - self.position
        root, opposing = self.reach[opponent], self.ranges([path])[opponent]
        return self.subgame.action_values(Decision.after(path), root, opposing, self.ranking)

    @functools.cached_property
    def onward_ranges(self) -> Floats:
        """[position, hole, next street's line]"""
        return self.ranges(self.subgame.lines.call_paths)


def clock(seconds: float) -> Callable[[], bool]:
    """A function that says whether one more batch, as long as the last, would overrun that time."""
    started = last = thread_time()

    def out_of_time() -> bool:
        nonlocal last
        before, last = last, thread_time()
        return last + (last - before) > started + seconds

    return out_of_time


def search_street(
    board: Board,
    ranking: Ranking,
    lines: Lines,
    ranges: Floats,
    position: int,
    iterations: int,
    out_of_time: Callable[[], bool] = lambda: False,
) -> Search:
    """A turn, or a river with no plan. `ranges` is [position, hole, line], before its card came."""
    boards = shared_boards(board, ranking, CardAbstraction(0, _RIVER_BUCKETS))
    subgame = Subgame(
        boards,
        lines,
        merged_reach(boards, ranges, _floors(_TURN_FLOORS, position)),
        tremble=_TREMBLE,
    )
    if len(flush_suits(board)) == 2:  # fewer suits merge, so an iteration takes twice as long
        iterations = max(2 * iterations // 3, min(iterations, _BATCH))
    subgame.solve(iterations, _BATCH, out_of_time)
    return Search(subgame, ranking, position)


def search_from(board: Board, ranking: Ranking, lines: Lines, path: str, ranges: Floats) -> Search:
    """A turn or a river, from the decision after `path`, where the `ranges` are [position, hole].

    It converges there however seldom that decision comes, but it trusts the ranges.
    """
    boards = shared_boards(board, ranking, CardAbstraction(0, _RIVER_BUCKETS))
    position = Decision.after(path).position
    reach = scaled_reach(boards, ranges[:, :, None], _floors(_RIVER_FLOORS, position))
    subgame = Subgame(boards, lines, reach, tremble=_TREMBLE)
    subgame.force(path)
    subgame.solve(_ADVICE_ITERATIONS, _BATCH)
    return Search(subgame, ranking, position)


def river_plan(turn: Search, card: int, lanes: Sequence[int]) -> Floats:
    """[column, sequence, line]: how the turn's search expects its player to play that river."""
    rivers, place = (
        turn.subgame.solver.following[0].unbucketed,
        turn.subgame.boards.next_board[card],
    )
    rows = rivers.rows[turn.position][place, : rivers.boards.columns[turn.position].counts[place]]
    return by_line(rivers.regrets[turn.position][:, place])[:, :, lanes][rows]


def search_river(
    turn: Search,
    card: int,
    lines: Lines,
    lanes: Sequence[int],
    iterations: int,
    out_of_time: Callable[[], bool] = lambda: False,
) -> Search:
    """`lines` are those `lanes` of the turn's following lines."""
    position, opponent = turn.position, 1 - turn.position
    boards = shared_boards((*turn.subgame.boards.cards[0], card), turn.ranking, MERGED)
    reach = merged_reach(boards, turn.onward_ranges[:, :, lanes], _floors(_RIVER_FLOORS, position))
    subgame = Subgame(boards, lines, reach, tremble=_TREMBLE)
    plan = subgame.solver.averages[position]
    plan[:, 0] = by_block(river_plan(turn, card, lanes))
    terminate_values = subgame.values(opponent, BEST_RESPONSE)
    if iterations:
        plan[:] = 0
        prior = turn.ranges([""])[opponent][:, np.asarray(lanes) % len(turn.subgame.lines)]
        max_follow_reach = merged_reach(boards, np.stack([prior, prior]), (0, 0))[opponent]
        max_follow_reach *= _MAX_FOLLOW
        subgame.gadget = new_gadget(opponent, max_follow_reach, terminate_values)
        subgame.solve(iterations, _BATCH, out_of_time)
    return Search(subgame, turn.ranking, position)


def _floors(own_and_opposing: tuple[float, float], position: int) -> tuple[float, float]:
    return own_and_opposing[position], own_and_opposing[1 - position]
