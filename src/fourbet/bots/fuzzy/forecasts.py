"""The fuzzy stage between the opponent net and the plans."""

from typing import NamedTuple

from fourbet.bots.fuzzy.mamdani import infer
from fourbet.bots.fuzzy.rulebook import Rulebook
from fourbet.bots.fuzzy.vocabulary import BETS, CHANCE, FOLDS, Range
from fourbet.game.actions import CALL, RAISE
from fourbet.game.rules import Rules
from fourbet.game.view import Event, HandStarted, View
from fourbet.opponents.model import Forecast, OpponentModel, Style
from fourbet.opponents.tendencies import Shares

# What stands in for the net, when it is left out.
_FACING_A_BET, _CHECKED_TO = Forecast(0.33, 0.52, 0.15), Forecast(0.0, 0.7, 0.3)
_STAYS = Forecast(0.0, 1.0, 0.0)  # one who is all-in, or who cannot be raised


class Expectation(NamedTuple):
    """Of one opponent. What concerns a check is None if there is none, or if they acted first."""

    seat: int
    player: int
    fold: float  # the net's three, if we bet or raise
    call: float
    bet: float
    bet_if_checked: float | None
    folds: float  # `fold` after the fuzzy stage
    bets: float | None  # and `bet_if_checked`
    fold_range: Range | None  # of the net's outputs for this player so far
    bet_range: Range | None
    looseness: float
    aggression: float


class Forecaster:
    """Give it every event."""

    def __init__(self, rules: Rules, book: Rulebook, uses_net: bool = True) -> None:
        self._model = OpponentModel(rules, from_street=1)
        self._book, self._uses_net = book, uses_net
        self._players: tuple[int, ...] = ()
        self._ranges: dict[tuple[int, str], Range] = {}  # by player and output

    def observe(self, event: Event) -> None:
        if type(event) is HandStarted:
            self._players = event.players
        self._model.observe(event)

    def expected_shares(self) -> Shares | None:
        """How likely the net had thought a fold and a raise, before the latest action."""
        forecast = self._model.last_forecast
        return Shares(forecast.fold, forecast.bet) if forecast and self._uses_net else None

    def table_style(self, own_seat: int) -> Style:
        """The mean of the others who were dealt in."""
        seats = range(len(self._players))
        looseness, aggression, hands = zip(
            *(self._model.style(seat) for seat in seats if seat != own_seat), strict=True
        )
        return Style(sum(looseness) / len(hands), sum(aggression) / len(hands), min(hands))

    def expect(self, view: View, table: Style) -> list[Expectation]:
        """For each opponent who is still in."""
        if_raised = self._model.forecasts(RAISE) if RAISE in view.legal else {}
        if_checked = {} if view.to_call else self._model.forecasts(CALL)
        if not self._uses_net:
            if_raised = dict.fromkeys(if_raised, _FACING_A_BET)
            if_checked = dict.fromkeys(if_checked, _CHECKED_TO)
        return [
            self._of_one(seat, if_raised.get(seat), if_checked.get(seat), table)
            for seat, has_folded in enumerate(view.folded)
            if not has_folded and seat != view.seat
        ]

    def _of_one(
        self, seat: int, if_raised: Forecast | None, if_checked: Forecast | None, table: Style
    ) -> Expectation:
        player, style = self._players[seat], self._model.style(seat)
        relative = {
            "their_looseness": style.looseness - table.looseness,
            "their_aggression": style.aggression - table.aggression,
        }
        folds = self._refine(player, FOLDS, if_raised.fold, relative) if if_raised else 0.0
        bets = self._refine(player, BETS, if_checked.bet, relative) if if_checked else None
        return Expectation(
            seat,
            player,
            *(if_raised or _STAYS),
            if_checked.bet if if_checked else None,
            folds,
            bets,
            self._ranges.get((player, FOLDS)),
            self._ranges.get((player, BETS)),
            style.looseness,
            style.aggression,
        )

    def _refine(self, player: int, output: str, chance: float, relative: dict[str, float]) -> float:
        """The sets on both sides of the rules stretch over what the net has said of this player."""
        low, high = self._ranges.get((player, output), (chance, chance))
        low, high = self._ranges[player, output] = min(low, chance), max(high, chance)
        if low == high:
            return chance
        inputs, sets = {"forecast": (chance - low) / (high - low), **relative}, self._book.sets
        place = infer(self._book.rules[output], inputs, sets, sets.get(CHANCE, {})).value
        return chance if place is None else low + place * (high - low)
