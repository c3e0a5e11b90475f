"""`champion`: a flop book or the blueprint, which re-solves the turn and the river as it plays.

At a table of three or more it searches only a street that begins with two players.
"""

import functools
import gc
import math
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.mixing import (
    Mix,
    describe,
    describe_range,
    draw,
    playable,
)
from fourbet.bots.table_analysis import analyse_table, public_range
from fourbet.cards.holes import STARTING_HAND, hole_index, holes_without
from fourbet.cards.notation import DECK, Cards
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.actions import ACTION_NAMES, CALL, STREETS, TURN, Action
from fourbet.game.betting import DEEP_STACK
from fourbet.game.hand import Hand
from fourbet.game.rules import Rules
from fourbet.game.view import View
from fourbet.solver.blueprint import load_blueprint
from fourbet.solver.book.files import load_book
from fourbet.solver.book.preflop import preflop_tree
from fourbet.solver.book.resolving import resolved_values
from fourbet.solver.lanes import Floats
from fourbet.solver.multiway.blueprint import is_for_tables, load_table_blueprint
from fourbet.solver.multiway.lines import is_wild, line_of
from fourbet.solver.multiway.resolver import TableResolver
from fourbet.solver.playouts import playout_values
from fourbet.solver.search.resolver import Resolver
from fourbet.solver.search.resolving import Effort
from fourbet.solver.strategy import Grouped
from fourbet.solver.tree import betting_tree, split_history

THINK_MS = 100
_EFFORT = Effort(turn=150, river=200)  # in THINK_MS, with about half of it to spare
_CLOCK_GUARD = 0.85  # of the thinking time: what is left reads off the answer
_REMEMBERED = 4096  # decisions, for AIVAT, which asks about them all after a game
_MIN_ITERATIONS = 25  # fewer would play worse than the blueprint
_VALUE_ERROR = 0.1  # big blinds: what the values on a usual line are good to
_RARE = 0.015  # of a range: an action that is taken less often tells little about the hand
_RARE_LINE = (
    "The agent almost never plays as the opponent has, so that range and the values are guesses."
)
_DISAGREEMENT = 0.5  # big blinds, between the best action's value and the mix's
_DISAGREES = (
    "The agent has had little practice in such a spot: its mix and the values disagree, and both "
    "are rough."
)
_WILD = (
    "The values take every raise at face value. In a pot this wild the agent does not, so it calls "
    "more than they favour."
)


class Champion:
    searches = True

    def __init__(
        self, rules: Rules, seed: int = 0, weights: Path | None = None, think_ms: float = THINK_MS
    ) -> None:
        if not 0 < think_ms < math.inf:
            raise MalformedError(f"Give a thinking time above 0 ms, not {think_ms}.")
        self._arguments = rules, seed, weights, think_ms
        self._table_weights = weights if weights and is_for_tables(weights) else None
        weights = None if self._table_weights else weights
        is_book = weights is not None and weights.is_dir()
        blueprint = load_blueprint(rules, None if is_book else weights)
        book = load_book(rules, weights) if is_book or weights is None else None
        scaled = (math.ceil(count * think_ms / THINK_MS) for count in _EFFORT)
        effort = Effort(*(max(count, _MIN_ITERATIONS) for count in scaled))
        self.resolver = Resolver(blueprint, book, effort)
        self._tree = betting_tree(blueprint.rules)
        self._seconds = _CLOCK_GUARD * think_ms / 1000
        self._random = random.Random(seed)
        self._played: dict[tuple[Cards, str], Grouped] = {}
        self._view: View | None = None
        # So that no decision waits for unpacking or compiling.
        for street in range(len(self._tree)):
            blueprint.table(street)
        Resolver(blueprint, book, Effort(1, 1)).strategy(DECK[:5], self._tree[-1].histories[:1])

    @functools.cached_property
    def table_resolver(self) -> TableResolver:
        rules, _, weights, _ = self._arguments
        if weights and not self._table_weights:
            raise FourbetError(f"{weights.name} plays heads-up only. Seat two bots.")
        return TableResolver(load_table_blueprint(rules, self._table_weights), self.resolver.effort)

    def prepare_for_seats(self, seats: int) -> None:
        if seats > 2:
            hand = Hand(self._arguments[0], [DEEP_STACK] * seats, seed=0)
            while not hand.is_over:
                self.table_resolver.policy(line_of(hand.view()), hand.board)
                hand.act(CALL)

    def __reduce__(self) -> tuple[object, ...]:
        """A copy shares the weights, and goes on with the same draws."""
        return type(self), self._arguments, {"_random": self._random, "_view": self._view}

    def act(self, view: View) -> Action:
        self._view, was_collecting = view, gc.isenabled()
        gc.disable()  # a full collection can take longer than the decision may
        try:
            return draw(playable(self.mix(view), view), self._random)
        finally:
            if was_collecting:
                gc.enable()

    def mix(self, view: View) -> Mix:
        """The probabilities of fold, call and raise, were the stacks deep."""
        resolver = self.resolver if len(view.stacks) == 2 else self.table_resolver
        resolver.seconds = self._seconds
        try:
            return self.unhurried_mix(view)
        finally:
            resolver.seconds = math.inf

    def unhurried_mix(self, view: View) -> Mix:
        """The same, whatever the clock says."""
        if len(view.stacks) > 2:
            return _as_mix(self.policy(view)[hole_index(view.hole)])
        if not self._is_in_tree(view):
            return (0, 1, 0)  # only a short all-in leaves the tree, and that is cheap to call
        groups, probs = answer = self.strategy(view.board, [view.history])
        if view.street >= TURN:
            self._played[view.board, view.history] = answer
            if len(self._played) > _REMEMBERED:
                del self._played[next(iter(self._played))]
        return _as_mix(probs[0, groups[hole_index(view.hole)]])

    def policy(self, view: View) -> Floats:
        """[hand, action] at three seats and more. Heads-up, `strategy` gives the same."""
        return self.table_resolver.policy(line_of(view), view.board)

    def strategy(self, board: Cards, histories: Sequence[str]) -> Grouped:
        if len(histories) == 1 and (board, histories[0]) in self._played:
            return self._played[board, histories[0]]
        return self.resolver.strategy(board, histories)

    def explain(self) -> dict[str, Any]:
        """The last decision's analysis, and a `public_range` that its own cards do not block."""
        if not (view := self._view):
            return {}
        if len(view.stacks) > 2:
            public = public_range(self.table_resolver, view)
        else:
            public = describe_range(self._opposing(view, view.board))
        return self.analyse(view, as_played=True) | {"public_range": public}

    def analyse(self, view: View, *, as_played: bool = False) -> dict[str, Any]:
        """Its mix; each action's big blinds, counted from a fold; and what the opponent holds.

        A `caveat` says when they are not to be trusted, as on a `rare_line`. A new search is not
        hurried by the clock, so the answer is the same on any machine. Where a heads-up search has
        not converged, the mix is that of a longer one, unless it is wanted `as_played`.
        """
        mix = playable(self.unhurried_mix(view), view)
        if len(view.stacks) > 2:
            explanation = describe(mix) | analyse_table(self.table_resolver, view)
            if _disagrees(explanation):
                overcalls = is_wild(line_of(view)) and max(explanation["values"].values()) <= 0
                explanation["caveat"] = _WILD if overcalls else _DISAGREES
            return explanation
        opposing = self._opposing(view, view.hole + view.board)
        values, search = {}, "none: a short all-in is cheap to call"
        if self._is_in_tree(view):
            won, search = self._values(view, mix, opposing)
            if not as_played and view.street >= TURN and _favoured_lags(view, won, mix):
                mix, won, search = self._search_again(view)
            values = dict(zip(ACTION_NAMES, _from_a_fold(view, won), strict=False))
        is_rare = self._is_in_tree(view) and self._is_rare(view)
        return describe(mix) | {
            "values": values,
            "range": describe_range(opposing),
            "search": search,
            "rare_line": is_rare,
            **({"caveat": _RARE_LINE} if is_rare else {}),
        }

    def _is_rare(self, view: View) -> bool:
        """Whether the opponent has done what the agent, in that seat, almost never does."""
        return self.resolver.rarest_action(view.board, view.history) < _RARE

    def _opposing(self, view: View, known: Cards) -> Floats:
        """The opponent's range, without the hands that `known` cards block."""
        possible = holes_without(known).astype(np.float32)
        if not self._is_in_tree(view):
            return possible
        weights: Floats = self.resolver.ranges(view.board, view.history)[1 - view.seat] * possible
        return weights if weights.any() else possible

    def _values(self, view: View, mix: Mix, opposing: Floats) -> tuple[NDArray[np.floating], str]:
        hole, resolver = hole_index(view.hole), self.resolver
        if resolver.book and not view.board:
            decision = preflop_tree(resolver.rules).index[view.history]
            return resolver.book.preflop.values[decision, STARTING_HAND[hole]], "the flop book"
        if view.street < TURN:
            won = playout_values(
                resolver.blueprint, hole, view.board, view.history, opposing, resolver
            )
            if not (resolver.book and view.board in resolver.book):
                return won, "the blueprint, with values from sampled play-outs"
            if not _favoured_lags(view, won, mix):
                return won, "the flop book, with values from sampled play-outs"
            # The blueprint, which plays the later streets of a play-out, has misread this line.
            ranges = resolver.ranges(view.board, view.history)[list(resolver.seats)]
            solved = resolved_values(resolver.rules, view.board, view.history, ranges)
            return solved[hole], "the flop book, with values from a new solve of the flop"
        search = resolver.search(view.board, view.history)
        effort = f"{search.subgame.iterations} iterations on the {STREETS[view.street]}"
        return search.values(split_history(view.history)[1])[hole], effort

    def _search_again(self, view: View) -> tuple[Mix, Floats, str]:
        hole, path = hole_index(view.hole), split_history(view.history)[1]
        search = self.resolver.search_again(view.board, view.history)
        mix = playable(_as_mix(search.policy(path)[hole]), view)
        source = "a new search of this decision, where champion's own has not converged"
        return mix, search.values(path)[hole], source

    def _is_in_tree(self, view: View) -> bool:
        return view.history in self._tree[view.street].index


def _from_a_fold(view: View, won: NDArray[np.floating]) -> list[float]:
    """The values of the legal actions, from what each wins in the whole hand."""
    spent = (view.pot - view.to_call) / 2 / view.rules.big_blind
    return [0.0, *map(float, spent + won[1 : len(view.legal)])]


def _favoured_lags(view: View, won: NDArray[np.floating], mix: Mix) -> bool:
    """Whether the mix's favourite is worth clearly less than the best action."""
    values = _from_a_fold(view, won)
    return max(values) - values[int(np.argmax(mix))] > _VALUE_ERROR


def _disagrees(explanation: dict[str, Any]) -> bool:
    mix, values = explanation["mix"], explanation["values"]
    mean = sum(mix[name] * value for name, value in values.items())
    return bool(max(values.values()) - mean > _DISAGREEMENT)


def _as_mix(probs: NDArray[np.floating]) -> Mix:
    fold, call, bet = (probs.astype(float) / probs.sum(dtype=float)).tolist()
    return fold, call, bet
