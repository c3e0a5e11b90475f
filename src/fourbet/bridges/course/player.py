"""A course bot as one of ours. Whatever its process does, the game goes on."""

import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple, Self

from fourbet.bots import hosting
from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.supervisor import EXIT_SECONDS, ProcessLost, Supervisor
from fourbet.bridges.course.messages import (
    ACTION_NAMES,
    DECLARE_ACTION,
    GAME_START,
    ROUND_START,
    Call,
    Narrator,
)
from fourbet.errors import FourbetError
from fourbet.game.actions import Action
from fourbet.game.rules import Rules
from fourbet.game.view import Event, View

LOAD_SECONDS = 15.0  # also for the start of a game, where bots read their tables
NOTICE_SECONDS = 3.0
GRACE_SECONDS = 0.5  # for the host's own alarm, which spares the bot's memory
LOAD_ATTEMPTS = 2
STRIKES = 3  # a notice that hangs or kills the bot this often is no longer sent

_COURSE_HOST = Path(hosting.__file__).with_name("course_host.py")
_ACTIONS = {name: action for action, name in ACTION_NAMES.items()}
_BRIEFING = ("set_uuid", GAME_START, ROUND_START)
_NEVER_LOADS: set[str] = set()  # so that a tournament does not wait again in each game


class CourseBotError(FourbetError):
    """A course bot failed. The message holds its traceback, if there is one."""


class Launch(NamedTuple):
    python: str
    folder: Path
    request: dict[str, Any]  # the arguments of the host's load(), but for the seed
    bundle: Bundle

    def start(self) -> Supervisor:
        environment = dict(os.environ)
        search = environment.pop("PYTHONPATH", "")
        if self.python != sys.executable:  # our settings would point it at the wrong libraries
            environment.pop("PYTHONHOME", None)
        elif search:
            folders = (str(Path(folder).absolute()) for folder in search.split(os.pathsep))
            environment["PYTHONPATH"] = os.pathsep.join(folders)
        command = [self.python, "-B", str(_COURSE_HOST), str(os.getpid())]
        return Supervisor(command, self.folder, self.bundle, environment)


class CourseBot:
    """Raises TimeoutError for an overrun, and CourseBotError for any other fault."""

    keeps_time = True

    def __init__(self, launch: Launch, rules: Rules, seed: int) -> None:
        self._launch, self._seed = launch, seed
        self._time_limit = rules.time_limit
        self._narrator = Narrator(rules, seed)
        self._process: Supervisor | None = None
        self._starts = 0
        self._load_failure: Exception | None = None
        self._introduction: dict[str, Any] = {}
        self._briefing: dict[str, Call] = {}  # what a replacement must be told
        self._strikes: Counter[str] = Counter()
        self._faults: list[Exception] = []  # not yet reported

    def act(self, view: View) -> Action:
        if not self._is_running():
            raise self._failure_to_start()
        reply = self._send(self._narrator.ask(view), self._time_limit)
        if "action" not in reply:
            raise CourseBotError(
                f"declare_action() returned {reply['returned']}, which the course folds. "
                "Return 'fold', 'call' or 'raise'."
            )
        return _ACTIONS[reply["action"]]

    def observe(self, event: Event) -> None:
        for call in self._narrator.retell(event):
            is_running = self._is_running()
            if call.callback in _BRIEFING:
                self._briefing[call.callback] = call
            if is_running:
                self._notify(call)
        faults, self._faults = self._faults, []
        if faults:
            raise faults[0]

    def introduction(self) -> dict[str, Any]:
        """What loading showed: the `parameters` declared, and `notes` on its setup_ai()."""
        if not self._is_running():
            raise CourseBotError(str(self._failure_to_start()))
        return self._introduction

    def close(self) -> None:
        if self._process:
            self._process.end(EXIT_SECONDS)
        self._process = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _is_running(self) -> bool:
        """Start a process, or replace a lost one, unless that has proved hopeless."""
        if self._process is None and self._load_failure is None:
            self._start()
            for call in list(self._briefing.values()):
                if self._process:
                    self._notify(call)
        return self._process is not None

    def _failure_to_start(self) -> Exception:
        failure = self._load_failure or CourseBotError("Its process was lost, and lost again.")
        return failure.with_traceback(None)

    def _start(self) -> None:
        stuck = TimeoutError(f"It was stuck for {LOAD_SECONDS:g} s while loading.")
        failure: Exception = stuck
        for _ in range(0 if repr(self._launch) in _NEVER_LOADS else LOAD_ATTEMPTS):
            try:
                self._load()
                return
            except ProcessLost as loss:
                failure = (
                    stuck if loss.stuck else CourseBotError(f"Its process {loss} while loading.")
                )
                self._faults.append(failure)
            except FourbetError as error:
                failure = error
                break
        if failure is stuck:
            _NEVER_LOADS.add(repr(self._launch))
        self._load_failure = failure
        self._faults = [failure]

    def _load(self) -> None:
        process = self._launch.start()
        # A replacement with the same seed might make the same fatal draw.
        seed = (self._seed + self._starts) % 2**32
        self._starts += 1
        reply = _request(process, self._launch.request | {"seed": seed}, LOAD_SECONDS)
        if "idle" not in reply:
            process.end(EXIT_SECONDS)
            trace = reply.get("error") or reply["late"]
            hint = "\nIf it is Python 2, give --python." if _is_old_python(trace) else ""
            raise CourseBotError(f"It cannot be loaded:\n{trace}{hint}")
        self._process, self._introduction = process, reply

    def _notify(self, call: Call) -> None:
        name = call.callback
        if name in self._introduction["idle"] or self._strikes[name] >= STRIKES:
            return
        try:
            self._send(call, LOAD_SECONDS if name == GAME_START else NOTICE_SECONDS)
        except (TimeoutError, CourseBotError) as fault:
            self._faults.append(fault)
            if isinstance(fault, TimeoutError) or self._process is None:
                self._strikes[name] += 1
                self._briefing.pop(name, None)

    def _send(self, call: Call, seconds: float) -> dict[str, Any]:
        assert self._process
        overrun = f"{call.callback}() took longer than {1000 * seconds:g} ms"
        try:
            reply = _request(self._process, (*call, seconds), seconds + GRACE_SECONDS)
        except ProcessLost as loss:
            self._process = None
            if loss.stuck:
                raise TimeoutError(f"{overrun} and would not stop, so it was replaced.") from None
            raise CourseBotError(
                f"Its process {loss} in {call.callback}(), and was replaced."
            ) from None
        if "late" in reply:
            raise TimeoutError(f"{overrun}.\n{reply['late']}".rstrip())
        if "error" in reply:
            outcome = ", and was folded" if call.callback == DECLARE_ACTION else ""
            raise CourseBotError(f"{call.callback}() failed{outcome}:\n{reply['error']}")
        return reply


def _request(process: Supervisor, message: object, seconds: float) -> dict[str, Any]:
    reply, _ = process.exchange(json.dumps(message).encode() + b"\n", seconds, 0)
    try:
        return dict(json.loads(reply))
    except (ValueError, TypeError, RecursionError):
        raise process.give_up() from None


def _is_old_python(trace: str) -> bool:
    return any(sign in trace for sign in ("SyntaxError", "TabError", "cPickle", "xrange"))
