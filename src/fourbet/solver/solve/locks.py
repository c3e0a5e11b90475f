"""Node locks, which are written as sentences: "second never raises on the turn below pair"."""

import fnmatch
import math
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.batch import score_holes
from fourbet.cards.holes import HOLE_COUNT
from fourbet.cards.ranges import parse_range
from fourbet.cards.ranking import Category, Ranking
from fourbet.errors import MalformedError
from fourbet.game.actions import STREETS
from fourbet.odds.showdowns import categories_by_score
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats
from fourbet.solver.search.regrets import FREE

PLAYERS = ("first", "second")  # by position

# For each verb, whether the player faces a bet, and the action.
_VERBS = {
    "check": (False, 1),
    "bet": (False, 2),
    "fold": (True, 0),
    "call": (True, 1),
    "raise": (True, 2),
}
_PLAY = rf"(never |always )?({'|'.join(_VERBS)})s?(?: (\d+(?:\.\d+)?) ?%)?"
_SENTENCE = re.compile(
    rf"(?P<player>first|second) (?P<plays>{_PLAY}(?:(?:,| and|, and)? {_PLAY})*)"
    r"(?: on(?: the)? (?P<street>flop|turn|river))?"
    r"(?: after (?P<history>[cr/*]+)| (?P<start>at the start))?"
    r"(?: with (?P<hands>.+?))?"
    rf"(?: below(?: a)? (?P<below>{'|'.join(map(str, Category))}))?\.?",
    re.IGNORECASE,
)
_EXAMPLES = (
    'Write it like "second never raises on the turn below pair", "first always checks at the '
    'start" or "second folds 40% and calls 60% after r with 22-55".'
)


@dataclass(frozen=True, eq=False)
class Lock:
    text: str
    position: int
    facing_bet: bool
    probs: Floats  # by action: a probability, or FREE
    street: int | None
    history: str  # a pattern, in which * stands for any betting
    hands: NDArray[np.bool_]  # by hole
    below: Category | None

    def probs_at(self, street: int, history: str, may_raise: bool) -> Floats | None:
        """What this fixes at a decision of its player, or None if it does not hold there."""
        if (
            self.street not in (None, street)
            or self.facing_bet != history.endswith("r")
            or not fnmatch.fnmatchcase(history, self.history)
        ):
            return None
        probs: Floats = self.probs * np.array([self.facing_bet, True, may_raise])
        if not probs.any():
            return None
        return probs if FREE in probs else np.asarray(probs / probs.sum())

    def hands_on(self, board: Board, ranking: Ranking) -> NDArray[np.bool_]:
        if self.below is None:
            return self.hands
        categories = categories_by_score(ranking)[score_holes(board, ranking)]
        return np.asarray(self.hands & (categories < self.below))


def read_lock(text: object) -> Lock:
    said = _SENTENCE.fullmatch(" ".join(text.split())) if isinstance(text, str) else None
    if not said:
        raise MalformedError(f"Cannot read the lock {text!r}. {_EXAMPLES}")
    words = {name: value.lower() for name, value in said.groupdict().items() if value}
    return Lock(
        said[0],
        PLAYERS.index(words["player"]),
        *_read_plays(said[0], words["plays"]),
        STREETS.index(words["street"]) if "street" in words else None,
        words.get("history", "" if "start" in words else "*"),
        parse_range(said["hands"]) > 0 if said["hands"] else np.ones(HOLE_COUNT, np.bool_),
        Category[words["below"].upper().replace(" ", "_")] if "below" in words else None,
    )


def _read_plays(text: str, plays: str) -> tuple[bool, Floats]:
    probs, facing = np.full(3, FREE, np.float32), set()
    for adverb, verb, percent in re.findall(_PLAY, plays):
        faces_bet, action = _VERBS[verb]
        if probs[action] != FREE or (adverb and percent):
            raise MalformedError(f"The lock {text!r} says twice how often to {verb}.")
        probs[action] = float(percent) / 100 if percent else adverb != "never "
        facing.add(faces_bet)
    if len(facing) > 1:
        raise MalformedError(
            f"The lock {text!r} is about two kinds of decision. Give one lock for checks and "
            "bets, and another for folds, calls and raises."
        )
    facing_bet = facing.pop()
    probs[0] *= facing_bet
    free, left = probs == FREE, 1 - float(probs.clip(0).sum())
    if math.isclose(left, 0, abs_tol=1e-4):
        probs[free] = 0
    elif left > 0 and free.sum() == 1:
        probs[free] = left
    elif left < 1 or not free.any():
        raise MalformedError(f"The actions in the lock {text!r} must add up to 100%.")
    return facing_bet, probs
