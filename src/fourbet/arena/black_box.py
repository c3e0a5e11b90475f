"""A lower bound on the exploitability of a bot that can only be played against.

It is studied in games whose records show its cards: against a prober, and then against the best
response to the model so far, since a bot that adapts plays each opponent differently. The last
response plays it on fresh deals. However wrong the model is, those winnings are real.
"""

import functools
import math
import time
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from fourbet.arena.dealer import derive_seed
from fourbet.arena.exploit import Exploitability, Leak
from fourbet.arena.games import Game, play_game
from fourbet.arena.habits import Counts, count_habits, fit_habits
from fourbet.arena.match import MatchConfig, check_table, play_match
from fourbet.arena.results import MatchResult, estimate_of
from fourbet.arena.tally import Tally
from fourbet.bots.catalog import recipe_for
from fourbet.bots.recipe import Recipe
from fourbet.bots.shark.counter import Counter, warm_up
from fourbet.bots.shark.spots import KIND_COUNT, KINDS, spots_of
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.actions import STREETS
from fourbet.game.rules import Rules
from fourbet.solver.blueprint import load_blueprint
from fourbet.solver.lanes import Floats
from fourbet.workers import Progress, Workers

_PROBER = Recipe("prober", "fourbet.bots.probing:Prober")
_STAGES = 3  # the prober's, the responses' and the match, of as many hands each
_REFITS = 4  # in the responses' stage
_GAME_HANDS = 1000  # of a game of study
_HANDS = (200, 500, 1000, 2000, 5000, 10_000, 20_000)  # to choose from, by the bot's speed
_SECONDS, _PILOT_HANDS = 180, 30  # for the bot's own decisions, by default
_REFERENCE_HANDS, _SPOTS_NAMED = 6000, 3
_TRIFLE = 20  # mbb per hand


class WeakSpot(NamedTuple):
    street: str
    facing_bet: bool
    mbb_per_hand: float  # how much less the model would lose, if the blueprint played there
    mix: tuple[float, ...]  # the bot's shares of fold, call and raise there, against the prober
    blueprint_mix: tuple[float, ...]


@dataclass(frozen=True)
class LowerBound(Exploitability):
    """What `exploit` returns for a black box: the winnings of a response over so many `hands`."""

    hands: int = 0
    spots: list[WeakSpot] = field(default_factory=list)  # those that gave most
    tally: Tally = field(default_factory=Tally)  # the bot's actions and faults in those hands

    @property
    def lower_bound(self) -> bool:
        return True


def bound_exploitability(
    bot: Recipe, rules: Rules, hands: int | None, seed: int, workers: Workers, progress: Progress
) -> LowerBound:
    """Without `hands`, a slower bot plays fewer of them."""
    if not rules.is_holdem or len(rules.bets) != len(STREETS):
        raise MalformedError(
            f"In a small game, {bot.name} needs the strategy() method that "
            "docs/exploitability.md describes."
        )
    started = time.perf_counter()
    MatchConfig(rules, hands or 1, seed)  # the limits of a match hold before the study begins
    check_table([bot], rules, 2)
    warm_up(rules)
    hands = hands or _affordable_hands(bot, rules)

    def stage(start: float) -> Progress:
        """Progress within a part of the work, which begins after `start` stages."""
        return lambda played, _: progress(int(start * hands) + played, _STAGES * hands)

    halves = probed = _study((bot, _PROBER), rules, hands, seed, workers, stage(0))
    for refit in range(_REFITS):
        pair, deals = (bot, _response(fit_habits(*halves))), derive_seed("refit", seed, refit)
        count, report = math.ceil(hands / _REFITS), stage(1 + refit / _REFITS)
        halves = halves + _study(pair, rules, count, deals, workers, report)
    model = fit_habits(*halves)
    result = play_match(
        [_response(model), bot],
        rules,
        hands=hands,
        seed=derive_seed("match", seed),
        workers=workers,
        progress=stage(2),
    )
    leaks = {"preflop": _winnings(result)}
    spots = _weak_spots(rules, model, probed.sum(axis=0), hands, workers)
    seconds, tally = time.perf_counter() - started, result.bots[1].tally
    return LowerBound(
        leaks, 0, False, seconds * workers.count, hands=hands, spots=spots, tally=tally
    )


def _affordable_hands(bot: Recipe, rules: Rules) -> int:
    stamps: list[float] = []
    play_game(
        Game((bot, _PROBER), rules, _PILOT_HANDS, 0), lambda _: stamps.append(time.perf_counter())
    )
    seconds = _STAGES * float(np.mean(np.diff(stamps[len(stamps) // 3 :])))
    return max([_HANDS[0], *(hands for hands in _HANDS if hands * seconds <= _SECONDS)])


def _winnings(match: MatchResult) -> Leak:
    """Against a bot that folds nearly everything there is no luck, and AIVAT only adds noise."""
    raw = [[replace(game, corrected=game.net) for game in games] for games in match.rounds]
    estimates = (estimate_of(rounds, 0, match.rules) for rounds in (match.rounds, raw))
    won = min(estimates, key=lambda each: each.half_width())
    return Leak(won.mean, won.half_width(), 1.0)


def _response(model: Floats) -> Recipe:
    return Recipe("response", "fourbet.bots.probing:Exploiter", {"model": model.tobytes()})


def _study(
    pair: tuple[Recipe, Recipe],
    rules: Rules,
    hands: int,
    seed: int,
    workers: Workers,
    progress: Progress = lambda done, total: None,
) -> Counts:
    """The first bot's counts, from each half of the games."""
    count = 2 * math.ceil(hands / _GAME_HANDS / 2)
    length, deals = math.ceil(hands / count), derive_seed("study", seed)
    games = (Game(pair, rules, length, deals, number, keep_hands=True) for number in range(count))
    halves = np.zeros((2, *count_habits(rules, [], 0).shape))
    for number, counts in enumerate(workers.map(_count_game, games)):
        halves[number % 2] += counts
        progress((number + 1) * hands // count, hands)
    return halves


def _count_game(game: Game) -> Counts:
    return count_habits(game.rules, play_game(game).hands, 0)


def _weak_spots(
    rules: Rules, model: Floats, counts: Counts, hands: int, workers: Workers
) -> list[WeakSpot]:
    try:
        load_blueprint(rules)
    except FourbetError:  # none is shipped for these rules, so there is nothing to compare with
        return []
    pair = recipe_for("blueprint"), _PROBER
    halves = _study(pair, rules, min(hands, _REFERENCE_HANDS), 0, workers)
    sound, spots = fit_habits(*halves), []
    counter = functools.partial(Counter, spots_of(rules), rules.showdown, all_in=math.inf)
    whole, places = counter(model).expected_value, np.unravel_index(np.arange(KIND_COUNT), KINDS)
    for facing_bet, street in np.ndindex(KINDS[:2]):
        kinds = (places[0] == facing_bet) & (places[1] == street)
        gain = 1000 * (whole - counter(np.where(kinds[:, None], sound, model)).expected_value)
        if gain >= _TRIFLE and counts[0][:, kinds].any():
            mixes = _mix(counts[:, :, kinds]), _mix(halves.sum(axis=0)[:, :, kinds])
            spots.append(WeakSpot(STREETS[street], bool(facing_bet), gain, *mixes))
    return sorted(spots, key=lambda spot: -spot.mbb_per_hand)[:_SPOTS_NAMED]


def _mix(counts: Counts) -> tuple[float, ...]:
    (folds, stays), (_, raises) = counts.sum(axis=(2, 3)).tolist()
    return tuple(each / max(folds + stays, 1) for each in (folds, stays - raises, raises))
