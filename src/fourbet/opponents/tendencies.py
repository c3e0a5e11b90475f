"""How often one player folds and raises, in each kind of turn."""

from enum import IntEnum
from typing import NamedTuple

from fourbet.game.actions import FOLD, RAISE, Action


class TurnKind(IntEnum):
    # Before the flop.
    EARLY = 0  # unraised, with four or more players to follow
    LATE = 1  # unraised
    OPTION = 2  # the big blind, unraised
    COLD = 3  # raised, with nothing in the pot
    BLIND = 4  # raised, in a blind
    AGAIN = 5  # raised, after calling or raising
    # After it.
    FREE = 6  # nothing to call
    LEADING = 7  # nothing to call, having made the last raise
    BET = 8
    RAISED = 9
    # On any street.
    CAPPED = 10


class Shares(NamedTuple):
    folds: float
    raises: float

    def rounded(self) -> "Shares":
        return Shares(_STEP * round(self.folds / _STEP), _STEP * round(self.raises / _STEP))


# What is assumed of a stranger: a fairly tight player who bets good hands.
USUAL = {
    TurnKind.EARLY: Shares(0.81, 0.15),
    TurnKind.LATE: Shares(0.51, 0.3),
    TurnKind.OPTION: Shares(0.0, 0.3),
    TurnKind.COLD: Shares(0.87, 0.06),
    TurnKind.BLIND: Shares(0.6, 0.06),
    TurnKind.AGAIN: Shares(0.12, 0.09),
    TurnKind.FREE: Shares(0.0, 0.3),
    TurnKind.LEADING: Shares(0.0, 0.84),
    TurnKind.BET: Shares(0.33, 0.15),
    TurnKind.RAISED: Shares(0.21, 0.15),
    TurnKind.CAPPED: Shares(0.12, 0.0),
}
_TURNS_ASSUMED = 8  # what USUAL is worth
# Shares change only on clear evidence, and by whole steps, so a range once read serves again.
_TURNS_A_REVIEW, _STANDARD_ERRORS, _STEP = 4, 2.5, 0.03


class Tendencies:
    def __init__(self) -> None:
        self.shares = list(USUAL.values())  # by TurnKind
        self._turns = [0] * len(USUAL)
        self._folds = [0] * len(USUAL)
        self._raises = [0] * len(USUAL)

    def record(self, turn: TurnKind, action: Action) -> None:
        if action is FOLD:
            self._folds[turn] += 1
        elif action is RAISE:
            self._raises[turn] += 1
        self._turns[turn] += 1
        if not self._turns[turn] % _TURNS_A_REVIEW:
            self._review(turn)

    def _review(self, turn: TurnKind) -> None:
        usual, held, turns = USUAL[turn], self.shares[turn], self._turns[turn] + _TURNS_ASSUMED
        folds = (self._folds[turn] + _TURNS_ASSUMED * usual.folds) / turns
        raises = (self._raises[turn] + _TURNS_ASSUMED * usual.raises) / turns
        if _differs(folds, held.folds, turns) or _differs(raises, held.raises, turns):
            self.shares[turn] = Shares(folds, raises).rounded()


def _differs(seen: float, held: float, turns: int) -> bool:
    return (seen - held) ** 2 * turns > _STANDARD_ERRORS**2 * held * (1 - held)
