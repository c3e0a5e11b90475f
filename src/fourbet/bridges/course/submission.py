"""Find a course bot in a file, folder or zip. None of it is run here: it may be Python 2."""

import contextlib
import importlib.util
import logging
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.parameters import Values
from fourbet.bridges.course.player import CourseBot, Launch
from fourbet.errors import MalformedError
from fourbet.extras import needs_extra
from fourbet.game.rules import Rules

_ENGINE = "pypokerengine"
_COURSE_CODE = re.compile(rb"^[ \t]*def\s+(declare_action|setup_ai)\b|\(BasePokerPlayer\)", re.M)
_OWN_CODE = re.compile(rb"^[ \t]+def\s+act\s*\(", re.M)
_NAMES_HOME = re.compile(rb"""["'](\./)?submission[/\\]""")
_RELATIVE_IMPORT = re.compile(rb"^[ \t]*from\s+\.", re.M)
_ASKED_FOR = re.compile(r"custom_player|group_?\d+_?player", re.IGNORECASE)
_STARTER_KIT = {"randomplayer", "raise_player"}
_COMPILE = "import sys; compile(getattr(sys.stdin, 'buffer', sys.stdin).read(), 'bot', 'exec')"
_COMPILE_SECONDS = 30


@dataclass(frozen=True)
class Submission:
    """A `BasePokerPlayer` in `file`. Calling it starts a fresh one, like a bot's class."""

    bundle: Bundle
    file: str
    class_name: str | None = None
    python: str | None = None

    def __call__(self, rules: Rules, seed: int = 0, parameters: Values | None = None) -> CourseBot:
        return CourseBot(self._launch(parameters), rules, seed)

    @property
    def PARAMETERS(self) -> object:
        """What the bot's class declares, which only its own interpreter can say."""
        with self(Rules.named("nus")) as bot:
            return bot.introduction()["parameters"]

    def search_path(self) -> list[Path]:
        """Where its imports are looked for. The courses run a bot from the folder above its own."""
        root = self.bundle.folder()
        home = (root / self.file).parent
        is_nested = home.name == "submission" or home != root or self._is_in_package
        return list(dict.fromkeys([home, *[home.parent] * is_nested, root]))

    @property
    def _is_in_package(self) -> bool:
        return bool(_RELATIVE_IMPORT.search(self.bundle.files[self.file]))

    def _launch(self, parameters: Values | None) -> Launch:
        path = self.bundle.folder() / self.file
        home = path.parent
        names_home = home.name == "submission" and _NAMES_HOME.search(self.bundle.files[self.file])
        engine = importlib.util.find_spec(_ENGINE)
        request = {
            "paths": [str(folder) for folder in self.search_path()],
            "file": str(path),
            "package": home.name if self._is_in_package else None,
            "class_name": self.class_name,
            "spare_engine": engine and engine.origin and str(Path(engine.origin).parents[1]),
            "parameters": parameters,
        }
        folder = home.parent if names_home else home
        return Launch(self.python or sys.executable, folder, request, self.bundle)


def find_submission(
    bundle: Bundle, label: str, class_name: str | None = None, python: str | None = None
) -> Submission | None:
    """The course bot in `bundle`, or None if its bot is of our kind. `label` is for messages."""
    names = [bundle.entry] if bundle.entry else bundle.files
    sources = {
        name: bundle.files[name]
        for name in names
        if name.endswith(".py") and _ENGINE not in PurePosixPath(name).parts[:-1]
    }
    if not any(map(_COURSE_CODE.search, sources.values())):
        return None
    if class_name:
        definition = re.compile(rb"^class\s+%s\b" % class_name.encode(), re.M)
        files = [name for name, code in sources.items() if definition.search(code)]
        if not files and not bundle.entry:
            raise MalformedError(f"{label} has no class {class_name}. Check its name.")
        if files and not _COURSE_CODE.search(code := sources[files[0]]) and _OWN_CODE.search(code):
            return None
    else:
        files = [name for name, code in sources.items() if _COURSE_CODE.search(code)]
    file = bundle.entry or _choose(files, sources, label)
    python = python and _interpreter_for(sources[file], label, python)
    submission = Submission(bundle, file, class_name, python)
    held = {(bundle.folder() / name).parent for name in bundle.files}
    engines = [folder / _ENGINE for folder in submission.search_path()]
    has_engine = any(engine in held or engine.is_dir() for engine in engines)
    if not python and not has_engine and _ENGINE.encode() in sources[file]:
        with needs_extra("course", "A course bot without its own copy of the engine"):
            importlib.import_module(_ENGINE)
    return submission


def _choose(files: list[str], sources: dict[str, bytes], label: str) -> str:
    """A team's folder often holds sparring partners too."""

    def promise(name: str) -> tuple[bool, bool, bool, int]:
        path = PurePosixPath(name)
        return (
            bool(_ASKED_FOR.fullmatch(path.stem)),
            path.stem.lower() not in _STARTER_KIT,
            b"def setup_ai" in sources[name],
            -len(path.parts),
        )

    most = max(map(promise, files), default=None)
    best = [name for name in files if promise(name) == most]
    if len(best) > 1:
        raise MalformedError(
            f"Cannot tell which file of {label} holds the bot: {', '.join(best[:5])}. "
            f"Name the class, as in {label}:MyPlayer, or call its file custom_player.py."
        )
    return best[0]


def _interpreter_for(source: bytes, label: str, python: str) -> str | None:
    """`python`, or None for our own if the bot is too new for it: so old and new bots can meet."""
    found = find_python(python)
    if _rejects(found, source) and not _rejects(sys.executable, source):
        logging.getLogger("fourbet").warning(
            "%s does not compile under %s, so it runs under fourbet's own Python.", label, python
        )
        return None
    return found


def _rejects(python: str, source: bytes) -> bool:
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):  # loading will say what is wrong
        command = [python, "-E", "-S", "-c", _COMPILE]
        run = subprocess.run(command, input=source, capture_output=True, timeout=_COMPILE_SECONDS)
        return b"SyntaxError" in run.stderr or b"TabError" in run.stderr
    return False


def find_python(python: str) -> str:
    found = shutil.which(str(Path(python).expanduser()) if python.startswith("~") else python)
    if found is None:
        raise MalformedError(f"There is no interpreter at {python}. Check --python.")
    return str(Path(found).absolute())  # not resolved: a link may lead out of its environment
