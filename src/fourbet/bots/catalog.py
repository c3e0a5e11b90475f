"""What a BOT may be: a built-in name, a class, or a file of any kind that holds a bot.

Every command and every public function finds its bots here. None is imported until it is built.
"""

import dataclasses
import difflib
import inspect
import os
from collections.abc import Sequence
from pathlib import Path

from fourbet.arguments import PathLike, as_path, positive_number
from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.source import Source, find_source
from fourbet.bots.parameters import TUNED
from fourbet.bots.protocol import Bot
from fourbet.bots.recipe import SMALL_GAME_BLUEPRINT, Factory, Recipe
from fourbet.bridges.course.submission import Interpreters, Submission, find_submission
from fourbet.errors import MalformedError
from fourbet.game.betting import Betting
from fourbet.game.rules import Rules
from fourbet.storage import Kind

BUILT_IN = {
    "fold": "fourbet.bots.baselines:Folder",
    "call": "fourbet.bots.baselines:Caller",
    "raise": "fourbet.bots.baselines:Raiser",
    "random": "fourbet.bots.baselines:RandomBot",
    "equity": "fourbet.bots.equity:EquityBot",
    "blueprint": "fourbet.bots.blueprint:BlueprintBot",
    "champion": "fourbet.bots.champion:Champion",
    "shark": "fourbet.bots.shark:Shark",
    "lookahead": "fourbet.bots.lookahead:Lookahead",
    "ring": "fourbet.bots.ring:Ring",
    "ring-aggressive": "fourbet.bots.ring:AggressiveRing",
    "ring-timid": "fourbet.bots.ring:TimidRing",
    "fuzzy": "fourbet.bots.fuzzy:Fuzzy",
    "novice": "fourbet.bots.characters:Novice",
    "station": "fourbet.bots.characters:Station",
    "rock": "fourbet.bots.characters:Rock",
    "maniac": "fourbet.bots.characters:Maniac",
}
HEADS_UP_ONLY = {BUILT_IN[name] for name in ("shark", "lookahead")}
ON_A_BLUEPRINT = ("blueprint", "champion", "shark")  # each plays as `mine.safetensors:NAME`
_SMALL_GAME_SOLUTIONS = (BUILT_IN["blueprint"], SMALL_GAME_BLUEPRINT)

BotLike = Recipe | Factory | PathLike


def recipe_for(bot: BotLike, python: Interpreters = None, think_ms: float | None = None) -> Recipe:
    """Describe a BOT. `python` runs course bots; `think_ms` goes to built-in bots that take it."""
    if think_ms is not None:
        think_ms = positive_number("think_ms", think_ms)
    if python is not None:
        several = python if isinstance(python, list | tuple) else [python]
        python = [each if isinstance(each, str) else as_path("python", each) for each in several]
    recipe = _describe(bot, python)
    if think_ms and _takes(recipe, "think_ms"):
        return recipe.with_options(think_ms=think_ms)
    return recipe


def is_heads_up_only(recipe: Recipe) -> bool:
    return recipe.is_built_in and recipe.factory in HEADS_UP_ONLY


def require_seats(bots: Sequence[Recipe], rules: Rules, seats: int) -> None:
    """Refuse a table that the rules do not seat, or that is too large for one of the bots."""
    Betting(rules, [1] * seats)
    for bot in bots:
        if seats > 2 and not rules.is_holdem and bot.factory in _SMALL_GAME_SOLUTIONS:
            raise MalformedError(f"{bot.name} plays small games heads-up only. Seat two bots.")
        if seats > 2 and is_heads_up_only(bot):
            raise MalformedError(
                f"{bot.name} plays heads-up only. Seat two bots, or use champion at a larger table."
            )


def is_hosted(recipe: Recipe) -> bool:
    """Whether the bot is a user's code, which plays from a process of its own."""
    return isinstance(recipe.factory, Source | Submission)


def split_class(bot: str) -> tuple[Path, str | None]:
    """Read `path` or `path:Class`."""
    path, _, class_name = bot.rpartition(":")
    if path and class_name.isidentifier() and not os.path.exists(bot):  # noqa: PTH110
        return as_path("a bot", path), class_name
    return as_path("a bot", bot), None


def _describe(bot: object, python: Interpreters) -> Recipe:
    if isinstance(bot, Recipe):
        return bot
    if isinstance(bot, str) and bot in BUILT_IN:
        return Recipe(bot, BUILT_IN[bot])
    if isinstance(bot, str | os.PathLike):
        name = os.fspath(bot)
        return _tuned(name, python) if name.lower().endswith(".json") else _from_files(name, python)
    if callable(bot):
        return Recipe(getattr(bot, "__name__", type(bot).__name__), bot)
    if isinstance(bot, Bot):
        raise MalformedError(
            f"Give the class {type(bot).__name__}, not an instance: each game builds a fresh bot."
        )
    raise MalformedError(f"{bot!r} is not a bot. Give a built-in name, a path or a class.")


def _takes(recipe: Recipe, option: str) -> bool:
    return recipe.is_built_in and option in inspect.signature(recipe.load()).parameters


def _tuned(file: str, python: Interpreters) -> Recipe:
    path = as_path("a bot", file)
    content = TUNED.load_json(path)
    bot = content["bot"]
    recipe = (
        _describe(bot, None) if bot in BUILT_IN else _from_files(str(path.parent / bot), python)
    )
    return dataclasses.replace(recipe.with_options(parameters=content["parameters"]), name=file)


def _from_files(bot: str, python: Interpreters) -> Recipe:
    path, class_name = split_class(bot)
    if not bot or not os.path.exists(path):  # noqa: PTH110 (Path's raises for too long a name)
        raise _unknown(bot, path)
    if path.suffix.lower() == ".safetensors":
        return _on_a_blueprint(bot, path, class_name or "blueprint")
    if (path / "preflop.safetensors").is_file():
        return _on_a_book(bot, path, class_name or "champion")
    if not path.is_dir() and path.name.lower().endswith((".fuzzy", ".fuzzy.txt")):
        from fourbet.bots.fuzzy.player import FuzzyFile  # and with it Numba

        return Recipe(bot, FuzzyFile.read(path))
    if not path.is_dir() and path.suffix.lower() not in (".py", ".zip"):
        raise MalformedError(
            f"{path} is not a bot. "
            "Give a .py or .fuzzy file, a folder, a zip or a file that fourbet trained."
        )
    bundle = Bundle.read(path)
    submission = find_submission(bundle, str(path), class_name, python)
    return Recipe(bot, submission or find_source(bundle, str(path), class_name))


def _on_a_blueprint(bot: str, weights: Path, player: str) -> Recipe:
    if player.lower() not in ON_A_BLUEPRINT:
        raise MalformedError(
            f"{player} does not play on a blueprint. "
            f"After '{weights}:', name one of {', '.join(ON_A_BLUEPRINT)}."
        )
    bundle, factory = Bundle.read(weights), BUILT_IN[player.lower()]
    if player.lower() == "blueprint" and Kind.of(weights) == Kind("small-game blueprint"):
        factory = SMALL_GAME_BLUEPRINT
    return Recipe(bot, factory, {"weights": bundle})


def _on_a_book(bot: str, folder: Path, player: str) -> Recipe:
    if player.lower() != "champion":
        raise MalformedError(f"{folder} is a flop book, which only champion plays, not {player}.")
    return Recipe(bot, BUILT_IN["champion"], {"weights": Bundle.read(folder)})


def _unknown(bot: str, path: Path) -> MalformedError:
    player, _, weights = bot.partition(":")
    if player in ON_A_BLUEPRINT and weights:
        return MalformedError(f"Unknown bot {bot!r}. Put the file first: {weights}:{player}.")
    if path.suffix or len(path.parts) > 1:
        return MalformedError(f"Unknown bot {bot!r}: there is no file {path}. Check the path.")
    guesses = difflib.get_close_matches(bot.lower(), BUILT_IN, n=1)
    guess = f" Did you mean {guesses[0]}?" if guesses else ""
    return MalformedError(
        f"Unknown bot {bot!r}.{guess} Choose from {', '.join(BUILT_IN)}, or give a path."
    )
