"""Load each team's bot once, and note what plays, under which interpreter, or why nothing can."""

import dataclasses
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fourbet.arena.games import introduce
from fourbet.bots.catalog import recipe_for
from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.entry import Entry
from fourbet.bots.hosting.faults import LoadError, as_load_error
from fourbet.bots.hosting.imports import missing_libraries
from fourbet.bots.hosting.sandbox import SandboxError, SealedBundle
from fourbet.bots.hosting.source import Source
from fourbet.bots.recipe import Recipe
from fourbet.bridges.course.layout import ENGINE
from fourbet.bridges.course.roster import TEAMS_FILE, Entrant
from fourbet.bridges.course.submission import (
    Interpreters,
    Submission,
    find_pythons,
    find_submission,
)
from fourbet.errors import FourbetError, MissingExtraError
from fourbet.game.rules import Rules


@dataclass
class RollEntry:
    name: str
    path: Path | None  # None for a built-in bot
    recipe: Recipe | None = None  # None if its bot was not found
    entry: Entry | None = None  # for a user's code
    failure: LoadError | None = None
    missing: list[str] = field(default_factory=list)  # libraries

    def to_json(self) -> dict[str, Any]:
        entry = self.entry
        return {
            "entry": entry and entry.name,
            "python": entry and (entry.python or sys.executable),
            "python_version": entry and entry.version,
            "missing": self.missing,
        }


def call_team(entrant: Entrant, rules: Rules, python: Interpreters, *, sandbox: bool) -> RollEntry:
    """Find the team's bot and load it. Its recipe is then held to the interpreter that did."""
    team = RollEntry(entrant.name, entrant.path)
    try:
        recipe = dataclasses.replace(_find(entrant, python), name=entrant.name)
        team.recipe = _sealed(recipe) if sandbox else recipe
        team.entry = introduce(team.recipe, rules)
    except (SandboxError, MissingExtraError):
        raise  # no fault of the team's
    except FourbetError as error:
        if entrant.path is None:
            raise
        team.failure = as_load_error(error)
        team.failure.cause = team.failure.cause.replace(entrant.bot, entrant.name)
        team.entry = team.failure.entry
    if team.recipe and isinstance(code := team.recipe.factory, Source | Submission):
        team.entry = team.entry or Entry(code.file, code.class_name or "")
        lacking = missing_libraries(code.bundle, code.file, team.entry.python or sys.executable)
        team.missing = [name for name in lacking if name != ENGINE]  # which fourbet lends it
        if isinstance(code, Submission):
            held = dataclasses.replace(code, pythons=(team.entry.python,))
            team.recipe = dataclasses.replace(team.recipe, factory=held)
    return team


def _find(entrant: Entrant, python: Interpreters) -> Recipe:
    entry, ruled_python = entrant.ruling
    python = ruled_python or python
    if entry and entrant.path:
        recipe = _ruled_entry(entrant.path, entry, python)
    else:
        recipe = recipe_for(entrant.bot, python)
    if ruled_python and isinstance(recipe.factory, Submission):
        only = dataclasses.replace(recipe.factory, pythons=tuple(find_pythons(ruled_python)))
        return dataclasses.replace(recipe, factory=only)
    return recipe


def _ruled_entry(path: Path, entry: str, python: Interpreters) -> Recipe:
    """`entry` is FILE, FILE:Class or Class. The end of the file's path is enough."""
    if entry.lstrip(":").isidentifier():
        return recipe_for(f"{path.absolute()}:{entry.lstrip(':')}", python)
    file, _, class_name = entry.replace("\\", "/").removeprefix("./").partition(":")
    whole = Bundle.read(path)
    found = [file] if file in whole.files else [n for n in whole.files if n.endswith(f"/{file}")]
    if len(found) != 1:
        choices = found or [name for name in whole.files if name.endswith(".py")]
        raise LoadError(
            f"{path.name} holds {'more than one' if found else 'no'} {file}.",
            f"In {TEAMS_FILE}, give its entry as one of {', '.join(choices[:8])}.",
        )
    bundle = Bundle(whole.files, found[0], whole.home)
    course_bot = find_submission(bundle, path.name, class_name or None, python)
    return Recipe(path.name, course_bot or Source(bundle, found[0], class_name or None))


def _sealed(recipe: Recipe) -> Recipe:
    if not isinstance(code := recipe.factory, Source | Submission):
        return recipe
    bundle = SealedBundle(code.bundle.files, code.bundle.entry, code.bundle.home)
    return dataclasses.replace(recipe, factory=dataclasses.replace(code, bundle=bundle))
