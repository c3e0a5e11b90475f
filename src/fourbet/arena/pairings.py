"""A tournament's finished pairings, each in a file named after all that decides its result.

So a changed bot plays again, and an upgrade of fourbet replays only the bots that ship with it.
"""

import dataclasses
import hashlib
import json
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fourbet.arena.match import MatchConfig
from fourbet.bots.catalog import BUILT_IN
from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.entry import UsersCode
from fourbet.bots.recipe import Recipe
from fourbet.storage import Format
from fourbet.storage.writing import write_errors

PAIRING = Format("tournament pairing", 1)

Record = dict[str, Any]  # a match's JSON, with `chips_per_game` and its `chips_ci95` for each bot

_BASELINES = {BUILT_IN[name] for name in ("fold", "call", "raise", "random")}
# Release 0.1.0 named a file after the reprs of its classes, which had these fields.
_RELEASED_CONFIG = ("hands", "seed", "game_hands", "stack", "raw", "aivat")
_RELEASED_RULES = (
    *("name", "small_blind", "big_blind", "bets", "max_raises", "max_seats", "uncapped_heads_up"),
    *("raises_per_hand", "count_finished_streets_only", "small_blind_first", "showdown"),
    *("showdown_hides_suits", "course_all_ins", "time_limit"),
)
_DID_NOT_LOAD = re.compile(r"It cannot be loaded|Cannot load |It [^\n]* while loading")


def pairing_path(folder: Path, bots: tuple[Recipe, Recipe], config: MatchConfig) -> Path:
    """Where the pairing is kept. One that release 0.1.0 finished is moved there."""
    path = folder / "pairings" / f"{key_of(bots, config)}.json"
    if not path.exists() and all(map(_outlasts_upgrades, bots)):
        released = path.with_stem(_released_key(bots, config))
        if released.exists() and _both_loaded(PAIRING.load_json(released)):
            with write_errors(path):
                released.rename(path)
    return path


def key_of(*causes: object) -> str:
    """A name for the result of `causes`, which are recipes, dataclasses or what JSON can hold."""
    return _hash(json.dumps(causes, default=_identity, sort_keys=True))


def _identity(cause: object) -> object:
    if isinstance(cause, Recipe):
        release = None if _outlasts_upgrades(cause) else version("fourbet")
        return [cause.name, cause.factory, dict(cause.options), release]
    if isinstance(cause, Bundle):
        # What a bot won outside the sandbox does not stand for what it would win inside.
        return cause.fingerprint() + " sealed" * cause.is_sealed
    if dataclasses.is_dataclass(cause) and not isinstance(cause, type):
        # Defaults are left out, so that a field that a later release adds changes no name.
        fields = dataclasses.fields(cause)
        return {f.name: value for f in fields if (value := getattr(cause, f.name)) != f.default}
    return repr(cause)


def _outlasts_upgrades(bot: Recipe) -> bool:
    """Whether its play is fixed by the user's files, or by the definition of a baseline."""
    if bot.is_built_in:
        is_users_table = bot.factory == BUILT_IN["blueprint"] and "weights" in bot.options
        return is_users_table or bot.factory in _BASELINES
    return isinstance(bot.factory, UsersCode)


def _both_loaded(record: Record) -> bool:
    """The release scored a bot that did not load, by folding it."""
    faults = (fault["detail"] for bot in record["bots"] for fault in bot["faults"])
    return not any(map(_DID_NOT_LOAD.match, faults))


def _released_key(bots: tuple[Recipe, Recipe], config: MatchConfig) -> str:
    rules = _fields(config.rules, _RELEASED_RULES)
    shown = f"Terms(rules=Rules({rules}), {_fields(config, _RELEASED_CONFIG)})"
    return _hash(f"('0.1.0', ({', '.join(map(_released_recipe, bots))}), {shown})")


def _released_recipe(bot: Recipe) -> str:
    factory = repr(bot.factory)
    if isinstance(bot.factory, UsersCode):
        fields = _fields(bot.factory, ("bundle", "file", "class_name"))
        pythons = getattr(bot.factory, "pythons", None)  # which only a course bot has
        factory = f"Submission({fields}, python={pythons[0]!r})" if pythons else f"Source({fields})"
    return f"Recipe(name={bot.name!r}, factory={factory}, options={bot.options!r})"


def _fields(value: object, names: tuple[str, ...]) -> str:
    return ", ".join(f"{name}={getattr(value, name)!r}" for name in names)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
