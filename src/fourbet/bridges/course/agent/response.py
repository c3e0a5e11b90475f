"""The best response to a forecast of the opponent, by expectimax over the rest of the hand.

`reach` is the probability that the opponent holds each band and has taken this line. Values are big
blinds won, weighted by it. They are worked out for a list of our own prospects at once.
"""

from __future__ import annotations

import itertools
import math
import operator
import time

from fourbet.bridges.course.agent.bands import (
    BANDS,
    Vector,
    carry_back,
    carry_forward,
    dot,
    prospect,
    times,
)
from fourbet.bridges.course.agent.betting import RIVER, Node, Observation, root_node, steps_to
from fourbet.bridges.course.agent.habits import Posterior
from fourbet.bridges.course.agent.tables import data

# By the street in play: on later streets, lines less likely than this are not searched.
RARE = (0.15, 0.1, 0.02)


class Response:
    """For one seat. It remembers what later streets are worth.

    Past a `deadline` it supposes that they are checked down, and searches them at a later turn.
    """

    def __init__(self, forecast: Posterior, seat: int) -> None:
        self._policy, self._seat = forecast.policy, seat
        self._next_streets: dict[str, Vector] = {}

    def expected_value(self, deadline: float = math.inf) -> float:
        """The big blinds that a hand in this seat would win if the forecast were right."""
        self._street_in_play, self._deadline = 0, deadline
        dealt = data("starting bands")
        return dot(dealt, self._value(root_node(), 0, dealt, data("departures")[0], 0))

    def action_values(self, seen: Observation, deadline: float) -> dict[str, float]:
        """In big blinds, by the letter of each action that is worth taking."""
        self._street_in_play, self._deadline = seen.node.street, deadline
        reach = data("starting bands")
        for node, letter in steps_to(seen.node.history):
            if node.seat != self._seat:
                reach = times(reach, self._policy(node)[letter])
            if node.after[letter].street > node.street:
                reach = carry_forward(reach, node.street)
        ours, now = [prospect(seen.hole, seen.board)], seen.node
        return {
            letter: self._value(now.after[letter], now.street, reach, ours, 0)[0] / sum(reach)
            for letter in seen.choices
        }

    def _value(
        self, node: Node, street: int, reach: Vector, prospects: list[Vector], rare: float
    ) -> list[float]:
        """What `node` is worth to each of our `prospects` on `street`; with none, to each band.

        `rare` is 0 on the street in play, where every line is searched.
        """
        if node.is_folded:
            won = sum(reach) * node.stakes[1 - node.seat]
            return [won if node.seat == self._seat else -won] * len(prospects or BANDS)
        if node.is_over:
            edges = [dot(each, reach) for each in prospects] or band_edges(reach)
            return [node.stakes[0] * edge for edge in edges]
        if node.street > street:
            later = self._deal(node, reach, rare) if rare else self._recall(node, reach)
            return [dot(probs, later) for probs in prospects]
        if node.seat == self._seat:
            options = [
                self._value(after, street, reach, prospects, rare)
                for letter, after in node.after.items()
                if letter != "f" or node.facing_bet
            ]
            return list(map(max, zip(*options)))
        replies = {letter: times(reach, probs) for letter, probs in self._policy(node).items()}
        if "r" in replies and sum(replies["r"]) < rare:
            replies["c"] = list(map(operator.add, replies["c"], replies.pop("r")))
        outcomes = [
            self._value(node.after[letter], street, part, prospects, rare)
            for letter, part in replies.items()
        ]
        return list(map(sum, zip(*outcomes)))

    def _recall(self, node: Node, reach: Vector) -> Vector:
        """The next street's values do not depend on our cards, so they serve many hands."""
        if node.history not in self._next_streets:
            if time.process_time() > self._deadline:
                return self._deal(node, reach, rare=math.inf)
            rare = RARE[self._street_in_play] * sum(reach)
            self._next_streets[node.history] = self._deal(node, reach, rare)
        return self._next_streets[node.history]

    def _deal(self, node: Node, reach: Vector, rare: float) -> Vector:
        """What each of our bands is worth at the start of a street."""
        street = node.street
        reach = carry_forward(reach, street - 1)
        if sum(reach) < rare:
            return [node.stakes[0] * edge for edge in check_down(reach, street)]
        prospects = data("departures")[street] if street < RIVER else []
        return self._value(node, street, reach, prospects, rare)


def band_edges(reach: Vector) -> Vector:
    """How often each of our bands wins a showdown, less how often it loses."""
    total = sum(reach)
    return [2 * upto - own - total for upto, own in zip(itertools.accumulate(reach), reach)]


def check_down(reach: Vector, street: int) -> Vector:
    """Each of our bands' edge at a showdown, if nobody bets again."""
    if street == RIVER:
        return band_edges(reach)
    return carry_back(check_down(carry_forward(reach, street), street + 1), street)
