"""The exported agent: its limits, and what it wins, whole and bare (declare_action() alone)."""

import gc
import random
import tempfile
import time
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.shark import mean_of_games, threshold_bots
from benchmarks.variance import BetsPairs
from fourbet import Rules
from fourbet.arena.match import play_match
from fourbet.bridges.course.export import agent_source, write_submission
from fourbet.bridges.course.messages import Narrator
from fourbet.solver.blueprint import load_blueprint

SEED, HANDS, GAME_HANDS, THRESHOLD_BOTS = 2027, 1_000, 500, 8
TARGETS = {"call": 800, "raise": 1_500, "equity": 150}
LEAST = TARGETS | {"blueprint": -40}
OTHERS = (BetsPairs, "lookahead", "blueprint")


class Exported:
    """Builds the exported player in this process, where its CPU time can be counted."""

    def __init__(self, source, callbacks):
        self.members, self.callbacks, self.seconds = {"__name__": "custom_player"}, callbacks, []
        start = time.process_time()
        exec(source, self.members)
        self.loading = time.process_time() - start
        gc.freeze()  # in the course's process, no collection has all of Numba to go through

    def __call__(self, rules, seed):
        random.seed(seed)
        self._player, self._narrator = self.members["setup_ai"](), Narrator(rules, seed)
        return self

    def observe(self, event):
        for callback, arguments in self._narrator.retell(event):
            if self.callbacks:
                getattr(self._player, callback)(*arguments)

    def act(self, view):
        arguments, start = self._narrator.ask(view).arguments, time.process_time()
        action = self._player.declare_action(*arguments)
        self.seconds.append(time.process_time() - start)
        return action


def measure():
    for course in ("nus", "umass"):
        rules = Rules.named(course)
        blueprint = load_blueprint(rules)
        with tempfile.TemporaryDirectory() as folder:
            write_submission(path := Path(folder, "submission.zip"), blueprint)
            yield Figure(f"{course}: the zip", path.stat().st_size / 1e6, "MB", at_most=5)
        source = agent_source(blueprint, adapt=True)
        yield Figure(f"{course}: unpacked", len(source) / 1e6, "MB", at_most=5)
        agent = Exported(source, callbacks=True)
        yield Figure(f"{course}: loading", agent.loading, "s", at_most=2)
        yield from _play(course, agent, rules, TARGETS)
        if course == "nus":
            yield from _play(course, agent, rules, OTHERS)
            yield _against_thresholds(agent, rules)
            yield _against_thresholds("blueprint", rules)
            bare = Exported(source, callbacks=False)
            yield from _play("nus, bare", bare, rules, (*TARGETS, "blueprint"))
            yield _slowest("nus, bare", bare)
        yield _slowest(course, agent)


def _play(label, agent, rules, opponents):
    for opponent in opponents:
        won, other = _match(
            agent, opponent, rules, HANDS * (6 if opponent == "blueprint" else 1), SEED
        )
        what = f"{label}: from {other.name} (± {won.ci95:.0f})"
        yield Figure(what, won.mbb_per_hand, "mbb/hand", at_least=LEAST.get(other.name))


def _against_thresholds(bot, rules):
    drawn = threshold_bots(SEED, THRESHOLD_BOTS)
    games = [_match(bot, opponent, rules, GAME_HANDS, seed)[0] for opponent, seed in drawn]
    mean, ci95 = mean_of_games([game.mbb_per_hand for game in games])
    return Figure(f"{games[0].name}: from threshold bots (± {ci95:.0f})", mean, "mbb/hand")


def _slowest(label, agent):
    what = f"{label}: slowest of {len(agent.seconds):,} actions"
    return Figure(what, 1000 * max(agent.seconds), "ms", at_most=100)


def _match(agent, opponent, rules, hands, seed):
    bots = play_match([agent, opponent], rules, hands=hands, game_hands=GAME_HANDS, seed=seed).bots
    assert not bots[0].tally.faults, bots[0].tally.faults
    return bots
