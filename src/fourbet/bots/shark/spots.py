"""Sort the decisions of the betting tree into kinds, in each of which an opponent has a habit."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.game.rules import Rules
from fourbet.solver.lanes import Floats
from fourbet.solver.tree import Street, StreetTree, betting_tree

# Each axis refines those before it: whether there is a bet to call; the street; and then
#   facing a bet: how many there have been on this street, and whether the call is cheap;
#   otherwise: who last raised (nobody, the player or the other), and whether it acts last.
KINDS = (2, 4, 3, 2)
KIND_COUNT = math.prod(KINDS)
_CHEAP = 0.18  # of the pot after calling

# The rows of a policy: a block of KIND_COUNT for each of these, then one of ones and one of zeros.
_FOLD, _CALL, _RAISE, _CALL_WHEN_CAPPED = range(4)
_CERTAIN, _IMPOSSIBLE = 4 * KIND_COUNT, 4 * KIND_COUNT + 1


class DecisionPoint(NamedTuple):
    street: int
    line: int
    node: int
    seat: int
    kind: int
    facing_bet: bool
    may_raise: bool
    stake: float  # what both have put in, in big blinds


class SeatTree(NamedTuple):
    """A street's tree, as one seat's search walks it."""

    tree: StreetTree
    seat: int
    rows: NDArray[np.int32]  # [line, node]: the policy's row for the move into the node


class Spots:
    """The deep-stacked tree, with the folds of a free check that some opponents make."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.streets = betting_tree(rules, free_folds=True)
        self.by_history: dict[str, DecisionPoint] = {}
        for number, street in enumerate(self.streets):
            for history in street.histories:
                self.by_history[history] = self._describe(number, street, history)
        self.seat_trees = [
            [self._seat_tree(street, seat) for street in self.streets] for seat in range(2)
        ]

    def __reduce__(self) -> tuple[object, ...]:
        return spots_of, (self._rules,)

    def _describe(self, number: int, street: Street, history: str) -> DecisionPoint:
        place, tree = street.index[history], street.tree
        line, node = int(street.decision_lines[place]), int(street.decision_nodes[place])
        call = street.children[node, _CALL]
        seat = int(tree.actor[call])
        stake, matched = float(tree.stake[node, line]), float(tree.stake[call, line])
        facing_bet = matched > stake
        if facing_bet:
            bets = street.paths[node].count("r") + (number == 0)
            details = min(bets, KINDS[2]) - 1, int(matched - stake < _CHEAP * 2 * matched)
        elif "r" in history:
            raiser = self.by_history[history[: history.rindex("r")]].seat
            details = 1 + (raiser != seat), int(node > 0)
        else:
            details = 0, int(node > 0)
        kind = int(np.ravel_multi_index((int(facing_bet), number, *details), KINDS))
        may_raise = bool(street.legal[place, _RAISE])
        return DecisionPoint(number, line, node, seat, kind, facing_bet, may_raise, stake)

    def _seat_tree(self, street: Street, seat: int) -> SeatTree:
        legal_mask = street.tree.legal_mask.T > 0
        rows = np.ascontiguousarray(np.where(legal_mask, _CERTAIN, _IMPOSSIBLE), np.int32)
        for spot in map(self.by_history.__getitem__, street.histories):
            if spot.seat != seat:
                for action in range(3 if spot.may_raise else 2):
                    rows[spot.line, street.children[spot.node, action]] = row_of(spot, action)
        return SeatTree(street.tree, seat, rows)


@functools.cache
def spots_of(rules: Rules) -> Spots:
    return Spots(rules)


def row_of(spot: DecisionPoint, action: int) -> int:
    """The row of a policy that holds the probability of fold (0), call (1) or raise (2) there."""
    block = _CALL_WHEN_CAPPED if action == _CALL and not spot.may_raise else action
    return block * KIND_COUNT + spot.kind


def as_policy(stays: Floats, raises: Floats) -> Floats:
    """[row, band], from the probabilities [kind, band] of not folding, and of then raising."""
    blocks = 1 - stays, stays * (1 - raises), stays * raises, stays
    return np.concatenate([*blocks, np.ones_like(stays[:1]), np.zeros_like(stays[:1])])
