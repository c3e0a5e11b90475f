"""What `fuzzy` wins, what its net, its adaptation and its bars each add, and how long it thinks."""

import time
from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.learning import RULES, mean_of, winnings
from fourbet.arena.dealer import Table, deals
from fourbet.arena.statistics import Doubles
from fourbet.bots.catalog import recipe_for
from fourbet.bots.fuzzy import Fuzzy
from fourbet.game.actions import Action
from fourbet.game.view import View

SEED = 71
HANDS = {("ring", 6): 12_000, ("ring", 10): 20_000, ("equity", 6): 6_000, ("equity", 10): 10_000}
PARTS_TRIED_AT = ("ring", 6)
HANDS_TIMED = 300


class Timed(Fuzzy):
    slowest = 0.0

    def act(self, view: View) -> Action:
        start = time.thread_time()
        action = super().act(view)
        self.slowest = max(self.slowest, time.thread_time() - start)
        return action


def play(opponent: str, seats: int, **options: bool) -> Doubles:
    table = [recipe_for("fuzzy").with_options(**options), *[recipe_for(opponent)] * (seats - 1)]
    return winnings(table, HANDS[opponent, seats], SEED, rotations=seats)[..., 0]


def strength(opponent: str, seats: int, won: Doubles) -> Iterator[Figure]:
    found = mean_of(won)
    least = -50 if opponent == "ring" else 0
    yield Figure(f"against {seats - 1} {opponent}", found.mean, "mbb")
    yield Figure("  ± at 95%", found.half_width(), "mbb")
    yield Figure("  the interval's low end", found.mean - found.half_width(), "mbb", at_least=least)


def added(part: str, whole: Doubles) -> Iterator[Figure]:
    """Deal by deal, so that the luck of the cards cancels."""
    lead = mean_of(whole - play(*PARTS_TRIED_AT, **{part: False}))
    yield Figure(f"added by the {part}", lead.mean, "mbb")
    yield Figure("  ± at 95%", lead.half_width(), "mbb")


def slowest_decision() -> Figure:
    """Nine callers never leave, which makes the most work."""
    bot = Timed(RULES)
    callers = [recipe_for("call").build(RULES, seed) for seed in range(9)]
    list(Table(RULES, [bot, *callers], HANDS_TIMED).play(deals(SEED, 10)))
    return Figure("slowest decision, against nine callers", 1000 * bot.slowest, "ms", at_most=100)


def measure() -> Iterator[Figure]:
    yield slowest_decision()
    won = {}
    for table in HANDS:
        won[table] = play(*table)
        yield from strength(*table, won[table])
    for part in ("net", "adaptation", "bars"):
        yield from added(part, won[PARTS_TRIED_AT])
