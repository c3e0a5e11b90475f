"""Play a user's bot from a process of its own, which may hang or die without harm to the game.

That guards against accidents. Only a sealed bundle is also put in a sandbox.
"""

import contextlib
import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.channel import Channel
from fourbet.bots.hosting.entry import Entry
from fourbet.bots.hosting.faults import BotError, LoadError, overrun
from fourbet.bots.hosting.source import Source
from fourbet.bots.hosting.supervisor import ProcessLost
from fourbet.bots.protocol import Bot
from fourbet.bots.recipe import Recipe
from fourbet.cards.notation import Cards
from fourbet.game.rules import Rules
from fourbet.game.view import Event, GameStarted, HandStarted, View
from fourbet.solver.strategy import Grouped

LOADING_SECONDS = 30.0
MAX_RESTARTS_IN_A_ROW = 2
MAX_HANGS = 10  # in a game: each costs the whole time limit
_ABILITIES = ("listens", "has_strategy", "ignores_cards")


def start_bot(recipe: Recipe, rules: Rules, seed: int) -> Bot:
    """A fresh bot for one game, isolated if it comes from a user's files. Close it if it can be."""
    if not isinstance(recipe.factory, Source):
        return recipe.build(rules, seed)
    return IsolatedBot(recipe, recipe.factory, rules, seed)


class IsolatedBot:
    """Stands in for the bot. Events travel with its next turn, and count towards that turn's time.

    A process that is stuck or dead is replaced. If that keeps happening, the bot sits out the game.
    """

    keeps_time = True

    def __init__(self, recipe: Recipe, source: Source, rules: Rules, seed: int) -> None:
        self._bundle, self._rules, self._seed = source.bundle, rules, seed
        self._seconds = rules.time_limit
        self._folder = (source.bundle.folder() / source.file).parent
        # The process finds the files in their folder, so they need not be sent.
        in_place = dataclasses.replace(source, bundle=Bundle({}, home=source.bundle.folder()))
        self._recipe = dataclasses.replace(recipe, factory=in_place)
        self._channel: Channel | None = None
        self._losses: list[Exception] = []  # since the last answer
        self._hangs = 0
        self._game: list[Event] = []
        self._hand: list[Event] = []
        self._unsent: list[Event] = []
        self._file = source.file
        listens, has_strategy, ignores_cards = self._start()
        # The stand-in has an ability only if the bot has it.
        if listens:
            self.observe = self._observe
        if has_strategy:
            self.strategy, self.ignores_cards = self._strategy, ignores_cards

    def act(self, view: View) -> Any:
        seconds, channel = self._seconds, self._channel or self._restart()
        if self._unsent:
            return self._ask(seconds, "act", view[:], self._packed_news())
        if self._losses:
            return self._ask(seconds, "act", view[:])
        try:
            return channel.act(seconds, view)
        except ProcessLost as loss:
            raise self._count(loss, seconds) from None

    def close(self) -> None:
        if self._channel is not None and self._unsent:
            with contextlib.suppress(BotError, TimeoutError):
                self._ask(self._seconds, "hear", self._packed_news())
        if self._channel is not None:
            self._channel.close()
            self._channel = None

    def _observe(self, event: Event) -> None:
        if isinstance(event, GameStarted):
            self._game = [event]
        elif isinstance(event, HandStarted):
            self._hand = [event]
        else:
            self._hand.append(event)
        if self._channel is not None:
            self._unsent.append(event)
            if self._channel.complaints:
                raise BotError(self._channel.complaints.pop(0))

    def _packed_news(self) -> list[object]:
        events, self._unsent = self._unsent, []
        return [(type(event), event[:]) for event in events]

    def _strategy(self, board: Cards, histories: Sequence[str]) -> Grouped:
        groups, probs = self._ask(LOADING_SECONDS, "strategy", board, list(histories))
        return Grouped(np.array(groups), np.array(probs))

    def _start(self) -> tuple[bool, ...]:
        try:
            self._channel = Channel(self._bundle, self._folder)
        except ProcessLost as loss:
            raise self._count(loss, LOADING_SECONDS) from None
        try:
            request = str(self._folder), self._recipe, self._rules, self._seed
            built = self._ask(LOADING_SECONDS, "build", *request)
            if "refusal" in built:
                *texts, is_ambiguous = built["refusal"]
                cause, option, trace = map(str, texts)
                raise LoadError(cause, option, trace, bool(is_ambiguous))
            self.entry = Entry(self._file, str(built["class"]))
            return tuple(bool(built[name]) for name in _ABILITIES)
        except BaseException:
            if self._channel is not None:
                self._channel.kill()
                self._channel = None
            raise

    def _restart(self) -> Channel:
        if len(self._losses) > MAX_RESTARTS_IN_A_ROW or self._hangs >= MAX_HANGS:
            raise self._losses[-1].with_traceback(None)
        self._seed += 1
        losses = self._losses
        try:
            self._start()
        except (BotError, TimeoutError) as error:
            self._losses = [*losses, error]
            raise
        self._losses = losses
        self._unsent = self._game + self._hand
        assert self._channel is not None
        return self._channel

    def _ask(self, seconds: float, *request: object) -> Any:
        if self._channel is None:
            raise BotError("Its process has ended.")
        losses, self._losses = self._losses, []
        try:
            return self._channel.ask(seconds, *request)
        except ProcessLost as loss:
            self._losses = losses
            raise self._count(loss, seconds) from None

    def _count(self, loss: ProcessLost, seconds: float) -> Exception:
        """Note a lost process, and return the fault that it is."""
        fault = overrun(seconds) if loss.stuck else BotError(f"Its process {loss}.")
        self._channel = None
        self._losses = [*self._losses, fault]
        self._hangs += loss.stuck
        return fault
