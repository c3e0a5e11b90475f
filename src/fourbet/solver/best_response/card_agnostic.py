"""A shortcut to the best response, for strategies that ignore their cards.

Such an opponent's hand stays uniformly random, so on the river only a hand's margin of wins over
losses matters. And lines that go on alike are of one *kind*, which is worked out once.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT, HOLES
from fourbet.cards.isomorphism import HOLE_MAPS, canonical
from fourbet.game.actions import FLOP, RIVER, TURN
from fourbet.game.rules import Rules
from fourbet.jit import kernel
from fourbet.solver.abstraction.strength import sort_by_score
from fourbet.solver.best_response.responder import Responder, Response, choose_best
from fourbet.solver.deck import Board, holdem
from fourbet.solver.lanes import LANES, Floats, add_to, aligned_zeros, load, padded
from fourbet.solver.strategy import Strategy
from fourbet.solver.tree import Street, StreetTree

_OPPOSING_HANDS = 990  # on the river
_ANY_BOARD = (0, 5, 10, 15, 20)


class _Kinds(NamedTuple):
    """One street's kinds of line, for one responding seat."""

    of_line: NDArray[np.intp]
    reach: Floats  # by line: the opponent's
    tree: StreetTree  # with a column for each kind
    moves: Floats  # [node, kind]: the product of the opponent's moves
    leads_to: NDArray[np.intp]  # [close, kind]: the next street's kind


class CardAgnosticResponder(Responder):
    """Its responses from a flop hold the gain from that street alone."""

    def __init__(self, rules: Rules, source: Strategy) -> None:
        super().__init__(rules, holdem(rules.showdown), source)
        self._kinds = [self._sort_lines(seat) for seat in range(2)]
        margins = np.linspace(-1, 1, 2 * _OPPOSING_HANDS + 1, dtype=np.float32)
        self._by_margin = []
        for seat, kinds in enumerate(self._kinds):
            tree = kinds[RIVER].tree
            call_leaves = [
                np.outer(margins, tree.stake[call_leaf]) for call_leaf in tree.call_leaves
            ]
            values = _best_values(kinds[RIVER], seat, call_leaves)
            self._by_margin.append(aligned_zeros(len(margins), padded(values.shape[1])))
            self._by_margin[-1][:, : values.shape[1]] = values
        self._canonical_turn = functools.cache(self._turn_values)

    def respond(self, board: Board) -> Response:
        if len(board) != 3:
            return super().respond(board)
        turns = [canonical(turn) for turn in self.deck.successors(board)]
        values = []
        for seat, kinds in enumerate(self._kinds):
            following = sum(
                self._canonical_turn(turn)[seat].take(HOLE_MAPS[renaming], axis=0)
                for turn, renaming in turns
            )
            by_kind = self._step_back(FLOP, seat, board, np.asarray(following))
            values.append(by_kind[:, kinds[FLOP].of_line] * kinds[FLOP].reach * math.comb(47, 2))
        both = np.stack(values)
        return Response(both, np.array([self._gain(FLOP, self.reach(board), both)]))

    def _turn_values(self, turn: Board) -> list[Floats]:
        """By seat, [hand, kind]: the value against an opponent who surely gets there."""
        totals = [aligned_zeros(HOLE_COUNT, table.shape[1]) for table in self._by_margin]
        for river in self.deck.successors(turn):
            margins = _margins(HOLES, self.deck.score(river))
            for table, total in zip(self._by_margin, totals, strict=True):
                _add_rows(table, margins, total)
        return [self._step_back(TURN, seat, turn, total) for seat, total in enumerate(totals)]

    def _step_back(self, street: int, seat: int, board: Board, summed: Floats) -> Floats:
        """A street's values, from the next street's `summed` over its cards."""
        kinds = self._kinds[seat][street]
        mean = np.asfortranarray(summed) / np.float32(52 - len(board) - 2)
        values = _best_values(kinds, seat, [mean[:, later] for later in kinds.leads_to])
        return np.ascontiguousarray(values * self.deck.live(board)[:, None])

    def _sort_lines(self, seat: int) -> list[_Kinds]:
        moves = [self._opposing_moves(street, seat) for street in range(len(self.streets))]
        reaches = [self.reach(_ANY_BOARD[:size])[1 - seat, -1] for size in self.deck.board_sizes]
        kinds: list[_Kinds] = []
        for street, own, reach in reversed(list(zip(self.streets, moves, reaches, strict=True))):
            kinds.insert(0, _find_kinds(street, own, reach, kinds[0].of_line if kinds else None))
        return kinds

    def _opposing_moves(self, number: int, seat: int) -> Floats:
        street, board = self.streets[number], _ANY_BOARD[: self.deck.board_sizes[number]]
        policy: Floats = self._policy(board)[1][:, :, 0].T
        moves = np.ones_like(policy)
        for node in range(1, len(moves)):
            opposing = street.tree.actor[node] != seat
            moves[node] = moves[street.tree.parent[node]] * (policy[node] if opposing else 1)
        return moves


def _find_kinds(
    street: Street, moves: Floats, reach: Floats, later: NDArray[np.intp] | None
) -> _Kinds:
    tree = street.tree
    leads_to = np.zeros((len(tree.call_leaves), len(reach)), np.intp)
    if later is not None:
        leads_to[:, : tree.stride] = later[: len(leads_to) * tree.stride].reshape(len(leads_to), -1)
    traits = np.vstack([tree.stake, tree.legal_mask, moves, leads_to]) * (reach > 0)
    _, examples, of_line = np.unique(traits, axis=1, return_index=True, return_inverse=True)
    narrow = tree._replace(stake=tree.stake[:, examples], legal_mask=tree.legal_mask[:, examples])
    return _Kinds(of_line.ravel(), reach, narrow, moves[:, examples], leads_to[:, examples])


def _best_values(kinds: _Kinds, seat: int, call_leaves: list[Floats]) -> Floats:
    tree = kinds.tree
    values = {
        call_leaf: value * kinds.moves[call_leaf]
        for call_leaf, value in zip(tree.call_leaves, call_leaves, strict=True)
    }
    for leaf in tree.folds:
        values[leaf] = (
            kinds.moves[leaf] * tree.stake[leaf] * (-1 if tree.actor[leaf] == seat else 1)
        )
    return choose_best(tree, seat, values)


@kernel
def _margins(holes: NDArray[np.uint8], scores: NDArray[np.uint16]) -> NDArray[np.int32]:
    """Twice each hand's wins plus its ties, from 0 to 1,980; -1 where the board blocks it."""
    order, margins = sort_by_score(scores), np.full(len(scores), -1, np.int32)
    holding, counted = np.zeros(52, np.int32), 0
    start = int(np.count_nonzero(scores == 0))
    while start < len(order):
        stop = start + 1
        while stop < len(order) and scores[order[stop]] == scores[order[start]]:
            stop += 1
        for place in range(start, stop):
            hand = order[place]
            margins[hand] = counted - holding[holes[hand, 0]] - holding[holes[hand, 1]]
        for place in range(start, stop):
            holding[holes[order[place], 0]] += 1
            holding[holes[order[place], 1]] += 1
        counted += stop - start
        for place in range(start, stop):
            hand = order[place]
            margins[hand] += counted - holding[holes[hand, 0]] - holding[holes[hand, 1]] + 1
        start = stop
    return margins


@kernel
def _add_rows(table: Floats, rows: NDArray[np.int32], totals: Floats) -> None:
    for hand in range(len(rows)):
        if rows[hand] >= 0:
            for start in range(0, table.shape[1], LANES):
                add_to(totals, (hand, start), load(table, (rows[hand], start)))
