"""AIVAT (Burch et al. 2018): a heads-up hand's result with its luck taken out, and the same mean.

A result is the value at the start, plus every change of value on the way. Changes that chance makes
average zero, so they are dropped: those of the cards, and those of the draws from a known strategy.
What remains is what each action gained. A player with a known strategy is also imagined to hold
every hand with which it would have played so.
"""

import functools
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from fourbet.arena.variance.edges import Range
from fourbet.arena.variance.values import Mix, Values, modelled_values
from fourbet.bots.mixing import stated_mixes
from fourbet.bots.protocol import promises
from fourbet.cards.notation import DECK, Cards
from fourbet.errors import MalformedError
from fourbet.game.actions import ACTIONS, Action
from fourbet.game.rules import Rules
from fourbet.game.tree import Node, root
from fourbet.solver.deck import Deck
from fourbet.solver.strategy import Strategy

# Seat 0's chance to win a showdown less its chance to lose, from both ranges and the board so far.
# It may be sampled, so long as it is unbiased.
Edge = Callable[[Range, Range, Cards], float]
Ranges = tuple[Range, Range]


class Aivat:
    """For one seating. `strategies` has, by seat, each strategy that is known."""

    def __init__(self, rules: Rules, deck: Deck, strategies: Sequence[Strategy | None]) -> None:
        self._deck, self._strategies = deck, strategies
        self._start = root(rules)
        self._card_agnostic = [
            functools.cache(functools.partial(_blind_mix, strategy, deck))
            if strategy is not None and promises(strategy).ignores_cards
            else None
            for strategy in strategies
        ]
        self._values = (
            Values(self._card_agnostic) if any(self._card_agnostic) else modelled_values(rules)
        )
        self._by_history: dict[str, float] = {}

    def result(self, hands: Sequence[int], board: Cards, history: str, edge: Edge) -> float:
        """Seat 0's chips. `hands` are the rows of the deck's holes that the seats held.

        A MalformedError means that a strategy does not describe how its bot played.
        """
        if not all(self._card_agnostic):
            return self._add_up(hands, board, history, edge)
        # Between two players who ignore their cards, neither range is ever ahead.
        if history not in self._by_history:
            self._by_history[history] = self._add_up(hands, board, history, lambda *_: 0.0)
        return self._by_history[history]

    def _add_up(self, hands: Sequence[int], board: Cards, history: str, edge: Edge) -> float:
        ranges = (self._first_range(0, hands[0]), self._first_range(1, hands[1]))
        node, chips = self._start, self._values.at(self._start, 0.0)
        for size, moves in zip(self._deck.board_sizes, history.split("/"), strict=False):
            street = _Street(self._deck, board[:size], ranges, edge)
            for move in moves:
                chips += self._gain(street, node, move, hands)
                node = node.after(move)
            ranges = street.ranges
        return chips

    def _first_range(self, seat: int, hand: int) -> Range:
        weights = np.full(len(self._deck.holes), self._strategies[seat] is not None, np.float32)
        weights[hand] = 1
        return weights

    def _gain(self, street: "_Street", node: Node, move: str, hands: Sequence[int]) -> float:
        """What the player to act gained: by `move`, or on average if their strategy is known."""
        seat = node.seat
        assert seat is not None
        strategy, card_agnostic = self._strategies[seat], self._card_agnostic[seat]
        if strategy is None:
            return self._change(node, move, street.edge())
        if card_agnostic:
            mix = card_agnostic(node)
            _require_possible(mix, node, move)
            options = [(chance, street.edge()) for chance in mix]
        else:
            mixes = _mixes(strategy, node, street.board, street.live)
            _require_possible(mixes[hands[seat]], node, move)
            options = street.split(seat, mixes, ACTIONS.index(move))
        return sum(
            chance * self._change(node, option, edge)
            for option, (chance, edge) in zip(Action, options, strict=True)
            if chance
        )

    def _change(self, node: Node, move: str, edge: float) -> float:
        return self._values.at(node.after(move), edge) - self._values.at(node, edge)


class _Street:
    """What each seat may hold, as one street's betting narrows it down."""

    def __init__(self, deck: Deck, board: Cards, ranges: Ranges, edge: Edge) -> None:
        self.board, self.live = board, deck.live(board)
        self.ranges = (ranges[0] * self.live, ranges[1] * self.live)
        self._deck, self._measure = deck, edge
        self._edge: float | None = None

    def edge(self) -> float:
        if self._edge is None:
            self._edge = self._measure(*self.ranges, self.board)
        return self._edge

    def split(self, seat: int, mixes: Range, taken: int) -> list[tuple[float, float]]:
        """Each action's chance, and the edge after it. Then narrow the range by the one taken."""
        weights = self.ranges[seat] * np.maximum(
            self._deck.unblocked_reach(self.ranges[1 - seat]), 0
        )
        probs = (weights @ mixes).astype(float)
        options = [
            (chance, self._measure(*self._narrowed(seat, mix), self.board) if chance else 0.0)
            for chance, mix in zip((probs / probs.sum()).tolist(), mixes.T, strict=True)
        ]
        self.ranges, self._edge = self._narrowed(seat, mixes[:, taken]), options[taken][1]
        return options

    def _narrowed(self, seat: int, probs: Range) -> Ranges:
        weights = self.ranges[seat] * probs
        weights /= weights.max()
        return (weights, self.ranges[1]) if seat == 0 else (self.ranges[0], weights)


def _mixes(strategy: Strategy, node: Node, board: Cards, live: NDArray[np.bool_]) -> Range:
    """[hand, action]"""
    return stated_mixes(strategy, board, node.history, live, may_raise=node.may_raise)


def _blind_mix(strategy: Strategy, deck: Deck, node: Node) -> Mix:
    board = DECK[: deck.board_sizes[node.street]]
    live = deck.live(board)
    mix = _mixes(strategy, node, board, live)[live.argmax()].astype(float)
    return tuple(mix / mix.sum())


def _require_possible(mix: Mix | Range, node: Node, move: str) -> None:
    if not mix[ACTIONS.index(move)]:
        raise MalformedError(
            f"A bot played {move!r} after {node.history!r}, which its strategy() never does."
        )
