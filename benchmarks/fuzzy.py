"""What `fuzzy` wins, what its net, its adaptation and its bars each add, and how long it thinks."""

import functools
import random
import time
from collections.abc import Iterator

import numpy as np

from benchmarks.figures import Figure
from benchmarks.learning import RULES, mean_of, winnings
from fourbet.arena.dealer import Table, deals, derive_seed
from fourbet.arena.schedule import GAME_HANDS
from fourbet.arena.variance.rollouts import without_card_luck
from fourbet.bots.catalog import recipe_for
from fourbet.bots.fuzzy import Fuzzy
from fourbet.bots.mixing import draw, playable
from fourbet.game.actions import Action
from fourbet.game.view import View
from fourbet.workers import open_workers

SEED = 72
HANDS = {("ring", 6): 12_000, ("ring", 10): 20_000, ("equity", 6): 6_000, ("equity", 10): 10_000}
TABLES = {"characters": ("novice", "novice", "station", "rock", "maniac"), "ring": ("ring",) * 5}
GAMES = {
    "characters": {"net": 120, "adaptation": 160},
    "ring": {"net": 20, "adaptation": 20, "bars": 20},
}
HANDS_TIMED = 300


class Repeatable:
    """A character whose draws follow from its cards, so that two games on one deal stay alike."""

    def __init__(self, name, seed):
        self._character, self._seed, self._actions = recipe_for(name).build(RULES, seed), seed, {}

    def act(self, view):
        if (spot := (view.hole, view.board, view.history)) not in self._actions:
            dice = random.Random(hash((self._seed, view.hole, view.board)))
            self._actions[spot] = draw(playable(self._character.mix(view), view), dice)
        return self._actions[spot]


class Timed(Fuzzy):
    slowest = 0.0

    def act(self, view: View) -> Action:
        start = time.thread_time()
        action = super().act(view)
        self.slowest = max(self.slowest, time.thread_time() - start)
        return action


def strength(opponent: str, seats: int) -> Iterator[Figure]:
    table = [recipe_for("fuzzy"), *[recipe_for(opponent)] * (seats - 1)]
    found = mean_of(winnings(table, HANDS[opponent, seats], SEED, rotations=seats)[..., 0])
    least = -50 if opponent == "ring" else 0
    yield Figure(f"against {seats - 1} {opponent}", found.mean, "mbb")
    yield Figure("  ± at 95%", found.half_width(), "mbb")
    yield Figure("  the interval's low end", found.mean - found.half_width(), "mbb", at_least=least)


def gains_in_game(table: str, number: int) -> dict[str, np.ndarray]:
    """By part, the mbb that it adds on each deal, against a game on the same cards without it."""
    seed = derive_seed("parts", SEED, number)
    names = list(enumerate(np.random.default_rng(seed).permutation(TABLES[table]), seed))
    characters = [Repeatable(str(name), own) for own, name in names if name != "ring"]

    def play(**options):
        others = characters or [recipe_for("ring").build(RULES, own) for own, _ in names]
        bots = [Fuzzy(RULES, seed, **options), *others]
        return list(Table(RULES, bots, GAME_HANDS).play(deals(seed, len(bots))))

    whole, gains = play(), {}
    for part in (part for part, games in GAMES[table].items() if number < games):
        games, gains[part] = (whole, play(**{part: False})), np.zeros(GAME_HANDS)
        if unlike := [at for at, hand in enumerate(whole) if hand.history != games[1][at].history]:
            won = [without_card_luck(RULES, [game[at] for at in unlike], seed) for game in games]
            gains[part][unlike] = 1000 * (won[0] - won[1])[:, 0] / RULES.big_blind
    return gains


def added(table: str) -> Iterator[Figure]:
    """A part that learns must gain among characters, and must not be seen to lose against ring."""
    with open_workers(None) as workers:
        numbers = range(max(GAMES[table].values()))
        games = list(workers.map(functools.partial(gains_in_game, table), numbers))
    for part in GAMES[table]:
        gain = mean_of(np.array([game[part] for game in games if part in game]))
        yield Figure(f"against {table}: added by the {part}", gain.mean, "mbb")
        yield Figure("  ± at 95%", gain.half_width(), "mbb")
        end, sign = ("high", 1) if table == "ring" else ("low", -1)
        bound = gain.mean + sign * gain.half_width()
        least = None if part == "bars" else 0
        yield Figure(f"  the interval's {end} end", bound, "mbb", at_least=least)


def slowest_decision() -> Figure:
    """Nine callers never leave, which makes the most work."""
    bot = Timed(RULES)
    callers = [recipe_for("call").build(RULES, seed) for seed in range(9)]
    list(Table(RULES, [bot, *callers], HANDS_TIMED).play(deals(SEED, 10)))
    return Figure("slowest decision, against nine callers", 1000 * bot.slowest, "ms", at_most=100)


def measure() -> Iterator[Figure]:
    yield slowest_decision()
    for table in TABLES:
        yield from added(table)
    for opponent, seats in HANDS:
        yield from strength(opponent, seats)
