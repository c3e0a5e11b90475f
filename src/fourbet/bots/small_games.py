"""`blueprint` in a small game, and any other bot that plays a table of buckets."""

import functools
import random
from collections.abc import Sequence
from pathlib import Path

from fourbet.bots.mixing import draw, playable, require_heads_up
from fourbet.cards.notation import Cards
from fourbet.errors import FourbetError
from fourbet.game.actions import CALL, Action
from fourbet.game.rules import SMALL_GAMES, Rules, same_heads_up_game
from fourbet.game.view import View
from fourbet.solver.blueprint import Bucketed
from fourbet.solver.cfr.study import CFR, average_of
from fourbet.solver.deck import deck_for
from fourbet.solver.small_blueprint import load_small_blueprint
from fourbet.solver.strategy import Grouped
from fourbet.solver.tree import betting_tree

_SOLVED_AT_ONCE = ("kuhn", "leduc")
_ITERATIONS = 1000


class BucketBot:
    """Plays `blueprint`, heads-up."""

    def __init__(self, blueprint: Bucketed, seed: int = 0) -> None:
        self.blueprint = blueprint
        self._deck, self._streets = deck_for(blueprint.rules), betting_tree(blueprint.rules)
        self._random = random.Random(seed)

    def act(self, view: View) -> Action:
        require_heads_up(view)
        if view.history not in self._streets[view.street].index:
            return CALL  # only a short all-in leaves the tree, and that is cheap to call
        groups, probs = self.strategy(view.board, [view.history])
        fold, call, bet = probs[0, groups[self._deck.hand(view.hole)]].tolist()
        return draw(playable((fold, call, bet), view), self._random)

    def strategy(self, board: Cards, histories: Sequence[str]) -> Grouped:
        return self.blueprint.strategy(board, histories)


def small_game_blueprint(rules: Rules, seed: int = 0, weights: Path | None = None) -> BucketBot:
    """The bot for trained `weights`. Kuhn and Leduc need none, as they take a second to solve."""
    if weights:
        return BucketBot(load_small_blueprint(rules, weights), seed)
    for name in _SOLVED_AT_ONCE:
        if same_heads_up_game(SMALL_GAMES[name], rules):
            return BucketBot(_solved(name), seed)
    raise FourbetError(
        f"No blueprint is shipped for the {rules.name} rules. "
        "Make one with `fourbet train blueprint`, and give its file as the bot."
    )


@functools.cache
def _solved(name: str) -> Bucketed:
    cfr = CFR(name)
    cfr.iterate(_ITERATIONS)
    return average_of(cfr)
