"""Which of a user's files and classes is playing, as the bot's own process reports it."""

import platform
from typing import NamedTuple, Protocol, runtime_checkable

from fourbet.bots.hosting.bundle import Bundle


class Entry(NamedTuple):
    file: str
    class_name: str  # empty if the file did not load
    python: str | None = None  # the interpreter's path, unless it is fourbet's own
    version: str = platform.python_version()

    @property
    def name(self) -> str:
        return f"{self.file}:{self.class_name}" if self.class_name else self.file

    def __str__(self) -> str:
        return f"{self.name} under Python {self.version}"


@runtime_checkable
class UsersCode(Protocol):
    """What a recipe holds of a bot of either kind that comes as Python files."""

    bundle: Bundle
    file: str
    class_name: str | None


@runtime_checkable
class Hosted(Protocol):
    """Stands in for a bot that lives in a process of its own."""

    entry: Entry
