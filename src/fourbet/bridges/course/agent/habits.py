"""The opponent's habits: for each question, a curve from its equity to the probability of a yes.

Each of its decisions answers two questions: does it stay in, and if so, does it raise? A curve
rises at some threshold, sharply or not, from a floor of bluffs or loose calls to a ceiling.
A belief gives a weight to each of CURVES.
"""

from __future__ import annotations

import functools
import math
import operator
from typing import Any, NamedTuple, Sequence, Tuple

from fourbet.bridges.course.agent.bands import BANDS, EDGES, Vector, dot, times
from fourbet.bridges.course.agent.betting import Node

# A curve's width in equity, its floor and its ceiling; and how common we expect such curves to be.
FORMS = {
    (0.012, 0, 1): 0.27,
    (0.04, 0, 1): 0.21,
    (0.1, 0, 1): 0.1,
    (0.025, 0.08, 1): 0.07,
    (0.025, 0.22, 1): 0.07,
    (0.04, 0, 0.6): 0.06,
    (0.04, 0.08, 0.88): 0.06,
    (0.08, 0.33, 0.7): 0.04,
    (0.1, 0.15, 0.95): 0.05,
    (0.06, 0.5, 1): 0.035,
    (0.08, 0, 0.3): 0.035,
}
THRESHOLDS = (-1, *EDGES[1:-1], 2)  # at either end, the cards make no difference
SLIP, MIN_SLIP = 0.006, 0.0003  # nothing is impossible, but a slip most likely suits the cards
MIN_FIT = 1e-8  # no curve falls further than this behind the best
# By a topic's length: the probability that it keeps the curve of the broader topic, and that it
# moves the threshold by a band. Otherwise it has a curve of its own.
INHERITANCE = {2: (0.42, 0.28), 3: (0.65, 0.25), 4: (0.8, 0.15)}
CHEAP = 0.18  # a call of less than this share of the pot

Topic = Tuple[Any, ...]  # the first parts of a Question


class Question(NamedTuple):
    """Each part narrows down those before it."""

    is_raise: bool  # or else: does it stay in?
    facing_bet: bool
    street: int
    detail: tuple[int, bool]  # the bets so far; whether a call is cheap, or a check closes

    @staticmethod
    def at(node: Node, is_raise: bool) -> Question:
        price, pot = max(node.stakes) - min(node.stakes), 2 * max(node.stakes)
        bets = min(node.bets, 3) if node.can_raise else -1  # some raise anyway, and get folded
        is_easy = price < CHEAP * pot if node.facing_bet else bool(node.moves)
        return Question(is_raise, node.facing_bet, node.street, (bets, is_easy))


def normalised(weights: Sequence[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]


def rescaled(fits: Sequence[float]) -> list[float]:
    best = max(fits)
    return [fit / best + MIN_FIT for fit in fits]


def curve(width: float, floor: float, ceiling: float, threshold: float) -> Vector:
    probs = []
    for low, high in BANDS:
        middle = (low + high) / 2
        yes = floor + (ceiling - floor) * (1 + math.tanh((middle - threshold) / width / 2)) / 2
        to_no, to_yes = (MIN_SLIP + SLIP * each**3 for each in (1 - middle, middle))
        probs.append(yes * (1 - to_no) + (1 - yes) * to_yes)
    return probs


CURVES = [curve(*form, threshold) for threshold in THRESHOLDS for form in FORMS]
CURVES_BY_BAND = list(zip(*CURVES))


@functools.lru_cache(maxsize=None)
def first_belief(is_raise: bool, facing_bet: bool = True) -> list[float]:
    """Before any evidence: a bell over the thresholds, and some weight on always and never."""
    usual, always, never = (0.68, 0.06, 0.08) if is_raise else (0.36, 0.15, 0.01)
    bell = [0.01 + math.exp(-(((edge - usual) / 0.15) ** 2) / 2) for edge in EDGES[1:-1]]
    thresholds = [always, *((1 - always - never) * weight for weight in normalised(bell)), never]
    belief = [weight * form for weight in thresholds for form in FORMS.values()]
    if not is_raise and not facing_bet:
        belief[0] += 4  # most never fold when they could check
    return normalised(belief)


def passed_on(weights: list[float], topic: Topic) -> list[float]:
    """Weights on curves, carried between a topic and the broader one."""
    step, (keeps, moves) = len(FORMS), INHERITANCE[len(topic)]
    lower, higher = weights[:step] + weights[:-step], weights[step:] + weights[-step:]
    return [keeps * own + moves * (a + b) / 2 for own, a, b in zip(weights, lower, higher)]


class Posterior:
    """What the opponent will do, given how well each curve fits its answers to each question.

    Topics form a tree, in which each tends to keep the curve of the one above. So, by belief
    propagation, what one node shows counts for those like it, until they show otherwise.
    """

    def __init__(self, fits: dict[Topic, list[float]]) -> None:
        self._fits = dict(fits)  # by topic: for all the evidence at and under it
        self._told: dict[Topic, list[float]] = {}  # the same, for the broader topic's curves
        self._beliefs: dict[Topic, list[float]] = {}
        self._yes: dict[Question, Vector] = {}
        self._policies: dict[Question, dict[str, Vector]] = {}
        for length in sorted(INHERITANCE, reverse=True):
            for topic in [topic for topic in self._fits if len(topic) == length]:
                self._tell_broader(topic)

    def yes(self, question: Question) -> Vector:
        """The probability of a yes from each band."""
        if question not in self._yes:
            belief = self._belief(question)
            self._yes[question] = [dot(belief, probs) for probs in CURVES_BY_BAND]
        return self._yes[question]

    def policy(self, node: Node) -> dict[str, Vector]:
        """The probability of each action from each band."""
        question = Question.at(node, is_raise=False)
        if question not in self._policies:
            stays = self.yes(question)
            policy = self._policies[question] = {"f": [1 - prob for prob in stays], "c": stays}
            if node.can_raise:
                policy["r"] = times(stays, self.yes(Question.at(node, is_raise=True)))
                policy["c"] = list(map(operator.sub, stays, policy["r"]))
        return self._policies[question]

    def _tell_broader(self, topic: Topic) -> None:
        fits, broader = self._fits[topic], topic[:-1]
        afresh = (1 - sum(INHERITANCE[len(topic)])) * dot(first_belief(*topic[:2]), fits)
        told = self._told[topic] = [weight + afresh for weight in passed_on(fits, topic)]
        self._fits[broader] = rescaled(
            times(self._fits[broader], told) if broader in self._fits else told
        )

    def _belief(self, topic: Topic) -> list[float]:
        if topic not in self._beliefs:
            belief = self._inherited(topic) if len(topic) > 1 else first_belief(*topic)
            if topic in self._fits:
                belief = times(belief, self._fits[topic])
            self._beliefs[topic] = normalised(belief)
        return self._beliefs[topic]

    def _inherited(self, topic: Topic) -> list[float]:
        """The belief from all the evidence but the topic's own."""
        broader, afresh = self._belief(topic[:-1]), 1 - sum(INHERITANCE[len(topic)])
        if topic in self._told:
            broader = normalised(list(map(operator.truediv, broader, self._told[topic])))
        weights = zip(passed_on(broader, topic), first_belief(*topic[:2]))
        return [inherited + afresh * own for inherited, own in weights]
