"""Ask a bot about one spot."""

from typing import Any

from fourbet.bots.catalog import BotLike, recipe_for
from fourbet.bots.mixing import describe, stated_mixes
from fourbet.bots.protocol import Searcher
from fourbet.cards.holes import hole_index, holes_without
from fourbet.errors import FourbetError
from fourbet.game.actions import RAISE
from fourbet.game.view import View
from fourbet.solver.strategy import Strategy


def advise(view: View, adviser: BotLike = "champion") -> dict[str, Any]:
    """The bot's `mix`; and from champion, all else that it explains."""
    recipe = recipe_for(adviser)
    bot = recipe.build(view.rules, 0)
    if isinstance(bot, Searcher):
        return bot.analyse(view)
    if not isinstance(bot, Strategy):
        raise FourbetError(
            f"{recipe.name} does not give its chances. Ask champion, blueprint, or a bot with the "
            "strategy() method that docs/exploitability.md describes."
        )
    live, may_raise = holes_without(view.board), RAISE in view.legal
    mixes = stated_mixes(bot, view.board, view.history, live, may_raise=may_raise)
    mix = mixes[hole_index(view.hole)].astype(float)
    fold, call, bet = (mix / mix.sum()).tolist()
    return describe((fold, call, bet))
