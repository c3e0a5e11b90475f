"""`blueprint`: plays the trained table."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fourbet.bots.mixing import Mix, describe, draw, playable, require_heads_up
from fourbet.cards.holes import hole_index
from fourbet.cards.notation import DECK, Cards
from fourbet.game.actions import Action
from fourbet.game.rules import Rules
from fourbet.game.view import View
from fourbet.solver.blueprint import load_blueprint
from fourbet.solver.strategy import Grouped
from fourbet.solver.tree import betting_tree


class BlueprintBot:
    suit_symmetric = True

    def __init__(self, rules: Rules, seed: int = 0, weights: Path | None = None) -> None:
        self._arguments = rules, seed, weights
        self.blueprint = load_blueprint(rules, weights)
        self._tree = betting_tree(self.blueprint.rules)
        self._random = random.Random(seed)
        self._explanation: dict[str, Any] = {}
        # So that no decision waits for loading.
        for size, street in zip((3, 4, 5), self._tree[1:], strict=True):
            self.strategy(DECK[:size], street.histories[:1])

    def __reduce__(self) -> tuple[object, ...]:
        """A copy shares the weights, and goes on with the same draws."""
        state = {"_random": self._random, "_explanation": self._explanation}
        return type(self), self._arguments, state

    def act(self, view: View) -> Action:
        mix = playable(self.mix(view), view)
        self._explanation = describe(mix)
        return draw(mix, self._random)

    def mix(self, view: View) -> Mix:
        """The chances of fold, call and raise, were the stacks deep."""
        require_heads_up(view)
        if view.history not in self._tree[view.street].index:
            return (0, 1, 0)  # only a short all-in leaves the tree, and that is cheap to call
        groups, chances = self.strategy(view.board, [view.history])
        fold, call, bet = chances[0, groups[hole_index(view.hole)]].tolist()
        return fold, call, bet

    def strategy(self, board: Cards, histories: Sequence[str]) -> Grouped:
        return self.blueprint.strategy(board, histories)

    def explain(self) -> dict[str, Any]:
        return self._explanation
