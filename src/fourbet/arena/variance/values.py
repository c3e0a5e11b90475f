"""AIVAT's value function: what each point of a heads-up hand is worth, by a toy model of play.

In the model, both players know who would win the showdown, and act at random: one who is ahead, or
has been raising, raises more. A real node weights the two cases by their real probabilities.
A poor model would make intervals wider, but never biased.
"""

import functools
from collections.abc import Callable, Sequence

from fourbet.game.actions import Action
from fourbet.game.rules import Rules
from fourbet.game.tree import Node

Mix = Sequence[float]  # the probabilities of fold, call and raise

# Chosen for narrow intervals over a range of bots. By whether a player is aggressive, then ahead:
_RAISES = ((0.02, 0.2), (0.6, 0.85))
_INTO_A_BET = 0.5  # scales the chance of a raise
_FOLDS_WHEN_BEHIND = 0.08
_MAX_RAISES = 8  # where the model stops, under rules without a cap


class Values:
    """Chips for seat 0. `card_agnostic` has the real policy of each seat that ignores its cards."""

    def __init__(self, card_agnostic: Sequence[Callable[[Node], Mix] | None]) -> None:
        self._card_agnostic = card_agnostic
        self._lines: dict[tuple[object, ...], tuple[float, float]] = {}
        self._examples: dict[tuple[object, ...], Node] = {}  # a node of each kind
        self._nodes: dict[Node, tuple[float, float]] = {}

    def at(self, node: Node, edge: float) -> float:
        """`edge` is seat 0's chance to win a showdown, less its chance to lose one."""
        if node not in self._nodes:
            ahead, behind = (self._given(node, winner, node.stake) for winner in (0, 1))
            self._nodes[node] = (ahead + behind) / 2, (ahead - behind) / 2
        level, slope = self._nodes[node]
        return level + slope * edge

    def _given(self, node: Node, winner: int, stake: int) -> float:
        """The value if `winner` has the better cards, and `stake` were at stake."""
        if node.seat is None:
            loses = node.betting.folded[0] if node.betting.live == 1 else winner == 1
            return -stake if loses else stake
        key = (_kind(node), node.aggressive, winner)
        if key not in self._lines:
            self._lines[key] = self._line(node, node.seat, winner)
        base, slope = self._lines[key]
        return base + slope * stake

    def _line(self, node: Node, seat: int, winner: int) -> tuple[float, float]:
        """The value is linear in the stake: at none, and for each chip."""
        mix = self._mix(node, seat, winner)
        moves = [
            (chance, node.after(move)) for move, chance in zip(Action, mix, strict=True) if chance
        ]
        at_none, at_one = (
            sum(
                chance * self._given(to, winner, stake + to.stake - node.stake)
                for chance, to in moves
            )
            for stake in (0, 1)
        )
        return at_none, at_one - at_none

    def _mix(self, node: Node, seat: int, winner: int) -> Mix:
        card_agnostic = self._card_agnostic[seat]
        if card_agnostic is None or node.betting.raises >= _MAX_RAISES:
            return _model(node, seat, is_ahead=seat == winner)
        return card_agnostic(self._examples.setdefault(_kind(node), node))


@functools.lru_cache(maxsize=4)
def modelled_values(rules: Rules) -> Values:
    """Those for two players who use their cards, which every such game under `rules` can share."""
    return Values((None, None))


def _kind(node: Node) -> tuple[object, ...]:
    """Nodes of a kind have the same betting ahead, but for any limit on raises in a hand."""
    return node.street, node.seat, node.betting.raises, node.betting.to_call


def _model(node: Node, seat: int, *, is_ahead: bool) -> Mix:
    raises = _RAISES[node.aggressive[seat]][is_ahead]
    if node.betting.raises:
        raises *= _INTO_A_BET if node.betting.raises < _MAX_RAISES else 0
    folds = _FOLDS_WHEN_BEHIND if node.betting.to_call and not is_ahead else 0.0
    return folds, 1 - folds - raises, raises
