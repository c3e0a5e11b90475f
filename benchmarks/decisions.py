"""Time and memory for the decisions of blueprint and champion, each in a new process."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from benchmarks.figures import Figure, peak_megabytes
from fourbet import Rules
from fourbet.arena.dealer import Table, deals
from fourbet.bots.catalog import recipe_for
from fourbet.bots.hosting.clock import seconds_queued

# By bot and seats: decisions, the percentile to report, and the limits in ms and in MB.
TARGETS = {
    ("blueprint", 2): (1000, 99, 10, 500),
    ("champion", 2): (5000, 99.9, 100, 1000),
    ("champion", 6): (5000, 99.9, 100, 1000),
}


class Timed:
    def __init__(self, bot):
        self.bot, self.ms = bot, []

    def act(self, view):
        start = time.perf_counter() - seconds_queued()
        action = self.bot.act(view)
        self.ms.append(1000 * (time.perf_counter() - seconds_queued() - start))
        return action


def timings(name, seats, decisions):
    rules, started = Rules.named("standard"), time.perf_counter() - seconds_queued()
    bot = Timed(recipe_for(name).build(rules, 1))
    bot.bot.prepare_for_seats(seats)
    building = time.perf_counter() - seconds_queued() - started
    rival = recipe_for("equity" if seats == 2 else "novice")
    table = Table(rules, [bot, *(rival.build(rules, seed) for seed in range(1, seats))], decisions)
    for _ in table.play(deals(2026, seats)):
        if len(bot.ms) >= decisions:
            break
    return building, bot.ms, peak_megabytes()


def measure():
    for (bot, seats), (decisions, percentile, most_ms, most_mb) in TARGETS.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            building, ms, megabytes = process.submit(timings, bot, seats, decisions).result()
        name = f"{bot} at {seats} seats"
        yield Figure(f"{name}, building", building, "s", at_most=3)
        what = f"{name}, p{percentile} of its first {decisions:,} decisions"
        yield Figure(what, np.percentile(ms, percentile), "ms", at_most=most_ms)
        yield Figure(f"{name}, the first", ms[0], "ms", at_most=most_ms)
        yield Figure(f"{name}, the slowest", max(ms), "ms")
        yield Figure(f"{name}, memory", megabytes, "MB", at_most=most_mb)
