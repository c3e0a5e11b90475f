import itertools

import pytest

from fourbet import Hand, Rules
from fourbet.bots.lookahead import Lookahead, search
from fourbet.bots.lookahead.prospects import prospects
from fourbet.bots.parameters import TUNED, filled
from fourbet.cards.evaluator import showdown_score
from fourbet.cards.notation import DECK, parse_cards
from fourbet.game.actions import CALL, FOLD, RAISE
from fourbet.game.view import ActionTaken, HandStarted

RULES = Rules.named("nus")
GUESS = filled(Lookahead.PARAMETERS)


def view_at(history, hole, board="2c7d9sJhKd"):
    moves = history.replace("/", "")
    hand = Hand(RULES, holes=[hole, None], board=board, seed=0)
    for letter in moves:
        hand.act(letter)
    assert hand.seat == 0
    return hand.view()


def show(bot, history, times):
    """Let the bot watch the same betting from the small blind, again and again."""
    for _ in range(times):
        hand = Hand(RULES, seed=0)
        bot.observe(HandStarted(0, hand.holes[0], (0, 1), (1000, 1000)))
        for letter in history.replace("/", ""):
            bot.observe(ActionTaken(hand.seat, hand.act(letter), 0))


def slow_strength(hole, board):
    own = showdown_score(hole, board, "course")
    unseen = [card for card in DECK if card not in hole + board]
    others = [showdown_score(pair, board, "course") for pair in itertools.combinations(unseen, 2)]
    return sum((own > other) + (own == other) / 2 for other in others) / len(others)


def test_buckets_group_the_real_next_cards():
    hole, board = parse_cards("8h9h"), parse_cards("2hJhKd4s")
    later = [slow_strength(hole, (*board, card)) for card in DECK if card not in hole + board]
    found = prospects(hole, board, "course")
    flushes = [strength for strength in later if strength >= 0.85]
    assert found.strength == pytest.approx(slow_strength(hole, board))
    assert found.buckets[-1] == pytest.approx((9 / 46, sum(flushes) / 9))
    assert sum(chance * worth for chance, worth in found.buckets) == pytest.approx(sum(later) / 46)


def test_the_search_matches_a_sum_worked_by_hand():
    plain = dict.fromkeys(GUESS, 0.0) | {"strength": 1.0}
    bot, view = Lookahead(RULES, plain), view_at("cc/cc/cc/rr", "KsKh")
    lead = 2 * slow_strength(view.hole, view.board) - 1
    bot.act(view)
    # After a third bet it expects folds, calls and raises as 1 : 3 : 1, and calls the cap.
    raised = (5 + 3 * 7 * lead + 9 * lead) / 5
    assert bot.explain()["values"] == pytest.approx({"fold": -3, "call": 5 * lead, "raise": raised})


@pytest.mark.parametrize(("reply", "action"), [("f", RAISE), ("c", CALL)])
def test_it_bluffs_only_an_opponent_that_it_has_seen_fold(reply, action):
    bot = Lookahead(RULES)
    show(bot, "cc/cc/cc/r" + reply, times=40)
    assert bot.act(view_at("cc/cc/cc/", "3h4s")) is action


@pytest.mark.parametrize(("habit", "action"), [("cc/cc/cc/cc", FOLD), ("cc/cc/cc/crc", CALL)])
def test_it_believes_only_an_opponent_that_seldom_bets(habit, action):
    bot = Lookahead(RULES, GUESS)
    show(bot, habit, times=40)
    show(bot, "cc/cc/cc/crrc", times=10 * (action is CALL))
    assert bot.act(view_at("cc/cc/cc/cr", "2h3s")) is action


def test_the_shipped_weights_are_the_result_of_their_own_run():
    shipped = TUNED.load_json(search.SHIPPED)
    assert shipped["command"].startswith("fourbet tune lookahead --method q")
    assert shipped["start"] != shipped["parameters"] != GUESS
    assert len(shipped["curve"]) == 8
