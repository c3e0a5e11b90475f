"""Whether champion's advice agrees with itself, on decisions that real players faced heads-up.

The hands are those of the IRC database in FOURBET_DATA. They are replayed under the standard rules.
"""

import contextlib
import os
import random
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure
from fourbet import FourbetError, Rules, read_hands
from fourbet.bots.champion import Champion
from fourbet.bots.spot import view_of
from fourbet.game.hand import BOARD_SIZES
from fourbet.histories.replay import steps

DECISIONS, SEED = 1000, 2026
CLOSE = 0.1  # big blinds
STANDARD = Rules.named("standard")


def real_views(folder):
    """By hand: each decision of a player whose cards were shown."""
    for record in read_hands(
        [folder / "irc", folder / "phh" / "limit", folder / "sites" / "limit"]
    ):
        if len(record.seating.players) == 2:
            views = []
            for betting, move in steps(record):
                board = record.deal.board[: BOARD_SIZES[move.street]]
                with contextlib.suppress(FourbetError):  # unknown cards, or a fifth bet
                    views.append(
                        view_of(STANDARD, record.deal.holes[move.seat], board, betting.history)
                    )
            yield views


def gaps(seed):
    """For each decision, its view, and the best action's value less the favoured one's."""
    hands, champion = list(real_views(Path(os.environ["FOURBET_DATA"]))), Champion(STANDARD)
    random.Random(seed).shuffle(hands)
    for view in [view for views in hands for view in views][:DECISIONS]:
        said = champion.analyse(view)
        values = said["values"]
        yield view, said, max(values.values()) - values[max(values, key=said["mix"].get)]


def measure():
    if "FOURBET_DATA" in os.environ:
        found = np.array([gap for *_, gap in gaps(SEED)])
        what = f"favoured action within {CLOSE} big blinds of the best, in {len(found):,} decisions"
        yield Figure(what, 100 * np.mean(found <= CLOSE), "%", at_least=99)
        yield Figure("the widest gap", found.max(), "big blinds")
