"""Build a bot that is ready to play."""

import contextlib
import gc
import threading
from collections.abc import Sequence

from fourbet.arguments import choose_seed
from fourbet.bots.catalog import BotLike, is_hosted, recipe_for
from fourbet.bots.guest import GuestBot
from fourbet.bots.protocol import Bot, Observer
from fourbet.bots.recipe import Recipe
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.actions import CALL
from fourbet.game.betting import DEEP_STACK
from fourbet.game.gamedef import RulesLike, as_rules
from fourbet.game.hand import Hand, act_with_events
from fourbet.game.rules import Rules
from fourbet.game.view import HandStarted

_warm: set[tuple[str, Rules]] = set()
_warming = threading.Lock()


def load_bot(
    bot: BotLike,
    rules: RulesLike = "standard",
    seed: int | None = 0,
    *,
    think_ms: float | None = None,
    python: str | Sequence[str] | None = None,
) -> Bot:
    """A ready bot, from a class or from any BOT that the command line takes.

    Ask it with `act(view)`, or seat it at a `Table`. A user's Python file or a course bot runs in
    a process of its own, as in a match, which ends when the bot is closed or dropped. `think_ms`
    is the time for a decision of `champion` or `shark`, and `python` is the interpreter for
    course bots, or several to try in order.
    """
    recipe, rules, seed = recipe_for(bot, python, think_ms), as_rules(rules), choose_seed(seed)
    if is_hosted(recipe):
        return GuestBot(recipe, rules, seed)
    warm_up(recipe, rules)
    try:
        built = recipe.build(rules, seed)
    except FourbetError:
        raise
    except Exception as error:
        raise MalformedError(f"{recipe.name} cannot start: {error!r}") from error
    if not isinstance(built, Bot):
        raise MalformedError(f"{recipe.name} has no method act(self, view). See docs/bots.md.")
    return built


def warm_up(recipe: Recipe, rules: Rules) -> None:
    """Have a built-in bot compile and load what it needs, off the clock, once in each process."""
    if not isinstance(recipe.factory, str):
        return
    with _warming:
        if (recipe.factory, rules) not in _warm:
            bot = recipe.build(rules, 0)
            with contextlib.suppress(Exception):  # the same fault will be reported in play
                _rehearse(bot, rules)
            # A full collection of all that Numba has loaded would outlast a short time limit.
            gc.freeze()
            _warm.add((recipe.factory, rules))


def _rehearse(bot: Bot, rules: Rules) -> None:
    """Check a hand down from each seat, so that the bot thinks on every street."""
    observe = bot.observe if isinstance(bot, Observer) else lambda event: None
    for seat in range(2):
        hand = Hand(rules, seed=seat)
        observe(HandStarted(seat, hand.holes[seat], (seat, 1 - seat), (DEEP_STACK,) * 2))
        while not hand.is_over:
            if hand.seat == seat:
                bot.act(hand.view())
            for event in act_with_events(hand, CALL):
                observe(event)
