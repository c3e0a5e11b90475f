"""A player's style: how much looser or more aggressive they are than champion, with their cards.

Leaks are ranked by cost, so they can miss a bias that is plain to see and costs little each time.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from fourbet.coaching.pricing import Priced

_MIN_GAP = 0.03  # between the player's share and the agent's
_MIN_Z = 3.5  # that gap, in standard errors
# By bias: the word for too little, the word for too much, and what is counted.
_WORDS = {
    "looseness": ("tight", "loose", "stay in against a bet"),
    "aggression": ("passive", "aggressive", "bet or raise"),
}
_STAGES = {"preflop": "Before the flop", "postflop": "After the flop"}


@dataclass
class _Count:
    occasions: int = 0
    taken: int = 0
    expected: float = 0.0  # had champion played
    variance: float = 1.0

    def add(self, is_taken: bool, probability: float) -> None:
        self.occasions += 1
        self.taken += is_taken
        self.expected += probability
        self.variance += probability * (1 - probability)

    @property
    def stands_out(self) -> bool:
        least = max(_MIN_GAP * self.occasions, _MIN_Z * math.sqrt(self.variance))
        return abs(self.taken - self.expected) > least


class Tendencies:
    def __init__(self) -> None:
        self._counts: defaultdict[tuple[str, str], _Count] = defaultdict(_Count)

    def add(self, decision: Priced) -> None:
        stage, mix = "preflop" if decision.street == "preflop" else "postflop", decision.price.mix
        if decision.faces_bet:
            self._counts[stage, "looseness"].add(decision.played != "fold", 1 - mix["fold"])
        self._counts[stage, "aggression"].add(decision.played == "raise", mix.get("raise", 0))

    def as_json(self) -> list[dict[str, Any]]:
        keys = [(stage, bias) for stage in _STAGES for bias in _WORDS]
        return [self._describe(*key) for key in keys if self._counts[key].stands_out]

    def _describe(self, stage: str, bias: str) -> dict[str, Any]:
        count, (*traits, habit) = self._counts[stage, bias], _WORDS[bias]
        share, agents = count.taken / count.occasions, count.expected / count.occasions
        trait = traits[share > agents]
        return {
            "stage": stage,
            "trait": trait,
            "share": share,
            "agents_share": agents,
            "text": (
                f"{_STAGES[stage]} you are {trait}. You {habit} {share:.0%} of the time, "
                f"where the agent would {agents:.0%} of the time."
            ),
        }
