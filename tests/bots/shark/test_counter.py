"""The search, against a plain expectimax over every hand on the rules engine."""

import math

import numpy as np
import pytest

from fourbet import Hand, Rules
from fourbet.bots.shark.bands import BANDS, MIDDLES, bands_on
from fourbet.bots.shark.counter import Counter
from fourbet.bots.shark.spots import KIND_COUNT, spots_of
from fourbet.cards.batch import score_holes
from fourbet.cards.holes import hole_index, holes_without
from fourbet.cards.notation import DECK
from fourbet.game.betting import DEEP_STACK, Betting, replay
from fourbet.game.hand import BOARD_SIZES

STANDARD = Rules.named("standard")
ALWAYS = np.ones((KIND_COUNT, BANDS), np.float32)


def some_habits(seed):
    thresholds = np.random.default_rng(seed).uniform(0.1, 0.5, (2, KIND_COUNT, 1))
    thresholds[1] += 0.3
    return np.array(0.05 + 0.9 / (1 + np.exp((thresholds - MIDDLES) / 0.08)), np.float32)


class Expectimax:
    def __init__(self, view, yes):
        self.view, self.yes, self.rules = view, yes, view.rules

    def replies(self, betting, board):
        spot = spots_of(self.rules).by_history[betting.history]
        bands = bands_on(board[: BOARD_SIZES[betting.street]], self.rules.showdown)
        stays, raises = self.yes[:, spot.kind, bands].astype(float)
        if "r" not in betting.legal_actions():
            return {"f": 1 - stays, "c": stays}
        return {"f": 1 - stays, "c": stays * (1 - raises), "r": stays * raises}

    def value(self, betting, board, reach):
        seat = self.view.seat
        if betting.live == 1:
            return reach.sum() * min(betting.spent) * (-1 if betting.folded[seat] else 1)
        if len(board) < 5 and (betting.seat is None or betting.street == 3):
            rivers = [card for card in DECK if card not in board + self.view.hole]
            outcomes = (
                self.value(betting, (*board, c), reach * holes_without([c])) for c in rivers
            )
            return sum(outcomes) / 44
        if betting.seat is None:
            scores = score_holes(board, self.rules.showdown).astype(int)
            return min(betting.spent) * reach @ np.sign(scores[hole_index(self.view.hole)] - scores)
        if betting.seat == seat:
            return max(self.value(betting.after(a), board, reach) for a in betting.legal_actions())
        replies = self.replies(betting, board).items()
        return sum(self.value(betting.after(a), board, reach * chance) for a, chance in replies)

    def values(self, stack):
        view, betting = self.view, Betting(self.rules, [stack, stack])
        reach = holes_without(view.hole + view.board).astype(float)
        for action in view.history.replace("/", ""):
            if betting.seat != view.seat:
                reach *= self.replies(betting, view.board)[action]
            betting.act(action)
        chips = [self.value(betting.after(action), view.board, reach) for action in view.legal]
        return [(each - chips[0]) / reach.sum() / self.rules.big_blind for each in chips]


def view_after(rules, history, seed, stack=DEEP_STACK):
    hand = Hand(rules, [stack, stack], seed=seed)
    for action in history.replace("/", ""):
        hand.act(action)
    assert replay(Betting(rules), history).history == hand.history
    return hand.view()


@pytest.mark.parametrize(
    ("name", "history", "stack", "error"),
    [
        ("standard", "rc/crc/cc/", DEEP_STACK, 0.02),
        ("standard", "cc/rc/rrc/crr", DEEP_STACK, 0.02),
        ("standard", "rc/cc/rc/c", 60, 0.02),
        ("standard", "rc/crc/r", DEEP_STACK, 0.05),
        ("standard", "rc/cc/c", 40, 0.05),
        ("handout", "cc/cc/rc/r", DEEP_STACK, 0.02),
        ("nus", "rrrc/rrc/", DEEP_STACK, 0.05),
        ("umass", "rrrc/rrc/cc/r", DEEP_STACK, 0.02),
    ],
)
def test_values_from_the_turn_on_are_those_of_the_actual_cards(name, history, stack, error):
    rules, yes = Rules.named(name), some_habits(len(history))
    view = view_after(rules, history, len(history), stack)
    counter = Counter(spots_of(rules), rules.showdown, yes, stack / rules.big_blind)
    expected = Expectimax(view, yes).values(stack)
    assert list(counter.decide(view).values.values()) == pytest.approx(expected, abs=error)


@pytest.mark.parametrize(
    ("yes", "best_response"),
    [((0 * ALWAYS, ALWAYS), 0.75), ((ALWAYS, 0 * ALWAYS), 1.163), ((ALWAYS, ALWAYS), 3.698)],
)
def test_its_promise_against_the_baselines_is_near_the_true_best_response(yes, best_response):
    counter = Counter(spots_of(STANDARD), "poker", np.stack(yes), math.inf)
    assert counter.expected_value == pytest.approx(best_response, rel=0.03)


@pytest.mark.parametrize(("hole", "action"), [("AsKd", "r"), ("3d2c", "c"), ("7h6h", "r")])
def test_on_the_flop_it_bets_a_caller_for_value_only(hole, action):
    hand = Hand(STANDARD, holes=[None, hole], board="Kh9h8s", seed=0)
    hand.act("c"), hand.act("c")
    counter = Counter(spots_of(STANDARD), "poker", np.stack([ALWAYS, 0 * ALWAYS]), math.inf)
    assert counter.decide(hand.view()).action == action
