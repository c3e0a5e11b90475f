"""Which paths are teams, and what the teacher's `teams.toml` says of each."""

import difflib
import logging
import os
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fourbet.bots.catalog import BUILT_IN, recipe_for, split_class
from fourbet.bots.hosting.bundle import UNREAD_ARCHIVES, is_clutter
from fourbet.bridges.course.submission import find_pythons
from fourbet.errors import MalformedError, MissingExtraError
from fourbet.text import read_text

TEAMS_FILE = "teams.toml"

_SUFFIXES = (".py", ".zip", ".fuzzy", ".safetensors", ".json", ".ipynb", *UNREAD_ARCHIVES)
_MAX_TEAMS_BYTES = 2**20
_log = logging.getLogger("fourbet")


class Ruling(NamedTuple):
    """What the teacher has settled for one team."""

    entry: str | None = None  # FILE, FILE:Class or Class
    python: str | None = None


class Entrant(NamedTuple):
    name: str
    bot: str  # as the command line takes it
    path: Path | None = None  # None for a built-in bot
    ruling: Ruling = Ruling()


def list_entrants(bots: Sequence[str], results: Path) -> list[Entrant]:
    """The bots, with each folder of hand-ins opened. Their names may repeat."""
    entrants = []
    for bot in bots:
        path = split_class(bot)[0]
        if bot in BUILT_IN or not os.path.exists(path):  # noqa: PTH110 (Path's may raise)
            entrants.append(Entrant(recipe_for(bot).name, bot))
        elif _is_class(bot, bots, results):
            rulings = _rulings(path)
            entrants += (
                Entrant(team.name, str(team.absolute()), team, rulings.get(team.name, Ruling()))
                for team in _hand_ins(path, results, tell=True)
            )
        elif path.name != TEAMS_FILE and path.resolve() != results.resolve():
            entrants.append(Entrant(bot, bot, path, _rulings(path.parent).get(path.name, Ruling())))
    return entrants


def _is_class(bot: str, bots: Sequence[str], results: Path) -> bool:
    """Whether a folder holds the teams' hand-ins, or is one of them."""
    folder = Path(bot).expanduser()
    if not folder.is_dir() or folder.resolve() == results.resolve():
        return False
    if len(bots) == 1 or (folder / TEAMS_FILE).exists():
        return True
    siblings = {path.resolve() for path in _hand_ins(folder.parent, results)}
    named = {split_class(each)[0].resolve() for each in bots}
    if folder.parent != Path() and len(siblings) > 1 and siblings <= named:  # submissions/*
        return False
    if sum(path.suffix.lower() == ".zip" for path in folder.iterdir()) > 1:
        return not any(folder.glob("*.py")) or not _is_one_bot(bot)
    return not _is_one_bot(bot)


def _is_one_bot(bot: str) -> bool:
    try:
        recipe_for(bot)
    except MissingExtraError:
        return True
    except MalformedError:
        return False
    return True


def _hand_ins(folder: Path, results: Path, *, tell: bool = False) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name) or path.name == TEAMS_FILE or path.resolve() == results.resolve():
            continue
        if path.is_dir() or path.name.lower().endswith(_SUFFIXES):
            yield path
        elif tell:
            _log.info("Passed over %s, which is no kind of bot.", path)


def _rulings(folder: Path) -> dict[str, Ruling]:
    """By the name of each team's file or folder."""
    file = folder / TEAMS_FILE
    if not file.exists():
        return {}
    try:
        tables = tomllib.loads(read_text(file, _MAX_TEAMS_BYTES))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MalformedError(
            f"Cannot read {file}: {error}. Put each value in single quotes, under [TEAM]."
        ) from error
    paths = sorted(path for path in folder.iterdir() if path != file)
    return {
        _team_called(team, paths, file): _ruling(team, table, file)
        for team, table in _flattened(tables)
    }


def _flattened(tables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """TOML reads [Poker07.zip] as a table within a table."""
    for name, table in tables.items():
        if isinstance(table, dict) and table and all(isinstance(v, dict) for v in table.values()):
            yield from _flattened(table, f"{prefix}{name}.")
        else:
            yield prefix + name, table


def _team_called(team: str, paths: list[Path], file: Path) -> str:
    names = [path.name for path in paths]
    found = [team] if team in names else [path.name for path in paths if path.stem == team]
    if len(found) != 1:
        guess = (found or difflib.get_close_matches(team, names, n=1))[:1]
        advice = f"Did you mean {guess[0]}?" if guess else "Use the name of its zip or folder."
        raise MalformedError(f"{file} names {team}, which is no one team of that folder. {advice}")
    return found[0]


def _ruling(team: str, table: object, file: Path) -> Ruling:
    is_sound = isinstance(table, dict) and all(
        key in Ruling._fields and isinstance(value, str) and value.strip()
        for key, value in table.items()
    )
    if not (is_sound and isinstance(table, dict)):
        raise MalformedError(f"{file}: under [{team}], give only entry = '...' and python = '...'.")
    ruling = Ruling(**{key: value.strip() for key, value in table.items()})
    if ruling.python is None:
        return ruling
    python = os.path.expanduser(ruling.python)  # noqa: PTH111 (Path's may raise)
    python = str(file.parent.absolute() / python) if len(Path(python).parts) > 1 else python
    try:
        find_pythons(python)
    except MalformedError:
        raise MalformedError(
            f"{file} gives {team} the interpreter {ruling.python}, which is not there. Check it."
        ) from None
    return ruling._replace(python=python)
