"""The built-in bots by name, and what else a BOT may be. None is imported until it is built."""

import difflib
from collections.abc import Callable
from pathlib import Path

from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.source import Source, find_source
from fourbet.bots.recipe import Factory, Recipe
from fourbet.errors import MalformedError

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
}
HEADS_UP_ONLY = {BUILT_IN[name] for name in ("blueprint", "champion", "shark", "lookahead")}

BotLike = Recipe | Factory | str | Path
Finder = Callable[[Bundle, str, str | None], Factory | Source]  # as find_source


def recipe_for(bot: BotLike, find: Finder = find_source) -> Recipe:
    """Describe a built-in name, a blueprint's weights, a user's `path[:Class]`, or a class."""
    if isinstance(bot, Recipe):
        return bot
    if isinstance(bot, str) and bot in BUILT_IN:
        return Recipe(bot, BUILT_IN[bot])
    if isinstance(bot, str | Path):
        return _from_files(str(bot), find)
    if not callable(bot):
        raise MalformedError(
            f"Give the class {type(bot).__name__}, not an instance: each game builds a fresh bot."
        )
    return Recipe(getattr(bot, "__name__", type(bot).__name__), bot)


def split_class(bot: str) -> tuple[Path, str | None]:
    """Read `path` or `path:Class`."""
    path, _, class_name = bot.rpartition(":")
    if path and class_name.isidentifier() and not Path(bot).exists():
        return Path(path).expanduser(), class_name
    return Path(bot).expanduser(), None


def _from_files(bot: str, find: Finder) -> Recipe:
    path, class_name = split_class(bot)
    if not bot or not path.exists():
        raise _unknown(bot, path)
    if path.suffix == ".safetensors":
        return Recipe(bot, BUILT_IN["blueprint"], {"weights": Bundle.read(path)})
    if not path.is_dir() and path.name.lower().endswith((".fuzzy", ".fuzzy.txt")):
        from fourbet.bots.fuzzy.player import FuzzyFile  # and with it Numba

        return Recipe(bot, FuzzyFile.read(path))
    if not path.is_dir() and path.suffix.lower() not in (".py", ".zip"):
        raise MalformedError(
            f"{path} is not a bot. "
            "Give a .py or .fuzzy file, a folder, a zip or a file that fourbet trained."
        )
    return Recipe(bot, find(Bundle.read(path), str(path), class_name))


def _unknown(bot: str, path: Path) -> MalformedError:
    if path.suffix or len(path.parts) > 1:
        return MalformedError(f"Unknown bot {bot!r}: there is no file {path}. Check the path.")
    guesses = difflib.get_close_matches(bot.lower(), BUILT_IN, n=1)
    guess = f" Did you mean {guesses[0]}?" if guesses else ""
    return MalformedError(
        f"Unknown bot {bot!r}.{guess} Choose from {', '.join(BUILT_IN)}, or give a path."
    )
