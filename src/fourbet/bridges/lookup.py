"""Turn a BOT, as the command line takes it, into a recipe."""

import dataclasses
import inspect
from pathlib import Path

from fourbet.bots.catalog import BUILT_IN, recipe_for
from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.source import Source, find_source
from fourbet.bots.parameters import TUNED
from fourbet.bots.recipe import Factory, Recipe
from fourbet.bridges.course.submission import find_submission


def find_bot(bot: str, python: str | None = None, think_ms: float | None = None) -> Recipe:
    """All that the catalog knows, course bots and tuned files.

    `python` runs course bots, and `think_ms` goes to the built-in bots that take it.
    """
    if bot.lower().endswith(".json"):
        return _tuned(bot, python)
    recipe = _untuned(bot, python)
    if think_ms and bot in BUILT_IN and "think_ms" in inspect.signature(recipe.load()).parameters:
        return recipe.with_options(think_ms=think_ms)
    return recipe


def _untuned(bot: str, python: str | None) -> Recipe:
    def find(bundle: Bundle, label: str, class_name: str | None) -> Factory | Source:
        submission = find_submission(bundle, label, class_name, python)
        return submission or find_source(bundle, label, class_name)

    return recipe_for(bot, find)


def _tuned(file: str, python: str | None) -> Recipe:
    path = Path(file).expanduser()
    content = TUNED.load_json(path)
    bot = content["bot"] if content["bot"] in BUILT_IN else str(path.parent / content["bot"])
    recipe = _untuned(bot, python).with_options(parameters=content["parameters"])
    return dataclasses.replace(recipe, name=file)
