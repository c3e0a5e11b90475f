"""How a bot's faults are judged and told."""

import re
import traceback
from pathlib import Path

from fourbet.bots.hosting.entry import Entry
from fourbet.errors import FourbetError, MalformedError

_PLUMBING = {str(Path(__file__).parents[1] / name) for name in ("hosting/host.py", "recipe.py")}
_MISSING_MODULE = re.compile(r"No module named '?([\w.]+)")


class BotError(FourbetError):
    """A bot failed, or its process did. The message may be a whole traceback."""


class LoadError(BotError, MalformedError):
    """A bot that cannot be found or started, and so gets no score.

    `cause` is one line that suits every reader. `option` is advice for the one who typed the
    command, which a student who only handed the bot in could not follow.
    """

    entry: Entry | None = None  # what was tried, if that is known

    def __init__(
        self, cause: str, option: str = "", trace: str = "", is_ambiguous: bool = False
    ) -> None:
        super().__init__(cause, option, trace, is_ambiguous)
        self.cause, self.option, self.trace = cause, option, trace
        self.is_ambiguous = is_ambiguous  # there are several bots, and none is named

    def __str__(self) -> str:
        return f"{self.cause} {self.option}".strip()


def as_load_error(error: BaseException) -> LoadError:
    """Any failure to start a bot. The last line of its message, or traceback, is the cause."""
    if isinstance(error, LoadError):
        return error
    *trace, cause = describe_error(error).strip().splitlines() or [type(error).__name__]
    return LoadError(cause, trace="\n".join([*trace, cause]) if trace else "")


def overrun(time_limit: float) -> TimeoutError:
    return TimeoutError(f"It took longer than {1000 * time_limit:,g} ms.")


def missing_module(text: str) -> str | None:
    """The module that an ImportError's message says is not there."""
    found = _MISSING_MODULE.search(text)
    return found[1] if found else None


def describe_error(error: BaseException) -> str:
    """For the bot's author: our own message, or else the traceback from where their code begins."""
    if isinstance(error, LoadError):
        return f"{error.cause}\n{error.trace}".rstrip()
    if isinstance(error, FourbetError | TimeoutError):
        return str(error)
    inner = error.__traceback__.tb_next if error.__traceback__ else None
    while inner and _is_plumbing(inner.tb_frame.f_code.co_filename):
        inner = inner.tb_next
    return "".join(traceback.format_exception(type(error), error, inner)).rstrip()


def _is_plumbing(file: str) -> bool:
    return file in _PLUMBING or file.startswith("<frozen importlib")
