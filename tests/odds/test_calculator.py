import dataclasses
import itertools
import math

import numpy as np
import pytest

from fourbet import MalformedError, Rules
from fourbet.cards.evaluator import made_by, showdown_score
from fourbet.cards.holes import HOLES
from fourbet.cards.notation import parse_cards
from fourbet.odds import calculate, parse_range
from fourbet.odds.calculator import sampled_odds
from fourbet.odds.query import read_query
from fourbet.workers import InProcess


def slow_odds(hands, board, dead, order):
    """By player: equity, win and tie; and the outcomes by category."""
    board, dead = parse_cards(board), parse_cards(dead)
    ranges = [parse_range(hand) for hand in hands]
    shares, outcomes, total = np.zeros((len(hands), 3)), np.zeros((len(hands), 9, 5)), 0
    for deal in itertools.product(*map(np.flatnonzero, ranges)):
        holes = [tuple(HOLES[hole].tolist()) for hole in deal]
        seen = [*board, *dead, *itertools.chain(*holes)]
        if len(set(seen)) < len(seen):
            continue
        weight = math.prod(weights[hole] for weights, hole in zip(ranges, deal, strict=True))
        for rest in itertools.combinations(set(range(52)) - set(seen), 5 - len(board)):
            total += weight
            scores = [showdown_score(hole, board + rest, order) for hole in holes]
            made = [made_by(hole + board + rest, order).category for hole in holes]
            for player, score in enumerate(scores):
                rival = max(set(range(len(hands))) - {player}, key=scores.__getitem__)
                within = made[player] == made[rival]
                if score > scores[rival]:
                    shares[player] += weight, weight, 0
                    outcomes[player, made[player], 1 if within else 0] += weight
                elif score == scores[rival]:
                    shares[player] += weight / scores.count(score), 0, weight
                    outcomes[player, made[player], 2] += weight
                else:
                    outcomes[player, made[player], 3 if within else 4] += weight
    return shares / total, outcomes / total


def equities(odds):
    return [player.equity for player in odds.players]


def sample(*hands, board="", dead="", players=None, breakdown=False, error=0.01, seed=1):
    spot = read_query(hands, board, dead, players, "poker")
    return sampled_odds(spot, breakdown, error, seed, InProcess())


SHORT_DECK = "".join(rank + suit for rank in "23456789" for suit in "cdhs")


@pytest.mark.parametrize(
    ("hands", "board", "dead", "rules"),
    [
        (["AhKh,QsQd:0.3", "JhTh,AhQc"], "Qh7h2c", "", "standard"),
        (["AKs:0.5,77", "AK", "9h8h"], "Kh7h6h2d", "As", "standard"),
        (["A5s,KQs", "A4o,55"], "2s3s4s5d", "", "nus"),
        (["AK,99", "AK", "KQ"], "TcJcQcKc9d", "", "standard"),
        (["AKs", "QhJh,TsTc:0.2"], "", SHORT_DECK[4:], "standard"),
        (["AhKh", "QQ"], "Th", SHORT_DECK, "standard"),
        (["AhKd", "QsJs"], "Th2s", "3s", "standard"),
    ],
)
def test_enumeration_agrees_with_its_slow_twin(hands, board, dead, rules):
    if not board:
        dead += "2cJcTd"
    rules = Rules.named(rules)
    odds = calculate(*hands, board=board, dead=dead, breakdown=True, rules=rules)
    shares, outcomes = slow_odds(hands, board, dead, rules.showdown)
    assert odds.exact
    assert np.allclose([(p.equity, p.win, p.tie) for p in odds.players], shares, atol=1e-12)
    found = [[dataclasses.astuple(row)[2:7] for row in p.breakdown] for p in odds.players]
    assert np.allclose(found, outcomes, atol=1e-12)


@pytest.mark.parametrize(
    ("first", "against", "board", "equity"),
    [("KcQc", "6c5c,AQo+", "", 0.313757), ("AA,72o", "KK,QQ", "Kc7d2h", 0.563067)],
)
def test_known_exact_equities(first, against, board, equity):
    odds = calculate(first, against, board=board)
    assert odds.exact
    assert equities(odds) == pytest.approx([equity, 1 - equity], abs=5e-7)


@pytest.mark.parametrize(
    ("hand", "players", "equity"),
    [("7h9h", 2, 0.4913), ("7h9h", 6, 0.1883), ("AhQs", 2, 0.6444), ("AhQs", 6, 0.2591)],
)
def test_known_equities_against_random_hands(hand, players, equity):
    odds = calculate(hand, players=players, error=0.0004, seed=1)
    assert odds.exact == (players == 2)
    assert odds.players[0].ci95 <= 0.0004
    assert odds.players[0].equity == pytest.approx(equity, abs=0.0003 + odds.players[0].ci95)


def test_the_breakdown_has_the_known_frequencies_and_adds_up():
    player = calculate("7h9h", breakdown=True).players[0]
    rows = np.array([dataclasses.astuple(row)[1:] for row in player.breakdown])
    assert (100 * rows[:, 0]).round(1).tolist() == [16.4, 41.2, 21.9, 4.3, 7.3, 6.4, 2.2, 0.1, 0.2]
    assert rows[:, 1:6].sum(axis=1) == pytest.approx(rows[:, 0])
    assert rows[:, [0, 6, 7]].sum(axis=0) == pytest.approx([1, 1, 1])
    assert [rows[:, 1:3].sum(), rows[:, 3].sum()] == pytest.approx([player.win, player.tie])


@pytest.mark.parametrize(
    ("hands", "board", "dead"),
    [
        (["AA,KK:0.1,AKs", "AK,QQ:0.3"], "", ""),
        (["AhQs", "random", "A2s+,88:0.5"], "Ad8h3c9h", "Kh"),
        (["AK,QQ", "AK,JJ:0.2", "AK", "AQ"], "Ts9s8d7c", ""),  # seldom fit: dealt in turn
        (["AA,KK:1e-9,QQ:1e-9", "AA,KK:1e-9", "AA,22:1e-9"], "Kd7c4s", ""),
    ],
)
def test_sampling_agrees_with_enumeration(hands, board, dead):
    exact = calculate(*hands, board=board, dead=dead, breakdown=True)
    sampled = sample(*hands, board=board, dead=dead, breakdown=True)
    assert exact.exact and not sampled.exact
    for truth, found in zip(exact.players, sampled.players, strict=True):
        assert abs(found.equity - truth.equity) <= 2 * found.ci95 <= 0.02
        made = [row.made for row in truth.breakdown]
        assert [row.made for row in found.breakdown] == pytest.approx(made, abs=0.01)


def test_the_stated_error_is_the_real_one():
    truth = calculate("AhKh", "QQ,76s").players[0].equity
    runs = [sample("AhKh", "QQ,76s", seed=seed).players[0] for seed in range(20)]
    misses = [(run.equity - truth) / (run.ci95 / 2) for run in runs]
    assert 0.6 < np.sqrt(np.mean(np.square(misses))) < 1.5


def test_a_seed_repeats_on_any_number_of_workers():
    def run(seed, workers):
        return calculate("15%", players=3, error=0.01, seed=seed, workers=workers)

    assert run(1, 1) == run(1, 3) != run(2, 1)


def test_ten_ranges_that_barely_fit_are_dealt_fairly():
    odds = calculate(*["TT+"] * 10, error=0.01, seed=1)
    assert equities(odds) == pytest.approx([0.1] * 10, abs=0.01)


def test_hands_may_be_cards_or_weights():
    by_text = calculate("AhKh", "QQ:0.5,JJ", board="2c3d4h")
    by_value = calculate(
        parse_cards("AhKh"), 4 * parse_range("QQ:0.5,JJ"), board=["2c", "3d", "4h"]
    )
    assert equities(by_value) == equities(by_text)


@pytest.mark.parametrize(
    ("hands", "options", "cause"),
    [
        (["AA", "AA", "AA"], {}, "cannot be dealt together"),
        (["A2+"] * 5, {}, "cannot be dealt together"),
        (["AhKh", "AhQs"], {}, "AhQs cannot be dealt: it needs Ah"),
        (["AA"], {"board": "AcAdAh"}, "AA cannot be dealt"),
        (["AA"], {"board": "2c3c4c", "dead": "2c"}, "2c appears twice"),
        (["AA"], {"board": "2c3c4c5c6c7c"}, "at most five"),
        (["AA"], {"players": 10, "dead": SHORT_DECK}, "too few"),
        (["AA"], {"players": 11}, "2 to 10"),
        (["AA", "KK", "QQ"], {"players": 2}, "do not fit"),
        (["AA"], {"error": 0}, "error"),
        ([np.zeros(1326)], {}, "weights"),
    ],
)
def test_impossible_questions_are_refused(hands, options, cause):
    with pytest.raises(MalformedError, match=cause):
        calculate(*hands, **options)
