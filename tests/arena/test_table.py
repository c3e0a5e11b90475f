"""A table that is stepped, copied, saved and loaded."""

import copy
import json
import pickle

import pytest

from fourbet import FourbetError, IllegalActionError, MalformedError, Rules
from fourbet.arena.dealer import Deal, Table, deals
from fourbet.bots.baselines import Caller, Raiser, RandomBot
from fourbet.errors import StoredFileError
from fourbet.game.view import ActionTaken, HandEnded, HandStarted

STANDARD = Rules.named("standard")
DEAL = Deal(["AhQs", "7h9h"], "2c7d9s3s4c")
COUNTER = """
class Counter:
    '''Raises at every third of its turns, and in every fourth hand.'''
    turns = hands = 0
    def observe(self, event):
        self.hands += type(event).__name__ == "HandEnded"
    def act(self, view):
        self.turns += 1
        return "r" if "r" in view.legal and not (self.turns % 3 and self.hands % 4) else "c"
"""


@pytest.fixture(autouse=True)
def stopped_clock(monkeypatch):
    """On a slow machine, the clock would cut a search short."""
    monkeypatch.setattr("fourbet.solver.search.resolving.thread_time", lambda: 0.0)


def steps(table, count):
    """The events of so many steps, in which the person always calls."""
    return [table.step("c" if table.needs_action else None) for _ in range(count)]


def to_a_turn_after_the_flop(table):
    while not (table.needs_action and table.view().street):
        steps(table, 1)


@pytest.mark.parametrize(("seats", "stack"), [(2, None), (2, 90), (5, 60)])
def test_stepping_plays_the_same_hands_as_play(seats, stack):
    def table():
        return Table(STANDARD, [RandomBot] * seats, 40, stack=stack, seed=3)

    stepped, ends = table(), []
    while not stepped.is_over:
        ends += [event for event in stepped.step() if isinstance(event, HandEnded)]
    assert ends == [(hand.history, hand.board, hand.net) for hand in table().play()]
    assert len(ends) > 3


def test_two_tables_with_one_seed_stepped_in_turn_deal_what_each_would_alone():
    first, second, alone = (Table("standard", [None, "random"], seed=1) for _ in range(3))
    in_turn = [steps(table, 1)[0] for _ in range(50) for table in (first, second)]
    assert in_turn[::2] == in_turn[1::2] == steps(alone, 50)


def test_a_person_is_shown_their_own_cards_and_no_others():
    table = Table("standard", [None, "raise"], stack=100)
    (started,) = table.deal(DEAL)
    assert started == HandStarted(0, table.hand.holes[0], (0, 1), (100, 100))
    assert table.step("call") == [ActionTaken(0, "c", 5)]
    assert (table.player, table.needs_action) == (1, False)
    assert table.step() == [ActionTaken(1, "r", 10)]
    assert table.step("f")[-1] == HandEnded("crf", (), (-10, 10))
    assert (table.player, table.stacks) == (None, [90, 110])


@pytest.mark.parametrize(
    ("history", "call", "cause"),
    [
        ("", lambda table: table.step(), "Give their action"),
        ("", lambda table: table.step("shove"), "not an action"),
        ("", lambda table: table.deal(), "Finish this hand"),
        ("", lambda table: table.play_hand(), "with step"),
        ("", lambda table: next(table.play()), "with step"),
        ("c", lambda table: table.step("c"), "No person is to act"),
        ("crrr", lambda table: table.step("r"), "capped"),
        ("f", lambda table: table.view(), "between hands"),
        ("f", lambda table: table.deal(Deal(["AhQs", "Ah9h"], "2c7d9s3s4c")), "Ah"),
        ("f", lambda table: table.deal(Deal(["AhQs"], "2c7d9s3s4c")), "2 seats"),
        ("f", lambda table: table.deal("AhQs"), "Give a Deal"),
        ("f", lambda table: table.replay(DEAL, "rrrr"), "capped"),
    ],
)
def test_a_wrong_call_changes_nothing(history, call, cause):
    table = Table("standard", [None, "raise"], seed=1)
    table.replay(DEAL, history)
    untouched = copy.copy(table)
    with pytest.raises(FourbetError, match=cause):
        call(table)
    assert steps(table, 12) == steps(untouched, 12)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"bots": "call"}, "list of players"),
        ({"bots": [None]}, "seat 2 to 10"),
        ({"bots": [None, 3]}, "not a bot"),
        ({"bots": [None, "call", "shark"]}, "heads-up only"),
        ({"rules": "omaha"}, "Unknown rules"),
        ({"hands": "many"}, "hands as a whole number"),
        ({"stack": -5}, "stack as 1 or more"),
        ({"seed": 1.5}, "seed as a whole number"),
    ],
)
def test_a_table_that_cannot_be_played_is_refused(arguments, cause):
    with pytest.raises(MalformedError, match=cause):
        Table(**{"rules": "standard", "bots": [None, "call"]} | arguments)


def test_changing_the_hand_that_it_shows_leaves_the_table_alone():
    table = Table("standard", [None, "call"])
    table.step()
    table.hand.act("f")
    assert table.needs_action


def test_a_rebuy_seats_a_player_again():
    table = Table(STANDARD, [Raiser(STANDARD), Caller(STANDARD)], stack=20)
    table.play_hand(DEAL)
    assert table.is_over and table.stacks == [0, 40]
    with pytest.raises(IllegalActionError, match="game is over"):
        table.step()
    table.stacks[0] += 50
    assert table.play_hand().stacks == (40, 50)


@pytest.mark.parametrize(
    ("rules", "bots", "stack", "count"),
    [
        ("standard", [None, "fuzzy", "ring", "random", "equity"], 700, 250),
        ("nus", ["lookahead", None], 900, 60),
        ("handout", [None, "shark"], None, 160),
    ],
)
def test_a_game_goes_on_alike_from_a_copy_a_pickle_or_a_file(tmp_path, rules, bots, stack, count):
    rules = Rules(**vars(Rules.named(rules)) | {"time_limit": 600})
    table = Table(rules, bots, stack=stack, seed=5)
    steps(table, count)
    to_a_turn_after_the_flop(table)
    table.save(tmp_path / "game.json")
    twins = [
        Table.load(tmp_path / "game.json"),
        copy.copy(table),
        pickle.loads(pickle.dumps(table)),
    ]

    def what_follows(table):
        events, learner = steps(table, 25), table.bots[1] or table.bots[0]
        return events, table.stacks, table.hands_left, learner.explain()

    expected = what_follows(table)
    assert [what_follows(twin) for twin in twins] == [expected] * 3
    assert "shark" not in bots or twins[0].bots[1].is_countering


def test_a_bot_in_its_own_process_comes_back_with_what_it_learned(tmp_path):
    (tmp_path / "counter.py").write_text(COUNTER)
    bots, file = [None, tmp_path / "counter.py"], tmp_path / "game.json"
    with Table("standard", bots, seed=2) as table:
        steps(table, 60)
        to_a_turn_after_the_flop(table)
        table.save(file)
        assert "counter" not in file.read_text()
        for wrong in (None, bots[::-1], "call"):
            with pytest.raises(MalformedError, match=r"bots=\[None, your bot\]"):
                Table.load(file, wrong)
        with Table.load(file, bots) as loaded, copy.deepcopy(table) as copied:
            assert steps(loaded, 60) == steps(copied, 60) == steps(table, 60)


def test_a_game_among_bots_is_saved_between_hands_with_its_rebuys(tmp_path):
    table = Table("standard", ["random", "raise"], 9, stack=500, seed=1)
    table.play_hand(next(deals(7, 2)))
    table.stacks[0] += 100
    table.play_hand()
    table.stacks[1] += 30
    table.save(tmp_path / "game.json")
    assert list(Table.load(tmp_path / "game.json").play()) == list(table.play())


def test_a_raise_that_could_not_be_paid_is_heard_again_as_one(tmp_path):
    class Listener(Caller):
        def observe(self, event):
            self.heard = [*getattr(self, "heard", ()), event]

    table = Table("nus", [None, Listener], stack=25)
    table.step()
    assert table.step("r")[0].unpaid_raise
    table.save(tmp_path / "game.json")
    assert Table.load(tmp_path / "game.json", [None, Listener]).bots[1].heard == table.bots[1].heard


def test_a_file_that_is_newer_or_changed_is_refused(tmp_path):
    path = tmp_path / "game.json"
    Table("standard", [None, "call"], stack=100).save(path)
    text = path.read_text()
    assert json.loads(text)["version"] == 1
    for old, new, cause in (('"version": 1', '"version": 2', "newer"), ("100", "900", "damaged")):
        path.write_text(text.replace(old, new))
        with pytest.raises(StoredFileError, match=cause):
            Table.load(path)


def test_a_table_without_a_record_cannot_be_saved(tmp_path):
    with pytest.raises(FourbetError, match="no record"):
        Table("standard", [None, None], recorded=False).save(tmp_path / "game.json")
