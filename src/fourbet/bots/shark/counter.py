"""Play the best response to a model, decision by decision."""

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fourbet.bots.mixing import Mix, describe, describe_range, playable
from fourbet.bots.shark.anchor import anchored
from fourbet.bots.shark.bands import bands_on
from fourbet.bots.shark.model import BayesianModel
from fourbet.bots.shark.response import Response
from fourbet.bots.shark.spots import Spots, as_policy, row_of, spots_of
from fourbet.cards.holes import STARTING_HAND, holes_without
from fourbet.cards.ranking import Ranking
from fourbet.game.actions import ACTION_NAMES, ACTIONS, TURN, Action
from fourbet.game.hand import BOARD_SIZES, Hand
from fourbet.game.rules import Rules
from fourbet.game.view import View
from fourbet.solver.lanes import Floats


class CounterDecision(NamedTuple):
    street: int
    mix: Mix
    values: dict[str, float]  # by the name of each legal action, in big blinds more than folding
    weights: Floats  # the opponent's range
    public_weights: Floats  # the same, with the hands that our own cards block
    anchor: float

    @property
    def action(self) -> Action:
        return list(Action)[self.mix.index(1)]

    def explain(self) -> dict[str, Any]:
        cards = "the actual cards" if self.street >= TURN else "bands of equity"
        search = f"A best response to the read, played out to the river on {cards}."
        caution = " The read is rough, so it leaves sound play only for a clear gain."
        return {
            **describe(self.mix),
            "values": self.values,
            "range": describe_range(self.weights),
            "public_range": describe_range(self.public_weights),
            "search": search + caution * (self.anchor > 0),
        }


class Counter:
    """The counter-strategy to one forecast of a model. `all_in` is the shorter stack."""

    def __init__(self, spots: Spots, order: Ranking, yes: Floats, all_in: float) -> None:
        self.yes, self.all_in = yes, all_in
        self._spots, self._order, self._policy = spots, order, as_policy(*yes)
        self._responses = [Response(spots, order, seat, self._policy, all_in) for seat in range(2)]
        self._searched: tuple[object, Floats] | None = None  # a street's search serves all of it

    @property
    def expected_value(self) -> float:
        """The big blinds per hand that the counter-strategy would win if the model were right."""
        return sum(response.expected_value for response in self._responses) / 2

    def decide(self, view: View, sound: Mix = (1, 1, 1), anchor: float = 0) -> CounterDecision:
        """The view's history must be one of the tree's. `anchor` is the weight of `sound` play."""
        spot = self._spots.by_history[view.history]
        start = view.history.rfind("/") + 1
        public = holes_without(view.board) * self._likelihoods(view, range(start))
        before = holes_without(view.hole) * public
        since = self._likelihoods(view, range(start, len(view.history)))
        key = view.seat, view.hole, view.board, spot.line
        if self._searched is None or self._searched[0] != key:
            response = self._responses[view.seat]
            self._searched = key, response.values(spot, view.hole, view.board, before)

        # Before the flop, the search gives the opponent every hand, even those that ours blocks.
        reached = float(before @ since / before.sum() if view.board else since.mean())
        outcomes = self._searched[1][self._spots.streets[spot.street].children[spot.node]]
        gains = ((outcomes - outcomes[0]) / reached).tolist()
        options = [index for index, action in enumerate(Action) if action in view.legal]
        values = {
            ACTION_NAMES[index]: gains[index] for index in options if index < 2 or spot.may_raise
        }
        # Calling wins a tie, and stands in for whatever a short stack rules out.
        mixes = {playable(_certain(index), view) for index in range(len(values))}
        scores = anchored(gains, playable(sound, view), anchor)
        mix = max(mixes, key=lambda mix: (scores[mix.index(1)], mix[1]))
        return CounterDecision(view.street, mix, values, before * since, public * since, anchor)

    def _likelihoods(self, view: View, places: Sequence[int]) -> Floats:
        """How likely each hand was to make the opponent's moves at those places of the history."""
        likelihoods = np.ones(len(STARTING_HAND), np.float32)
        for place in places:
            spot = self._spots.by_history.get(view.history[:place])
            if spot and spot.seat != view.seat:
                bands = bands_on(view.board[: BOARD_SIZES[spot.street]], self._order)
                row = row_of(spot, ACTIONS.index(view.history[place]))
                likelihoods *= self._policy[row].take(bands)
        return likelihoods


@functools.cache
def warm_up(rules: Rules) -> None:
    """Compile and load all that a search needs, so that no decision waits for it."""
    counter = Counter(spots_of(rules), rules.showdown, BayesianModel().yes, math.inf)
    hand = Hand(rules, seed=0)
    while not hand.is_over:
        counter.decide(hand.view())
        hand.act(Action.CALL)


def _certain(action: int) -> Mix:
    return float(action == 0), float(action == 1), float(action == 2)
