"""A book or a blueprint before the turn, and from there on the search, as one Strategy."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from fourbet.cards.holes import HOLE_COUNT, STARTING_HAND, holes_without
from fourbet.game.actions import ACTIONS
from fourbet.game.hand import BOARD_SIZES
from fourbet.solver.blueprint import Blueprint
from fourbet.solver.book.files import Book
from fourbet.solver.book.preflop import preflop_tree
from fourbet.solver.book.solving import TREMBLE
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats
from fourbet.solver.search.lines import Decision, lines_after
from fourbet.solver.search.resolving import (
    Effort,
    Search,
    clock,
    search_from,
    search_river,
    search_street,
)
from fourbet.solver.search.tables import by_action, with_trembles
from fourbet.solver.strategy import Grouped
from fourbet.solver.tree import betting_tree, split_history

_EVERY_HAND = np.arange(HOLE_COUNT)


class Resolver:
    """A seat searches once a street, and its answer covers every hand and all that street's play.

    So its play never depends on the hand that it holds. It is for one thread at a time.
    """

    suit_symmetric = True

    def __init__(self, blueprint: Blueprint, book: Book | None, effort: Effort) -> None:
        self.blueprint, self.book, self.effort = blueprint, book, effort
        self.rules = blueprint.rules
        self.seats = preflop_tree(self.rules).seats  # by position
        self._tree = betting_tree(self.rules)
        self.seconds = math.inf  # of processor time for a search, after which it is cut short
        self._turn = functools.lru_cache(maxsize=2)(self.search_turn)
        self._river = functools.lru_cache(maxsize=32)(self._search_river)

    def strategy(self, board: Board, histories: Sequence[str]) -> Grouped:
        if len(board) > 3:
            probs = [self.search(board, each).policy(split_history(each)[1]) for each in histories]
            return Grouped(_EVERY_HAND, np.stack(probs))
        if self.book and not board:
            decisions = [preflop_tree(self.rules).index[history] for history in histories]
            return Grouped(STARTING_HAND, self.book.preflop.played[decisions])
        if self.book and board in self.book:
            probs = [self._book_policy(self.book, board, history) for history in histories]
            return Grouped(_EVERY_HAND, np.stack(probs))
        return self.blueprint.strategy(board, histories)

    def search(self, board: Board, history: str) -> Search:
        """The search behind a decision on the turn or the river."""
        seat = self._tree[len(board) - 2].seat(history)
        return self._search(board, split_history(history)[0], seat)

    def search_again(self, board: Board, history: str) -> Search:
        """A longer search that begins at that decision. It is for advice, and is never played."""
        line, path = split_history(history)
        ranges = self.ranges(board, history)[list(self.seats)]
        return search_from(board, self.rules.showdown, lines_after(self.rules, line), path, ranges)

    def ranges(self, board: Board, history: str) -> Floats:
        """[seat, hole]: how likely each hand is to have played so, as the seat to act sees it."""
        return self._ranges(board, history, "", self._tree[history.count("/")].seat(history))

    def rarest_action(self, board: Board, history: str) -> float:
        """Of the opponent's actions so far, the least share of their range that takes one."""
        seat, shares = self._tree[history.count("/")].seat(history), [1.0]
        for place, move in enumerate(history):
            before, street = history[:place], history[:place].count("/")
            if move in ACTIONS and self._tree[street].seat(before) != seat:
                dealt = board[: BOARD_SIZES[street]]
                held = [
                    self._ranges(dealt, before, each, seat)[1 - seat].sum() for each in ("", move)
                ]
                shares.append(float(held[1] / max(held[0], 1e-30)))
        return min(shares)

    def search_turn(self, board: Board, lines: Sequence[str], seat: int) -> Search:
        """Search several lines at once. Each comes out as it would alone."""
        out_of_time = clock(self.seconds)
        by_seat = np.stack([self._stored_ranges(board[:3], line, seat) for line in lines], axis=2)
        return search_street(
            board,
            self.rules.showdown,
            lines_after(self.rules, *lines),
            by_seat[list(self.seats)],
            self.seats.index(seat),
            self.effort.turn,
            out_of_time,
        )

    def _search(self, board: Board, line: str, seat: int) -> Search:
        board = (*sorted(map(int, board[:3])), *map(int, board[3:]))
        return (
            self._turn(board, (line,), seat) if len(board) == 4 else self._river(board, line, seat)
        )

    def _ranges(self, board: Board, history: str, action: str, seat: int) -> Floats:
        """As `seat` sees them, after a decision's `history` and then any `action` there."""
        if len(board) < 4:
            return self._stored_ranges(board, history + action, seat) * holes_without(board)
        line, path = split_history(history)
        by_position = self._search(board, line, seat).ranges([path + action])[:, :, 0]
        return np.asarray(by_position[list(self.seats)])

    def _search_river(self, board: Board, line: str, seat: int) -> Search:
        turn_line, path = split_history(line[:-1])
        turn = self._turn(board[:4], (turn_line,), seat)
        lanes = [turn.subgame.lines.call_paths.index(path)]
        lines = lines_after(self.rules, line)
        return search_river(turn, board[4], lines, lanes, self.effort.river, clock(self.seconds))

    def _book_policy(self, book: Book, flop: Board, history: str) -> Floats:
        line, path = split_history(history)
        decision = Decision.after(path)
        return by_action(book.probs(flop, line)[decision.position], decision)

    def _stored_ranges(self, flop: Board, history: str, seat: int) -> Floats:
        """Up to the turn. `seat` knows its own play, and allows for the opponent's trembles."""
        ranges = np.ones((2, HOLE_COUNT), np.float32)
        for place, move in enumerate(history):
            if move in ACTIONS:
                before = history[:place]
                street = before.count("/")
                actor = self._tree[street].seat(before)
                groups, probs = self.strategy(flop[: 3 * street], [before])
                policy = probs[0]
                if actor != seat and self.book and not street:
                    policy = self.book.preflop.assumed[preflop_tree(self.rules).index[before]]
                elif actor != seat:
                    legal = self._tree[street].legal[self._tree[street].index[before]]
                    policy = with_trembles(policy, legal[2], TREMBLE)
                ranges[actor] *= policy[groups, ACTIONS.index(move)]
        return ranges
