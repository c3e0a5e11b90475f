"""Find the kinds of spot in which a bot loses most to the blueprint.

A decision's cost is what the blueprint would go on to win from there with the same cards, less
what it would win after the bot's action. The costs of a hand's decisions add up, on average, to
the bot's whole loss, and most of the luck cancels out of them.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fourbet.arena.dealer import Deal
from fourbet.cards.evaluator import showdown_score
from fourbet.cards.holes import hole_index
from fourbet.game.actions import CALL, FOLD, RAISE, Action
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.tree import Node, node_at
from fourbet.game.view import View
from fourbet.odds.random_hands import equity_against_random
from fourbet.solver.blueprint import MIXES, STEPS, Blueprint, Codes
from fourbet.solver.tree import betting_tree

WEAK_BELOW, STRONG_FROM = 0.45, 0.65  # equity against a random hand
_PLACES = ("Before the flop", "On the flop", "On the turn", "On the river")
_MIN_CASES = 3
_STANDARD_ERRORS = 2.5  # more than usual, as it is the worst of many that are reported


class PlayedDecision(NamedTuple):
    view: View
    action: Action


class Case(NamedTuple):
    decision: PlayedDecision
    cost: float  # in big blinds
    policy: dict[Action, float]  # the blueprint's


class LosingSpot(NamedTuple):
    habit: str
    mbb_per_hand: float
    ci95: float
    example: Case


def find_leaks(
    blueprint: Blueprint, hands: Sequence[tuple[Deal, Sequence[PlayedDecision]]]
) -> list[LosingSpot]:
    """The habits whose cost is beyond doubt, the dearest first."""
    habits: dict[str, list[Case]] = defaultdict(list)
    for deal, decisions in hands:
        playout = _Playout(blueprint, deal)
        for decision in decisions:
            habits[_habit(decision)].append(playout.judge(decision))
    leaks = []
    for habit, cases in habits.items():
        cost = sum(case.cost for case in cases) / len(hands)
        squares = sum(case.cost**2 for case in cases) / len(hands)
        error = math.sqrt(max(squares - cost**2, 0) / len(hands))
        if len(cases) >= _MIN_CASES and cost > _STANDARD_ERRORS * error:
            example = min(cases, key=lambda case: (case.policy[case.decision.action], -case.cost))
            leaks.append(LosingSpot(habit, 1000 * cost, 1960 * error, example))
    return sorted(leaks, key=lambda leak: -leak.mbb_per_hand)


def _habit(decision: PlayedDecision) -> str:
    view, action = decision
    equity = equity_against_random(view.hole, view.board, 1, seed=0, order=view.rules.showdown)
    hand = "weak" if equity < WEAK_BELOW else "fair" if equity < STRONG_FROM else "strong"
    verbs = {FOLD: "folds", CALL: "calls with", RAISE: "raises with"}
    if not view.to_call:
        verbs = {FOLD: "folds, when it could check,", CALL: "checks", RAISE: "bets"}
    return f"{_PLACES[view.street]} it {verbs[action]} {hand} hands"


class _Playout:
    """One deal, with the blueprint in both seats."""

    def __init__(self, blueprint: Blueprint, deal: Deal) -> None:
        self._blueprint, self._deal = blueprint, deal
        self._tree = betting_tree(blueprint.rules)
        first, second = (
            showdown_score(hole, deal.board, blueprint.rules.showdown) for hole in deal.holes
        )
        self._showdown = (first > second) - (first < second)
        self._value = functools.cache(self._work_out)
        self._codes = functools.cache(self._look_up)

    def judge(self, decision: PlayedDecision) -> Case:
        node = node_at(self._blueprint.rules, decision.view.history)
        cost = self._value(node) - self._value(node.after(decision.action))
        return Case(decision, -cost if node.seat else cost, self._policy(node))

    def _work_out(self, node: Node) -> float:
        """What the small blind wins from here, on average."""
        if node.folder is not None:
            return node.big_blinds_at_stake if node.folder else -node.big_blinds_at_stake
        if node.seat is None:
            return node.big_blinds_at_stake * self._showdown
        policy = self._policy(node)
        legal = node.betting.legal_actions()
        return sum(policy[move] * self._value(node.after(move)) for move in legal if policy[move])

    def _policy(self, node: Node) -> dict[Action, float]:
        assert node.seat is not None
        code = self._codes(node.street)[self._tree[node.street].index[node.history], node.seat]
        return {
            action: steps / STEPS
            for action, steps in zip(Action, MIXES[code].tolist(), strict=True)
        }

    def _look_up(self, street: int) -> Codes:
        """[history, seat]"""
        board, holes = self._deal.board[: BOARD_SIZES[street]], self._deal.holes
        texture, clusters = self._blueprint.abstraction.buckets(board)
        return self._blueprint.codes(street, texture)[:, clusters[list(map(hole_index, holes))]]
