"""Drills: which spots are dealt, how they are graded, and when missed ones return."""

import json
import random
from collections import Counter

import pytest

from fourbet import Hand, MalformedError
from fourbet.bots.blueprint import BlueprintBot
from fourbet.coaching.drills import DrillSpot, deal_spot
from fourbet.coaching.progress import Progress
from fourbet.coaching.topics import RULES, Topic, read_topic
from fourbet.game.actions import CALL, FOLD, RAISE
from fourbet.game.situations import Situation, occasion_of

PREFLOP_SIX = Topic(6, street=0)
ACES = DrillSpot("AsAh", "", "", 6)


def test_spots_are_dealt_as_often_as_they_arise_in_play():
    def kind(view):
        return view.street, view.to_call > 0

    bot, arisen, rng = BlueprintBot(RULES), Counter(), random.Random(1)
    for seed in range(1500):
        hand = Hand(RULES, [1000] * 3, seed=seed)
        while not hand.is_over:
            view = hand.view()
            arisen[kind(view)] += view.seat == 1
            hand.act(bot.act(view))
    dealt = Counter(kind(deal_spot(Topic(3, seat=1), rng).view()) for _ in range(400))
    for each, count in arisen.items():
        share = count / arisen.total()
        assert dealt[each] / 400 == pytest.approx(share, abs=4 * (share / 400) ** 0.5 + 0.005)


@pytest.mark.parametrize(
    "key",
    [
        "6:preflop:in-the-big-blind:facing-steal",
        "9:preflop:in-late-position:limped",
        "2:turn:in-position:continuation",
    ],
)
def test_a_leak_deals_only_its_own_spots(key):
    topic = read_topic(leak=key)
    view = deal_spot(topic, random.Random(2)).view()
    assert topic.leak_key == key and (len(view.stacks), view.street) == (topic.seats, topic.street)
    assert occasion_of(view) == (topic.stance, topic.situation)


def test_a_spot_that_never_arises_is_refused(monkeypatch):
    monkeypatch.setattr("fourbet.coaching.drills._MAX_HANDS", 200)
    with pytest.raises(MalformedError, match="almost never"):
        deal_spot(Topic(6, None, 0, "in the big blind", Situation.STEAL), random.Random(0))


@pytest.mark.parametrize(
    ("seats", "typed", "seat"),
    [(6, "btn", 5), (6, "Big Blind", 1), (9, "UTG+1", 3), (6, "cut-off", 4), (2, "button", 0)],
)
def test_positions_are_read_as_players_write_them(seats, typed, seat):
    assert read_topic(seats, typed, "Pre-flop") == Topic(seats, seat, 0)


def test_a_missed_spot_returns_until_it_is_right_twice():
    progress, returns = Progress(), []
    verdict = progress.answer(PREFLOP_SIX, ACES, FOLD)
    assert not verdict["right"] and verdict["best"] == "raise" and verdict["cost"] > 1
    for _ in range(20):
        question = progress.next_question(PREFLOP_SIX, seed=1)
        assert progress.next_question(Topic(2, street=0), seed=1) != ACES
        if question == ACES:
            returns.append(progress.answered)
            assert progress.answer(PREFLOP_SIX, ACES, RAISE)["right"]
        else:
            progress.scores[PREFLOP_SIX.title].answered += 1
        progress = Progress.from_json(json.loads(json.dumps(progress.to_json())))
    assert returns == [4, 17] and not progress.missed


def test_an_action_that_champion_mixes_in_is_no_mistake(monkeypatch):
    said = {
        "mix": {"fold": 0, "call": 0.2, "raise": 0.8},
        "values": {"fold": 0, "call": 1, "raise": 2},
    }
    monkeypatch.setattr("fourbet.bots.champion.Champion.analyse", lambda *_, **__: said)
    mixed, never = (Progress().answer(PREFLOP_SIX, ACES, action) for action in (CALL, FOLD))
    assert (mixed["right"], mixed["cost"], mixed["best"]) == (True, 0, "call")
    assert (never["right"], never["cost"], never["best"]) == (False, pytest.approx(1.8), "raise")


def test_the_terminal_grades_each_answer_and_keeps_the_score(cli, tmp_path):
    kept = tmp_path / "mine.json"
    options = ("drill", "--seats", 3, "--position", "BB", "--street", "flop", "--progress", kept)
    first = cli(*options, "--seed", 1, "--spots", 2, stdin="x\nc\nc\n")
    assert first.status == 0 and "Type " in first.out and "Spot 2" in first.out
    assert first.out.count("big blind\n") == 2 and "of the time" in first.out
    assert " of 3 right" in cli(*options, stdin="c\nq\n").out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--seats", 11), "2 to 10"),
        (("--seats", 3, "--position", "CO"), "SB, BB, BTN"),
        (("--street", "fifth"), "no street"),
        (("--leak", "6:flop:in-position:steal"), "names no leak"),
        (("--leak", "x", "--seats", 2), "alone"),
        (("--progress", "notes.json"), "notes.json"),
    ],
)
def test_a_bad_drill_is_refused(cli, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    (notes := tmp_path / "notes.json").write_text('{"mine": 1}')
    assert cause in cli("drill", *options).refusal and notes.read_text() == '{"mine": 1}'
