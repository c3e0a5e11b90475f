"""A heads-up round robin, which keeps each pairing as it finishes."""

import dataclasses
import itertools
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fourbet.arena.dealer import derive_seed
from fourbet.arena.games import play_game
from fourbet.arena.match import MatchConfig, conclude, in_rounds
from fourbet.arena.pairings import PAIRING as PAIRING
from fourbet.arena.pairings import Record, pairing_path
from fourbet.arena.results import MatchResult, chips_a_game
from fourbet.bots.hosting.faults import LoadError
from fourbet.bots.recipe import Recipe
from fourbet.game.rules import rules_to_json
from fourbet.storage import Format
from fourbet.workers import Progress, Workers

SETTINGS = Format("tournament", 1)


class RoundRobin(NamedTuple):
    records: list[Record]
    absent: dict[str, LoadError]  # bots that failed to start for a game, and so have no records


class _Pairing(NamedTuple):
    bots: tuple[Recipe, Recipe]
    config: MatchConfig
    path: Path


def remembered_seed(folder: Path) -> int | None:
    """The seed of the last tournament kept in `folder`."""
    path = folder / "settings.json"
    return int(SETTINGS.load_json(path)["seed"]) if path.exists() else None


def play_tournament(
    bots: Sequence[Recipe],
    config: MatchConfig,
    folder: Path,
    workers: Workers,
    progress: Progress = lambda done, total: None,
) -> RoundRobin:
    """Play the pairings that `folder` lacks, and return them all. The bots' names must differ."""
    SETTINGS.save_json(
        folder / "settings.json", {"rules": rules_to_json(config.rules), "seed": config.seed}
    )
    ordered = sorted(bots, key=lambda bot: bot.name)
    pairings = [_pairing(pair, config, folder) for pair in itertools.combinations(ordered, 2)]
    records = {each.path: PAIRING.load_json(each.path) for each in pairings if each.path.exists()}
    unplayed = [each for each in pairings if each.path not in records]
    if records:
        logging.getLogger("fourbet").info(
            "%s already holds %d of the %d pairings.", folder, len(records), len(pairings)
        )
    results = workers.map(
        play_game, (game for each in unplayed for game in each.config.games(each.bots))
    )
    absent: dict[str, LoadError] = {}
    for done, each in enumerate(unplayed, len(records)):
        progress(done, len(pairings))
        rounds = list(in_rounds(each.config, 2, results))
        failures = {
            each.bots[player].name: failure
            for game in itertools.chain.from_iterable(rounds)
            for player, failure in game.absent.items()
        }
        absent |= failures
        if not failures:
            records[each.path] = _record(conclude(each.bots, each.config, rounds))
            PAIRING.save_json(each.path, records[each.path])
    scored = [each for each in pairings if not any(bot.name in absent for bot in each.bots)]
    return RoundRobin([records[each.path] for each in scored], absent)


def _pairing(bots: tuple[Recipe, Recipe], config: MatchConfig, folder: Path) -> _Pairing:
    """Each pairing has deals of its own, so their errors are independent."""
    config = dataclasses.replace(config, seed=derive_seed(config.seed, *(bot.name for bot in bots)))
    return _Pairing(bots, config, pairing_path(folder, bots, config))


def _record(match: MatchResult) -> Record:
    record = match.to_json()
    for player, bot in enumerate(record["bots"]):
        found = chips_a_game(match.rounds, player)
        bot["chips_per_game"] = found.mean
        bot["chips_ci95"] = found.half_width() if found.df else None
    return record
