"""A heads-up round robin, which keeps each pairing as it finishes."""

import dataclasses
import hashlib
import itertools
import logging
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from fourbet.arena.dealer import derive_seed
from fourbet.arena.games import play_game
from fourbet.arena.match import Terms, conclude, in_rounds
from fourbet.arena.results import MatchResult, chips_a_game
from fourbet.bots.recipe import Recipe
from fourbet.game.rules import rules_to_json
from fourbet.storage import Format
from fourbet.workers import Progress, Workers

PAIRING = Format("tournament pairing", 1)
SETTINGS = Format("tournament", 1)

Record = dict[str, Any]  # a match's JSON, with `chips_per_game` and its `chips_ci95` for each bot


class _Pairing(NamedTuple):
    bots: tuple[Recipe, Recipe]
    terms: Terms
    path: Path


def remembered_seed(folder: Path) -> int | None:
    """The seed of the last tournament kept in `folder`."""
    path = folder / "settings.json"
    return int(SETTINGS.load_json(path)["seed"]) if path.exists() else None


def play_tournament(
    bots: Sequence[Recipe],
    terms: Terms,
    folder: Path,
    workers: Workers,
    progress: Progress = lambda done, total: None,
) -> list[Record]:
    """Play the pairings that `folder` lacks, and return them all. The bots' names must differ."""
    SETTINGS.save_json(
        folder / "settings.json", {"rules": rules_to_json(terms.rules), "seed": terms.seed}
    )
    ordered = sorted(bots, key=lambda bot: bot.name)
    pairings = [_pairing(pair, terms, folder) for pair in itertools.combinations(ordered, 2)]
    records = {each.path: PAIRING.load_json(each.path) for each in pairings if each.path.exists()}
    unplayed = [each for each in pairings if each.path not in records]
    if records:
        logging.getLogger("fourbet").info(
            "%s already holds %d of the %d pairings.", folder, len(records), len(pairings)
        )
    results = workers.map(
        play_game, (game for each in unplayed for game in each.terms.games(each.bots))
    )
    for each in unplayed:
        progress(len(records), len(pairings))
        match = conclude(each.bots, each.terms, list(in_rounds(each.terms, 2, results)))
        records[each.path] = _record(match)
        PAIRING.save_json(each.path, records[each.path])
    return [records[each.path] for each in pairings]


def _pairing(bots: tuple[Recipe, Recipe], terms: Terms, folder: Path) -> _Pairing:
    """Each pairing has deals of its own, so their errors are independent.

    Its file is named after all that decides it, so that a changed bot plays again.
    """
    terms = dataclasses.replace(terms, seed=derive_seed(terms.seed, *(bot.name for bot in bots)))
    key = hashlib.sha256(repr((version("fourbet"), bots, terms)).encode()).hexdigest()[:20]
    return _Pairing(bots, terms, folder / "pairings" / f"{key}.json")


def _record(match: MatchResult) -> Record:
    record = match.to_json()
    for player, bot in enumerate(record["bots"]):
        found = chips_a_game(match.rounds, player)
        bot["chips_per_game"] = found.mean
        bot["chips_ci95"] = found.half_width() if found.freedom else None
    return record
