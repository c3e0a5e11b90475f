"""Play a user's bot from a process of its own, which may hang or die without harm to the game.

That guards against accidents. Only a sealed bundle is also put in a sandbox.
"""

import contextlib
import dataclasses
import json
import math
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.channel import Channel
from fourbet.bots.hosting.clock import seconds_queued
from fourbet.bots.hosting.faults import BotError, overrun
from fourbet.bots.hosting.sandbox import MAX_REPLY_BYTES, Sandboxed
from fourbet.bots.hosting.source import Source
from fourbet.bots.protocol import Bot
from fourbet.bots.recipe import Recipe
from fourbet.cards.notation import Cards
from fourbet.game.actions import Action
from fourbet.game.rules import Rules
from fourbet.game.view import Event, GameStarted, HandStarted, View
from fourbet.solver.strategy import Grouped

LOADING_SECONDS = 30.0
GRACE_SECONDS = 1.0  # a late answer is a fold, but the bot keeps its memory
MAX_RESTARTS_IN_A_ROW = 2
MAX_HANGS = 10  # in a game: each costs the whole time limit
_QUEUE_READ_EVERY = 0.02
_MAX_COMPLAINTS = 1000  # waiting to be counted
_HOST = (sys.executable, "-P", "-m", "fourbet.bots.hosting.host")
_ABILITIES = ("listens", "has_strategy", "ignores_cards")
_LETTERS = {f"{action}\n".encode(): action for action in Action}


def start_bot(recipe: Recipe, rules: Rules, seed: int) -> Bot:
    """A fresh bot for one game, isolated if it comes from a user's files. Close it if it can be."""
    if not isinstance(recipe.factory, Source):
        return recipe.build(rules, seed)
    return IsolatedBot(recipe, recipe.factory, rules, seed)


class _Lost(Exception):
    """The process is stuck or dead. The argument is the fault to count."""


class _Process:
    def __init__(self, bundle: Bundle, folder: Path) -> None:
        self._process: subprocess.Popen[bytes]
        if bundle.is_sealed:
            self._process = Sandboxed([*_HOST, "1"], bundle, folder)
            self._id: int | str = self._process.bot_process
        else:
            search = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path if entry)
            self._process = subprocess.Popen(
                [*_HOST, str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=folder,
                env={**os.environ, "PYTHONHASHSEED": "0", "PYTHONPATH": search},
                start_new_session=True,
            )
            self._id = self._process.pid
        assert self._process.stdin and self._process.stdout
        self._pipes = requests, replies = self._process.stdin, self._process.stdout
        longest = MAX_REPLY_BYTES if bundle.is_sealed else math.inf
        self._channel = Channel(requests.fileno(), replies.fileno(), longest)
        self._queued = self._next_reading = self._deadline = 0.0
        self.complaints: list[str] = []

    def ask(self, limit: float, request: tuple[object, ...]) -> Any:
        """Have the Host answer `request` within `limit` seconds."""
        if (start := perf_counter()) > self._next_reading:
            self._queued, self._next_reading = self._seconds_queued(), start + _QUEUE_READ_EVERY
        self._deadline = start + limit
        try:
            reply = self._channel.exchange(request, self._is_stuck)
            answer, failure = _LETTERS.get(reply), None
            if answer is None:
                answer, failure, complaints = json.loads(reply)
                self.complaints = [*self.complaints, *complaints][:_MAX_COMPLAINTS]
        except TimeoutError:
            raise _Lost(overrun(limit)) from None
        except (ConnectionError, ValueError, TypeError, RecursionError) as error:
            raise _Lost(BotError(f"Its process {self._cause_of_death()}.")) from error
        if self._is_past(self._deadline):
            raise overrun(limit)
        if failure is not None:
            raise BotError(failure)
        return answer

    def end(self, seconds: float = 0.0) -> None:
        for pipe in self._pipes:
            pipe.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _is_stuck(self) -> bool:
        return self._is_past(self._deadline + GRACE_SECONDS)

    def _is_past(self, deadline: float) -> bool:
        late = perf_counter() - deadline
        return late > 0 and late > self._seconds_queued() - self._queued

    def _seconds_queued(self) -> float:
        return seconds_queued() + seconds_queued(self._id)

    def _cause_of_death(self) -> str:
        self.end(GRACE_SECONDS)
        status = self._process.returncode
        return f"ended with status {status}" if status >= 0 else f"was killed by signal {-status}"


class IsolatedBot:
    """Stands in for the bot. Events travel with its next turn, and count towards that turn's time.

    A process that is stuck or dead is replaced. If that keeps happening, the bot sits out the game.
    """

    keeps_time = True

    def __init__(self, recipe: Recipe, source: Source, rules: Rules, seed: int) -> None:
        self._bundle, self._rules, self._seed = source.bundle, rules, seed
        self._folder = (source.bundle.folder() / source.file).parent
        # The process finds the files in their folder, so they need not be sent.
        in_place = dataclasses.replace(source, bundle=Bundle({}, home=source.bundle.folder()))
        self._recipe = dataclasses.replace(recipe, factory=in_place)
        self._process: _Process | None = None
        self._losses: list[Exception] = []  # since the last answer
        self._hangs = 0
        self._game: list[Event] = []
        self._hand: list[Event] = []
        self._unsent: list[Event] = []
        listens, has_strategy, ignores_cards = self._start()
        # The stand-in has an ability only if the bot has it.
        if listens:
            self.observe = self._observe
        if has_strategy:
            self.strategy, self.ignores_cards = self._strategy, ignores_cards

    def act(self, view: View) -> Any:
        if self._process is None:
            self._restart()
        if self._unsent:
            return self._ask(self._rules.time_limit, "act", view[:], self._packed_news())
        return self._ask(self._rules.time_limit, "act", view[:])

    def close(self) -> None:
        if self._process is not None and self._unsent:
            with contextlib.suppress(BotError, TimeoutError):
                self._ask(self._rules.time_limit, "hear", self._packed_news())
        if self._process is not None:
            self._process.end(GRACE_SECONDS)
            self._process = None

    def _observe(self, event: Event) -> None:
        if isinstance(event, GameStarted):
            self._game = [event]
        elif isinstance(event, HandStarted):
            self._hand = [event]
        else:
            self._hand.append(event)
        if self._process is not None:
            self._unsent.append(event)
            if self._process.complaints:
                raise BotError(self._process.complaints.pop(0))

    def _packed_news(self) -> list[object]:
        events, self._unsent = self._unsent, []
        return [(type(event), event[:]) for event in events]

    def _strategy(self, board: Cards, histories: Sequence[str]) -> Grouped:
        groups, chances = self._ask(LOADING_SECONDS, "strategy", board, list(histories))
        return Grouped(np.array(groups), np.array(chances))

    def _start(self) -> tuple[bool, ...]:
        self._process = _Process(self._bundle, self._folder)
        try:
            abilities = self._ask(LOADING_SECONDS, "build", self._recipe, self._rules, self._seed)
            return tuple(bool(abilities[name]) for name in _ABILITIES)
        except BaseException:
            self._drop()
            raise

    def _restart(self) -> None:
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

    def _ask(self, limit: float, *request: object) -> Any:
        if self._process is None:
            raise BotError("Its process has ended.")
        losses, self._losses = self._losses, []
        try:
            return self._process.ask(limit, request)
        except _Lost as lost:
            self._drop()
            self._losses = [*losses, lost.args[0]]
            self._hangs += isinstance(lost.args[0], TimeoutError)
            raise lost.args[0] from None
        except KeyboardInterrupt:
            self._drop()
            raise

    def _drop(self) -> None:
        if self._process is not None:
            self._process.end()
            self._process = None
