"""Start with the blueprint, and respond to the opponent as far as the model of it is trusted."""

from __future__ import annotations

import itertools
import time
from typing import Any, NamedTuple

from fourbet.bridges.course.agent.bands import BANDS, Vector, band_of, equity, showdown_edges, times
from fourbet.bridges.course.agent.betting import (
    BOARD_SIZES,
    RIVER,
    TURN,
    Node,
    Observation,
    find_node,
    root_node,
    steps_to,
)
from fourbet.bridges.course.agent.blueprint import BlueprintAgent, blueprint_mix, preflop_chance
from fourbet.bridges.course.agent.cards import category_of, read_cards, score
from fourbet.bridges.course.agent.caution import MAX_ANCHOR, WinningsTest, anchor_weight, anchored
from fourbet.bridges.course.agent.habits import Question
from fourbet.bridges.course.agent.model import Answer, HabitModel
from fourbet.bridges.course.agent.response import Response
from fourbet.bridges.course.agent.tables import data

MIN_PROMISE = 0.2  # big blinds per hand. A rough model finds this much in anyone.
MIN_HANDS = 2
THINKING_SECONDS = 0.04  # for an action: a guard for slow machines
RETHINK_AFTER, MAX_STALE_PLAN = 0.3, 50  # a share of the hands so far, and a number of hands
BALANCED_ODDS = 10  # that it plays like the blueprint, at which the anchor holds fully
MAX_ODDS = 1e6  # either way, so that we can change our mind when the opponent does
STRAY = 0.05  # how often a balanced opponent takes an action that the blueprint never would
MISFIT = 0.001  # how well a band fits cards that belong to another
NEAR_FITS = (MISFIT, 0.3, MISFIT, MISFIT)  # the same for the next band: the flop's equity is rough
NO_GLIMPSE = [1.0] * len(BANDS)
CATEGORIES = (
    *("HIGHCARD", "ONEPAIR", "TWOPAIR", "THREECARD", "STRAIGHT"),
    *("FLASH", "FULLHOUSE", "FOURCARD", "STRAIGHTFLASH"),
)


class LastMove(NamedTuple):
    """Our latest action in a hand whose end we have not been told."""

    hand: int
    seen: Observation
    letter: str
    chips: float  # in big blinds, when the hand began
    is_short: bool  # a stack may run out, and end the betting early


class AdaptiveAgent(BlueprintAgent):
    """It learns from declare_action() alone if it must. Results tell it more."""

    def __init__(self) -> None:
        super().__init__()
        self._meet(set())

    def _meet(self, names: set[str]) -> None:
        self._names, self._model = names, HabitModel()
        self._winnings_test = WinningsTest()
        self._odds = 1.0  # that the blueprint explains its play, rather than the model
        self._plans: dict[int, tuple[int, Response]] = {}  # by seat, with the hands behind each
        self._values: dict[int, float] = {}  # of a hand in each seat, by those plans
        self._plan: Response | None = None  # for this hand
        self._promise = self._anchor = 0.0  # of that plan
        self._last: LastMove | None = None

    def choose(self, seen: Observation, state: dict[str, Any]) -> str:
        if not seen.is_on_tree:
            self._last = None
            return super().choose(seen, state)
        deadline = time.process_time() + THINKING_SECONDS
        big_blind, node = 2 * state["small_blind_amount"], seen.node
        chips = state["seats"][state["next_player"]]["stack"] / big_blind + node.stakes[node.seat]
        if len(node.history) < 2:  # our first turn in a hand
            self._check_names(state)
            self._catch_up(state["round_count"], chips)
            self._plan = self._plan_for(node.seat, deadline)
        if self._plan is None:
            letter = super().choose(seen, state)
        else:
            # From the turn on, so little is left that it is searched on the latest forecast.
            plan = self._plan if node.street < TURN else Response(self._model.forecast, node.seat)
            scores = plan.action_values(seen, deadline)
            if self._anchor:
                scores = anchored(scores, blueprint_mix(node, seen.hole, seen.board), self._anchor)
            letter = max(scores, key=scores.__getitem__)
        is_short = min(seat["stack"] for seat in state["seats"]) <= 4 * big_blind
        self._last = LastMove(state["round_count"], seen, letter, chips, is_short)
        return letter

    def see_result(
        self, state: dict[str, Any], hand_info: list[Any], uuid: str, winners: list[Any]
    ) -> None:
        self._check_names(state)
        self._last = None
        seat = int(state["seats"][state["big_blind_pos"]]["uuid"] == uuid)
        end, board = find_node(state), read_cards(state["community_card"])
        glimpses = [NO_GLIMPSE] * 4
        for shown in hand_info:
            if shown["uuid"] != uuid:
                hole = guess_hole(shown["hand"], board)
                glimpses = self._see_cards(end, 1 - seat, hole, board)
        if not hand_info:
            self._see_preflop(end, 1 - seat)
        if len(winners) == 1:
            self._enter(min(end.stakes) * (1 if winners[0]["uuid"] == uuid else -1))
        self._model.learn(answers_in(end, 1 - seat), glimpses)

    def _enter(self, won: float) -> None:
        if self._plan is not None:
            self._winnings_test.enter(self._model.hands, won, self._promise)
            self._plan = None

    def _see_preflop(self, end: Node, seat: int) -> None:
        """Where no cards were shown, weigh the blueprint by how often it would have acted so."""
        history, reach = end.history.partition("/")[0], data("starting bands")
        for node, letter in steps_to(history):
            if node.seat == seat:
                reach = times(reach, self._model.forecast.policy(node)[letter])
        self._weigh_blueprint((preflop_chance(history, seat) + MISFIT) / sum(reach))

    def _weigh_blueprint(self, likelihood_ratio: float) -> None:
        self._odds = min(max(self._odds * likelihood_ratio, 1 / MAX_ODDS), MAX_ODDS)

    def _see_cards(
        self, end: Node, seat: int, hole: tuple[int, ...], board: tuple[int, ...]
    ) -> list[Vector]:
        """Note whether the model or the blueprint better explains its play. Return the glimpses."""
        bands = [band_of(equity(hole, board[:size])) for size in BOARD_SIZES]
        ratio = 1.0
        for node, letter in steps_to(end.history):
            if node.seat == seat:
                mix = blueprint_mix(node, hole, board[: BOARD_SIZES[node.street]])
                ratio *= STRAY + (1 - 3 * STRAY) * mix["fcr".index(letter)] / sum(mix)
                ratio /= self._model.forecast.policy(node)[letter][bands[node.street]]
        self._weigh_blueprint(ratio)
        return [
            [(1, near, MISFIT)[min(abs(band - held), 2)] for band in range(len(BANDS))]
            for held, near in zip(bands, NEAR_FITS)
        ]

    def _check_names(self, state: dict[str, Any]) -> None:
        """A tournament may seat one player object against several opponents in turn."""
        names = {seat["name"] for seat in state["seats"]}
        if names != self._names:
            self._meet(names)

    def _plan_for(self, seat: int, deadline: float) -> Response | None:
        """The response to follow in this hand, or None for the blueprint."""
        hands = self._model.hands
        if hands < max(MIN_HANDS, self._winnings_test.rests_until):
            return None
        made_at, plan = self._plans.get(seat, (0, None))
        if plan is None or hands - made_at >= min(RETHINK_AFTER * hands, MAX_STALE_PLAN):
            plan = Response(self._model.forecast, seat)
            self._plans[seat] = hands, plan
        self._values[seat] = plan.expected_value(deadline)
        self._promise = sum(self._values.values()) / len(self._values)
        self._anchor = anchor_weight(self._promise, self._model.mixing)
        if self._odds > BALANCED_ODDS:
            self._promise, self._anchor = min(self._promise, MIN_PROMISE), MAX_ANCHOR
        return plan if self._promise >= MIN_PROMISE else None

    def _catch_up(self, hand: int, chips: float) -> None:
        """With no result to go by, work out how the last hand ended from our not being asked."""
        last = self._last
        if last is None or last.is_short:
            return
        won = chips - last.chips if 0 < hand - last.hand <= 2 else 0.0
        if hand - last.hand == 2:  # in between, it gave up its small blind
            self._see_preflop(root_node().after["f"], 0)
            self._model.learn(answers_in(root_node().after["f"], 0), [NO_GLIMPSE])
            won = won and won - 0.5
        end = last.seen.node.after[last.letter]
        self._see_preflop(
            end.after["f"] if not end.street and not end.is_over else end, 1 - last.seen.node.seat
        )
        if won:
            self._enter(won)
        self._model.learn(*infer_ending(last, won))


def infer_ending(last: LastMove, won: float) -> tuple[list[Answer], list[Vector]]:
    """The opponent's answers, and a glimpse of its cards. `won` is 0 if stacks tell nothing."""
    node, opponent = last.seen.node.after[last.letter], 1 - last.seen.node.seat
    glimpses = [NO_GLIMPSE] * 4
    if not node.is_over:
        may_have_called = node.street == RIVER and node.moves
        if may_have_called and abs(won) == max(node.stakes):
            node = node.after["c"]
        elif not may_have_called or won == min(node.stakes):
            node = node.after["f"]
        elif node.can_raise:  # it called or folded: all we know is that it did not raise
            no_raise = Answer(Question.at(node, is_raise=True), is_yes=False)
            return [*answers_in(node, opponent), no_raise], glimpses
    if node.is_over and not node.is_folded and abs(won) == node.stakes[0]:
        edges = showdown_edges(equity(last.seen.hole, last.seen.board))
        glimpses[RIVER] = [MISFIT + (1 + (edge if won > 0 else -edge)) / 2 for edge in edges]
    return answers_in(node, opponent), glimpses


def answers_in(end: Node, seat: int) -> list[Answer]:
    """What that seat's actions said, on the way to `end`."""
    answers = []
    for node, letter in steps_to(end.history):
        if node.seat == seat:
            answers.append(Answer(Question.at(node, is_raise=False), letter != "f"))
            if letter != "f" and node.can_raise:
                answers.append(Answer(Question.at(node, is_raise=True), letter == "r"))
    return answers


def guess_hole(shown: dict[str, Any], board: tuple[int, ...]) -> tuple[int, ...]:
    """The cards shown, or where the engine hides their suits, cards that make the same hand."""
    if "card" in shown:
        return read_cards(shown["card"])
    lowest = [4 * (shown["hole"][which] - 2) for which in ("high", "low")]
    holes = itertools.product(*(range(card, card + 4) for card in lowest))
    possible = [hole for hole in holes if len({*hole, *board}) == 7]
    category = CATEGORIES.index(shown["hand"]["strength"])
    return max(
        possible,
        key=lambda hole: (category_of(score(hole, board)) == category, hole[0] % 4 != hole[1] % 4),
    )
