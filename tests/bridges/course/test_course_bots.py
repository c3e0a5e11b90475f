"""Course bots as students hand them in: oddly packed, and badly behaved."""

import dataclasses
import sys
import textwrap
import zipfile

import pytest

from fourbet import FourbetError, Rules
from fourbet.arena.match import play_match
from fourbet.bots.catalog import recipe_for
from fourbet.bridges.course import player
from fourbet.game.actions import CALL, FOLD, RAISE

TEMPLATE = """
import os, sys, time
from pypokerengine.players import BasePokerPlayer
{top}
class Student(BasePokerPlayer):
    def __init__(self):
        self.turns = 0
    def declare_action(self, valid_actions, hole_card, round_state):
        self.turns += 1
{act}
    def receive_game_start_message(self, game_info): pass
    def receive_round_start_message(self, round_count, hole_card, seats): pass
    def receive_street_start_message(self, street, round_state): pass
    def receive_game_update_message(self, action, round_state): pass
    def receive_round_result_message(self, winners, hand_info, round_state):
{result}
{bottom}
"""
FOREVER = "while True:\n    try:\n        while True: time.sleep(9)\n    except: pass"
QUICK = dataclasses.replace(Rules.named("nus"), time_limit=0.1)


def source(act="return 'call'", result="pass", top="", bottom=""):
    act, result = (textwrap.indent(code, 8 * " ") for code in (act, result))
    return TEMPLATE.format(act=act, result=result, top=top, bottom=bottom)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def tally_of(path, hands=4, rules="nus"):
    result = play_match([recipe_for(str(path)), "call"], rules, hands=hands, raw=True)
    assert result.hands == hands
    return result.bots[0].tally


@pytest.fixture
def student(tmp_path):
    return lambda **parts: write(tmp_path, {"student.py": source(**parts)}) / "student.py"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(player, "NOTICE_SECONDS", 0.1)
    monkeypatch.setattr(player, "GRACE_SECONDS", 0.2)
    monkeypatch.setattr(player, "LOAD_SECONDS", 1.0)


@pytest.mark.parametrize(
    "parts",
    [
        {"act": "print('x' * 10**5); os.write(1, b'{}\\n'); return 'call'"},
        {"act": "return type('str_', (str,), {})('call')"},
        {"act": "return 'fold' if sys.stdin.read() else 'call'"},
        {"act": "assert self.uuid in str(round_state['seats']); return 'call'"},
        {"act": "assert 9000 < round_state['seats'][0]['stack'] <= 10000; return 'call'"},
        {"bottom": "def setup_ai(): return RandomPlayer()"},
        {"bottom": "def setup_ai(): Student()"},
        {"top": "class Sparring(BasePokerPlayer):\n    def declare_action(*a): return 'fold'"},
    ],
)
def test_harmless_habits_are_no_faults(student, parts):
    tally = tally_of(student(**parts))
    assert (tally.share(CALL), tally.faults) == (1, [])


@pytest.mark.parametrize(
    ("act", "kept"),
    [
        ("return 'call', 20", "returned ('call', 20)"),
        ("pass", "returned None"),
        ("return 'Call'", "returned 'Call'"),
        ("return 1 / 0", 'student.py", line 10, in declare_action'),
        ("sys.exit(3)", "SystemExit: 3"),
        ("os._exit(7)", "ended with status 7"),
    ],
)
def test_a_failed_action_is_a_counted_fold(student, act, kept):
    tally = tally_of(student(act=act))
    assert (tally.actions, tally.errors, tally.timeouts) == ({FOLD: 4}, 4, 0)
    assert kept in tally.faults[0].detail


def test_an_overrun_is_a_fold_that_spares_the_bots_memory(student):
    tally = tally_of(student(act="if self.turns == 1: time.sleep(5)\nreturn 'call'"), rules=QUICK)
    assert (tally.timeouts, tally.actions[FOLD], tally.errors) == (1, 1, 0)
    assert "time.sleep(5)" in tally.faults[0].detail


def test_a_bot_that_will_not_stop_is_replaced_and_briefed(student, impatient):
    stall = "if round_state['round_count'] == 2:\n" + textwrap.indent(FOREVER, "    ")
    tally = tally_of(student(act=f"{stall}\nreturn self.uuid and 'call'"), rules=QUICK)
    assert (tally.timeouts, tally.errors, tally.actions) == (1, 0, {FOLD: 1, CALL: 12})


def test_a_notice_that_always_hangs_is_given_up(student, impatient):
    tally = tally_of(student(result=FOREVER), hands=6)
    assert (tally.timeouts, tally.share(CALL)) == (player.STRIKES, 1)


def test_a_failed_notice_is_counted_and_costs_no_fold(student):
    tally = tally_of(student(result="raise KeyError('card')"))
    assert (tally.errors, tally.share(CALL)) == (4, 1)


def test_a_process_stuck_while_loading_is_replaced(student, impatient):
    top = "if not os.path.exists('tried'):\n    open('tried', 'w').close()\n    time.sleep(60)"
    assert tally_of(student(top=top)).share(CALL) == 1


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"top": "print 'two'"}, r"student\.py, line 4 .* Python 2\. Give --python"),
        ({"top": "import extra_lib"}, "Install extra_lib"),
        ({"top": "os._exit(3)"}, "status 3 while loading"),
        ({"bottom": "def setup_ai(): return Student(open('weights'))"}, r"setup_ai\(\) fails"),
        ({"bottom": "class A(Student): pass\nclass B(Student): pass\ndel Student"}, "bots: A, B"),
    ],
)
def test_a_bot_that_does_not_load_is_refused(student, parts, message):
    with pytest.raises(FourbetError, match=message):
        tally_of(student(**parts))


def test_an_illegal_raise_is_told_in_the_courses_words(student):
    result = play_match([student(act="return 'raise'"), "raise"], "nus", hands=1, raw=True)
    assert "Choose from valid_actions" in result.bots[0].tally.faults[0].detail


def test_a_seed_repeats_a_bots_own_chance(student):
    draws = "random, random.Random(), random.SystemRandom(), numpy.random.default_rng()"
    act = f"import numpy\nrandom.seed()\nraise ValueError([r.random() for r in ({draws})])"
    bot = student(top="import random", act=act)
    rules = dataclasses.replace(QUICK, time_limit=60)
    first, again = (tally_of(bot, hands=2, rules=rules).faults for _ in range(2))
    assert first == again and len(first) == 2 and "ValueError" in first[0].detail


def test_bots_keep_their_own_modules_data_and_engine(tmp_path):
    bot = source(top="import utils, pypokerengine", act="return utils.MOVE or pypokerengine.MOVE")
    utils = "MOVE = open('move.txt').read()"
    first = write(tmp_path / "a", {"bot.py": bot, "utils.py": utils, "move.txt": "call"})
    engine = {
        "pypokerengine/__init__.py": "MOVE = 'fold'",
        "pypokerengine/players.py": "class BasePokerPlayer:\n  def declare_action(self): pass",
    }
    second = write(tmp_path / "b", {"bot.py": bot, "utils.py": utils, "move.txt": "", **engine})
    result = play_match([recipe_for(str(first)), recipe_for(str(second))], "nus", hands=4)
    assert [set(bot.tally.actions) for bot in result.bots] == [{CALL}, {FOLD}]
    assert not any(bot.tally.faults for bot in result.bots)


@pytest.mark.parametrize(
    "top",
    [
        "MOVE = open('move.txt').read()",
        "MOVE = open('submission/move.txt').read()",
        "from submission.helper import MOVE",
        "from .helper import MOVE",
    ],
)
def test_a_zip_is_searched_for_the_bot_that_the_course_asks_for(tmp_path, top):
    with zipfile.ZipFile(tmp_path / "team.zip", "w") as archive:
        archive.writestr("team/submission/custom_player.py", source(top=top, act="return MOVE"))
        archive.writestr("team/submission/helper.py", "MOVE = 'raise'")
        archive.writestr("team/submission/move.txt", "raise")
        archive.writestr("team/sparring.py", source(bottom="def setup_ai(): return Student()"))
    assert tally_of(tmp_path / "team.zip", hands=1).share(RAISE) == 1


def test_a_class_may_be_named_and_must_be_when_there_is_doubt(tmp_path):
    other = source(act="return 'raise'").replace("Student", "Other")
    write(tmp_path, {"one.py": source(), "two.py": other})
    assert tally_of(f"{tmp_path}:Other", hands=1).share(RAISE) == 1
    with pytest.raises(
        FourbetError, match=r"one\.py, two\.py\. .*name the class, as in .*:Student"
    ):
        recipe_for(str(tmp_path))
    with pytest.raises(FourbetError, match="has no class Third"):
        recipe_for(f"{tmp_path}:Third")


def test_a_file_may_have_any_name_and_windows_line_ends(tmp_path):
    path = tmp_path / "my bot.v2.py"
    path.write_text(source(), "utf-8-sig", newline="\r\n")
    assert tally_of(path).share(CALL) == 1


def test_a_missing_engine_names_the_extra(student, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypokerengine", None)
    with pytest.raises(FourbetError, match="extra 'course'"):
        recipe_for(str(student()))


def test_a_missing_interpreter_is_refused(student):
    with pytest.raises(FourbetError, match="Check --python"):
        recipe_for(str(student()), python="no-such-python")


def test_a_python_2_bot_meets_a_python_3_bot(cli, tmp_path, old_python):
    old = source(act="print 'thinking'\nreturn 'call' if 1 / 2 == 0 else 'fold'")
    write(tmp_path, {"old.py": old, "new.py": source(act="return f'call'")})
    options = ("--python", old_python("2.7"), "--hands", 4, "--raw", "--workers", 1, "--json")
    run = cli("match", tmp_path / "old.py", tmp_path / "new.py", *options)
    assert [(bot["call"], bot["errors"]) for bot in run.json["bots"]] == [(1, 0), (1, 0)]
    assert "old.py:Student under Python 2.7" in run.err
    assert "new.py:Student under Python 3" in run.err


def test_a_course_bot_sits_at_a_larger_table(student):
    bot = recipe_for(str(student(result="assert winners and len(round_state['seats']) == 3")))
    result = play_match([bot, "random", "raise"], hands=90, stack=200)
    assert (result.bots[0].tally.share(CALL), result.bots[0].tally.faults) == (1, [])
