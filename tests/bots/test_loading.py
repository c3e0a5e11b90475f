"""load_bot gives a bot that is ready for the loop of a Hand."""

import copy
import gc
import pickle

import psutil
import pytest

from fourbet import FourbetError, Hand, Rules
from fourbet.bots.loading import load_bot
from fourbet.bots.parameters import TUNED

COURSE_BOT = """
from pypokerengine.players import BasePokerPlayer

class Player(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        assert hole_card == self.hole and round_state["street"] == self.street
        return "raise" if self.street == "turn" and len(valid_actions) > 2 else "call"
    def receive_game_start_message(self, game_info): pass
    def receive_round_start_message(self, round_count, hole_card, seats): self.hole = hole_card
    def receive_street_start_message(self, street, round_state): self.street = street
    def receive_game_update_message(self, action, round_state): pass
    def receive_round_result_message(self, winners, hand_info, round_state): pass

def setup_ai():
    return Player()
"""
EVERY_THIRD = """
import os
class EveryThird:
    def __init__(self, parameters=None):
        self.turns = (parameters or {}).get("turns", 0)
        open("process", "w").write(str(os.getpid()))
    def act(self, view):
        self.turns += 1
        return "c" if self.turns % 3 else "r"
"""


def against_a_caller(bot, rules, seat):
    hand = Hand(Rules.named(rules), seed=seat)
    while not hand.is_over:
        hand.act(bot.act(hand.view()) if hand.seat == seat else "c")
    return hand.history


def test_a_course_bot_is_told_what_its_views_imply(tmp_path):
    (tmp_path / "team.py").write_text(COURSE_BOT)
    rules = Rules(**vars(Rules.named("nus")) | {"time_limit": 60})
    bot = load_bot(tmp_path / "team.py", rules)
    assert against_a_caller(bot, "nus", 0) == "cc/cc/rc/cc"
    assert against_a_caller(copy.deepcopy(bot), "nus", 1) == "cc/cc/crc/cc"


def test_a_tuned_file_plays_and_its_copies_remember(tmp_path):
    (tmp_path / "third.py").write_text(EVERY_THIRD)
    TUNED.save_json(tmp_path / "tuned.json", {"bot": "third.py", "parameters": {"turns": 1}})
    bot, view = load_bot(tmp_path / "tuned.json"), Hand(Rules()).view()
    assert bot.act(view) == "c"
    for each in (pickle.loads(pickle.dumps(bot)), bot):
        assert [each.act(view) for _ in range(3)] == ["r", "c", "c"]


def test_a_bot_that_is_dropped_ends_its_process(tmp_path):
    (tmp_path / "third.py").write_text(EVERY_THIRD)
    bot = load_bot(tmp_path / "third.py")
    process = psutil.Process(int((tmp_path / "process").read_text()))
    del bot
    gc.collect()
    assert not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"bot": None}, "None is not a bot"),
        ({"bot": int}, "no method act|cannot start"),
        ({"bot": "x" * 300}, "Unknown bot"),
        ({"bot": "~nobodyhere/bot.py"}, "there is no file"),
        ({"bot": "broken.py"}, "broken.py cannot start.*ZeroDivisionError"),
        ({"bot": "shark:mine.safetensors"}, "Put the file first: mine.safetensors:shark"),
        ({"bot": "mine.safetensors:ring"}, "ring does not play on a blueprint"),
        ({"rules": 6}, "Give rules as"),
        ({"seed": "one"}, "seed as a whole number"),
        ({"think_ms": 0}, "think_ms as a number above 0"),
    ],
)
def test_a_wrong_argument_is_explained(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.safetensors").touch()
    (tmp_path / "broken.py").write_text("1 / 0")
    with pytest.raises(FourbetError, match=cause):
        load_bot(**{"bot": "call"} | arguments)
