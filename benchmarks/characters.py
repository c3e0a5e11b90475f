"""The characters' statistics, beside those of like players in a month of the IRC database.

It needs that month, holdem.199504.tgz, under FOURBET_DATA/irc.
"""

import os
import tempfile
from pathlib import Path

import numpy as np

import fourbet
from benchmarks.figures import Figure
from fourbet.histories.statistics import player_statistics

HANDS, SEED = 4000, 2029
MIN_SEATS, MIN_HANDS = 6, 200  # of the real hands, and of a real player
TABLE = ("novice", "rock", "station", "novice", "maniac", "novice", "rock", "station", "novice")
# Each statistic, and how far from the group's median a character may be.
STATISTICS = {"vpip": 0.05, "preflop_raise": 0.04, "aggression": 0.35, "went_to_showdown": 0.1}


def real_groups():
    """Each group's medians. Players are grouped by where they stand among all the regulars."""
    hands = fourbet.read_hands(Path(os.environ["FOURBET_DATA"], "irc"))
    rows = player_statistics(hand for hand in hands if len(hand.net) >= MIN_SEATS)
    regulars = [row for row in rows if row["hands"] >= MIN_HANDS and row["aggression"]]
    figures = np.array([[row[name] for name in STATISTICS] for row in regulars])
    vpip, raises, aggression, _ = figures.argsort(axis=0).argsort(axis=0).T / len(figures)
    groups = {
        "rock": vpip < 0.1,
        "novice": (vpip > 0.4) & (vpip < 0.75) & (raises < 0.75),
        "station": (vpip > 0.75) & (aggression < 0.5),
        "maniac": raises > 0.96,
    }
    return {name: np.median(figures[members], axis=0) for name, members in groups.items()}


def played(table=TABLE, hands=HANDS):
    """Each character's statistics, at a table of them all."""
    with tempfile.TemporaryDirectory() as folder:
        fourbet.play_match(table, hands=hands, seed=SEED, raw=True, log=Path(folder, "all.phhs"))
        return {row["name"]: row for row in player_statistics(fourbet.read_hands(folder))}


def measure():
    if "FOURBET_DATA" not in os.environ:
        print("  FOURBET_DATA is not set, so there are no real players to compare with.")
        return
    rows = played()
    for name, medians in real_groups().items():
        for (statistic, slack), real in zip(STATISTICS.items(), medians, strict=True):
            what = f"{name}, {statistic}: the real group has {real:.2f}"
            yield Figure(
                what, rows[name][statistic], "", round(real - slack, 2), round(real + slack, 2)
            )
