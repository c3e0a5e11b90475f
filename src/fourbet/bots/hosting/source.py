"""Find a user's bot class in their files, and import it."""

import ast
import importlib.util
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import PurePosixPath

from fourbet.bots.hosting.bundle import UNREAD_ARCHIVES, Bundle
from fourbet.bots.hosting.faults import LoadError, describe_error
from fourbet.bots.protocol import Bot


@dataclass(frozen=True)
class Source:
    """A class in a user's Python file. With no `class_name`, it is the file's one bot."""

    bundle: Bundle
    file: str
    class_name: str | None = None

    def load(self) -> Callable[..., Bot]:
        """Run the file in this process, and return the class."""
        members = self._import()
        if self.class_name is None:
            return self._only_bot(members)
        found = members.get(self.class_name)
        if not callable(found):
            raise LoadError(f"{self.file} has no class {self.class_name}. Check its name.")
        return found

    def _import(self) -> dict[str, object]:
        if self.bundle.is_sealed:
            raise LoadError(f"{self.file} may be run only in a sandbox.")
        path = self.bundle.folder() / self.file
        # Users' files share names with each other, and with the standard library.
        name = f"_bot_{self.bundle.digest[:12]}_{os.fsencode(self.file).hex()}"
        if name not in sys.modules:
            loader = SourceFileLoader(name, str(path))
            # As a package, it can import its neighbours relatively too.
            spec = importlib.util.spec_from_file_location(
                name, path, loader=loader, submodule_search_locations=[str(path.parent)]
            )
            assert spec is not None
            sys.path.insert(0, str(path.parent))
            sys.modules[name] = importlib.util.module_from_spec(spec)
            try:
                loader.exec_module(sys.modules[name])
            except (Exception, SystemExit) as error:
                del sys.modules[name]
                frames = traceback.extract_tb(error.__traceback__)
                lines = [
                    f", line {frame.lineno}" for frame in frames if frame.filename == str(path)
                ]
                cause = " ".join(f"{type(error).__name__}: {error}".split())
                raise LoadError(
                    f"Cannot load {self.file}{''.join(lines[-1:])}: {cause}",
                    trace=describe_error(error),
                ) from error
        return vars(sys.modules[name])

    def _only_bot(self, members: dict[str, object]) -> Callable[..., Bot]:
        own = {
            member
            for member in members.values()
            if isinstance(member, type)
            and member.__module__ == members["__name__"]
            and issubclass(member, Bot)
        }
        bots = [bot for bot in own if not any(bot in other.__mro__[1:] for other in own)]
        if not bots:
            raise LoadError(
                f"{self.file} has no class with a method act(self, view), "
                "nor a course bot's declare_action(). See docs/bots.md."
            )
        if len(bots) > 1:
            names = sorted(bot.__name__ for bot in bots)
            raise LoadError(
                f"{self.file} has several bots: {', '.join(names)}. Keep only one of them.",
                f"Or add :{names[0]} to the path.",
                is_ambiguous=True,
            )
        return bots[0]


def find_source(bundle: Bundle, label: str, class_name: str | None = None) -> Source:
    """Pick the file that holds the bot, without running any. `label` is for messages."""
    if bundle.entry:
        return Source(bundle, bundle.entry, class_name)
    modules = [name for name in bundle.files if name.endswith(".py")]
    files = [name for name in modules if _holds_bot(bundle.files[name], class_name)] or modules
    if len(files) > 1:
        files = [name for name in files if _is_bot_py(name)] or files
    if not files:
        packed = [name for name in bundle.files if name.lower().endswith(UNREAD_ARCHIVES)]
        advice = f"Pack {packed[0]} as a zip." if packed else "See docs/bots.md."
        raise LoadError(f"{label} holds no Python file. {advice}")
    if len(files) > 1:
        raise LoadError(
            f"Cannot tell which file of {label} holds the bot: {', '.join(files[:5])}. "
            + ("Keep only one of them." if _is_bot_py(files[0]) else "Call its file bot.py."),
            "" if class_name else f"Or name the class, as in {label}:MyBot.",
            is_ambiguous=True,
        )
    return Source(bundle, files[0], class_name)


def _is_bot_py(name: str) -> bool:
    return PurePosixPath(name).name == "bot.py"


def _holds_bot(code: bytes, class_name: str | None) -> bool:
    if class_name is not None:
        return any(found.name == class_name for found in _classes(code))
    return any(
        isinstance(member, ast.FunctionDef) and member.name == "act"
        for found in _classes(code)
        for member in found.body
    )


def _classes(code: bytes) -> Iterator[ast.ClassDef]:
    try:
        yield from (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.ClassDef))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
