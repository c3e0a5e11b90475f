"""Real forms that are easy to misread. The PHH values are PokerKit's."""

import os
import random
import sys
from collections import Counter
from pathlib import Path

import pytest
from pokerkit import Automation, FixedLimitTexasHoldem, HandHistory, Mode

from fourbet.histories.reading import Tally, read_hands
from fourbet.histories.statistics import player_statistics
from fourbet.histories.writing import open_log

AWKWARD = Path(__file__).parents[1] / "data" / "awkward"

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def text_of(name, *changes):
    text = (AWKWARD / name).read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def totals(hands):
    return len(hands), {row["name"]: row["net"] for row in player_statistics(hands)}


@pytest.fixture
def check(tmp_path):
    """Compare the hands' totals, and again after each conversion, with what is right."""

    def compare(hands, count, nets):
        assert totals(hands) == (count, nets)
        for name in ("out.phhs", "out.log"):
            with open_log(tmp_path / name) as write:
                for hand in hands:
                    write(hand)
            back = list(read_hands([tmp_path / name]))
            assert totals(back) == (count, nets)
            assert [hand.identity for hand in back] == [hand.identity for hand in hands]

    return compare


@pytest.mark.parametrize(
    ("files", "count", "nets"),
    [
        ("dup-a.log dup-b.log dup-a.log", 4, {"ann": 0, "bo": 0}),
        ("two-walks.phhs two-walks.phhs", 3, {"Ann": 1, "Bo": -1}),
        ("headings.phhs", 3, {"Ann": 3, "Bo": -3}),
        ("stars-cash-out-winner.txt", 1, {"Ann": 1.66, "Bo": -3}),
        ("stars-three-brackets.txt", 1, {"P#02": 0.9, "P#01": -1}),
        ("short-ante-trim.phh", 1, {"Ann": 5, "Bo": -7, "Cy": 2}),
        ("hide-known.phh", 1, {"Ann": -2, "Bo": 2}),
        ("one-card-at-a-time.phh", 1, {"Ann": 2, "Bo": -2}),
        ("unknown-flop.phh", 1, {"Ann": 2, "Bo": -2}),
        ("walk-winnings.phh", 1, {"Ann": 1, "Bo": -1}),
        ("antes-only.phh", 1, {"Ann": 1, "Bo": -1}),
    ],
)
def test_the_money_is_right(files, count, nets, check):
    check(list(read_hands(AWKWARD / name for name in files.split())), count, nets)


@pytest.mark.parametrize(
    ("changes", "nets"),
    [
        (
            [
                ("Ann cashed out the hand for $4.66", "Ann collected $5.75 from pot\nBo cashed"),
                ("Bo cashed", "Bo cashed out the hand for $1.03"),
                (" (pot not awarded as player cashed out)", ""),
            ],
            {"Ann": 2.75, "Bo": -1.97},
        ),
        (
            [("*** SUMMARY", "Bo cashed out the hand for $1.03\n*** SUMMARY")],
            {"Ann": 1.66, "Bo": -1.97},
        ),
    ],
)
def test_a_loser_may_cash_out_too(changes, nets, read, check):
    check(read(text_of("stars-cash-out-winner.txt", *changes))[0], 1, nets)


@pytest.mark.parametrize(
    "heading", ["[[hands]]", "[day.{}]", "['a]{}']", "[_{}]", "[é {}]", "[{}]\nn = '''\n[x]\n'''"]
)
def test_any_heading_starts_a_hand(heading, read):
    hand = text_of("walk-winnings.phh")
    hands, tally = read("".join(f"{heading.format(number)}\n{hand}" for number in range(3)))
    assert (len(hands), tally) == (3, Tally(hands=3))


def test_a_users_table_is_no_hand(read):
    assert read(text_of("walk-winnings.phh") + "[_notes]\nby = 'Ann'")[1] == Tally(hands=1)


def test_like_hands_differ_by_their_date_or_stakes(tmp_path):
    hand = text_of("antes-only.phh") + "hand = 1\nyear = 2026\nmonth = 1\n"
    for place, rest in enumerate(["day = 1", "day = 2", "day = 2\ncurrency_symbol = '€'"]):
        (tmp_path / f"{place}.phh").write_text(hand + rest, "utf-8")
    assert len(list(read_hands([tmp_path]))) == 3


def test_players_without_names_stay_apart(read):
    hands, _ = read(text_of("walk-winnings.phh", ("['Ann', 'Bo']", "['', '']")))
    rows = [(row["name"], row["anonymous"], row["net"]) for row in player_statistics(hands)]
    assert rows == [("p1", True, 1), ("p2", True, -1)]


def test_an_unknown_board_needs_a_result(read, check):
    text = text_of("one-card-at-a-time.phh", ("db 4c", "db ??"))
    assert "board is not known" in read(text)[1].rejected[0].reason
    hands, _ = read(text + "finishing_stacks = [98, 102]")
    assert not hands[0].board_is_known
    check(hands, 1, {"Ann": -2, "Bo": 2})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (text_of("stars-run-twice.txt"), "run twice"),
        (text_of("exponent.phh"), "over the limit of 1,000,000,000,000,000"),
        (text_of("stars-cash-out-winner.txt", ("for $4.66", "early")), "cashed out"),
        (text_of("hide-known.phh", ("????", "??Ad"), ("4c", "Ac")), "without showing both"),
        (text_of("one-card-at-a-time.phh", ("sm AsAd", "sm AsAc")), "one pair of hole cards"),
        ("STATE:0:rrrrf:AsAd|7c2d:40|-40:a|b", "a cannot raise: the preflop betting is capped"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_is_rejected_with_its_reason(text, reason, read):
    hands, tally = read(text)
    assert not hands
    assert reason in tally.rejected[0].reason


def pokerkit_hand(chance):
    """Random play with antes, some of them short. Returns its text and each player's net."""
    seats, trimming = chance.randint(2, 4), chance.random() < 0.5
    automations = set(Automation) - {Automation.HOLE_DEALING, Automation.BOARD_DEALING}
    blinds = chance.choice([(12, 24), 0])
    game = FixedLimitTexasHoldem(
        tuple(automations), trimming, 36, blinds, 24, 48, mode=Mode.CASH_GAME
    )
    stacks = [chance.choice([12, 24, 2400, 2400]) for _ in range(seats - 2)] + [2400, 2400]
    state = game(stacks[::-1], seats)
    deck = chance.sample([rank + suit for rank in "23456789TJQKA" for suit in "cdhs"], 52)
    while state.status:
        if state.can_deal_hole():
            state.deal_hole(deck.pop())
        elif state.can_deal_board():
            state.deal_board("".join(deck.pop() for _ in range(state.board_dealing_count)))
        elif state.can_complete_bet_or_raise_to() and chance.random() < 0.3:
            state.complete_bet_or_raise_to()
        elif state.checking_or_calling_amount and chance.random() < 0.3:
            state.fold()
        else:
            state.check_or_call()
    nets = {f"p{place}": net for place, net in enumerate(state.payoffs, start=1)}
    return HandHistory.from_game_state(game, state, ante_trimming_status=trimming).dumps(), nets


def test_what_pokerkit_writes_is_read_as_pokerkit_pays_it(read, nets):
    chance, kinds = random.Random(1), Counter()
    for _ in range(60):
        text, expected = pokerkit_hand(chance)
        hands, tally = read(text)
        assert [*map(nets, hands)] == [expected], (text, tally)
        kinds[hands[0].seating.trims_antes, any(hands[0].seating.blinds)] += 1
    assert len(kinds) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="links need rights there")
def test_nothing_in_a_folder_is_left_out_in_silence(tmp_path, monkeypatch):
    (top := tmp_path / "top").mkdir()
    (top / "locked").mkdir()
    (top / "loop").symlink_to(top)
    (top / "broken").symlink_to(tmp_path / "gone")
    (tmp_path / "far").mkdir()
    (tmp_path / "far" / "a.log").write_text(text_of("dup-a.log"))
    (top / "linked").symlink_to(tmp_path / "far")

    def scandir(path, usual=os.scandir):  # the tests may run as root, who can read anything
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", path)
        return usual(path)

    monkeypatch.setattr(os, "scandir", scandir)
    list(read_hands([top], tally := Tally()))
    assert (tally.hands, tally.duplicates) == (2, 0)
    assert {Path(each.file).name for each in tally.unread} == {"locked", "broken"}
