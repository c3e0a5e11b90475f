"""The program in which a user's bot runs. `channel` is the dealer's end of its pipes.

Its arguments are the id of the dealer's process and, to serve one game after another, `fork`.
"""

import contextlib
import gc
import io
import json
import os
import pickle
import sys
from typing import Any

from fourbet.bots.hosting import child
from fourbet.bots.hosting.faults import LoadError, describe_error
from fourbet.bots.hosting.fork_server import GAME_OVER, fork_for_each_game
from fourbet.bots.protocol import Bot, Observer
from fourbet.bots.recipe import Recipe
from fourbet.cards.notation import DECK, Cards
from fourbet.game.actions import Action, parse_action
from fourbet.game.rules import Rules
from fourbet.game.view import View

MAX_PRINTED = 10_000  # characters a game

# A named tuple travels as its class and a plain tuple, which is several times faster to pickle.
Packed = tuple[Any, tuple[Any, ...]]

_PICKLE = pickle.PROTO[0]  # the first byte of every request but those of `act_by_number`
_LETTERS = {word: f"{parse_action(word)}\n".encode() for word in (*Action, "fold", "call", "raise")}
_card = DECK.__getitem__


class Host:
    """Each public method is a request that the dealer may make."""

    _bot: Any

    def __init__(self) -> None:
        self.complaints: list[str] = []
        self._numbered: list[tuple[Rules, int, int, tuple[Any, ...]]] = []

    def build(self, folder: str, recipe: Recipe, rules: Rules, seed: int) -> dict[str, Any]:
        sys.dont_write_bytecode = True
        os.chdir(folder)
        child.seed_chance(seed)
        try:
            recipe.load()
        except LoadError as error:
            return {"refusal": error.args}
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed % 2**32)
        self._bot = recipe.build(rules, seed)
        if not isinstance(self._bot, Bot):
            raise TypeError(f"{type(self._bot).__name__} has no method act(self, view)")
        return {
            "class": type(self._bot).__name__,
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

    def act_and_number(self, view: tuple[Any, ...]) -> Action:
        """Act, and give the next number to all of this view but its cards."""
        self._numbered.append((view[0], view[1], len(view[2]), view[4:]))
        return self.act(view)

    def act_by_number(self, request: bytes) -> object:
        """Act on a view that comes as two bytes of its number, and a byte for each card."""
        rules, seat, held, betting = self._numbered[request[0] << 8 | request[1]]
        cards = tuple(map(_card, request[2:]))
        view = tuple.__new__(View, (rules, seat, cards[:held], cards[held:], *betting))
        return self._bot.act(view)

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


def serve(requests: io.BufferedReader, replies: int) -> None:
    """Answer one game's requests: in JSON, or by an action's letter if there is no more to say."""
    host, unpickler = Host(), pickle.Unpickler(requests)
    while request := requests.peek():
        if request[0] != _PICKLE:
            method, arguments = host.act_by_number, [requests.read(len(request))]
        else:
            name, *arguments = unpickler.load()
            if name == "forget":
                unpickler = pickle.Unpickler(requests)
                continue
            if name == "end":
                sys.exit(GAME_OVER)
            method = getattr(host, name)
        try:
            answer, failure = method(*arguments), None
            if request[0] != _PICKLE and not (type(answer) is str and answer in _LETTERS):
                answer = parse_action(answer)
        except BaseException as error:
            answer, failure = None, describe_error(error)
        if isinstance(answer, str) and not host.complaints:
            os.write(replies, _LETTERS[answer])
        else:
            with open(replies, "wb", closefd=False) as pipe:
                pipe.write(json.dumps([answer, failure, host.complaints]).encode() + b"\n")
            host.complaints.clear()


def main(dealer: int, forks: bool) -> None:
    requests, replies = pipes = child.take_pipes()
    printing = os.fdopen(os.dup(2), "wb")
    sys.stdout = sys.stderr = _Rationed(printing, errors="replace", line_buffering=True)
    os.dup2(1, 2)
    gc.freeze()  # our own modules need no collecting, least of all at the end
    if forks:
        fork_for_each_game(dealer, replies)
    else:
        child.end_with(dealer)
    child.keep_from_forks(pipes)
    with contextlib.suppress(OSError, EOFError), open(requests, "rb", closefd=False) as reader:
        serve(reader, replies)


if __name__ == "__main__":
    main(int(sys.argv[1]), "fork" in sys.argv)
