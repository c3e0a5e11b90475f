"""`fourbet.solve` against another solver's values, and against plain recursion."""

import dataclasses
import functools
import json

import numpy as np
import pytest
from plain_game import PlainGame, best

import fourbet
from fourbet.cards.holes import HOLES
from fourbet.cards.notation import format_cards, parse_cards
from fourbet.errors import FourbetError, MalformedError, StoredFileError
from fourbet.odds import calculate
from fourbet.solver.solve.locks import read_lock
from fourbet.solver.solve.problem import matchups

A = "22+,A2+,K2+,Q2s+,Q5o+,J4s+,J7o+,T6s+,T8o+,96s+,98o,85s+,75s+,64s+,54s"
B = "22+,A2+,K2s+,K7o+,Q6s+,Q9o+,J7s+,J9o+,T7s+,T9o,97s+,86s+,76s,65s"
C = "66+,A8s+,AJo+,KTs+,KQo,QJs,JTs,T9s,98s,87s"
D = "QQ-22,AQs-A2s,ATo+,K9s+,KJo+,Q9s+,J9s+,T8s+,97s+,86s+,76s"
RIVER = "66+,AQs,KQo:0.5,87s,A5s", "QQ-88,AJs:0.3,KJs,T8s,54s", "Td9d6hQc2s", 85
solve = functools.partial(fourbet.solve, workers=1)


@pytest.fixture(scope="module")
def turn():
    return solve(C, D, "Td9d6hQc", 85, accuracy=0.05)


def plain_game(solution):
    problem = solution.problem
    start, holes = problem.lines.starts[0], np.flatnonzero(problem.ranges.any(axis=0))
    node = functools.cache(solution.node)
    game = PlainGame(start, holes, lambda _, history: node(history).probs, problem.pot - start.pot)
    return game, problem.ranges[:, holes].astype(float)


def plain_exploitability(solution, choices=(best, best)):
    (game, ranges), problem = plain_game(solution), solution.problem
    won = sum(
        ranges[position]
        @ game.cfv(game.start, problem.board, position, ranges[1 - position], choose)
        for position, choose in enumerate(choices)
    )
    return won / 2 / matchups(problem.rules, problem.ranges)


@pytest.mark.parametrize(
    ("spot", "value", "accuracy"),
    [
        ((A, B, "Ks9d5c2h7h", 100), 45.512, 0.017),
        ((A, B, "Ks9d5c2h", 60), 26.672, 0.074),
        ((C, D, "Td9d6hQc", 85), 48.048, 0.028),
    ],
)
def test_values_are_those_of_postflop_solver(spot, value, accuracy):
    solution = solve(*spot, accuracy=accuracy)
    assert 0 < solution.exploitability <= accuracy * spot[3] / 100
    assert solution.value == pytest.approx(value, abs=2 * accuracy * spot[3] / 100)


@pytest.mark.parametrize("rules", ["standard", "nus"])
def test_the_stated_accuracy_is_that_of_the_strategy_shown(rules):
    solution = solve(*RIVER, accuracy=1, rules=rules)
    assert solution.exploitability == pytest.approx(plain_exploitability(solution), rel=0.01)


@pytest.mark.parametrize("history", ["", "c", "r", "cr", "rr", "crrr", "rrrr"])
def test_both_players_values_agree_with_plain_recursion(history):
    solution = solve(*RIVER, accuracy=3)
    (game, _), node = plain_game(solution), solution.node(history)
    betting = functools.reduce(type(game.start).after, history, game.start)
    for position in range(2):
        opposing = node.reach[1 - position, game.holes].astype(float)
        cfv = game.cfv(betting, solution.problem.board, position, opposing)
        spent = betting.spent[(game.start.seat + position) % 2] + game.extra / 2
        held = node.in_range[position, game.holes]
        expected = cfv[held] / (game.compatible @ opposing)[held] + spent
        np.testing.assert_allclose(node.values[position, game.holes][held], expected, atol=0.05)
    assert node.pot == betting.pot + game.extra


@pytest.mark.parametrize(
    ("history", "cards"), [("", ""), ("cr", ""), ("rc/", "2d"), ("cc/cr", "As")]
)
def test_the_values_share_the_pot_at_every_node(turn, history, cards):
    node = turn.node(history, cards).as_json()
    assert node["first"]["value"] + node["second"]["value"] == pytest.approx(node["pot"], abs=0.01)
    assert node["first"]["equity"] + node["second"]["equity"] == pytest.approx(1, abs=1e-4)
    assert sum(node["mix"].values()) == pytest.approx(1)
    json.dumps(node, allow_nan=False)


def test_equity_is_the_calculators(turn):
    expected = calculate("AdJd", D, board="Td9d6hQc").players[0].equity
    assert turn.node().hand("AdJd")["equity"] == pytest.approx(expected, abs=1e-5)


def test_a_river_solved_again_is_worth_what_the_turn_expected(turn):
    called = turn.node("r")
    weights = called.weights[1] * called.probs[:, 1]
    expected = np.nan_to_num(called.action_values[:, 1]) @ weights / weights.sum() + 20
    cards = [card for card in range(52) if card not in turn.problem.board]
    rivers = [turn.node("rc/", [card]) for card in cards]
    won = sum(np.nan_to_num(node.values[1]) @ node.weights[1] for node in rivers)
    assert won / sum(node.weights[1].sum() for node in rivers) == pytest.approx(expected, abs=0.5)


def test_a_flop_is_solved_and_explored_to_the_river():
    solution = fourbet.solve("AA,76s", "KK,AhQh", "Kh8h5c", 40, accuracy=1, workers=2)
    assert solution.exploitability <= 0.4
    assert solution.node("cc/cc/r", "2d3s").hand("KsKd")["mix"]["fold"] < 0.001


def test_a_view_that_is_too_coarse_gives_way_to_the_real_cards():
    """Only card removal among merged suits tells these hands apart."""
    spot = "AsKs,AdQd,7s6s,7d6c", "AsJd,AcJs,KdKs,QsQc", "Th5h2h3c", 40
    assert solve(*spot, accuracy=0.05).exploitability <= 0.02


def test_a_lock_is_obeyed_and_the_rest_is_solved_around_it():
    free = solve(*RIVER, accuracy=0.05)
    locked = solve(*RIVER, accuracy=0.05, locks=["Second never raises below two pair"])
    weak = [
        row
        for row in np.flatnonzero(locked.problem.ranges[1])
        if format_cards(HOLES[row])[::2] in ("JA", "45", "8T", "88", "JJ")
    ]
    assert free.node("r").probs[weak, 2].any() and not locked.node("r").probs[weak, 2].any()
    assert (
        locked.node("r").hand("QsQh")["mix"]["raise"] > 0
        or locked.node("r").hand("KsJs")["mix"]["raise"] > 0.9
    )
    assert locked.value >= free.value - 0.1

    def within_the_lock(board, history, values):
        values[np.isin(plain_game(locked)[0].holes, weak) & history.endswith("r"), 2] = np.nan
        return best(board, history, values)

    assert locked.exploitability == pytest.approx(
        plain_exploitability(locked, (best, within_the_lock)), rel=0.02
    )


def test_locks_hold_on_later_streets_and_with_any_mix():
    locks = [
        "first always checks at the start",
        "second folds 40% and calls 60% on the river with 22-55",
    ]
    solution = solve(C, D, "Td9d6hQc", 85, accuracy=1, locks=locks)
    assert solution.node().as_json()["mix"] == {"call": 1, "raise": 0}
    mix = solution.node("cc/r", "Ks").hand("3s3d")["mix"]
    assert mix == pytest.approx({"fold": 0.4, "call": 0.6, "raise": 0}, abs=1e-5)
    with pytest.raises(MalformedError, match="No two hands"):
        solution.node("rc/", "Ks")


@pytest.mark.parametrize(
    ("text", "probs"),
    [
        ("first never bets", [0, 1, 0]),
        ("first bets 25% on the turn.", [0, 0.75, 0.25]),
        ("SECOND  never folds after */r with AA, KK below a flush", [0, -1, -1]),
        ("second never folds, never raises", [0, 1, 0]),
    ],
)
def test_a_lock_is_read_as_a_sentence(text, probs):
    assert read_lock(text).probs.tolist() == probs


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"board": "Td9d"}, "3, 4 or 5 cards"),
        ({"first": "TdTc"}, "cannot be dealt"),
        ({"first": "AsKs,AsQs", "second": "AsJs,AsTs"}, "cannot be dealt together"),
        ({"pot": 0}, "pot"),
        ({"accuracy": 1e-9}, "0.001% of the pot or more"),
        ({"pot": 1e30}, "at most"),
        ({"accuracy": float("nan")}, "accuracy"),
        ({"board": "Td9d6h", "memory": 0.01}, "the limit is 0.01 GB"),
        ({"locks": ["they bluff"]}, "Cannot read the lock"),
        ({"locks": ["first folds 70% calls 70%"]}, "add up to 100%"),
        ({"locks": ["first folds 30%"]}, "add up to 100%"),
        ({"locks": ["first checks 50% folds 50%"]}, "two kinds"),
        ({"locks": ["second never bets on the flop"]}, "fits no decision"),
        ({"locks": ["first never bets with 72o"]}, "no hand"),
    ],
)
def test_bad_input_is_refused_before_any_work(changes, cause):
    spot = dict(zip(("first", "second", "board", "pot"), RIVER, strict=True))
    with pytest.raises(FourbetError, match=cause):
        solve(**spot | changes, progress=lambda *_: pytest.fail("It began to solve."))


@pytest.mark.parametrize(
    ("history", "cards", "cause"),
    [
        ("rf", "", "is over"),
        ("rc/", "", "Give the cards"),
        ("x", "", "cannot be played"),
        ("rc/", "Td", "Td"),
    ],
)
def test_a_node_that_does_not_exist_is_refused(turn, history, cards, cause):
    with pytest.raises(MalformedError, match=cause):
        turn.node(history, cards)


def test_an_interrupt_keeps_the_answer_so_far():
    def impatient(done, total):
        if done == 30:
            raise KeyboardInterrupt

    solution = solve(*RIVER, accuracy=1e-3, progress=impatient)
    assert solution.interrupted and solution.summary()["iterations"] == 30
    assert solution.exploitability == pytest.approx(plain_exploitability(solution), rel=0.01)


def test_a_flop_that_does_not_fit_is_solved_in_buckets_and_states_its_true_figure():
    one_bet = dataclasses.replace(fourbet.Rules.named("standard"), max_raises=(3, 1, 1, 1))
    solution = solve("random", "random", "Kh8h3h", 40, accuracy=0.01, memory=0.03, rules=one_bet)
    assert 0.01 < solution.summary()["percent_of_pot"] < 2 and not solution.interrupted


def test_a_saved_solve_opens_whole(tmp_path):
    solution = solve(C, D, parse_cards("Td9d6hQc"), 85, locks="second never raises", rules="nus")
    solution.save(tmp_path / "spot")
    opened = fourbet.open_solution(tmp_path / "spot")
    assert opened.summary() == solution.summary()
    assert opened.node("rc/r", "2c").as_json() == solution.node("rc/r", "2c").as_json()
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(StoredFileError):
        solution.save(tmp_path / "notes")
