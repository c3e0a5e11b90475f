import pytest

from fourbet import Rules
from fourbet.arena.dealer import Table, deals
from fourbet.bots.blueprint import BlueprintBot
from fourbet.bridges.course import checkup
from fourbet.bridges.course.leaks import PlayedDecision, find_leaks
from fourbet.game.actions import FOLD
from fourbet.solver.blueprint import load_blueprint

STUDENT = """
import time

class Student(object):
    def declare_action(self, valid_actions, hole_card, round_state):
        good = hole_card[0][1] in "AKQJ"
        return {action}

    def nothing(self, *arguments):
        pass

    receive_game_start_message = receive_round_start_message = nothing
    receive_street_start_message = receive_game_update_message = nothing
    receive_round_result_message = {result}

def setup_ai():
    return {player}
"""
SOUND = "'raise' if good and round_state['pot']['main']['amount'] == 30 and all(seat['stack'] > 99 for seat in round_state['seats']) else 'call'"  # noqa: E501


@pytest.fixture
def check(cli, tmp_path):
    def run(*options, action=SOUND, result="nothing", player="Student()"):
        path = tmp_path / "student.py"
        path.write_text(STUDENT.format(action=action, result=result, player=player))
        return cli("check", path, "--hands", 4, "--seed", 1, *options)

    return run


def faults_in(run):
    return {found["kind"]: found for found in run.json["findings"] if found["kind"] != "leak"}


def test_a_sound_bot_has_no_faults(check):
    assert "No faults found." in check().out


def test_a_bot_that_always_raises_is_told_of_three_faults(check):
    faults = faults_in(check("--json", action="'raise'"))
    assert faults.keys() == {"illegal-raise", "unaffordable-raise", "ignores-cards"}
    assert "chips left" in faults["unaffordable-raise"]["example"]
    assert all(fault["example"].startswith("holding") for fault in faults.values())


def test_a_folded_free_check_is_shown(check):
    faults = faults_in(check("--json", action="'call' if good else 'fold'"))
    assert faults.keys() == {"folded-free-check"}
    assert faults["folded-free-check"]["example"] == "holding 3h2c, after c"


def test_errors_come_with_a_hand_and_a_traceback(check):
    run = check("--json", result="lambda self, *told: {}['card']", player="RandomPlayer()")
    faults = faults_in(run)
    assert faults.keys() == {"setup", "error"}
    assert "NameError" in faults["setup"]["detail"]
    assert "KeyError: 'card'" in faults["error"]["detail"]
    assert "in the hand" in faults["error"]["example"]


def test_a_bot_that_keeps_timing_out_is_not_waited_for(check):
    run = check("--json", "--time-limit", 0.02, action="time.sleep(1)")
    assert faults_in(run).keys() == {"timeout"}
    assert (run.json["hands"], run.json["complete"]) == (checkup.MAX_TIMEOUTS, False)


def test_a_bot_that_does_not_load_is_told_why(check):
    assert "SyntaxError" in check(action="][").out


def test_random_play_counts_as_ignoring_the_cards(cli):
    assert "ignores-cards" in faults_in(cli("check", "random", "--hands", 2, "--seed", 1, "--json"))


@pytest.mark.parametrize(("spoilt", "habits"), [(False, []), (True, ["Before the flop it folds"])])
def test_a_planted_leak_is_found_and_the_blueprint_has_none(spoilt, habits):
    rules, shuffles = Rules.named("nus"), deals(5, 2)
    blueprint, decisions = BlueprintBot(rules, seed=1), []

    class Spoilt:
        def act(self, view):
            gives_up = spoilt and view.history == "" and min(view.hole).rank >= 12
            decisions.append(PlayedDecision(view, FOLD if gives_up else blueprint.act(view)))
            return decisions[-1].action

    table, hands = Table(rules, [Spoilt(), BlueprintBot(rules, seed=2)], 200), []
    while not table.is_over:
        deal = next(deal for deal in shuffles if table.hands_left % 2 or min(deal.holes[0]) >= 40)
        table.play_hand(deal)
        hands.append((deal, decisions.copy()))
        decisions.clear()
    leaks = find_leaks(load_blueprint(rules), hands)
    assert [leak.habit.rsplit(maxsplit=2)[0] for leak in leaks][:1] == habits
