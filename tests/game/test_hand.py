import dataclasses
import gzip
import json

import pytest

from fourbet import Hand, IllegalActionError, MalformedError, Rules
from fourbet.cards.notation import format_cards
from fourbet.game.betting import Betting, replay

STANDARD = Rules.named("standard")
TINY = Rules.named("standard", small_blind=1)
ROYAL_BOARD, DRY_BOARD = "AsKsQsJsTs", "2c7d9h3s4c"
BEST_FIRST = ["AsAd", "KsKd", "QsQd", "JsJd"]


def play(hand, history):
    for letter in history.replace("/", ""):
        hand.act(letter)
    assert hand.history == history
    return hand


def letters(hand):
    return "".join(action.value for action in hand.legal_actions())


@pytest.mark.parametrize("name", ["nus", "umass"])
def test_hands_recorded_from_the_course(name, course_data):
    with gzip.open(course_data / f"{name}-hands.jsonl.gz") as lines:
        records = [json.loads(line) for line in lines]
    assert len(records) == 2000
    for record in records:
        hand = Hand(Rules.named(name), record["stacks"], record["holes"], record["board"])
        actions = record["history"].replace("/", "")
        for action, offered in zip(actions, record["offered"], strict=True):
            assert letters(hand) == offered, record
            hand.act(action)
        assert hand.net == record["net"], record


@pytest.mark.parametrize(
    ("name", "nodes"),
    [("standard", [8, 70, 630, 5670]), ("nus", [8, 70, 516, 2636]), ("umass", [8, 70, 588, 3376])],
)
def test_heads_up_decision_nodes(name, nodes):
    counts, pending = [0] * 4, [Betting(Rules.named(name))]
    while pending:
        betting = pending.pop()
        counts[betting.street] += betting.seat is not None
        pending += map(betting.after, betting.legal_actions())
    assert counts == nodes


@pytest.mark.parametrize(
    ("stacks", "holes", "board", "history", "net"),
    [
        ([100] * 3, ["2c3d", "4c5d", "6c7d"], ROYAL_BOARD, "cfc/cc/cc/cc", [-1, 1, 0]),
        ([4, 8, 8], BEST_FIRST[:3], DRY_BOARD, "rcrrc", [8, 0, -8]),
        ([3, 5, 7, 100], BEST_FIRST, DRY_BOARD, "rrccc/rc", [9, 1, -3, -7]),
        ([100, 1], BEST_FIRST[:2], DRY_BOARD, "", [1, -1]),
        ([100, 100], BEST_FIRST[:2], DRY_BOARD, "cf", [2, -2]),
    ],
    ids=["odd chip", "side pot", "three side pots", "all-in blind", "folding a free check"],
)
def test_pots(stacks, holes, board, history, net):
    hand = Hand(TINY, stacks, holes, board)
    for letter in history.replace("/", ""):
        hand.act(letter)
    assert hand.net == net


def test_odd_chips_go_one_each_from_the_left_of_the_button():
    holes = ["2c3d", "4c5d", "6c7d", "8c9d"]
    hand = play(Hand(TINY, [9] * 4, holes, ROYAL_BOARD), "cccc/fccc/ccc/ccc")
    assert hand.net == [-2, 1, 1, 0]
    assert play(Hand(TINY, None, holes[:2], ROYAL_BOARD, dead=[1, 0]), "cc/cc/cc/cc").net == [-1, 1]


@pytest.mark.parametrize(
    ("stacks", "history", "seat", "legal", "to_call", "to_raise"),
    [
        ([100, 100], "rrr", 1, "fc", 10, 20),
        ([100, 100], "cc/rrrr", 1, "fc", 10, 20),
        ([100, 100, 23], "ccc/rcr", 0, "fc", 3, 10),  # under half a bet does not reopen
        ([100, 100, 25], "ccc/rcr", 0, "fcr", 5, 15),  # half a bet does
        ([13, 100, 100], "ccc/r", 1, "fcr", 3, 10),  # who has not acted may complete the bet
        ([100, 23, 26, 100], "cccc/rrrc", 0, "fcr", 6, 16),  # short all-ins add up
        ([100, 20], "cc/r", 0, "fc", 10, 20),  # nobody is left to call a raise
        ([100, 17], "r", 1, "fc", 7, 7),
        ([100, 3, 100], "", 2, "fcr", 10, 20),  # a short big blind does not lower the price
    ],
)
def test_what_may_be_done(stacks, history, seat, legal, to_call, to_raise):
    view = play(Hand(STANDARD, stacks, seed=0), history).view()
    assert (view.seat, "".join(view.legal), view.to_call) == (seat, legal, to_call)
    assert "r" not in legal or view.to_raise == to_raise


@pytest.mark.parametrize(("name", "first"), [("standard", 1), ("handout", 0), ("nus", 0)])
def test_who_is_first_after_the_flop(name, first):
    assert play(Hand(Rules.named(name)), "cc/").seat == first


def test_the_handout_allows_four_small_raises_on_every_street():
    hand = play(Hand(Rules.named("handout"), None, BEST_FIRST[:2], DRY_BOARD), "rrrr")
    assert letters(hand) == "fc"
    for letter in "c" + "rrrrc" * 3:
        hand.act(letter)
    assert hand.net == [180, -180]


def test_the_course_folds_a_raise_that_cannot_be_paid():
    hand = Hand(Rules.named("nus"), [39, 100])
    assert (hand.view().legal, hand.view().offered) == (("f", "c"), ("f", "c", "r"))
    assert hand.act("r") == "f"
    assert hand.net == [-10, 10]


def test_twelve_seats():
    rules = dataclasses.replace(STANDARD, max_seats=12)
    hand = play(Hand(rules, [100] * 12, seed=1), "/".join(["c" * 12] * 4))
    assert len({*hand.board, *(card for hole in hand.holes for card in hole)}) == 29
    assert (sum(hand.net), min(hand.net), len(hand.shown())) == (0, -10, 12)


def test_the_cap_lifts_once_two_are_left():
    rules = dataclasses.replace(STANDARD, uncapped_heads_up=True)
    assert letters(play(Hand(rules, [500] * 3), "rrr")) == "fc"
    assert letters(play(Hand(rules, [500] * 3), "rrrf" + "r" * 20)) == "fcr"


@pytest.mark.parametrize(
    ("posts", "first", "history", "net"),
    [
        ({"blinds": [10, 0, 0]}, 1, "ff", [0, 0, 0]),
        ({"blinds": [0, 10, 0]}, 2, "cfc/cc/cc/cc", [0, 10, -10]),
        ({"blinds": [5, 10, 10]}, 2, "cff", [-5, -10, 15]),
        ({"blinds": [5, 10, 10], "dead": [0, 0, 5]}, 2, "ff", [-5, 20, -15]),
        ({"blinds": [5, 10, 10], "dead": [0, 0, 5]}, 2, "ccc/ccc/ccc/ccc", [25, -10, -15]),
    ],
)
def test_missing_and_dead_blinds(posts, first, history, net):
    hand = Hand(STANDARD, None, BEST_FIRST[:3], DRY_BOARD, **posts)
    assert hand.seat == first
    assert play(hand, history).net == net


def test_equal_blinds_keep_their_order():
    rules = Rules(small_blind=10)
    assert Hand(rules, [99] * 3, blinds=[10, 10, 0]).seat == Hand(rules, [99] * 3).seat == 2


def test_an_all_in_runs_out_the_board_and_a_fold_does_not():
    def board_after(history):
        return format_cards(play(Hand(STANDARD, [20, 20], None, DRY_BOARD), history).board)

    assert [board_after(history) for history in ("rc", "cc/rf", "f")] == [DRY_BOARD, "2c7d9h", ""]


def test_umass_shows_ranks_without_suits():
    hand = play(Hand(Rules.named("umass"), None, ["9cAs", "KsKd"], DRY_BOARD), "cc/cc/cc/cc")
    assert [(shown.hole, shown.ranks) for shown in hand.shown()] == [
        (None, (14, 9)),
        (None, (13, 13)),
    ]


def test_a_seed_repeats_a_deal():
    first, again, other = (Hand(STANDARD, holes=["AhQs", None], seed=seed) for seed in (1, 1, 2))
    assert first.holes == again.holes != other.holes
    assert format_cards(other.holes[0]) == "AhQs"


def test_a_refused_action_changes_nothing():
    hand = play(Hand(STANDARD), "rrr")
    before = hand.view()
    with pytest.raises(IllegalActionError, match="preflop betting is capped"):
        hand.act("r")
    with pytest.raises(MalformedError, match="'x' is not an action"):
        hand.act("x")
    with pytest.raises(IllegalActionError, match="not over"):
        _ = hand.net
    assert hand.view() == before
    hand.act(" Fold")
    with pytest.raises(IllegalActionError, match="the hand is over"):
        hand.act("c")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rules": "standard"}, "not a Rules"),
        ({"stacks": [100]}, "2 to 10 players, not 1"),
        ({"stacks": [100] * 11}, "2 to 10 players, not 11"),
        ({"stacks": [100] * 3, "rules": Rules.named("nus")}, "seat 2 players, not 3"),
        ({"stacks": 100}, "as a list"),
        ({"stacks": [100, 0]}, "from 1 up"),
        ({"stacks": [100, 9.5]}, "whole numbers"),
        ({"holes": "AhQs"}, "as a list"),
        ({"holes": ["AhQs"], "stacks": [9, 9]}, "one for each stack"),
        ({"holes": ["AhQs", "Ah2c"]}, "Ah appears twice"),
        ({"holes": ["AhQs", None], "board": "Qs2c3c"}, "Qs appears twice"),
        ({"board": "2c3c4c5c6c7c"}, "at most five"),
        ({"blinds": [5, 20]}, "must be the big blind"),
        ({"dead": [5]}, "dead as 2 whole numbers"),
    ],
)
def test_an_impossible_hand_is_refused(arguments, cause):
    with pytest.raises(MalformedError, match=cause):
        Hand(**{"rules": STANDARD, **arguments})


@pytest.mark.parametrize("typed", ["rc/cr", "rccr", "RC / CR"])
def test_histories_are_read_as_typed(typed):
    assert replay(Betting(STANDARD), typed).history == "rc/cr"


def test_histories_may_end_in_an_all_in():
    assert replay(Betting(STANDARD, [20, 20]), "rc///").seat is None
    assert replay(Betting(Rules.named("nus"), [30, 99]), "cc/r").history == "cc/f"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("rk", "Cannot read 'k'"),
        ("r/c", "Those actions read 'rc/'"),
        ("ccc/c", "Those actions read 'cc/cc/'"),
        ("cc//", "do not end where"),
        ("rrrr", "capped"),
        ("fc", "the hand is over"),
    ],
)
def test_an_impossible_history_is_refused(typed, cause):
    with pytest.raises((MalformedError, IllegalActionError), match=cause):
        replay(Betting(STANDARD), typed)


def test_a_hand_shows_its_state():
    hand = play(Hand(STANDARD, holes=["AhQs", "7h9h"], board=DRY_BOARD[:4] + "9s3s4c"), "rc/r")
    assert repr(hand) == "<Hand AhQs 7h9h on 2c7d9s, history 'rc/r', pot 50, seat 0 to act>"
    hand.act("f")
    assert repr(hand) == "<Hand AhQs 7h9h on 2c7d9s, history 'rc/rf', net [-20, 20]>"


def test_there_is_nothing_to_undo_at_the_start():
    with pytest.raises(IllegalActionError, match="no action to undo"):
        Hand(STANDARD).undo()
