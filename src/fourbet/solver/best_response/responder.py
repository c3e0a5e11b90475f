"""The best response to a strategy in the real game, with no abstraction of any kind.

Reach and values are arrays [seat, hand, line]. A value is counterfactual: big blinds, summed over
the opponent's hands by their reach. Almost all the work is on the last street, which has a
kernel; the streets before it are NumPy.
"""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.isomorphism import CARD_MAPS, HOLE_MAPS, symmetries
from fourbet.game.rules import Rules
from fourbet.solver.best_response.plans import list_plans
from fourbet.solver.best_response.river import Ending, respond
from fourbet.solver.best_response.sweeps import plan_sweeps
from fourbet.solver.blueprint import Bucketed
from fourbet.solver.deck import Board, Deck
from fourbet.solver.lanes import LANES, Floats
from fourbet.solver.strategy import Strategy, ask
from fourbet.solver.tree import Street, StreetTree, betting_tree

_BATCH_BYTES = 100e6
# A last board: by hand, whether it is live, its score and its group; and the board's weight.
_Last = tuple[NDArray[np.bool_], NDArray[np.uint16], NDArray[np.uint16], np.float32]


class Response(NamedTuple):
    """The best response from one board on."""

    values: Floats  # as its street begins
    # [street, 2], from the board's street on. First, the big blinds per hand dealt that a responder
    # wins, in the mean over both seats, who plays the strategy itself until that street. Second,
    # the chance that a hand gets there.
    gains: NDArray[np.float64]


class Responder:
    """Best-responds to `source` from either seat. Threads may share one if they may share that."""

    def __init__(
        self, rules: Rules, deck: Deck, source: Strategy, streets: Sequence[Street] = ()
    ) -> None:
        """`streets` is for a part of the betting tree, in place of the whole."""
        self.rules, self.deck, self.source = rules, deck, source
        self.streets = streets or betting_tree(rules, free_folds=True)
        self._ignores_cards = getattr(source, "ignores_cards", False)
        promised = self._ignores_cards or getattr(source, "suit_symmetric", False)
        self.suit_symmetric = promised and deck.size == 52 and deck.hole_size == 2
        self._plans = [list_plans(self.streets[-1].tree, seat) for seat in range(2)]
        self._tables: dict[tuple[int, int], Floats] = {}  # by street and texture

    def respond(self, board: Board) -> Response:
        return self.respond_from(board, self.reach(board))

    def exploitability(self, following: Floats) -> float:
        """In big blinds per hand, given the second street's mean values over its boards."""
        deck, reach = self.deck, self.reach(())
        scale = deck.matchups(0) / deck.matchups(1)  # some of those boards block a hand
        values = self._walk_up((), self._walk_down((), reach), following * scale)
        return float(self._gain(0, reach, values)[0])

    def reach(self, board: Board) -> Floats:
        """Each seat's own chance of playing each line to the street of `board`."""
        reach = np.zeros((2, len(self.deck.holes), LANES), np.float32)
        reach[:, :, 0] = 1
        for street in range(self.deck.street(board)):
            reach = self.advance(board[: self.deck.board_sizes[street]], reach)
        return reach * self.deck.live(board)[:, None]

    def advance(self, board: Board, reach: Floats) -> Floats:
        """The reach as the next street begins, from that as the street of `board` does."""
        return self._carry(self.deck.street(board), self._walk_down(board, reach))

    def respond_from(self, board: Board, reach: Floats) -> Response:
        street = self.deck.street(board)
        if street == len(self.streets) - 1:
            values = self._last_street_values([(board, 1)], reach)
            return Response(values, np.array([self._gain(street, reach, values)]))
        arrivals = self._walk_down(board, reach)
        following, later_gains = self._look_ahead(board, self._carry(street, arrivals))
        values = self._walk_up(board, arrivals, following)
        return Response(values, np.array([self._gain(street, reach, values), *later_gains]))

    def _look_ahead(self, board: Board, onward: Floats) -> Response:
        """The next street's values and gains, over all the cards that can come."""
        deck, street = self.deck, self.deck.street(board)
        renamings = self._renamings(board)
        boards = self._distinct_successors(board, renamings)
        deals = np.float32(deck.deals_into(street + 1))
        if street == len(self.streets) - 2:
            weighted = [(later, count / float(deals)) for later, count in boards]
            values = symmetrise(self._last_street_values(weighted, onward), renamings)
            return Response(values, np.array([self._gain(street, onward, values)]))
        values, gains = np.zeros_like(onward), []
        for later, count in boards:
            response = self.respond_from(later, onward * deck.live(later)[:, None])
            values += count * response.values
            gains += [response.gains] * count
        return Response(symmetrise(values, renamings) / deals, np.mean(gains, axis=0))

    def _gain(self, street: int, reach: Floats, values: Floats) -> NDArray[np.float64]:
        # Hands that end earlier are won and lost alike by the two seats, so they cancel.
        won = (reach * values).sum(dtype=np.float64) / 2
        reached = (reach[0] * self.deck.unblocked_reach(reach[1])).sum(dtype=np.float64)
        return np.asarray(np.array([won, reached]) / self.deck.matchups(street))

    def _last_street_values(self, boards: Sequence[tuple[Board, float]], reach: Floats) -> Floats:
        """The weighted sum over those boards."""
        values = np.zeros_like(reach)
        for endings in self._endings(boards):
            for seat, plans in enumerate(self._plans):
                respond(self.streets[-1].tree, plans, endings, reach[1 - seat], values[seat])
        return values

    def _endings(self, boards: Sequence[tuple[Board, float]]) -> Iterator[list[Ending]]:
        """In batches, since a strategy that has no groups takes 90 MB a board."""
        alike: dict[int, tuple[Floats, list[_Last]]] = {}
        for number, (board, weight) in enumerate(boards, start=1):
            groups, policy = self._policy(board)
            last = self.deck.live(board), self.deck.score(board), groups, np.float32(weight)
            alike.setdefault(id(policy), (policy, []))[1].append(last)
            if number == len(boards) or len(alike) * policy.nbytes > _BATCH_BYTES:
                yield [self._ending(*each) for each in alike.values()]
                alike = {}

    def _ending(self, policy: Floats, boards: list[_Last]) -> Ending:
        live, scores, groups, weights = map(np.array, zip(*boards, strict=True))
        return Ending(plan_sweeps(self.deck.holes, live, scores, groups), weights, policy)

    def _walk_down(self, board: Board, reach: Floats) -> list[list[Floats]]:
        """[seat][node]: the seat's reach, [hand, line]."""
        tree = self.streets[self.deck.street(board)].tree
        groups, table = self._policy(board)
        policy = np.ascontiguousarray(table.transpose(1, 2, 0))
        arrivals = [[reach[0]], [reach[1]]]
        for node in range(1, len(tree.parent)):
            for seat, by_node in enumerate(arrivals):
                before = by_node[tree.parent[node]]
                by_node.append(
                    before * policy[node][groups] if tree.actor[node] == seat else before
                )
        return arrivals

    def _carry(self, street: int, arrivals: list[list[Floats]]) -> Floats:
        tree, lines = self.streets[street].tree, len(self.streets[street + 1].lines)
        onward = np.zeros((2, len(self.deck.holes), lines), np.float32)
        for seat, (place, call_leaf) in itertools.product(range(2), enumerate(tree.call_leaves)):
            reach = arrivals[seat][call_leaf] * tree.legal_mask[call_leaf]
            onward[seat, :, place * tree.stride : (place + 1) * tree.stride] = reach[
                :, : tree.stride
            ]
        return onward

    def _walk_up(self, board: Board, arrivals: list[list[Floats]], following: Floats) -> Floats:
        tree = self.streets[self.deck.street(board)].tree
        roots = []
        for seat in range(2):
            values = {}
            for leaf in tree.folds:
                stake = tree.stake[leaf] * (-1 if tree.actor[leaf] == seat else 1)
                values[leaf] = self.deck.unblocked_reach(arrivals[1 - seat][leaf]) * stake
            for place, call_leaf in enumerate(tree.call_leaves):
                values[call_leaf] = np.zeros_like(arrivals[0][0])
                lines = slice(place * tree.stride, (place + 1) * tree.stride)
                values[call_leaf][:, : tree.stride] = following[seat, :, lines]
            roots.append(choose_best(tree, seat, values))
        return np.stack(roots) * self.deck.live(board)[:, None]

    def _policy(self, board: Board) -> tuple[NDArray[np.uint16], Floats]:
        """Each hand's group, and the groups' strategies as from `Street.by_line`."""
        number = self.deck.street(board)
        street, source = self.streets[number], self.source
        if number >= len(self.rules.bets):  # the betting is over, and both players check
            checks = np.tile(np.array([0, 1, 0], np.float32), (len(street.histories), 1, 1))
            return np.zeros(len(self.deck.holes), np.uint16), street.by_line(checks)
        if isinstance(source, Bucketed):
            texture, clusters = source.abstraction.buckets(board)
            if (number, texture) not in self._tables:
                self._tables[number, texture] = street.by_line(source.probs(number, texture))
            return clusters.astype(np.uint16), self._tables[number, texture]
        if self._ignores_cards and (number, 0) in self._tables:
            return np.zeros(len(self.deck.holes), np.uint16), self._tables[number, 0]
        groups, probs = ask(source, self.deck.faces(board), street.histories, self.deck.live(board))
        table = street.by_line(probs)
        if self._ignores_cards:
            self._tables[number, 0] = table
        return groups.astype(np.uint16), table

    def _renamings(self, board: Board) -> list[int]:
        """The renamings of suits that change neither the board nor how it was played."""
        if not self.suit_symmetric:
            return [0]
        sizes = itertools.pairwise(self.deck.board_sizes)
        return symmetries([board[start:stop] for start, stop in sizes])

    def _distinct_successors(self, board: Board, renamings: list[int]) -> list[tuple[Board, int]]:
        deals = Counter(
            min(
                tuple(sorted(CARD_MAPS[r][card] for card in later[len(board) :])) for r in renamings
            )
            for later in self.deck.successors(board)
        )
        return [(board + deal, count) for deal, count in deals.items()]


def symmetrise(values: Floats, renamings: Sequence[int]) -> Floats:
    """Spread values that were summed over one board of each kind across all of that kind."""
    if len(renamings) == 1:
        return values
    total = np.zeros_like(values)
    for renaming in renamings:
        total += values.take(HOLE_MAPS[renaming], axis=1)
    return total / np.float32(len(renamings))


def choose_best(tree: StreetTree, seat: int, values: dict[int, Floats]) -> Floats:
    """The root's value [hand, line] from the leaves', where `seat` always picks its best move."""
    for node in tree.decisions[::-1]:
        children = range(tree.first_child[node], tree.first_child[node + 1])
        if tree.actor[children[0]] == seat:
            # A move that a line forbids is sunk, unless the line never gets to the node at all.
            sunk = np.where(tree.legal_mask[children] < tree.legal_mask[node], np.float32(-1e30), 0)
            options = (values[child] + bar for child, bar in zip(children, sunk, strict=True))
            values[node] = functools.reduce(np.maximum, options)
        else:
            values[node] = functools.reduce(np.add, (values[child] for child in children))
    return values[0]
