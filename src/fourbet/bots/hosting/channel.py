"""The dealer's end of the pipes to `host`, the program in which a user's bot runs.

Requests are one stream of pickles, so a card or a tuple that was sent before costs two bytes.
A reply is a line of text, so that the dealer never unpickles what a bot sends.
"""

import contextlib
import json
import os
import pickle
import sys
import threading
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.faults import BotError, overrun
from fourbet.bots.hosting.fork_server import can_fork
from fourbet.bots.hosting.supervisor import EXIT_SECONDS, ProcessLost, Supervisor
from fourbet.game.actions import Action
from fourbet.game.view import View

GRACE_SECONDS = 1.0  # a late answer is a fold, but the bot keeps its memory
SPARE_SECONDS = 1.0  # for which a fork server waits for another game
_START_SECONDS = 60.0
_REQUESTS_PER_STREAM = 10_000  # both ends keep all that a stream has carried
_MAX_NUMBERED = 2**15  # so that a number's first byte is never a pickle's
_MAX_COMPLAINTS = 1000  # waiting to be counted
_HOST = (sys.executable, "-P", "-m", "fourbet.bots.hosting.host")
_LETTERS = {f"{action}\n".encode(): action for action in Action}

_spares: dict[Supervisor, object] = {}  # idle fork servers, and what each inherited
_spares_lock = threading.Lock()


class Channel:
    """A fresh process for one game. A fault raises TimeoutError, BotError or ProcessLost."""

    def __init__(self, bundle: Bundle, folder: Path) -> None:
        self.complaints: list[str] = []  # errors in `observe`, which cost no fold
        self._numbers: dict[object, bytes] = {}
        self._unsent = bytearray()
        self._start_stream()
        search = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path if entry)
        environment = {**os.environ, "PYTHONPATH": search}
        self._forks = can_fork() and not bundle.is_sealed
        if self._forks:
            self._inherited = os.getpid(), environment, _stderr_identity()
            self._process = _take_spare(self._inherited) or _start_server(bundle, environment)
        else:
            self._process = Supervisor(
                [*_HOST, str(os.getpid())], folder, bundle, environment, None
            )

    def act(self, seconds: float, view: View) -> Any:
        """Betting repeats from hand to hand, so after its first time only its number is sent."""
        betting = view[1], view[4:]
        if number := self._numbers.get(betting):
            request = number + bytes(view[2] + view[3])
            reply, is_late = self._process.exchange(request, seconds, GRACE_SECONDS)
            return (not is_late and _LETTERS.get(reply)) or self._read(reply, is_late, seconds)
        if len(self._numbers) == _MAX_NUMBERED:
            return self.ask(seconds, "act", view[:])
        self._numbers[betting] = len(self._numbers).to_bytes(2)
        return self.ask(seconds, "act_and_number", view[:])

    def ask(self, seconds: float, *request: object) -> Any:
        """Have a method of `Host` answer within `seconds`. `request` is its name and arguments."""
        reply, is_late = self._process.exchange(self._pickled(request), seconds, GRACE_SECONDS)
        return self._read(reply, is_late, seconds)

    def close(self) -> None:
        """Let the bot's process leave by itself, so that its files are flushed."""
        if self._forks:
            with contextlib.suppress(ProcessLost, ValueError):
                successor, _ = self._process.exchange(self._pickled(("end",)), EXIT_SECONDS, 0)
                self._process.follow(int(successor))
                _keep_spare(self._process, self._inherited)
                return
        self._process.end(EXIT_SECONDS)

    def kill(self) -> None:
        self._process.end()

    def _read(self, reply: bytes, is_late: bool, seconds: float) -> Any:
        answer, failure = _LETTERS.get(reply), None
        if answer is None:
            try:
                answer, failure, complaints = json.loads(reply)
                self.complaints = [*self.complaints, *complaints][:_MAX_COMPLAINTS]
            except (ValueError, TypeError, RecursionError):
                raise self._process.give_up() from None
        if is_late:
            raise overrun(seconds)
        if failure is not None:
            raise BotError(failure)
        return answer

    def _pickled(self, request: tuple[object, ...]) -> bytes:
        self._requests_left -= 1
        if not self._requests_left:
            self._pickle(("forget",))
            self._start_stream()
        self._pickle(request)
        pickled = bytes(self._unsent)
        self._unsent.clear()
        return pickled

    def _start_stream(self) -> None:
        self._pickle = pickle.Pickler(SimpleNamespace(write=self._unsent.extend)).dump
        self._requests_left = _REQUESTS_PER_STREAM


def _start_server(bundle: Bundle, environment: dict[str, str]) -> Supervisor:
    server = Supervisor([*_HOST, str(os.getpid()), "fork"], Path("/"), bundle, environment, None)
    server.follow(int(server.exchange(b"", _START_SECONDS, 0)[0]))
    return server


def _stderr_identity() -> object:
    try:
        return os.fstat(2)[1:3]
    except OSError:
        return None


def _take_spare(inherited: object) -> Supervisor | None:
    with _spares_lock:
        spare = next((server for server, its in _spares.items() if its == inherited), None)
        if spare:
            del _spares[spare]
        return spare


def _keep_spare(server: Supervisor, inherited: object) -> None:
    def expire() -> None:
        with _spares_lock:
            is_idle = _spares.get(server) is inherited and _spares.pop(server)
        if is_idle:
            server.end()

    with _spares_lock:
        _spares[server] = inherited
    timer = threading.Timer(SPARE_SECONDS, expire)
    timer.daemon = True
    timer.start()
