"""Start a course bot's process under one interpreter, and say why if the bot does not load."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

from fourbet.bots import hosting
from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.entry import Entry
from fourbet.bots.hosting.faults import LoadError, missing_module
from fourbet.bots.hosting.imports import environment_for
from fourbet.bots.hosting.supervisor import EXIT_SECONDS, Supervisor

_COURSE_HOST = Path(hosting.__file__).with_name("course_host.py")
_OLD_PYTHON = re.compile(
    r"Missing parentheses in call|TabError|must be parenthesized"
    r"|'(cPickle|cStringIO|Queue|StringIO|xrange|unicode|basestring|raw_input|iteritems|has_key)'"
)
_PLACE = re.compile(r'^  File "(.*)", (line \d+)', re.M)

Reply = dict[str, Any]


class SetupError(LoadError):
    """The bot's file loads, but its setup_ai() fails."""


class WrongPythonError(LoadError):
    """The bot seems to be written for the other major version of Python."""


class Launch(NamedTuple):
    bundle: Bundle
    file: str
    folder: Path  # in which it runs
    request: dict[str, Any]  # the arguments of the host's load(), but for the seed

    def start(self, python: str | None, seed: int, seconds: float) -> tuple[Supervisor, Reply]:
        """The process, and what its load() replied. Raises LoadError or ProcessLost."""
        command = [python or sys.executable, "-B", str(_COURSE_HOST), str(os.getpid())]
        process = Supervisor(command, self.folder, self.bundle, environment_for(command[0]))
        reply = ask(process, self.request | {"seed": seed}, seconds)
        if "idle" not in reply:
            process.end(EXIT_SECONDS)
            refusal = self._refusal(reply)
            refusal.entry = Entry(self.file, "", python, str(reply.get("version")))
            raise refusal
        return process, reply

    def shorten(self, trace: object) -> str:
        """A traceback that names the bot's files as its author does."""
        return str(trace).replace(f"{self.bundle.folder()}{os.sep}", "")

    def _refusal(self, reply: Reply) -> LoadError:
        trace, cause = self.shorten(reply.get("error")), self.shorten(reply.get("cause"))
        cause += "" if cause.endswith((".", "?", "!")) else "."
        python = f"Python {reply.get('version')}"
        if classes := reply.get("classes"):
            return LoadError(
                f"{self.file} has several bots: {', '.join(classes)}. "
                "Add a setup_ai() that returns the one that is to play.",
                f"Or add :{classes[0]} to the path.",
                is_ambiguous=True,
            )
        if reply.get("in_setup"):
            return SetupError(f"Its setup_ai() fails: {cause}", trace=trace)
        places = [place for place in _PLACE.findall(trace) if not Path(place[0]).is_absolute()]
        place = ", ".join(places[-1]) if places else self.file
        failure = f"Cannot load {place} ({python}): {cause}"
        if _OLD_PYTHON.search(cause) and not python.startswith("Python 2"):
            option = "Give --python with the path of Python 2.7."
            return WrongPythonError(f"{failure} That looks like Python 2.", option, trace)
        if module := missing_module(cause):
            option = f"Install {module}, or give --python with an interpreter that has it."
            return LoadError(failure, option, trace)
        is_too_new = cause.startswith("SyntaxError") and python.startswith("Python 2")
        return (WrongPythonError if is_too_new else LoadError)(failure, trace=trace)


def ask(process: Supervisor, message: object, seconds: float) -> Reply:
    """Trade a line of JSON with the host. Raises ProcessLost after `seconds`."""
    reply, _ = process.exchange(json.dumps(message).encode() + b"\n", seconds, 0)
    try:
        return dict(json.loads(reply))
    except (ValueError, TypeError, RecursionError):
        raise process.give_up() from None
