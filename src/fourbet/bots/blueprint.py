"""`blueprint`: plays a trained table, one for heads-up and another for three to ten seats."""

import functools
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.mixing import Mix, describe, draw, playable
from fourbet.cards.holes import HOLE_COUNT, hole_index
from fourbet.cards.notation import DECK, Cards
from fourbet.errors import FourbetError
from fourbet.game.actions import CALL, Action
from fourbet.game.betting import DEEP_STACK
from fourbet.game.hand import Hand
from fourbet.game.rules import Rules
from fourbet.game.view import View
from fourbet.solver.blueprint import Blueprint, load_blueprint
from fourbet.solver.lanes import Floats
from fourbet.solver.multiway.blueprint import TableBlueprint, is_for_tables, load_table_blueprint
from fourbet.solver.multiway.lines import line_of
from fourbet.solver.strategy import Grouped
from fourbet.solver.tree import betting_tree


class BlueprintBot:
    """`weights` are of either kind. Those for full tables leave heads-up to the shipped ones."""

    suit_symmetric = True

    def __init__(self, rules: Rules, seed: int = 0, weights: Path | None = None) -> None:
        self._arguments = rules, seed, weights
        self._random = random.Random(seed)
        self._explanation: dict[str, Any] = {}
        self._has_table_weights = weights is not None and is_for_tables(weights)
        self.prepare_for_seats(3 if self._has_table_weights else 2)

    @functools.cached_property
    def blueprint(self) -> Blueprint:
        """The heads-up strategy."""
        rules, _, weights = self._arguments
        return load_blueprint(rules, None if self._has_table_weights else weights)

    @functools.cached_property
    def table_blueprint(self) -> TableBlueprint:
        """The strategy for three seats and more."""
        rules, _, weights = self._arguments
        if weights is not None and not self._has_table_weights:
            raise FourbetError(
                f"{weights.name} plays heads-up only. Seat two bots, or train with --seats."
            )
        return load_table_blueprint(rules, weights)

    def prepare_for_seats(self, seats: int) -> None:
        if seats == 2:
            for size, street in zip((3, 4, 5), betting_tree(self.blueprint.rules)[1:], strict=True):
                self.strategy(DECK[:size], street.histories[:1])
            return
        hand = Hand(self._arguments[0], [DEEP_STACK] * seats, seed=0)
        while not hand.is_over:
            self.policy(hand.view())
            hand.act(CALL)

    def __reduce__(self) -> tuple[object, ...]:
        """A copy shares the weights, and goes on with the same draws."""
        state = {"_random": self._random, "_explanation": self._explanation}
        return type(self), self._arguments, state

    def act(self, view: View) -> Action:
        mix = playable(self.mix(view), view)
        self._explanation = describe(mix)
        return draw(mix, self._random)

    def mix(self, view: View) -> Mix:
        """The probabilities of fold, call and raise, were the stacks deep."""
        probs, groups = self._grouped_policy(view)
        fold, call, bet = probs[groups[hole_index(view.hole)]].tolist()
        return fold, call, bet

    def policy(self, view: View) -> Floats:
        """`mix` for every hand that the player to act might hold, as [hand, action]."""
        probs, groups = self._grouped_policy(view)
        return np.asarray(probs.take(groups, axis=0), np.float32)

    def strategy(self, board: Cards, histories: Sequence[str]) -> Grouped:
        return self.blueprint.strategy(board, histories)

    def explain(self) -> dict[str, Any]:
        return self._explanation

    def _grouped_policy(self, view: View) -> tuple[NDArray[np.floating], NDArray[np.integer]]:
        if len(view.stacks) > 2:
            return self.table_blueprint.bucketed_policy(line_of(view), view.board)
        if view.history not in betting_tree(self.blueprint.rules)[view.street].index:
            # Only a short all-in leaves the tree, and that is cheap to call.
            return np.array([[0.0, 1.0, 0.0]]), np.zeros(HOLE_COUNT, np.uint8)
        groups, probs = self.strategy(view.board, [view.history])
        return probs[0], groups
