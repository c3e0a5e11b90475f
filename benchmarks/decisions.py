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

# By bot: decisions, the percentile to report, its limit in ms, and the limit on memory in MB.
TARGETS = {"blueprint": (1000, 99, 10, 500), "champion": (5000, 99.9, 100, 1000)}


class Timed:
    def __init__(self, bot):
        self.bot, self.ms = bot, []

    def act(self, view):
        start = time.perf_counter() - seconds_queued()
        action = self.bot.act(view)
        self.ms.append(1000 * (time.perf_counter() - seconds_queued() - start))
        return action


def timings(name, decisions):
    rules = Rules.named("standard")
    bot = Timed(recipe_for(name).build(rules, 1))
    table = Table(rules, [bot, recipe_for("equity").build(rules, 2)], decisions)
    for _ in table.play(deals(2026, 2)):
        if len(bot.ms) >= decisions:
            break
    return bot.ms, peak_megabytes()


def measure():
    for name, (decisions, percentile, most_ms, most_mb) in TARGETS.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            ms, megabytes = process.submit(timings, name, decisions).result()
        what = f"{name}, p{percentile} of its first {decisions:,} decisions"
        yield Figure(what, np.percentile(ms, percentile), "ms", at_most=most_ms)
        yield Figure(f"{name}, the first", ms[0], "ms", at_most=most_ms)
        yield Figure(f"{name}, the slowest", max(ms), "ms")
        yield Figure(f"{name}, memory", megabytes, "MB", at_most=most_mb)
