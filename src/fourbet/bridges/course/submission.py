"""A course bot in a file, folder or zip. None of it is run until it is seated."""

import importlib.util
import os
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.imports import as_text
from fourbet.bots.parameters import Values
from fourbet.bridges.course.launch import Launch
from fourbet.bridges.course.layout import COURSE_FOLDER, ENGINE, course_file, working_folder
from fourbet.bridges.course.player import CourseBot
from fourbet.errors import MalformedError
from fourbet.extras import needs_extra
from fourbet.game.rules import Rules

Interpreters = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None

_RELATIVE_IMPORT = re.compile(r"^[ \t]*from\s+\.", re.M)


@dataclass(frozen=True)
class Submission:
    """A `BasePokerPlayer` in `file`. Calling it starts a fresh one, like a bot's class.

    It runs under the first of `pythons` in which it loads. None stands for fourbet's own.
    """

    bundle: Bundle
    file: str
    class_name: str | None = None
    pythons: tuple[str | None, ...] = (None,)
    needs_holdem = True

    def __call__(self, rules: Rules, seed: int = 0, parameters: Values | None = None) -> CourseBot:
        return CourseBot(self._launch(parameters), self.pythons, rules, seed)

    @property
    def PARAMETERS(self) -> object:
        """What the bot's class declares, which only its own interpreter can say."""
        with self(Rules.named("nus")) as bot:
            return bot.parameters

    def search_path(self) -> list[Path]:
        """Where its imports are looked for. The courses run a bot from the folder above its own."""
        root = self.bundle.folder()
        home = (root / self.file).parent
        is_nested = home.name == COURSE_FOLDER or home != root or self._is_in_package
        return list(dict.fromkeys([home, *[home.parent] * is_nested, root]))

    @property
    def _is_in_package(self) -> bool:
        return bool(_RELATIVE_IMPORT.search(as_text(self.bundle.files[self.file])))

    def _launch(self, parameters: Values | None) -> Launch:
        path = self.bundle.folder() / self.file
        engine = importlib.util.find_spec(ENGINE)
        request = {
            "paths": [str(folder) for folder in self.search_path()],
            "file": str(path),
            "package": path.parent.name if self._is_in_package else None,
            "class_name": self.class_name,
            "spare_engine": engine and engine.origin and str(Path(engine.origin).parents[1]),
            "parameters": parameters,
        }
        folder = path.parents[working_folder(self.bundle, self.file)]
        return Launch(self.bundle, self.file, folder, request)


def find_submission(
    bundle: Bundle, label: str, class_name: str | None = None, python: Interpreters = None
) -> Submission | None:
    """The course bot in `bundle`, or None if its bot is of our kind. `label` is for messages.

    `python` is the interpreters to try, in order, before fourbet's own.
    """
    file = course_file(bundle, label, class_name)
    if file is None:
        return None
    pythons = tuple(dict.fromkeys([*find_pythons(python), None]))
    submission = Submission(bundle, file, class_name, pythons)
    held = {(bundle.folder() / name).parent for name in bundle.files}
    engines = [folder / ENGINE for folder in submission.search_path()]
    has_engine = any(engine in held or engine.is_dir() for engine in engines)
    if not python and not has_engine and ENGINE.encode() in bundle.files[file]:
        with needs_extra("course", "A course bot without its own copy of the engine"):
            importlib.import_module(ENGINE)
    return submission


def find_pythons(python: Interpreters) -> list[str | None]:
    """The path of each interpreter, or None for fourbet's own."""
    given = [python] if isinstance(python, str | os.PathLike) else python or []
    paths = [_find_python(each) for each in given if each]
    return [None if path == sys.executable else path for path in paths]


def _find_python(python: str | os.PathLike[str]) -> str:
    found = shutil.which(os.path.expanduser(python))  # noqa: PTH111 (Path's may raise)
    if not found:
        raise MalformedError(f"There is no interpreter at {python}. Check --python.")
    return str(Path(found).absolute())  # not resolved: a link may lead out of its environment
