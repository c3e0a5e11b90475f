"""Look a few actions ahead, and judge where they lead by a weighted sum of features."""

import copy
import functools
import math
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from fourbet.bots.lookahead.habits import Habits
from fourbet.bots.lookahead.prospects import prospects
from fourbet.bots.parameters import TUNED, Parameter, Space, Values, filled
from fourbet.cards.notation import DECK
from fourbet.game.actions import FOLD, Action
from fourbet.game.rules import Rules
from fourbet.game.tree import Node, root
from fourbet.game.view import ActionTaken, Event, HandStarted, View

DEPTH = 4  # actions, ours and theirs
FEATURES = ("strength", "potential", "pot", "behaviour", "later_bets")
_NUDGE = 1 + 1e-6
SHIPPED = Path(__file__).parents[2] / "weights" / "lookahead.json"


class Weights(NamedTuple):
    strength: float
    potential: float
    pot: float
    behaviour: float
    later_bets: float
    caution: float


class Lookahead:
    """Heads-up expectiminimax. Values are in big blinds won by the end of the hand."""

    # The defaults are a guess made before any tuning. The shipped weights are learned.
    PARAMETERS: ClassVar[Space] = {
        "strength": Parameter(1.0, 0.0, 2.0, "how far we are ahead now, times the stake"),
        "potential": Parameter(1.0, -1.0, 3.0, "what cards to come may add, times the stake"),
        "pot": Parameter(0.0, -1.0, 1.0, "the stake itself: a liking for big pots"),
        "behaviour": Parameter(1.0, 0.0, 2.0, "what the opponent's actions say of our lead"),
        "later_bets": Parameter(0.5, -1.0, 2.0, "our lead, times the bets of streets to come"),
        "caution": Parameter(0.1, 0.0, 1.0, "the weight of the worst reply, against the usual"),
    }

    def __init__(self, rules: Rules, parameters: Values | None = None) -> None:
        self._weights = Weights(**filled(self.PARAMETERS, parameters or _shipped_weights()))
        self._root = root(rules)
        self._habits = Habits()
        self._values: dict[Action, float] = {}
        self._seat, self._node = 0, self._root
        self._cards = prospects(DECK[:2], (), rules.showdown)  # loads the evaluator, off the clock

    def act(self, view: View) -> Action:
        self._seat = view.seat
        self._cards = prospects(view.hole, view.board, view.rules.showdown)
        self._now, self._tell = self._read_betting(view.history)
        self._values = self._search(
            [each for each in view.legal if each is not FOLD or view.to_call]
        )
        return max(self._values, key=self._values.__getitem__)

    def observe(self, event: Event) -> None:
        if isinstance(event, HandStarted):
            self._seat, self._node = event.seat, self._root
        elif isinstance(event, ActionTaken):
            if event.seat != self._seat:
                self._habits.record(self._node, event.action)
            self._node = self._node.after(event.action)

    def explain(self) -> Mapping[str, Any]:
        values = {action.name.lower(): value for action, value in self._values.items()}
        cards = self._cards
        reasons = {"strength": cards.strength, "potential": cards.potential, "values": values}
        return reasons | {"terms": self._terms() if values else {}}

    def _terms(self) -> dict[str, dict[str, float]]:
        """Each action's value in parts: one for each feature, and the stakes of those who fold.

        Along the lines that the search chooses, a value is linear in the features' weights.
        """
        terms = {action: {"folds": value} for action, value in self._values.items()}
        values, twin = self._search(self._values), copy.copy(self)
        for name in FEATURES:
            twin._weights = self._weights._replace(**{name: getattr(self._weights, name) * _NUDGE})
            for action, nudged in twin._search(values).items():
                terms[action][name] = (nudged - values[action]) / (_NUDGE - 1)
                terms[action]["folds"] -= terms[action][name]
        return {action.name.lower(): parts for action, parts in terms.items()}

    def _search(self, actions: Collection[Action]) -> dict[Action, float]:
        now, strength = self._now, self._cards.strength
        return {
            action: self._value(after, now.street, strength, self._tell, DEPTH - 1)
            for action, after in now.choices
            if action in actions
        }

    def _read_betting(self, history: str) -> tuple[Node, float]:
        """The node that `history` reaches, and the sum of the opponent's tells on the way."""
        node, tell = self._root, 0.0
        for letter in history.replace("/", ""):
            if node.seat != self._seat:
                tell += sum(one.tell for one in self._habits.replies(node) if one.action == letter)
            node = node.after(letter)
        return node, tell

    def _value(self, node: Node, street: int, strength: float, tell: float, depth: int) -> float:
        """What `node` is worth to us, if our hand had this `strength` on that `street`."""
        if node.folder is not None:
            return node.big_blinds_at_stake * (-1 if node.folder == self._seat else 1)
        if node.seat is None or depth == 0 or node.street > self._now.street + 1:
            return self._evaluate(node, strength, tell)
        if node.street > street:  # chance deals
            return sum(
                bucket.prob * self._value(node, node.street, bucket.strength, tell, depth)
                for bucket in self._cards.buckets
            )
        if node.seat == self._seat:  # we take the best
            return max(self._value(to, street, strength, tell, depth - 1) for _, to in node.choices)
        # The opponent does as it usually does, or at worst what hurts us most.
        usual, worst = 0.0, math.inf
        for (_, to), reply in zip(node.choices, self._habits.replies(node), strict=True):
            value = self._value(to, street, strength, tell + reply.tell, depth - 1)
            usual, worst = usual + reply.prob * value, min(worst, value)
        return usual + self._weights.caution * (worst - usual)

    def _evaluate(self, node: Node, strength: float, tell: float) -> float:
        """The linear evaluation at the cut-off. A lead runs from −1, sure to lose, to 1."""
        weights, stake = self._weights, node.big_blinds_at_stake
        lead = 2 * strength - 1
        # A player who acts strong is as hard to beat as the best of several random hands.
        wary_lead = 2 * math.pow(strength, math.exp(2 * tell)) - 1
        return (
            weights.strength * stake * lead
            + weights.potential * stake * self._cards.potential * len(node.later_bets)
            + weights.pot * stake
            + weights.behaviour * stake * (wary_lead - lead)
            + weights.later_bets * sum(node.later_bets) * wary_lead
        )


@functools.cache
def _shipped_weights() -> Values:
    return dict(TUNED.load_json(SHIPPED)["parameters"])
