"""Heads-up hands a second between Python bots on one core, beside RLCard's."""

import random
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil
import rlcard
from rlcard.agents.random_agent import RandomAgent

from benchmarks.figures import Figure, best_seconds
from fourbet.arena.match import play_match

HANDS, DECISIONS = 4000, 8  # a hand that is called down has eight
CALLER = "class Caller:\n    def act(self, view):\n        return 'c'\n"


class AnyLegal:
    """Plays as RLCard's RandomAgent does."""

    def act(self, view):
        return random.choice(view.legal)


class RlcardCaller(RandomAgent):
    def step(self, state):
        return 0 if 0 in state["legal_actions"] else 3  # call, or else check


def rlcard_rate(agent):
    table = rlcard.make("limit-holdem", config={"seed": 1})
    table.set_agents([agent(table.num_actions)] * 2)
    hands = HANDS // 4
    return hands / best_seconds(lambda: [table.run(is_training=True) for _ in range(hands)], 3)


def own_rate(bot, repeats=3, clock=time.process_time):
    match = partial(play_match, [bot, bot], hands=HANDS, raw=True)
    return HANDS / best_seconds(match, repeats, clock)


def seconds_of_all_processes():
    """The CPU time of this process and of all its descendants, whether they have ended or not."""
    this = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (this, *this.children(recursive=True)))


def round_trip_seconds(trips=10_000):
    """Of one byte, through `cat`. No decision of a bot in another process can take less."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(["cat"], **pipes) as echo:

        def work():
            for _ in range(trips):
                echo.stdin.write(b"c")
                echo.stdout.read(1)

        return best_seconds(work, clock=seconds_of_all_processes) / trips


def measure():
    for play, bot, agent in (("random", AnyLegal, RandomAgent), ("calling", "call", RlcardCaller)):
        ours, theirs = own_rate(bot), rlcard_rate(agent)
        yield Figure(f"{play} bots", ours, "hands/s")
        yield Figure(f"{play} bots in RLCard", theirs, "hands/s")
        yield Figure(f"{play} bots, over RLCard's rate", ours / theirs, "×", at_least=4)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "caller.py")
        path.write_text(CALLER)
        ours, theirs = own_rate(path, 5, seconds_of_all_processes), rlcard_rate(RlcardCaller)
    yield Figure("calling bots, each in its own process", ours, "hands/s")
    yield Figure("the same, over RLCard's rate", ours / theirs, "×", at_least=2)
    limit = 1 / (DECISIONS * round_trip_seconds())
    yield Figure("the pipes alone, over RLCard's rate", limit / theirs, "×")
