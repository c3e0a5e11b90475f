"""Adapt the rows to a table of limpers, whose pots are large and whose bets are seldom bluffs."""

from collections.abc import Mapping

import numpy as np

from fourbet.bots.fuzzy.rulebook import Row
from fourbet.bots.fuzzy.vocabulary import LIMPERS, POSITIONS
from fourbet.game.actions import CALL, RAISE
from fourbet.game.view import ActionTaken, Event, HandStarted, StreetDealt

_MEMORY = 0.995  # of each count, at each later chance to limp, since players come and go
_CHANCES_ASSUMED = 20  # without a limp
_BLINDS = 2  # seats


class LimpCounter:
    """How often the others limp: they call in an unraised pot, from outside the blinds."""

    def __init__(self) -> None:
        self._limps, self._chances = 0.0, float(_CHANCES_ASSUMED)
        self._seat, self._may_limp = 0, False

    @property
    def share(self) -> float:
        return self._limps / self._chances

    def observe(self, event: Event) -> None:
        if type(event) is HandStarted:
            self._seat, self._may_limp = event.seat, True
        elif type(event) is StreetDealt:
            self._may_limp = False
        elif type(event) is ActionTaken and self._may_limp:
            if event.seat >= _BLINDS and event.seat != self._seat:
                self._limps = _MEMORY * self._limps + (event.action is CALL)
                self._chances = _MEMORY * self._chances + 1
            self._may_limp = event.action is not RAISE


def sinking_of_bluffs(rows: Mapping[str, Row], limping: float) -> float:
    """How far the sets of the bluffing plans move down, at a table with that share of limps."""
    change = rows.get(LIMPERS)
    return change["bluffs"] * _degree(change, limping) if change else 0.0


def adapted_rows(rows: Mapping[str, Row], limping: float) -> Mapping[str, Row]:
    """The rows, moved as far as the table's share of limps calls for."""
    if not (change := rows.get(LIMPERS)) or not (degree := _degree(change, limping)):
        return rows

    def factor(cell: str) -> float:
        return 1 + degree * (change[cell] - 1)

    adapted = dict(rows)
    for position in POSITIONS:
        row = rows[position]
        adapted[position] = {
            **row,
            **{cell: row[cell] * factor(cell) for cell in ("reraise", "call")},
        }
    for street in ("turn", "river"):
        adapted[street] = {**rows[street], "keep": rows[street]["keep"] * factor(street)}
    return adapted


def _degree(change: Row, limping: float) -> float:
    return float(np.interp(limping, (change["from"], change["to"]), (0, 1)))
