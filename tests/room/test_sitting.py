import copy
import json

import pytest

from fourbet import IllegalActionError, MalformedError
from fourbet.bots.baselines import Caller
from fourbet.bots.catalog import recipe_for
from fourbet.game.view import HandEnded
from fourbet.room.log import HandLog
from fourbet.room.setup import Roster, Setup, new_setup
from fourbet.room.sitting import NEXT, Sitting


def sit(bots, roster=None, rules="standard", watching=False):
    roster = roster or Roster()
    setup = new_setup(roster, rules, bots, watching=watching, big_blinds=100, seed=3)
    return Sitting.open(setup, roster)


@pytest.mark.parametrize(
    ("bot", "moves", "move", "cause"),
    [
        ("call", "", NEXT, "your turn"),
        ("call", "c", "f", "checking is free"),
        ("raise", "cr", "x", "not an action"),
        ("fold", "r", "c", "not your turn"),
    ],
)
def test_a_wrong_move_changes_nothing(arrange, bot, moves, move, cause):
    sitting = arrange([bot], "AsAd KsKd", "2c7d9h3s4c", moves)
    before = copy.deepcopy(sitting.log)
    with pytest.raises((IllegalActionError, MalformedError), match=cause):
        sitting.move(move)
    assert sitting.log == before


def test_a_capped_pot_cannot_be_raised(arrange):
    with pytest.raises(IllegalActionError, match="cannot raise"):
        arrange(["raise"], "AsAd KsKd", "2c7d9h3s4c", "crr")


@pytest.mark.parametrize(
    ("bots", "rules", "cause"),
    [
        ([], "standard", "seat"),
        (["call"] * 10, "standard", "seat"),
        (["call"] * 2, "nus", "seat"),
        (["shark", "call"], "standard", "heads-up only"),
        ([__file__], "standard", "no bot"),
        (["call"], "umass", "No table plays"),
    ],
)
def test_a_table_that_cannot_be_played_is_refused(bots, rules, cause):
    with pytest.raises(MalformedError, match=cause):
        sit(bots, rules=rules)


def test_the_blinds_move_on_and_chips_carry_over_but_for_rebuys(random_play):
    ends = [log for _, log in random_play(["raise", "random"], 30, big_blinds=5) if log.is_over]
    assert [log.players[0] for log in ends] == [0, 1, 2] * 10
    assert any(sum(log.rebuys) for log in ends) and min(min(log.stacks) for log in ends) > 10
    for player in range(3):
        bought = sum(log.by_player(log.rebuys)[player] for log in ends)
        *earlier, won = (log.by_player(log.net)[player] for log in ends)
        last = ends[-1]
        assert last.by_player(last.stacks)[player] == 50 + bought + sum(earlier)
        assert last.by_player(last.winnings_so_far)[player] == sum(earlier) + won


def test_a_watched_game_takes_one_action_a_step():
    sitting = sit(["call", "call", "call"], watching=True)
    for made in range(12):
        assert sitting.log.moves == "c" * made
        sitting.move(NEXT)
    assert sitting.log.is_over
    with pytest.raises(IllegalActionError):
        sitting.move("c")


def test_a_game_comes_back_whole_from_json(random_play):
    for setup, log in random_play(["random", "random"], 3):
        stored = json.loads(json.dumps([setup.to_json(), log.to_json()]))
        assert Setup.from_json(stored[0]) == setup
        assert HandLog.from_json(stored[1], log.thoughts) == log


def test_a_bot_that_sits_down_again_hears_what_it_would_have_heard():
    heard = []

    class Listener(Caller):
        def observe(self, event):
            heard.append(event)

    roster, past = Roster([recipe_for(Listener)]), []
    sitting = sit(["Listener"], roster)
    while len(past) < 3:
        if sitting.log.is_over:
            past.append(sitting.log)
        sitting.move(NEXT if sitting.log.is_over else "c")
    resumed = Sitting(sitting.setup, roster, copy.deepcopy(sitting.log), lambda count: past)
    sitting.move("r")
    unbroken, heard[:] = heard.copy(), []
    resumed.move("r")
    assert heard == unbroken and sum(isinstance(event, HandEnded) for event in heard) == 3


def test_a_bot_that_fails_is_folded_and_its_fault_is_logged(caplog):
    class Broken:
        def act(self, view):
            raise ValueError("a slip")

    sitting = sit(["Broken"], Roster([recipe_for(Broken)]))
    sitting.move("r")
    assert (sitting.log.moves, sitting.log.thoughts) == ("rf", [None, {"failed": True}])
    assert "a slip" in caplog.text
