"""A player's progress at drills: their scores by topic, and the missed spots that are to return."""

import dataclasses
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fourbet.coaching.drills import DrillSpot, deal_spot
from fourbet.coaching.pricing import TRIFLE, verdict_on
from fourbet.coaching.topics import Topic
from fourbet.errors import IllegalActionError
from fourbet.game.actions import Action

Json = dict[str, Any]

_WAITS = (3, 12)  # other answers before a missed spot returns: after a miss, and after one success
_MAX_MISSED = 500


@dataclass
class DrillScore:
    answered: int = 0
    right: int = 0
    cost: float = 0.0  # big blinds


@dataclass
class Missed:
    due: int = 0  # the count of answers at which it returns
    successes: int = 0  # since it was last missed


@dataclass
class Progress:
    scores: dict[str, DrillScore] = field(default_factory=dict)  # by the topic's title
    missed: dict[DrillSpot, Missed] = field(default_factory=dict)

    @property
    def answered(self) -> int:
        return sum(score.answered for score in self.scores.values())

    def next_question(self, topic: Topic, seed: int) -> DrillSpot:
        """A missed spot of the topic, if one is due, or else a new one."""
        answered = self.answered
        for question in sorted(self.missed, key=lambda each: self.missed[each].due):
            if self.missed[question].due <= answered and topic.covers(question.view()):
                return question
        return deal_spot(topic, random.Random(f"{seed} {answered}"))

    def answer(self, topic: Topic, question: DrillSpot, action: Action) -> Json:
        """Grade an answer, and count it. The verdict gains the key `right`."""
        view = question.view()
        if action not in view.legal:
            raise IllegalActionError("You cannot raise now.")
        verdict = verdict_on(view, action)
        is_right = verdict["cost"] < TRIFLE
        score = self.scores.setdefault(topic.title, DrillScore())
        score.answered, score.right = score.answered + 1, score.right + is_right
        score.cost += verdict["cost"]
        self._schedule(question, is_right)
        return verdict | {"right": is_right}

    def to_json(self) -> Json:
        return {
            "scores": {title: dataclasses.asdict(score) for title, score in self.scores.items()},
            "missed": [
                {"question": question._asdict(), **dataclasses.asdict(missed)}
                for question, missed in self.missed.items()
            ],
        }

    @staticmethod
    def from_json(fields: Mapping[str, Any]) -> "Progress":
        return Progress(
            {title: DrillScore(**score) for title, score in fields["scores"].items()},
            {
                DrillSpot(**each["question"]): Missed(each["due"], each["successes"])
                for each in fields["missed"]
            },
        )

    def _schedule(self, question: DrillSpot, is_right: bool) -> None:
        earlier = self.missed.pop(question, None)
        if is_right and earlier is None:
            return
        successes = earlier.successes + 1 if is_right and earlier else 0
        if successes < len(_WAITS):
            self.missed[question] = Missed(self.answered + _WAITS[successes], successes)
        if len(self.missed) > _MAX_MISSED:
            del self.missed[next(iter(self.missed))]
