"""The program in which a user's bot runs. `isolation` starts it, and `channel` talks to it."""

import contextlib
import gc
import io
import json
import os
import pickle
import random
import signal
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any, BinaryIO

from fourbet.bots.hosting.channel import FORGET
from fourbet.bots.hosting.faults import describe_error
from fourbet.bots.protocol import Bot, Observer
from fourbet.bots.recipe import Recipe
from fourbet.cards.notation import Cards
from fourbet.game.actions import Action, parse_action
from fourbet.game.rules import Rules
from fourbet.game.view import View

MAX_PRINTED = 10_000  # characters a game

# A named tuple travels as its class and a plain tuple, which is several times faster to pickle.
Packed = tuple[Any, tuple[Any, ...]]


class Host:
    """Each public method is a request that the dealer may make."""

    _bot: Any

    def __init__(self) -> None:
        self.complaints: list[str] = []

    def build(self, recipe: Recipe, rules: Rules, seed: int) -> dict[str, bool]:
        sys.dont_write_bytecode = True
        random.seed(seed)
        recipe.load()
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed % 2**32)
        self._bot = recipe.build(rules, seed)
        if not isinstance(self._bot, Bot):
            raise TypeError(f"{type(self._bot).__name__} has no method act(self, view)")
        return {
            "listens": isinstance(self._bot, Observer),
            "has_strategy": callable(getattr(self._bot, "strategy", None)),
            "ignores_cards": bool(getattr(self._bot, "ignores_cards", False)),
        }

    def hear(self, events: list[Packed]) -> None:
        for kind, fields in events:
            try:
                self._bot.observe(tuple.__new__(kind, fields))
            except BaseException as error:
                self.complaints.append(describe_error(error))

    def act(self, view: tuple[Any, ...], events: list[Packed] | None = None) -> Action:
        if events:
            self.hear(events)
        return parse_action(self._bot.act(tuple.__new__(View, view)))

    def strategy(self, board: Cards, histories: list[str]) -> list[Any]:
        # Only a bot that has a strategy pays for importing NumPy.
        from fourbet.cards.holes import holes_without
        from fourbet.solver.strategy import ask

        return [part.tolist() for part in ask(self._bot, board, histories, holes_without(board))]


class _Rationed(io.TextIOWrapper):
    """Passes a bot's printing on to standard error, until it becomes a flood."""

    _left = MAX_PRINTED

    def write(self, text: str) -> int:
        if self._left > 0:
            super().write(text[: self._left])
            self._left -= len(text)
            if self._left <= 0:
                super().write("\n(The rest of what this bot prints in this game is dropped.)\n")
        return len(text)


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    """A reply is JSON, or the bare letter of an action where there is no more to say."""
    host = Host()
    letters = {action: f"{action}\n".encode() for action in Action}
    for method, *arguments in _read(requests):
        try:
            answer, failure = getattr(host, method)(*arguments), None
        except BaseException as error:
            answer, failure = None, describe_error(error)
        if type(answer) is Action and not host.complaints:
            replies.write(letters[answer])
        else:
            replies.write(json.dumps([answer, failure, host.complaints]).encode() + b"\n")
            host.complaints.clear()
        replies.flush()


def _read(requests: BinaryIO) -> Iterator[Any]:
    while True:
        yield from iter(pickle.Unpickler(requests).load, FORGET)


def _take_over_streams() -> tuple[BinaryIO, BinaryIO]:
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    sys.stdout = sys.stderr = _Rationed(
        os.fdopen(os.dup(2), "wb"), errors="replace", line_buffering=True
    )
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    return pipes


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=(int(sys.argv[1]),), daemon=True).start()
    gc.freeze()  # our own modules need no collecting, least of all at the end
    with contextlib.suppress(ConnectionError, EOFError):
        serve(*_take_over_streams())
