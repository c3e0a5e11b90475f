import gc
import itertools
import math

import numpy as np
import pytest

from fourbet.bots.champion import Champion
from fourbet.bots.spot import view_of
from fourbet.cards.holes import hole_index, holes_without
from fourbet.errors import MalformedError
from fourbet.game.rules import RULE_SETS
from fourbet.solver.book.resolving import resolved_values
from fourbet.solver.playouts import playout_values

STANDARD = RULE_SETS["standard"]


@pytest.fixture
def champion(monkeypatch):
    monkeypatch.setattr("fourbet.solver.search.resolving.thread_time", lambda: 0.0)
    return Champion(STANDARD)


@pytest.mark.parametrize(
    ("board", "history"),
    [("", "r"), ("Qh9h4c", "rc/cr"), ("Qh9h4c7s", "rc/crc/cr"), ("Qh9h4c7s2d", "rc/crc/crc/cr")],
)
def test_it_explains_a_strong_hand_and_a_weak_one(champion, board, history):
    strong, weak = (
        champion.analyse(view_of(STANDARD, hole, board, history)) for hole in ("QsQd", "3c2s")
    )
    assert strong["mix"]["fold"] == 0 == strong["values"]["fold"]
    assert strong["values"]["call"] > 2 > weak["values"]["call"]
    assert sum(strong["range"].values()) == pytest.approx(1)
    assert weak["range"]["KQo"] > 2 * weak["range"]["72o"]


def test_what_it_plays_is_worth_most(champion):
    for hole in ("AhKh", "Ts8s", "9c8d", "5d5c", "Jc3d", "AsQd"):
        said = champion.analyse(view_of(STANDARD, hole, "Qh9h4c7s", "rc/crc/cr"))
        played = sum(said["mix"][name] * value for name, value in said["values"].items())
        assert played > max(said["values"].values()) - 0.05


def test_the_nuts_are_worth_the_pot_where_the_betting_is_capped(champion):
    view = view_of(STANDARD, "AsKs", "QsJsTs4d2c", "rc/rc/rc/rrrr")
    assert champion.analyse(view)["values"] == {"fold": 0, "call": pytest.approx(view.pot / 10)}


def test_play_outs_and_a_new_solve_agree_with_the_search_on_what_a_line_is_worth(champion):
    """Calling on the flop is worth the mean, over the turn cards, of what follows."""
    flop, resolver = view_of(STANDARD, "Qs8d", "Qh9h4c", "rc/cr"), champion.resolver
    ranges, hole = resolver.ranges(flop.board, flop.history), hole_index(flop.hole)
    opposing, spot = ranges[0], (flop.board, flop.history)
    by_play_outs = playout_values(resolver.blueprint, hole, *spot, opposing, resolver)[1]
    by_solving = resolved_values(STANDARD, *spot, ranges[list(resolver.seats)])[hole, 1]
    following, weights = [], []
    for card in sorted(set(range(52)) - {*flop.hole, *flop.board}):
        turn = champion.resolver.search((*flop.board, card), "rc/crc/")
        following.append(turn.values("")[hole] @ turn.policy("")[hole])
        weights.append(opposing @ holes_without([card, *flop.hole]))
    by_searching = np.average(following, weights=weights)
    assert [by_play_outs, by_solving] == pytest.approx([by_searching] * 2, abs=0.2)


def test_the_clock_cuts_a_search_short_and_the_strategy_is_what_was_played(monkeypatch):
    champion, view = Champion(STANDARD), view_of(STANDARD, "Ts8s", "Qh9h4c7s", "rc/crc/")
    ticks = itertools.count(step=0.03)  # a third batch would end at 90 ms
    monkeypatch.setattr("fourbet.solver.search.resolving.thread_time", lambda: next(ticks))
    champion.act(view)
    said = champion.explain()
    assert said["search"] == "50 iterations on the turn"
    for other in ("2c3c4c5c", "2d3d4d5d", "2h3h4h5h"):
        champion.mix(view_of(STANDARD, "Ts8s", other, "rc/crc/"))
    stated = champion.strategy(view.board, [view.history]).probabilities[0, hole_index(view.hole)]
    assert stated.tolist() == pytest.approx(list(said["mix"].values()))


def test_a_turn_with_two_flush_draws_gets_fewer_iterations(champion):
    one, two = (view_of(STANDARD, "Ts8s", board, "rc/crc/") for board in ("Qh9h4c7s", "Qh9h4c7c"))
    assert champion.analyse(one)["search"] == "150 iterations on the turn"
    assert champion.analyse(two)["search"] == "100 iterations on the turn"


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_a_decision_leaves_the_garbage_collector_as_it_was(champion, switch):
    switch()
    champion.act(view_of(STANDARD, "Ts8s"))
    is_collecting = gc.isenabled()
    gc.enable()
    assert is_collecting == (switch is gc.enable)


def test_advice_is_not_hurried_by_the_clock(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr("fourbet.solver.search.resolving.thread_time", lambda: next(ticks))
    said = Champion(STANDARD).analyse(view_of(STANDARD, "Ts8s", "Qh9h4c7s2d", "rc/crc/cc/"))
    assert said["search"] == "200 iterations on the river"


@pytest.mark.parametrize(
    ("hole", "board", "history"),
    [
        ("7s7d", "2d6h3s4sKh", "rrc/rc/rrc/cr"),
        ("5sQh", "QcAhQd7c9d", "crc/rc/rrc/crrr"),
        ("6h6c", "6d8s5h4d4c", "crc/crc/rrrrc/r"),
        ("AcKs", "Qs4s4d", "crrc/rr"),
        ("AdAs", "JsJh2d4d", "rrc/crc/rrr"),
        ("KhQs", "Js5hQh7cAh", "cc/rrc/crc/r"),
    ],
)
def test_advice_agrees_with_itself_on_unusual_lines(champion, hole, board, history):
    said = champion.analyse(view_of(STANDARD, hole, board, history))
    favoured = max(said["values"], key=said["mix"].get)
    assert said["values"][favoured] > max(said["values"].values()) - 0.1


def test_advice_mends_an_unconverged_search_but_an_explanation_shows_the_play(champion):
    view = view_of(STANDARD, "QcAd", "4cAs3c9s2h", "crrrc/rrrc/rrc/rrr")
    advice = champion.analyse(view)
    assert advice["mix"]["fold"] > 0.95 and advice["values"]["call"] < -1
    assert "new search" in advice["search"]
    champion.act(view)
    played = list(champion.explain()["mix"].values())
    assert played == pytest.approx(champion.mix(view)) and played[0] < 0.9


@pytest.mark.parametrize(
    ("board", "history"), [("Qh9h4c7s", "rc/crc/cr"), ("Qh9h4c7s2d", "rc/crc/crc/r")]
)
def test_a_search_from_a_usual_decision_agrees_with_that_of_its_street(champion, board, history):
    view, resolver = view_of(STANDARD, "Ts9s", board, history), champion.resolver
    path, held = history.split("/")[-1], resolver.ranges(view.board, history)[view.seat]
    calling, again = (
        np.average(search(view.board, history).values(path)[:, 1], weights=held)
        for search in (resolver.search, resolver.search_again)
    )
    assert again == pytest.approx(calling, abs=0.1)


@pytest.mark.parametrize(("history", "is_rare"), [("r", False), ("c", True), ("cr", False)])
def test_it_says_when_the_opponents_line_is_rare(champion, history, is_rare):
    said = champion.analyse(view_of(STANDARD, "AsKd", "", history))
    assert said["rare_line"] is is_rare and ("caveat" in said) is is_rare


@pytest.mark.parametrize("think_ms", [0, -5, math.inf, math.nan])
def test_a_thinking_time_must_make_sense(think_ms):
    with pytest.raises(MalformedError, match="thinking time"):
        Champion(STANDARD, think_ms=think_ms)


def test_advice_says_why_it_calls_in_a_wild_pot():
    view = view_of(STANDARD, "AhQd", "Qs8c3d2h", "rrrccccc/cccccc/rrrr", seats=6)
    said = Champion(STANDARD).analyse(view)
    assert said["mix"]["call"] > 0.9 and said["values"]["call"] < 0
    assert "this wild" in said["caveat"]
