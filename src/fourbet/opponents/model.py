"""The opponent net at a live table: it forecasts each player, and learns as they act."""

import itertools
from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np

from fourbet.cards.evaluator import made_hands
from fourbet.errors import IllegalActionError
from fourbet.game.actions import ACTIONS, CALL, FOLD, RAISE, Action, parse_action
from fourbet.game.betting import Betting
from fourbet.game.rules import Rules
from fourbet.game.view import ActionTaken, Event, HandEnded, HandStarted, Showdown, StreetDealt
from fourbet.opponents.features import FeatureEncoder
from fourbet.opponents.net import Correction, Floats, OpponentNet, shipped_net, surprise
from fourbet.opponents.profile import Profile

# A stranger counts as this many actions of the usual style.
PRIOR_ACTIONS = 10
USUAL_LOOSENESS, USUAL_AGGRESSION = 0.6, 0.25


class Forecast(NamedTuple):
    """The probabilities of a player's next action."""

    fold: float
    call: float  # or check
    bet: float  # or raise


class Style(NamedTuple):
    looseness: float  # how often they stay in when that costs chips
    aggression: float  # how often staying in is a bet or raise
    hands: int


class _Player:
    def __init__(self, net: OpponentNet) -> None:
        self.profile = Profile()
        self.correction = Correction(net.network)
        self.priced = self.paid = self.stayed = self.raised = 0

    def count(self, action: Action, *, priced: bool) -> None:
        self.priced += priced
        self.paid += priced and action is not FOLD
        self.stayed += action is not FOLD
        self.raised += action is RAISE

    def style(self) -> Style:
        return Style(
            (self.paid + PRIOR_ACTIONS * USUAL_LOOSENESS) / (self.priced + PRIOR_ACTIONS),
            (self.raised + PRIOR_ACTIONS * USUAL_AGGRESSION) / (self.stayed + PRIOR_ACTIONS),
            self.profile.hands,
        )


class OpponentModel:
    """Give it every event of a game. It knows players by their numbers, and answers by seat.

    Corrections learn from `from_street` on. Leaving out the pre-flop spares most of the work.
    """

    def __init__(
        self, rules: Rules, net: OpponentNet | None = None, *, from_street: int = 0
    ) -> None:
        self._rules, self._net, self._from_street = rules, net or shipped_net(), from_street
        self._players: defaultdict[int, _Player] = defaultdict(partial(_Player, self._net))
        self._seated: list[_Player] = []
        self._betting: Betting | None = None
        self._encoder = FeatureEncoder([])
        self._showdown = Showdown(())
        self.last_forecast: Forecast | None = None  # of the latest action, if it learned from that
        made_hands(rules.showdown)  # now, and not while a bot is on the clock

    def observe(self, event: Event) -> None:
        match event:
            case HandStarted(players=players, stacks=stacks):
                self._seated = [self._players[player] for player in players]
                self._betting, self._showdown = Betting(self._rules, stacks), Showdown(())
                self._encoder = FeatureEncoder([player.profile for player in self._seated])
            case StreetDealt(board=board):
                self._encoder.deal(board)
            case ActionTaken(action=action):
                self._learn(action)
            case Showdown():
                self._showdown = event
            case HandEnded(board=board):
                self._encoder.finish(board, self._showdown.hands, self._rules.showdown)

    def forecast(self) -> Forecast:
        """What the player to act will do."""
        return Forecast(*self._predict(self._encoder, self._in_play())[1].tolist())

    def forecasts(self, action: Action | str) -> dict[int, Forecast]:
        """By seat, what each other player will do on this street if the one to act takes `action`.

        Those in between are taken to check or call. A player who would get no turn is left out.
        """
        encoder, betting = self._encoder.branch(), self._in_play()
        street, action = betting.street, parse_action(action)
        found: dict[int, Forecast] = {}
        while True:
            successor = betting.after(action)
            encoder.note(betting, action)
            betting, action = successor, CALL
            if betting.seat is None or betting.street != street:
                return found
            found[betting.seat] = Forecast(*self._predict(encoder, betting)[1].tolist())

    def style(self, seat: int) -> Style:
        return self._seated[seat].style()

    def _in_play(self) -> Betting:
        if self._betting is None or self._betting.seat is None:
            raise IllegalActionError("Nobody is to act. Give the model every event of the hand.")
        return self._betting

    def _predict(self, encoder: FeatureEncoder, betting: Betting) -> tuple[Floats, Floats]:
        """The net's last hidden layer, and the probabilities."""
        network, groups = self._net.network, encoder.inputs(betting, encoder.spot(betting))
        inputs = np.fromiter(itertools.chain(*groups.values()), np.float32)
        hidden = network.activations(inputs)[-1]
        correction = self._seated[betting.seat or 0].correction
        can_raise = RAISE in betting.legal_actions()
        return hidden, correction.predict(hidden, network.scores(hidden), can_raise)

    def _learn(self, action: Action) -> None:
        betting, encoder, taken = self._in_play(), self._encoder, ACTIONS.index(action)
        player, spot = self._seated[betting.seat or 0], encoder.spot(betting)
        self.last_forecast = None
        if betting.street >= self._from_street:
            hidden, probs = self._predict(encoder, betting)
            self.last_forecast = Forecast(*probs.tolist())
            player.correction.learn(hidden, probs, taken)
        player.profile.note_action(spot, surprise(self._net.usual, spot, taken))
        player.count(action, priced=betting.to_call > 0)
        encoder.note(betting, action)
        betting.act(action)
