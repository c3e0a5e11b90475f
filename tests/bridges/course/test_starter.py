"""The searching bot that `fourbet starter` writes."""

import random

import pytest
from pypokerengine.engine.card import Card
from pypokerengine.engine.hand_evaluator import HandEvaluator

from fourbet import Rules
from fourbet.bridges.course import starter
from fourbet.game.tree import root


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_its_showdown_is_the_engines():
    draw, kinds = random.Random(1), set()
    narrow = [card for card in starter.DECK if card[1] in "A2345K"]
    for deck in (starter.DECK, narrow) * 1000:
        cards = draw.sample(deck, 9)
        hands = [(cards[:2], cards[4:]), (cards[2:4], cards[4:])]
        a, b = (starter.showdown_rank(*hand) for hand in hands)
        x, y = (
            HandEvaluator.eval_hand(*([*map(Card.from_str, part)] for part in hand))
            for hand in hands
        )
        if max(x, y) >> 8 < HandEvaluator.STRAIGHTFLASH:
            assert (a > b, a == b) == (x > y, x == y), hands
            kinds.add(a[0])
    assert kinds == set(range(8))


def test_its_betting_is_that_of_the_nus_rules():
    rules, draw = Rules.named("nus"), random.Random(1)
    for _ in range(500):
        node, state = root(rules), starter.State(0, 0, 0, [0.5, 1], [0, 0], 1, False, None)
        while node.seat is not None:
            assert (state.street, state.actor) == (node.street, node.seat)
            assert state.actions() == [action.name.lower() for action, _ in node.choices]
            (action, node), *_ = draw.choices(node.choices, [1, 3, 9][-len(node.choices) :])
            state = state.after(action.name.lower())
        assert state.folder == node.folder
        assert min(state.spent) * rules.big_blind == node.stake


def test_it_beats_a_caller_makes_no_blunder_and_can_be_tuned(cli, tmp_path):
    assert cli("starter").status == 0
    options = ("--rules", "nus", "--seed", 1, "--workers", 1, "--time-limit", 60_000, "--json")
    own, _ = cli("match", "submission", "call", "--hands", 100, *options).json["bots"]
    assert own["mbb_per_hand"] > own["ci95"] and own["errors"] == 0
    short = ("--hands", 40, "--game-hands", 5, "--stack", 130)
    assert cli("match", "submission", "raise", *short, *options).json["bots"][0]["errors"] == 0
    tuned = cli("tune", "submission", "--rounds", 0, "--workers", 1, "--json").json
    assert tuned["parameters"] == starter.CustomPlayer().weights


def test_it_never_replaces_a_students_work(cli, tmp_path):
    (tmp_path / "custom_player.py").write_text("mine")
    assert "your own work" in cli("starter", ".").refusal
    assert (tmp_path / "custom_player.py").read_text() == "mine"
