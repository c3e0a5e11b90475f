"""Whether `fourbet review` finds planted leaks and no others, and how long it takes."""

import functools
import tempfile
import time
from pathlib import Path

import fourbet
from benchmarks.figures import Figure, peak_megabytes
from fourbet.bots.champion import Champion
from fourbet.game.actions import STREETS

HANDS, SEED = 1000, 2030
# The tendencies that a character's review must name.
BIASES = {
    "novice": {("preflop", "loose"), ("preflop", "passive")},
    "station": {("preflop", "loose"), ("preflop", "passive"), ("postflop", "loose")},
    "rock": {("preflop", "passive"), ("postflop", "tight")},
    "maniac": {("preflop", "loose"), ("preflop", "aggressive")},
}


class Leaky(Champion):
    """On one street, it takes one action in place of another."""

    def __init__(self, rules, seed, street, played, better):
        super().__init__(rules, seed)
        self._leak = street, better[0], played[0]

    def act(self, view):
        (street, better, played), action = self._leak, super().act(view)
        applies = view.street == street and action == better and played in view.legal
        return played if applies and (view.to_call or played != "f") else action


def reviewed(bot, seats):
    """The review, and its core-seconds."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "hands.phhs")
        table = [bot, *["blueprint"] * (seats - 1)]
        name = fourbet.play_match(table, hands=HANDS, seed=SEED, raw=True, log=log).bots[0].name
        started = time.process_time()
        return fourbet.review(log, name), time.process_time() - started


def planted(seats, street, played, better):
    bot = functools.partial(Leaky, street=street, played=played, better=better)
    leaks = reviewed(bot, seats)[0]["leaks"]
    kinds = [(leak["street"], leak["played"], leak["better"]) for leak in leaks]
    wanted = STREETS[street], played, better
    rank = kinds.index(wanted) + 1 if wanted in kinds else len(kinds) + 99
    return Figure(f"{seats} seats, {wanted[0]}: {played} for {better}", rank, "rank", at_most=1)


def measure():
    for seats in (2, 6):
        own, _ = reviewed("champion", seats)
        what = f"champion at {seats} seats costs {own['cost_mbb_per_hand']:.1f} ± {own['ci95']:.1f}"
        yield Figure(what, len(own["leaks"] + own["tendencies"]), "leaks", at_most=0)
        for street in range(len(STREETS)):
            played, better = (("fold", "call"), ("call", "fold"))[(street + seats // 6) % 2]
            yield planted(seats, street, played, better)
    for name, biases in BIASES.items():
        found, seconds = reviewed(name, 6)
        named = biases & {(each["stage"], each["trait"]) for each in found["tendencies"]}
        what = f"{name}, which costs {found['cost_mbb_per_hand']:.0f} ± {found['ci95']:.0f}"
        yield Figure(what, len(named), "biases named", at_least=len(biases))
        yield Figure(f"  {HANDS:,} hands", seconds / 60, "core-min", at_most=3)
    yield Figure("memory", peak_megabytes(), "MB")
