"""Ask a bot about one spot."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from fourbet.bots.catalog import BotLike, recipe_for, require_seats
from fourbet.bots.mixing import describe, playable, stated_mixes
from fourbet.bots.protocol import Bot, Closer, Mixer, Observer, Searcher
from fourbet.bots.recipe import Recipe
from fourbet.cards.holes import hole_index, holes_without
from fourbet.errors import FourbetError
from fourbet.game.actions import RAISE, Action
from fourbet.game.betting import DEEP_STACK, Betting
from fourbet.game.hand import act_with_events, dealt_hand
from fourbet.game.view import Event, GameStarted, HandStarted, View
from fourbet.solver.strategy import Strategy

_TRIALS = 40  # for a bot that does not state its mix


def advise(view: View, adviser: BotLike = "champion") -> dict[str, Any]:
    """The bot's `mix`; and from champion, all else that it explains.

    A bot that only acts is built afresh and asked `trials` times, each with another seed.
    """
    recipe, seats = recipe_for(adviser), len(view.stacks)
    require_seats([recipe], view.rules, seats)
    bot = recipe.build(view.rules, 0)
    if isinstance(bot, Searcher):
        return bot.analyse(view)
    if isinstance(bot, Strategy) and seats == 2:
        live, may_raise = holes_without(view.board), RAISE in view.legal
        mixes = stated_mixes(bot, view.board, view.history, live, may_raise=may_raise)
        mix = mixes[hole_index(view.hole)].astype(float)
        fold, call, bet = (mix / mix.sum()).tolist()
        return describe((fold, call, bet))
    if recipe.is_built_in and isinstance(bot, Mixer):
        return describe(playable(bot.mix(view), view))
    bots = (recipe.build(view.rules, seed) if seed else bot for seed in range(_TRIALS))
    taken = Counter(_ask(recipe, each, view) for each in bots)
    fold, call, bet = (taken[action] / _TRIALS for action in Action)
    return describe((fold, call, bet)) | {"trials": _TRIALS}


def _ask(recipe: Recipe, bot: Bot, view: View) -> Action:
    with ExitStack() as stack:
        if isinstance(bot, Closer):
            stack.callback(bot.close)
        try:
            if isinstance(bot, Observer):
                for event in _events_before(view):
                    bot.observe(event)
            action = Action(bot.act(view))
        except Exception as error:
            raise FourbetError(f"{recipe.name} failed at that spot: {error!r}.") from error
    return action if action in view.legal else Action.CALL


def _events_before(view: View) -> Iterator[Event]:
    """What the seat has seen of a game's first hand, with deep stacks."""
    seats = len(view.stacks)
    stacks = (DEEP_STACK,) * seats
    yield GameStarted(view.seat, stacks, 1)
    yield HandStarted(view.seat, view.hole, tuple(range(seats)), stacks)
    hand = dealt_hand(Betting(view.rules, stacks), [view.hole] * seats, view.board)
    for action in view.history.replace("/", ""):
        yield from act_with_events(hand, Action(action))
