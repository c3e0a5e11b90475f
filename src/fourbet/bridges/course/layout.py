"""Find the file that holds a team's bot, and the folder from which that bot expects to be run.

The files are only searched as text: they may be Python 2, and they are other people's code.
"""

import posixpath
import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.faults import LoadError
from fourbet.bots.hosting.imports import as_text, imported_files

ENGINE = "pypokerengine"
COURSE_FOLDER = "submission"

_COURSE_CODE = re.compile(r"^[ \t]*def\s+(declare_action|setup_ai)\b|\(BasePokerPlayer\)", re.M)
_PLAYS = re.compile(r"^[ \t]*def\s+(declare_action|setup_ai)\b", re.M)
_SETUP = re.compile(r"^def\s+setup_ai\b", re.M)
_ACT = re.compile(r"^[ \t]+def\s+act\s*\(", re.M)
_ACT_ON_VIEW = re.compile(r"^[ \t]+def\s+act\s*\(\s*\w+\s*,\s*view\b", re.M)
_PLAYER_CLASS = re.compile(r"^class[ \t]+(\w+)[ \t]*\([\w.]*BasePokerPlayer\)", re.M)
_STRING = re.compile(r"""["']([\w./\\ -]{1,200})["']""")
_ASKED_FOR = re.compile(r"custom_player|group_?\d+_?player", re.IGNORECASE)
_KIT_PLAYERS = {"randomplayer", "raise_player"}
_KIT_SCRIPTS = {"example", "testperf", "__init__"}

Sources = Mapping[str, str]


def course_file(bundle: Bundle, label: str, class_name: str | None) -> str | None:
    """The file of the course bot, or None if the bot is of our kind. `label` is for messages."""
    sources = {
        name: as_text(bundle.files[name])
        for name in ([bundle.entry] if bundle.entry else bundle.files)
        if name.endswith(".py") and ENGINE not in PurePosixPath(name).parts[:-1]
    }
    players = [name for name, code in sources.items() if _COURSE_CODE.search(code)]
    if not players:
        return None
    if class_name:
        return _file_of_class(bundle, sources, label, class_name)
    if bundle.entry:
        return bundle.entry
    teams = [name for name in players if _stem(name) not in _KIT_PLAYERS]
    if not teams:
        return _beside_the_kit(players, sources, label)
    best = _by_convention(teams, sources)
    if not _ASKED_FOR.fullmatch(_stem(best[0])):
        helpers = {name for file in best for name in imported_files(bundle.files, file)}
        best += (name for name in sources if name not in helpers and _is_our_kind(name, sources))
    return _only(best, sources, label)


def working_folder(bundle: Bundle, file: str) -> int:
    """How many folders above its own the bot is run: where most of the paths that it names exist.

    The courses run `submission/custom_player.py` from the folder above, and most teams run their
    bot from its own.
    """
    top = PurePosixPath(bundle.folder().name)
    paths = {top / name for name in bundle.files}
    folders = {parent for path in paths for parent in path.parents} - {PurePosixPath()}
    named = {
        PurePosixPath(posixpath.normpath(re.sub(r"\\+", "/", text)))
        for name in imported_files(bundle.files, file)
        for text in _STRING.findall(as_text(bundle.files[name]))
    } - {PurePosixPath()}
    places = (top / file).parents

    def evidence(height: int) -> tuple[int, int]:
        wanted = [(places[height] / path, path) for path in named if ".." not in path.parts]
        return (
            sum(place in paths for place, _ in wanted),
            sum(places[height] / path.parts[0] in folders for _, path in wanted),
        )

    return max(range(len(places)), key=evidence)


def _file_of_class(bundle: Bundle, sources: Sources, label: str, class_name: str) -> str | None:
    definition = re.compile(rf"^class\s+{class_name}\b", re.M)
    files = [name for name, code in sources.items() if definition.search(code)]
    if not files and not bundle.entry:
        raise LoadError(f"{label} has no class {class_name}. Check its name.")
    if files and not _COURSE_CODE.search(code := sources[files[0]]) and _ACT.search(code):
        return None
    return bundle.entry or _only(_by_convention(files, sources), sources, label)


def _beside_the_kit(kit: list[str], sources: Sources, label: str) -> str | None:
    """The kit's sparring partners are never taken for the team's work."""
    others = [name for name in sources if _stem(name) not in _KIT_PLAYERS | _KIT_SCRIPTS]
    if any(_ACT.search(sources[name]) for name in others):
        return None
    if others or len(kit) > 1:
        raise LoadError(
            f"{label} holds no bot but the starter kit's: {', '.join(kit)}. "
            "Put a class with a declare_action() in custom_player.py."
        )
    return kit[0]


def _by_convention(files: list[str], sources: Sources) -> list[str]:
    """Set the sparring partners aside, as far as the courses' own rules tell them from the bot."""

    def keep(holds: Callable[[str], object]) -> list[str]:
        return [name for name in files if holds(name)] or files

    files = keep(lambda name: _ASKED_FOR.fullmatch(_stem(name)))
    if _ASKED_FOR.fullmatch(_stem(files[0])):
        if len(set(map(_stem, files))) == 1:
            files = keep(lambda name: PurePosixPath(name).parent.name == COURSE_FOLDER)
            files = keep(lambda name: all(_is_above(name, other) for other in files))
    else:
        files = keep(lambda name: _PLAYS.search(sources[name]))
        files = keep(lambda name: _SETUP.search(sources[name]))
    return files


def _only(files: list[str], sources: Sources, label: str) -> str:
    if len(files) == 1:
        return files[0]
    classes = [found for name in files for found in _PLAYER_CLASS.findall(sources[name])]
    unique = next((name for name in classes if classes.count(name) == 1), None)
    is_mixed = not all(_COURSE_CODE.search(sources[name]) for name in files)
    renaming_helps = not (is_mixed or _ASKED_FOR.fullmatch(_stem(files[0])))
    raise LoadError(
        f"Cannot tell which file of {label} holds the bot: {', '.join(files[:5])}. "
        + ("Call the bot's file custom_player.py." if renaming_helps else "Keep only one of them."),
        f"Or name the class, as in {label}:{unique}." if unique else "",
        is_ambiguous=True,
    )


def _is_our_kind(name: str, sources: Sources) -> bool:
    """Many a learning agent has an `act`, so more is needed than that."""
    is_named = _stem(name) == "bot" and _ACT.search(sources[name])
    return bool(is_named or _ACT_ON_VIEW.search(sources[name]))


def _is_above(name: str, other: str) -> bool:
    """Whether `other` is the same file, or a copy in a folder beneath its own."""
    return name == other or PurePosixPath(name).parent in PurePosixPath(other).parent.parents


def _stem(name: str) -> str:
    return PurePosixPath(name).stem.lower()
