"""Before the flop: play by the starting hand's rank, and by position."""

import functools
import math
from collections.abc import Mapping
from typing import NamedTuple

from fourbet.bots.fuzzy.rulebook import Row
from fourbet.cards.holes import hole_index
from fourbet.cards.ranges import starting_percentiles
from fourbet.game.actions import CALL, RAISE
from fourbet.game.view import View
from fourbet.opponents.reading import Reader

_BEFORE_THE_BUTTON = ("button", "late", "middle", "middle")  # any seat before those is early
_NARROWEST_RANGE = 0.03  # that a raiser is credited with

_ranks = functools.cache(lambda: starting_percentiles().tolist())


class Start(NamedTuple):
    """Shares of all starting hands, from the best down."""

    position: str
    rank: float
    raising: float
    calling: float

    @property
    def playing(self) -> float:
        return max(self.raising, self.calling)


def judge_start(view: View, reader: Reader, rows: Mapping[str, Row]) -> Start:
    position = position_of(view.seat, len(view.folded))
    row, rank = rows[position], _ranks()[hole_index(view.hole)]
    if not reader.raises:
        return Start(position, rank, row["raise" if CALL in view.history else "open"], row["limp"])
    raised = [
        action_seen.shares.raises
        for action_seen in reader.observed[reader.raisers[-1]]
        if action_seen.actions == RAISE
    ]
    theirs = max(math.prod(raised), _NARROWEST_RANGE)
    calling = row["call" if reader.raises == 1 else "reraise"]
    return Start(position, rank, row["reraise"] * theirs, calling * theirs)


def position_of(seat: int, seats: int) -> str:
    if seat < 2:
        return "big_blind" if seat else "small_blind" if seats > 2 else "heads_up"
    to_button = seats - 1 - seat
    return _BEFORE_THE_BUTTON[to_button] if to_button < len(_BEFORE_THE_BUTTON) else "early"
