"""The read in a player's words, from counts of what the opponent did."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.shark.bands import MIDDLES
from fourbet.bots.shark.curves import RAISES
from fourbet.bots.shark.evidence import ObservedDecision
from fourbet.bots.shark.model import Answer

_MIN_OCCASIONS = 6  # decisions, before a share of them is reported
_WEAK = MIDDLES < 0.5  # by band: behind a random hand

# For each habit: what it says, and what to add below the first share and above the second.
_HABITS = {
    "plays": (
        "They play {:.0%} of their hands",
        (0.7, ": tight, so their blinds are there to steal"),
        (0.97, ": very loose"),
    ),
    "opens": (
        "Before the flop they raise {:.0%} of the time",
        (0.2, ": passive"),
        (0.75, ": a raise says little"),
    ),
    "folds": (
        "After the flop they fold to {:.0%} of bets",
        (0.12, ": a calling station, so bet thinly for value and do not bluff"),
        (0.4, ": too often, so bluffs pay"),
    ),
    "bets": (
        "After the flop they bet or raise {:.0%} of the time",
        (0.15, ": passive, so free cards are there to take"),
        (0.6, ": a maniac, so call down lightly and let them bet"),
    ),
    "bluffs": (
        "About {:.0%} of their bets after the flop are bluffs",
        (0.08, ": believe them"),
        (0.35, ": pay them off"),
    ),
}


class Notes:
    def __init__(self) -> None:
        self._occasions: Counter[str] = Counter()
        self._taken: dict[str, float] = dict.fromkeys([*_HABITS, "gives up"], 0.0)

    def take(
        self,
        decisions: Sequence[ObservedDecision],
        answers: Sequence[Answer],
        held: NDArray[np.floating],
    ) -> None:
        """Note a hand, in which `held` is the probability of each holding."""
        preflop = [decision for decision in decisions if not decision.board]
        if any(decision.spot.facing_bet for decision in preflop):
            self._count("plays", preflop[-1].action != "f")
        raises = [answer for answer in answers if answer.question == RAISES and answer.is_yes]
        for decision in decisions:
            if decision.could_raise:
                self._count("bets" if decision.board else "opens", decision.action == "r")
            if not decision.spot.facing_bet:
                self._count("gives up", decision.action == "f")
            elif decision.board:
                self._count("folds", decision.action == "f")
        for answer in raises[sum(each.action == "r" and each.could_raise for each in preflop) :]:
            self._count("bluffs", float(held @ _WEAK.take(answer.bands)))

    def sentences(self) -> Iterator[str]:
        for habit, (fact, (low, if_low), (high, if_high)) in _HABITS.items():
            if self._occasions[habit] >= _MIN_OCCASIONS:
                share = self._taken[habit] / self._occasions[habit]
                advice = if_low if share < low else if_high if share > high else ""
                yield f"{fact.format(share)}{advice}."
        if self._taken["gives up"]:
            share = self._taken["gives up"] / self._occasions["gives up"]
            yield f"They fold {share:.0%} of the time when they could check for free."

    def _count(self, habit: str, taken: float) -> None:
        self._occasions[habit] += 1
        self._taken[habit] += taken
