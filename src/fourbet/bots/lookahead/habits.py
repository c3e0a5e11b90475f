"""What the opponent has been seen to do."""

from collections import Counter
from typing import NamedTuple

from fourbet.game.actions import CALL, FOLD, RAISE, Action
from fourbet.game.tree import Node

PRIOR_COUNTS = {FOLD: 1, CALL: 3, RAISE: 1}  # counted in advance, so that a little proves little


class Reply(NamedTuple):
    action: Action
    prob: float
    tell: float  # from −0.5 for an action that shows the weakest hands, to 0.5 for the strongest


class Habits:
    """Counts actions by street, and by whether there was a bet to face."""

    def __init__(self) -> None:
        self._seen: Counter[tuple[int, bool, Action]] = Counter()
        self._replies: dict[tuple[int, bool, int], list[Reply]] = {}

    def record(self, node: Node, action: Action) -> None:
        self._seen[node.street, node.facing_bet, action] += 1
        for choices in (1, 2, 3):
            self._replies.pop((node.street, node.facing_bet, choices), None)

    def replies(self, node: Node) -> list[Reply]:
        """A reply for each of `node.choices`."""
        situation = node.street, node.facing_bet, len(node.choices)
        if situation not in self._replies:
            self._replies[situation] = self._estimate(node)
        return self._replies[situation]

    def _estimate(self, node: Node) -> list[Reply]:
        """Suppose that it folds its weakest hands and raises its strongest."""
        counts = {
            action: PRIOR_COUNTS[action] + self._seen[node.street, node.facing_bet, action]
            for action, _ in node.choices
        }
        replies, weaker = [], 0.0
        for action, count in counts.items():
            prob = count / sum(counts.values())
            replies.append(Reply(action, prob, tell=weaker + prob / 2 - 0.5))
            weaker += prob
        return replies
