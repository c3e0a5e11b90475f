"""What `shark` wins from a cold start, and how long it thinks.

`python -m benchmarks shark` runs everything. To run a part, or with other settings:

    python -m benchmarks.shark call thresholds --game-hands 100 --games 200 --sound blueprint
"""

import argparse
import dataclasses
import functools
import random
import time
from typing import NamedTuple

import numpy as np

from benchmarks.__main__ import describe
from benchmarks.figures import Figure
from fourbet.arena.dealer import Table, deals
from fourbet.arena.games import seated
from fourbet.arena.match import play_match
from fourbet.arena.statistics import Sample, estimate
from fourbet.arena.variance.luck import without_luck
from fourbet.bots.blueprint import BlueprintBot
from fourbet.bots.catalog import recipe_for
from fourbet.bots.recipe import Recipe
from fourbet.game.rules import RULE_SETS
from fourbet.game.view import HandEnded, HandStarted
from fourbet.odds.random_hands import equity_against_random
from fourbet.odds.strength import strength_and_potential
from fourbet.workers import open_workers

FULL_GAME, COURSE_GAME = 1000, 100
GAMES = {  # by their length. Against champion, a full game takes a core-minute or two.
    FULL_GAME: {"call": 2, "raise": 2, "equity": 2, "thresholds": 8, "trap": 4, "champion": 4},
    COURSE_GAME: {"call": 6, "raise": 6, "equity": 12, "thresholds": 12, "trap": 4, "champion": 4},
}
MIN_WON = {"call": 950, "raise": 2500, "champion": -40, "trap": -60}
MIN_RATIO = 1.5  # to what blueprint wins
STYLES = ("tight", "loose", "never bluffing", "folding free checks")


class Settings(NamedTuple):
    game_hands: int = FULL_GAME
    games: int | None = None  # by default, as in GAMES
    rules: str = "standard"
    sound: str = "champion"  # blueprint is a cheaper stand-in
    seed: int = 2026
    workers: int | None = None

    @property
    def shark(self):
        shark = recipe_for("shark")
        return shark.with_options(sound=BlueprintBot) if self.sound == "blueprint" else shark

    @property
    def unhurried_rules(self):
        return dataclasses.replace(RULE_SETS[self.rules], time_limit=60)

    def target(self, figure):
        return figure if (self.game_hands, self.rules) == (FULL_GAME, "standard") else None


class Trap(BlueprintBot):
    """Calls for some hands, and then plays the blueprint."""

    def __init__(self, rules, seed, bait):
        super().__init__(rules, seed)
        self._bait = bait

    def observe(self, event):
        self._bait -= isinstance(event, HandEnded)

    def act(self, view):
        return "c" if self._bait > 0 else super().act(view)


class ThresholdBot:
    """Folds below one strength, and raises above another. `number` draws its parameters."""

    def __init__(self, seed, style, number):
        self._random, draw = random.Random(seed), random.Random(f"{style} {number}")
        fold, bet = {"tight": (0.52, 0.73), "loose": (0.25, 0.52)}.get(style, (0.4, 0.65))
        fold, bet = fold + draw.uniform(-0.1, 0.1), bet + draw.uniform(-0.1, 0.1)
        by_street = draw.choice((0, 0.06))
        self._folds, self._bets = (
            [middle + draw.uniform(-by_street, by_street) for _ in range(4)]
            for middle in (fold, bet)
        )
        self._respect = draw.choice((0, draw.uniform(0, 0.06)))  # for each bet on the street
        self._bluffs = 0 if style == "never bluffing" else draw.choice((0, draw.uniform(0, 0.2)))
        self._folds_free = style == "folding free checks"
        self._uses_odds = draw.random() < 0.3
        self._sees_draws = draw.random() < 0.7
        self._samples = draw.choice((100, 300, 1000))

    def act(self, view):
        strength = self._strength(view) - self._respect * view.history.split("/")[-1].count("r")
        if strength > self._bets[view.street] or self._random.random() < self._bluffs:
            return "r" if "r" in view.legal else "c"
        least = self._folds[view.street]
        if self._uses_odds:
            least += view.to_call / (view.pot + view.to_call) - 0.2
        return "f" if strength < least and (view.to_call or self._folds_free) else "c"

    def _strength(self, view):
        order = view.rules.showdown
        if view.board and not self._sees_draws:
            return strength_and_potential(
                view.hole, view.board, cards_ahead=0, order=order
            ).strength
        seed = self._random.getrandbits(32)
        return equity_against_random(
            view.hole, view.board, 1, seed=seed, samples=self._samples, order=order
        )


class Watched:
    """Counts shark's CPU time for each decision, with that of the events since the one before."""

    def __init__(self, shark):
        self.shark, self.seconds, self.countered, self._pending = shark, [], [], 0.0

    def observe(self, event):
        start = time.thread_time()
        self.shark.observe(event)
        self._pending += time.thread_time() - start
        if isinstance(event, HandStarted):
            self.countered.append(self.shark.is_countering)

    def act(self, view):
        start = time.thread_time()
        action = self.shark.act(view)
        self.seconds.append(self._pending + time.thread_time() - start)
        self._pending = 0.0
        return action


def measure():
    for game_hands, parts in GAMES.items():
        for part in parts:
            yield from run(part, Settings(game_hands))


def run(part, settings):
    usual = GAMES[FULL_GAME if settings.game_hands >= FULL_GAME else COURSE_GAME][part]
    with open_workers(settings.workers) as workers:
        yield from PARTS[part](part, settings._replace(games=settings.games or usual), workers)


def threshold_bots(seed, count):
    """That many bots, of each style in turn, each with a seed for its deals."""
    for place in range(count):
        style, number = STYLES[place % len(STYLES)], 10_000 * seed + place
        yield Recipe(style, ThresholdBot, {"style": style, "number": number}), number


def mean_of_games(won):
    """With its 95% interval."""
    found = estimate([Sample(np.array(won), np.ones(len(won)))], memoryless=True)
    return found.mean, found.half_width()


def _against_baseline(opponent, settings, workers):
    won = _match(settings.shark, opponent, settings, workers)
    yield _won(f"from {opponent}", won, settings, MIN_WON[opponent])


def _against_equity(opponent, settings, workers):
    won = [_match(bot, opponent, settings, workers) for bot in (settings.shark, "blueprint")]
    yield from _compared(f"from {opponent}", *won, settings)


def _against_thresholds(_, settings, workers):
    """Each game is against a new bot, which blueprint then meets on the same cards."""
    opponents = list(threshold_bots(settings.seed, max(settings.games, 2 * len(STYLES))))
    won = np.array(list(workers.map(functools.partial(_both_against, settings), opponents)))
    by_style = {style: won[first :: len(STYLES)] for first, style in enumerate(STYLES)}
    for name, games in ({"threshold bots": won} | by_style).items():
        yield from _compared(f"from {len(games)} {name}", *map(mean_of_games, games.T), settings)


def _both_against(settings, drawn):
    opponent, seed = drawn
    one_game = settings._replace(games=1, seed=seed)
    return [_match(bot, opponent, one_game, None)[0] for bot in (settings.shark, "blueprint")]


def _against_sound(opponent, settings, workers):
    seeds = range(1000 * settings.seed, 1000 * settings.seed + settings.games)
    games = workers.map(functools.partial(_watch, opponent, settings), seeds)
    won, countered, seconds = zip(*games, strict=True)
    found = estimate([Sample(game, np.ones(len(game))) for game in won], memoryless=False)
    what = "from the trap's second half" if opponent == "trap" else f"from {opponent}"
    yield _won(what, (found.mean, found.half_width()), settings, MIN_WON[opponent])
    yield Figure(f"  of those {sum(map(len, won)):,} hands, countered", sum(countered), "hands")
    milliseconds = 1000 * np.concatenate(seconds)
    yield Figure(f"  mean of {len(milliseconds):,} decisions", milliseconds.mean(), "ms")
    yield Figure("  p99.9", np.quantile(milliseconds, 0.999), "ms", at_most=100)


def _watch(opponent, settings, seed):
    """One game's mbb by hand, how many of those hands shark countered in, and its times.

    It settles before each deal whether to counter. So AIVAT may use its sound player's strategy
    in the other hands, which makes the interval several times narrower than a match's.
    """
    rules, count, is_trap = settings.unhurried_rules, settings.game_hands, opponent == "trap"
    recipe = Recipe("trap", Trap, {"bait": count * 3 // 10}) if is_trap else recipe_for(opponent)
    with seated(settings.shark, rules, seed) as shark, seated(recipe, rules, seed + 2**32) as other:
        watched = Watched(shark)
        table = Table(rules, [watched, other], count, small_blind=seed % 2)
        hands = list(zip(table.play(deals(seed, 2)), watched.countered, strict=True))
    assert not any(tally.faults for tally in table.tallies())
    scored = hands[count // 2 :] if is_trap else hands
    sound, countered = ([hand for hand, left in scored if left == each] for each in (False, True))
    chips = [
        *without_luck(rules, sound, [shark.sound, other], seed)[:, 0],
        *without_luck(rules, countered, [None, other], seed)[:, 0],
    ]
    return np.array(chips) * 1000 / rules.big_blind, len(countered), watched.seconds


PARTS = {
    "call": _against_baseline,
    "raise": _against_baseline,
    "equity": _against_equity,
    "thresholds": _against_thresholds,
    "trap": _against_sound,
    "champion": _against_sound,
}


def _match(bot, opponent, settings, workers):
    match = play_match(
        [bot, opponent],
        settings.unhurried_rules,
        hands=settings.games * settings.game_hands,
        game_hands=settings.game_hands,
        seed=settings.seed,
        workers=workers,
    )
    assert not any(each.tally.faults for each in match.bots), match.to_json()
    return match.bots[0].mbb_per_hand, match.bots[0].ci95


def _won(what, won, settings, least=None):
    mean, ci95 = won
    what = f"{what}, {settings.game_hands:,}-hand games (± {ci95:.0f})"
    return Figure(what, mean, "mbb/hand", at_least=settings.target(least))


def _compared(what, shark, blueprint, settings):
    yield _won(what, shark, settings, least=round(MIN_RATIO * max(blueprint[0], 0)))
    yield _won("  blueprint wins", blueprint, settings)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.shark", description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    choices = {"rules": RULE_SETS, "sound": ("champion", "blueprint")}
    for name, default in Settings._field_defaults.items():
        kind = {"choices": choices[name]} if name in choices else {"type": int}
        parser.add_argument(f"--{name.replace('_', '-')}", default=default, **kind)
    options = vars(parser.parse_args())
    parts, settings = options.pop("parts"), Settings(**options)
    for part in parts:
        for figure in run(part, settings):
            print(describe(figure), flush=True)


if __name__ == "__main__":
    main()
