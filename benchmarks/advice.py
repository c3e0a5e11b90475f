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


def gap(said):
    """The best action's value, less the favoured one's."""
    values = said["values"]
    return max(values.values()) - values[max(values, key=said["mix"].get)]


def measure():
    if "FOURBET_DATA" not in os.environ:
        return
    hands, champion = list(real_views(Path(os.environ["FOURBET_DATA"]))), Champion(STANDARD)
    random.Random(SEED).shuffle(hands)
    views = [view for views in hands for view in views][:DECISIONS]
    answers = [champion.analyse(view) for view in views]
    gaps = np.array([gap(said) for said in answers])
    what = f"favoured action within {CLOSE} big blinds of the best, in {len(gaps):,} decisions"
    yield Figure(what, 100 * np.mean(gaps <= CLOSE), "%", at_least=99)
    yield Figure("the widest gap", gaps.max(), "big blinds")
    # Advice looks again only where it finds such a gap, which favours the first figure.
    for what, source in (("the flop", "a new solve"), ("the turn or the river", "a new search")):
        again = sum(source in said["search"] for said in answers)
        yield Figure(f"solved again, on {what}", again, "decisions")
