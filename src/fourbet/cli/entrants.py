"""Who plays in a tournament."""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

from fourbet.arena.hand_log import distinct
from fourbet.arena.match import check_bot
from fourbet.bots.catalog import BUILT_IN, recipe_for
from fourbet.bots.hosting.bundle import is_clutter
from fourbet.bots.recipe import Recipe
from fourbet.cli.output import notices
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.rules import Rules

_SUFFIXES = (".py", ".zip", ".safetensors", ".json")


def find_entrants(
    bots: Sequence[str], rules: Rules, python: str | None, results: Path
) -> tuple[list[Recipe], dict[str, str]]:
    """The bots, under distinct names, and why each submission that cannot play is left out.

    A folder holds submissions if it is the only argument, or if it is not itself one bot.
    """
    found: list[Recipe] = []
    left_out: dict[str, str] = {}
    for bot in bots:
        if not _holds_submissions(bot, python, is_alone=len(bots) == 1):
            found.append(recipe_for(bot, python))
            check_bot(found[-1], rules)
            continue
        for path in _submissions(Path(bot), results):
            try:
                recipe = recipe_for(str(path.absolute()), python)
                recipe = dataclasses.replace(recipe, name=path.name)
                check_bot(recipe, rules)
                found.append(recipe)
            except FourbetError as error:
                left_out[str(path)] = str(error)
                notices.print(f"Left out {path}: {error}", style="yellow")
    if len(found) < 2:
        raise MalformedError(
            f"A tournament needs two bots or more, not {len(found)}. Name them, or their folder."
        )
    names = distinct([recipe.name for recipe in found])
    return [
        dataclasses.replace(r, name=name) for r, name in zip(found, names, strict=True)
    ], left_out


def _holds_submissions(bot: str, python: str | None, *, is_alone: bool) -> bool:
    if not bot or bot in BUILT_IN or not Path(bot).is_dir():
        return False
    if is_alone:
        return True
    try:
        recipe_for(bot, python)
    except MalformedError:
        return True
    return False


def _submissions(folder: Path, results: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name) or path.resolve() == results.resolve():
            continue
        if path.is_dir() or path.suffix.lower() in _SUFFIXES:
            yield path
        else:
            notices.print(f"Passed over {path}, which is no kind of bot.")
