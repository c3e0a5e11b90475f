"""`champion`: the blueprint, which re-solves the turn and the river as it plays."""

import math
import random
from collections.abc import Sequence
from pathlib import Path
from time import thread_time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.mixing import (
    NAMES,
    Mix,
    describe,
    describe_range,
    draw,
    playable,
    require_heads_up,
)
from fourbet.cards.holes import hole_index, holes_without
from fourbet.cards.notation import DECK, Cards
from fourbet.errors import MalformedError
from fourbet.game.actions import STREETS, Action
from fourbet.game.rules import Rules
from fourbet.game.view import View
from fourbet.solver.blueprint import load_blueprint
from fourbet.solver.lanes import Floats
from fourbet.solver.playouts import playout_values
from fourbet.solver.search.resolver import Effort, Resolver
from fourbet.solver.strategy import Grouped
from fourbet.solver.tree import betting_tree

THINK_MS = 100
_EFFORT = Effort(turn=72, river=96)  # in THINK_MS, with about half of it to spare
_CLOCK_GUARD = 0.85  # of the thinking time: what is left reads off the answer
_REMEMBERED = 4096  # decisions, for AIVAT, which asks about them all after a game
_TURN = 2


class Champion:
    searches = True

    def __init__(
        self, rules: Rules, seed: int = 0, weights: Path | None = None, think_ms: float = THINK_MS
    ) -> None:
        if not 0 < think_ms < math.inf:
            raise MalformedError(f"Give a thinking time above 0 ms, not {think_ms}.")
        self._arguments = rules, seed, weights, think_ms
        blueprint = load_blueprint(rules, weights)
        effort = Effort(*(math.ceil(count * think_ms / THINK_MS) for count in _EFFORT))
        self.resolver = Resolver(blueprint, effort, lambda: thread_time() > self._deadline)
        self._tree = betting_tree(blueprint.rules)
        self._seconds, self._deadline = _CLOCK_GUARD * think_ms / 1000, math.inf
        self._random = random.Random(seed)
        self._played: dict[tuple[Cards, str], Grouped] = {}
        self._view: View | None = None
        # So that no decision waits for unpacking or compiling.
        for street in range(len(self._tree)):
            blueprint.table(street)
        Resolver(blueprint, Effort(1, 1)).strategy(DECK[:5], self._tree[-1].histories[:1])

    def __reduce__(self) -> tuple[object, ...]:
        """A copy shares the weights, and goes on with the same draws."""
        return type(self), self._arguments, {"_random": self._random, "_view": self._view}

    def act(self, view: View) -> Action:
        self._view = view
        return draw(playable(self.mix(view), view), self._random)

    def mix(self, view: View) -> Mix:
        """The chances of fold, call and raise, were the stacks deep."""
        require_heads_up(view)
        if not self._is_in_tree(view):
            return (0, 1, 0)  # only a short all-in leaves the tree, and that is cheap to call
        self._deadline = thread_time() + self._seconds
        try:
            groups, chances = answer = self.strategy(view.board, [view.history])
        finally:
            self._deadline = math.inf
        if view.street >= _TURN:
            self._played[view.board, view.history] = answer
            if len(self._played) > _REMEMBERED:
                del self._played[next(iter(self._played))]
        mix = chances[0, groups[hole_index(view.hole)]].astype(float)
        fold, call, bet = (mix / mix.sum()).tolist()
        return fold, call, bet

    def strategy(self, board: Cards, histories: Sequence[str]) -> Grouped:
        if len(histories) == 1 and (board, histories[0]) in self._played:
            return self._played[board, histories[0]]
        return self.resolver.strategy(board, histories)

    def explain(self) -> dict[str, Any]:
        """The last decision's analysis, and a `public_range` that its own cards do not block."""
        if not (view := self._view):
            return {}
        public = describe_range(self._opposing(view, view.board))
        return self.analyse(view) | {"public_range": public}

    def analyse(self, view: View) -> dict[str, Any]:
        """Its mix; each action's big blinds, counted from a fold; and what the opponent holds."""
        explanation = describe(playable(self.mix(view), view))
        opposing = self._opposing(view, view.hole + view.board)
        values, search = {}, "none: a short all-in is cheap to call"
        if self._is_in_tree(view):
            won, search = self._values(view, opposing)
            spent = (view.pot - view.to_call) / 2 / view.rules.big_blind
            values = dict(zip(NAMES[: len(view.legal)], (0.0, *(spent + won[1:])), strict=False))
        return explanation | {
            "values": {name: float(value) for name, value in values.items()},
            "range": describe_range(opposing),
            "search": search,
        }

    def _opposing(self, view: View, known: Cards) -> Floats:
        """The opponent's range, without the hands that `known` cards block."""
        possible = holes_without(known).astype(np.float32)
        if not self._is_in_tree(view):
            return possible
        weights: Floats = self.resolver.ranges(view.board, view.history)[1 - view.seat] * possible
        return weights if weights.any() else possible

    def _values(self, view: View, opposing: Floats) -> tuple[NDArray[np.floating], str]:
        hole, resolver = hole_index(view.hole), self.resolver
        if view.street < _TURN:
            won = playout_values(resolver.blueprint, hole, view.board, view.history, opposing)
            return won, "the blueprint, with values from sampled play-outs"
        subgame = resolver.subgame(view.board, view.history)
        search = f"{subgame.iterations} iterations on the {STREETS[view.street]}"
        return subgame.values(view.history)[hole], search

    def _is_in_tree(self, view: View) -> bool:
        return view.history in self._tree[view.street].index
