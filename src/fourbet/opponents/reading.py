"""Follow a game from one seat, and keep a weight for every pair that each player may hold."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import holes_without
from fourbet.cards.notation import Cards
from fourbet.game.actions import FOLD, RAISE, Action
from fourbet.game.rules import MAX_SEATS, Rules
from fourbet.game.view import ActionTaken, Event, HandStarted, StreetDealt
from fourbet.opponents.range_updates import ObservedAction, weights_after
from fourbet.opponents.tendencies import Shares, Tendencies, TurnKind

_EARLY, _LATE, _OPTION, _COLD, _BLIND, _AGAIN, _FREE, _LEADING, _BET, _RAISED, _CAPPED = TurnKind
_FEW_TO_FOLLOW = 3


class Reader:
    """Give it every event. Lists are by seat, in the hand under way."""

    observed: list[tuple[ObservedAction, ...]]
    acted: list[bool]  # on this street
    raises: int  # on this street
    raisers: list[int]  # the seat that made each bet and raise of the hand
    _board: Cards

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._by_player: defaultdict[int, Tendencies] = defaultdict(Tendencies)
        self._start_hand(HandStarted(0, (), tuple(range(MAX_SEATS)), ()))

    def observe(self, event: Event, expected: Shares | None = None) -> None:
        """An action is read against what was `expected`, or else against the player's counts."""
        if type(event) is ActionTaken:
            self._note(event.seat, event.action, expected)
        elif type(event) is StreetDealt:
            self._board, self._cap = event.board, self._rules.max_raises[event.street]
            self.raises = 0
            self.acted = [False] * len(self.acted)
        elif type(event) is HandStarted:
            self._start_hand(event)

    def weights(self, seat: int) -> NDArray[np.float64]:
        """The chance that an opponent holds each pair in HOLES."""
        weights = weights_after(self.observed[seat], self._rules.showdown).astype(np.float64)
        weights *= holes_without(self._hole + self._board)
        return weights / float(weights.sum())

    def shares(self, seat: int, raises: int) -> Shares:
        """How the player tends to act, if this street has seen so many bets and raises by then."""
        return self._tendencies[seat].shares[self._turn(seat, raises)]

    def _start_hand(self, event: HandStarted) -> None:
        seats = len(event.players)
        self.observed = [()] * seats
        self.acted = [False] * seats
        self.raises, self.raisers = 0, []
        self._tendencies = [self._by_player[player] for player in event.players]
        self._hole, self._board, self._cap = event.hole, (), self._rules.max_raises[0]

    def _note(self, seat: int, action: Action, expected: Shares | None) -> None:
        turn, tendencies = self._turn(seat, self.raises), self._tendencies[seat]
        if action is not FOLD:
            shares = expected.rounded() if expected else tendencies.shares[turn]
            self.observed[seat] += (ObservedAction(self._board, shares, action),)
            self.acted[seat] = True
            if action is RAISE:
                self.raises += 1
                self.raisers.append(seat)
        tendencies.record(turn, action)

    def _turn(self, seat: int, raises: int) -> TurnKind:
        if raises >= self._cap:
            return _CAPPED
        if self._board and raises:
            return _BET if raises == 1 else _RAISED
        if self._board:
            return _LEADING if self.raisers[-1:] == [seat] else _FREE
        if raises:
            return _AGAIN if self.acted[seat] else _BLIND if seat < 2 else _COLD
        if seat < 2:
            return _OPTION if seat else _LATE
        return _EARLY if len(self.acted) - seat + 1 > _FEW_TO_FOLLOW else _LATE
