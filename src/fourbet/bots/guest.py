"""A bot in a process of its own, as a program holds it: one that can be copied and dropped."""

import contextlib
import weakref
from collections import deque
from typing import Any

from fourbet.bots.hosting.faults import BotError
from fourbet.bots.hosting.isolation import start_bot
from fourbet.bots.protocol import Closer, Observer, promises
from fourbet.bots.recipe import Recipe
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.actions import Action
from fourbet.game.recap import Recap
from fourbet.game.rules import Rules
from fourbet.game.view import Event, GameStarted, HandStarted, View
from fourbet.solver.strategy import Strategy

MAX_REMEMBERED = 30_000  # events and decisions: over a thousand heads-up hands


class GuestBot:
    """Stands in for a user's file or a course bot, and has `strategy` if that bot does.

    A process cannot be copied. So a copy is a new process, which is taken through the latest
    events and decisions again. A bot that listens, but is given only views, is told the events
    that they imply.
    """

    keeps_time = True

    def __init__(self, recipe: Recipe, rules: Rules, seed: int) -> None:
        self._arguments = recipe, rules, seed
        try:
            self._bot: Any = start_bot(recipe, rules, seed)
        except (BotError, TimeoutError) as error:
            cause = str(error).strip().splitlines()[-1]
            raise MalformedError(f"{recipe.name} cannot start. {cause}") from error
        assert isinstance(self._bot, Closer)
        self.close = weakref.finalize(self, self._bot.close)
        self._listens = isinstance(self._bot, Observer)
        self._recap = Recap() if self._listens else None  # until the bot is given an event
        self._game: list[Event] = []
        self._journal = deque[Event | View](maxlen=MAX_REMEMBERED)
        if isinstance(self._bot, Strategy):
            self.strategy = self._bot.strategy
            self.ignores_cards = promises(self._bot).ignores_cards

    def __repr__(self) -> str:
        return f"<GuestBot {self._arguments[0].name}>"

    def act(self, view: View) -> Action | str:
        for event in self._recap.missed(view) if self._recap else ():
            self._tell(event)
        self._journal.append(view)
        action: Action | str = self._bot.act(view)
        return action

    def observe(self, event: Event) -> None:
        self._recap = None
        if self._listens:
            self._tell(event)

    def __reduce__(self) -> tuple[object, ...]:
        return GuestBot, self._arguments, (self._recap, self._game, _Shared(self._journal))

    def __setstate__(self, state: tuple[Recap | None, list[Event], "_Shared"]) -> None:
        self._recap, game, journal = state
        starts = (at for at, entry in enumerate(journal) if isinstance(entry, HandStarted))
        for entry in (*game, *journal[next(starts, 0) :]):
            with contextlib.suppress(FourbetError, TimeoutError):  # raised the first time
                if isinstance(entry, View):
                    self._journal.append(entry)
                    self._bot.act(entry)
                else:
                    self._tell(entry)

    def _tell(self, event: Event) -> None:
        if isinstance(event, GameStarted):
            self._game = [event]
        else:
            self._journal.append(event)
        self._bot.observe(event)


class _Shared(tuple[Event | View, ...]):
    """Entries never change, so a deep copy need not go through them."""

    def __deepcopy__(self, memo: object) -> "_Shared":
        return self
