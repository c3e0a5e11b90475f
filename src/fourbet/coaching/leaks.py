"""Summing priced hands into a cost per hand and into leaks, in memory that does not grow."""

import heapq
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fourbet.arena.statistics import student_quantile
from fourbet.cards.notation import format_cards
from fourbet.coaching.pricing import TRIFLE, Priced, PricedHand
from fourbet.coaching.tendencies import Tendencies
from fourbet.coaching.topics import Topic
from fourbet.game.actions import STREETS
from fourbet.game.positions import position_names
from fourbet.game.situations import Situation
from fourbet.histories.record import HandRecord

Json = dict[str, Any]

_DEAREST, _EXAMPLES = 10, 3  # hands
_MIN_COUNT = 3  # of a leak's mistakes
_MIN_Z = 1.7  # a leak's cost, in standard errors
_MIN_EXCESS = 0.02  # over the agent's share; with less, a leak is in which hands, not in how many
_ANY_STANCE = "in any position"


class Occasion(NamedTuple):
    street: str
    stance: str
    situation: str
    faces_bet: bool

    @property
    def pooled(self) -> "Occasion":
        """The same street and price, in any position and after any betting."""
        situation = Situation.FACING_BET if self.faces_bet else Situation.UNBET
        return Occasion(self.street, _ANY_STANCE, situation.name, self.faces_bet)


_Key = tuple[Occasion, str, str]  # then the action that was played, and the better one


class _Dearest:
    """The few dearest hands so far. A hand's `number` counts from 1, in the order read."""

    def __init__(self, count: int) -> None:
        self._count, self._heap = count, list[tuple[float, int, Json]]()

    def add(self, cost: float, number: int, hand: PricedHand) -> None:
        if cost >= TRIFLE and all(kept != -number for _, kept, _ in self._heap):
            entry = (
                cost,
                -number,
                {"number": number, **describe_hand(hand.record, hand.seat)} | {"cost": cost},
            )
            heapq.heappush(self._heap, entry)
            if len(self._heap) > self._count:
                heapq.heappop(self._heap)

    def hands(self) -> list[Json]:
        return [hand for *_, hand in sorted(self._heap, reverse=True)]


@dataclass
class _Habit:
    """Taking one action where champion favours another, on one kind of occasion."""

    cost: float = 0.0  # big blinds, less what champion's own rare plays would have cost
    squares: float = 0.0
    expected: float = 0.0  # the count, had champion played
    seats: Counter[int] = field(default_factory=Counter)  # mistakes, by the size of the table
    examples: _Dearest = field(default_factory=lambda: _Dearest(_EXAMPLES))

    @property
    def count(self) -> int:
        return self.seats.total()

    @property
    def is_leak(self) -> bool:
        is_common = self.count >= _MIN_COUNT + self.expected + 3 * math.sqrt(self.expected)
        return is_common and self.cost > _MIN_Z * math.sqrt(self.squares)


class Review:
    def __init__(self, player: str) -> None:
        self.player = player
        self._hands = self._judged_hands = self._judged = 0
        self._cost = self._squares = 0.0
        self._reasons = Counter[str]()
        self._played: defaultdict[Occasion, Counter[str]] = defaultdict(Counter)
        self._advised: defaultdict[tuple[Occasion, str], float] = defaultdict(float)
        self._habits: defaultdict[_Key, _Habit] = defaultdict(_Habit)
        self._dearest, self._tendencies = _Dearest(_DEAREST), Tendencies()

    def add(self, hand: PricedHand) -> float:
        """Return the hand's cost in big blinds, as it counts towards the mean."""
        self._hands, cost = self._hands + 1, 0.0
        self._reasons.update(each.reason for each in hand.unjudged)
        if hand.priced or not hand.unjudged:
            cost = sum(self._add_decision(each, hand) for each in hand.priced)
            self._judged_hands += 1
            self._judged += len(hand.priced)
            self._cost, self._squares = self._cost + cost, self._squares + cost**2
            self._dearest.add(cost, self._hands, hand)
        return cost

    def as_json(self) -> Json:
        hands = max(self._judged_hands, 1)
        leaks = [self._leak(*key) for key in self._leak_keys()]
        variance = max(self._squares - self._cost**2 / hands, 0) / max(hands - 1, 1)
        error = 1000 * math.sqrt(variance / hands)
        return {
            "player": self.player,
            "hands": self._hands,
            "judged_hands": self._judged_hands,
            "decisions": self._judged + self._reasons.total(),
            "judged": self._judged,
            "unjudged": dict(self._reasons.most_common()),
            "cost_mbb_per_hand": 1000 * self._cost / hands,
            "ci95": error * student_quantile(0.05, hands - 1) if hands > 1 else None,
            "tendencies": self._tendencies.as_json(),
            "leaks": sorted(leaks, key=lambda leak: -leak["cost_mbb_per_hand"]),
            "dearest_hands": self._dearest.hands(),
        }

    def _leak_keys(self) -> list[_Key]:
        """A habit that is spread thinly over a street's occasions is reported once, for all."""
        found = [key for key, habit in self._habits.items() if habit.is_leak]
        keys = [key for key in found if key[0].stance != _ANY_STANCE]
        for pooled in (key for key in found if key[0].stance == _ANY_STANCE):
            parts = [key for key in keys if (key[0].pooled, *key[1:]) == pooled]
            if sum(self._habits[key].cost for key in parts) < self._habits[pooled].cost / 2:
                keys = [*(key for key in keys if key not in parts), pooled]
        return keys

    def _add_decision(self, decision: Priced, hand: PricedHand) -> float:
        """Return its cost, less the mean cost of champion's own play there."""
        occasion = Occasion(
            decision.street, decision.stance, decision.situation, decision.faces_bet
        )
        self._tendencies.add(decision)
        self._count(occasion.pooled, decision, hand)
        return self._count(occasion, decision, hand)

    def _count(self, occasion: Occasion, decision: Priced, hand: PricedHand) -> float:
        price, total = decision.price, 0.0
        self._played[occasion][decision.played] += 1
        for action in price.values:
            self._advised[occasion, action] += price.mix[action]
            if price.is_mistake(action):
                habit = self._habits[occasion, action, price.favourite]
                is_played = action == decision.played
                cost = (is_played - price.mix[action]) * price.cost(action)
                habit.seats[len(hand.record.net)] += is_played
                habit.expected += price.mix[action]
                habit.cost, habit.squares = habit.cost + cost, habit.squares + cost**2
                habit.examples.add(cost, self._hands, hand)
                total += cost
        return total

    def _leak(self, occasion: Occasion, played: str, better: str) -> Json:
        habit, occasions = self._habits[occasion, played, better], self._played[occasion].total()
        share, agents = (
            self._played[occasion][played] / occasions,
            self._advised[occasion, played] / occasions,
        )
        verb, instead = (verb_for(each, occasion) for each in (played, better))
        beside = f"with your cards the agent {verb}s {agents:.0%}"
        if share < agents + _MIN_EXCESS:
            beside += ", but it picks other hands"
        when = "Before the flop" if occasion.street == "preflop" else f"On the {occasion.street}"
        ((seats, _),) = habit.seats.most_common(1)
        street, situation = STREETS.index(occasion.street), Situation[occasion.situation]
        topic = Topic(seats, None, street, occasion.stance, situation)
        if occasion.stance == _ANY_STANCE:
            topic = Topic(seats, None, street)
        return {
            "street": occasion.street,
            "position": occasion.stance,
            "situation": occasion.situation.lower(),
            "played": played,
            "better": better,
            "count": habit.count,
            "occasions": occasions,
            "share": share,
            "agents_share": agents,
            "cost_mbb_per_hand": 1000 * habit.cost / self._judged_hands,
            "text": (
                f"{when}, {occasion.stance}, you {verb} {share:.0%} of the time "
                f"{situation.value}; {beside}. {habit.count} times it would rather {instead}."
            ),
            "examples": habit.examples.hands(),
            "drill": topic.leak_key,
        }


def verb_for(action: str, occasion: Occasion) -> str:
    if action == "call" and not occasion.faces_bet:
        return "check"
    if action == "call" and occasion.situation in ("UNOPENED", "STEAL", "LIMPED"):
        return "limp"
    is_bet = action == "raise" and not occasion.faces_bet and occasion.street != "preflop"
    return "bet" if is_bet else action


def describe_hand(record: HandRecord, seat: int) -> Json:
    seats = len(record.net)
    return {
        "site": record.origin.site,
        "hand": record.origin.number,
        "seats": seats,
        "position": position_names(record.seating.rules, seats)[seat],
        "hole": format_cards(record.deal.holes[seat]),
        "board": format_cards(record.deal.board),
        "history": record.history,
    }
