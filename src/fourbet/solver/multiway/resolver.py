"""The blueprint for full tables, and a search of any turn or river that begins with two players."""

import functools
import math
from typing import NamedTuple

import numpy as np

from fourbet.game.actions import ACTIONS, RIVER, TURN
from fourbet.game.rules import Rules
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats
from fourbet.solver.multiway.betting import RAISE, PublicState, count_of, first_of
from fourbet.solver.multiway.blueprint import TableBlueprint
from fourbet.solver.multiway.lines import Line
from fourbet.solver.search.lines import Lines, checked_to
from fourbet.solver.search.resolving import Effort, Search, clock, search_river, search_street

_MIN_MIXED = 0.03  # an action that the search takes less often is not one that it truly mixes
_SMOOTHING = 0.1  # added to the blueprint's probabilities, so that it rules nothing out
_BET_ODDS = 4  # the factor in favour of a first bet


class Searched(NamedTuple):
    search: Search
    path: str  # the actions so far on its street
    seats: list[int]  # by position


class TableResolver:
    """It is for one thread at a time."""

    def __init__(self, blueprint: TableBlueprint, effort: Effort) -> None:
        self.blueprint, self.effort = blueprint, effort
        self.seconds = math.inf  # of processor time for a search, after which it is cut short
        self._search = functools.lru_cache(maxsize=4)(self._search_street)

    def policy(self, line: Line, board: Board) -> Floats:
        """[hand, action] for the player to act."""
        trained = self.blueprint.policy(line, board)
        if searched := self.searched(line, board):
            return _leaning(searched.search.policy(searched.path), trained, line.state.raises)
        return trained

    def ranges(self, line: Line, board: Board) -> Floats:
        """[seat, hand], with a sum of one for each seat."""
        ranges = self.blueprint.ranges(line, board)
        if searched := self.searched(line, board):
            both = searched.search.ranges([searched.path])[:, :, 0]
            ranges[searched.seats] = both / np.maximum(both.sum(axis=1, keepdims=True), 1e-30)
        return ranges

    def searched(self, line: Line, board: Board) -> Searched | None:
        start, path = _street_start(line, line.state.street)
        if not _is_searched(start.state):
            return None
        search = self._search(start, board, len(path) % 2)
        is_in_tree = path in search.subgame.lines.decisions(0)  # a short all-in may leave it
        return Searched(search, path, _seats(start)) if is_in_tree else None

    def _search_street(self, start: Line, board: Board, position: int) -> Search:
        rules, state = self.blueprint.rules, start.state
        lines = _lines(rules, state.street, state.pot)
        before, path = _street_start(start, TURN)
        if state.street == RIVER and _is_searched(before.state):
            turn = self._search(before, board[:4], position)
            if path in (paths := turn.subgame.lines.call_paths):
                lanes, out_of_time = [paths.index(path)], clock(self.seconds)
                return search_river(turn, board[4], lines, lanes, self.effort.river, out_of_time)
        out_of_time = clock(self.seconds)
        ranges = self.blueprint.ranges(start, board, blocked=board[:-1])[_seats(start), :, None]
        iterations = self.effort[state.street - TURN]
        return search_street(
            board, rules.showdown, lines, ranges, position, iterations, out_of_time
        )


def _leaning(searched: Floats, trained: Floats, raises: int) -> Floats:
    """Among the actions that a search mixes, favour the blueprint's, and a bet over a check.

    Those actions are worth the same against the search's own play, but not against players with
    habits, from whom the plain equilibrium wins less than the blueprint does.
    """
    weights = np.where(searched < _MIN_MIXED, 0, searched) * (trained + _SMOOTHING)
    weights[:, RAISE] *= 1 if raises else _BET_ODDS
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-30), np.float32)


def _street_start(line: Line, street: int) -> tuple[Line, str]:
    """The line as a street began, and the actions on that street."""
    earlier = tuple(each for each in line.decisions if each.state.street < street)
    later = line.decisions[len(earlier) :]
    path = "".join(ACTIONS[each.action] for each in later if each.state.street == street)
    state = later[0].state._replace(pot=later[0].state.pot + line.extra) if later else line.state
    return line._replace(decisions=earlier, state=state), path


def _is_searched(start: PublicState) -> bool:
    return start.street >= TURN and count_of(start.live) == 2


def _seats(start: Line) -> list[int]:
    live, missing = start.state.live, start.state.seats - start.seats
    return [int(first_of(live)) - missing, int(first_of(live & live - 1)) - missing]


@functools.lru_cache(maxsize=256)
def _lines(rules: Rules, street: int, pot: int) -> Lines:
    start = checked_to(rules, street)
    return Lines([start], (pot - start.pot) / rules.big_blind)
