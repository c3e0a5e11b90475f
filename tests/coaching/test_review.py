"""`fourbet.review`: sound play shows no leak, and a planted one comes first."""

import itertools

import pytest

import fourbet
from fourbet import MalformedError, Rules, play_match
from fourbet.bots.champion import Champion
from fourbet.cards.notation import parse_cards
from fourbet.coaching.leaks import Review
from fourbet.coaching.pricing import Price, Priced, PricedHand, price_hand
from fourbet.coaching.replaying import Faced, decisions_of
from fourbet.coaching.reviewing import census_of
from fourbet.coaching.topics import Topic, read_topic
from fourbet.game.situations import POSTFLOP_STANCES
from fourbet.histories.replay import played_hand
from fourbet.histories.statistics import player_statistics

STANDARD = Rules.named("standard")


@pytest.fixture(autouse=True)
def stopped_clock(monkeypatch):
    monkeypatch.setattr("fourbet.solver.search.resolving.thread_time", lambda: 0.0)


def reviewed(tmp_path, bot, seats, hands):
    log = tmp_path / "hands.phhs"
    result = play_match([bot, *["blueprint"] * (seats - 1)], hands=hands, seed=1, raw=True, log=log)
    return fourbet.review(log, result.bots[0].name)


def folding_on(street):
    class Folder(Champion):
        def act(self, view):
            return "f" if view.street == street and view.to_call else super().act(view)

    return Folder


def record_of(history, holes="AsKs 7h2d 9c9d", stacks=(1000, 1000, 1000), rules=STANDARD):
    cards = [parse_cards(hole) for hole in holes.split()]
    return played_hand(rules, "abc", stacks, cards, parse_cards("Qs8h4h2c3d"), history, number=1)


@pytest.mark.parametrize("seats", [2, 6])
def test_champions_own_hands_cost_nothing(tmp_path, seats):
    found = reviewed(tmp_path, "champion", seats, 40)
    assert (
        found["judged"] == found["decisions"] > 30 and found["leaks"] == found["tendencies"] == []
    )
    assert abs(found["cost_mbb_per_hand"]) < 2


@pytest.mark.parametrize(("street", "seats", "hands"), [(0, 6, 120), (1, 2, 50)])
def test_a_planted_leak_comes_first(tmp_path, street, seats, hands):
    found = reviewed(tmp_path, folding_on(street), seats, hands)
    leak = found["leaks"][0]
    assert (leak["street"], leak["played"], leak["share"]) == (
        ("preflop", "flop")[street],
        "fold",
        1,
    )
    assert 0 < leak["cost_mbb_per_hand"] <= found["cost_mbb_per_hand"] and leak["examples"]


def test_a_characters_bias_is_named(tmp_path):
    found = reviewed(tmp_path, "station", 6, 100)["tendencies"]
    assert [(each["stage"], each["trait"]) for each in found[:2]] == [
        ("preflop", "loose"),
        ("preflop", "passive"),
    ]
    assert found[0]["text"].startswith("Before the flop you are loose. You stay in against a bet")


def test_a_habit_that_is_too_rare_in_each_spot_is_found_in_all_of_them_together():
    price = Price({"fold": 0, "call": 1, "raise": 0}, {"fold": 0, "call": 2, "raise": 1})
    review, record = Review("a"), record_of("rff")
    for stance, situation in itertools.product(POSTFLOP_STANCES, ("FACING_BET", "FACING_RAISE")):
        fold = Priced(0, "river", stance, situation, True, "fold", price)
        for _ in range(2):
            review.add(PricedHand(record, 0, [fold], []))
    (leak,) = review.as_json()["leaks"]
    assert (leak["count"], leak["position"]) == (8, "in any position")
    assert leak["cost_mbb_per_hand"] == 2000 and read_topic(leak=leak["drill"]) == Topic(3, None, 3)


def test_a_leak_in_the_choice_of_hands_is_not_worded_as_one_of_frequency():
    bet = Price({"call": 0, "raise": 1}, {"call": 1, "raise": 3})
    check = Price({"call": 1, "raise": 0}, {"call": 1, "raise": 0})
    review, record = Review("a"), record_of("rff")
    for played, price in [("call", bet), ("raise", check)] * 8:
        decision = Priced(0, "river", POSTFLOP_STANCES[0], "UNBET", False, played, price)
        review.add(PricedHand(record, 0, [decision], []))
    assert "the agent checks 50%, but it picks other hands" in review.as_json()["leaks"][0]["text"]


def test_a_price_does_not_depend_on_cards_that_the_player_could_not_see():
    first, second = (
        price_hand(record_of("rff", f"AsKs {rest}"), 0).priced
        for rest in ("7h2d 9c9d", "AdAc KdKc")
    )
    assert first == second and first[0].price.cost("fold") > 0.5


def test_what_cannot_be_judged_is_counted_with_its_reason():
    short = decisions_of(record_of("rcc/rcc/rc/rc", stacks=(1000, 1000, 25)), 0)
    assert [getattr(each, "reason", "judged") for each in short] == [
        "judged",
        "judged",
        "a short all-in",
        "a short all-in",
    ]
    uncapped = record_of("frc/rrrrrc/cc/cc", rules=Rules(uncapped_heads_up=True))
    decisions = list(decisions_of(uncapped, 0))
    assert isinstance(decisions[2], Faced) and decisions[3].reason == "a bet past the cap"


def test_the_player_is_the_files_hero_or_else_must_be_named():
    record = record_of("rff")
    own = record._replace(deal=record.deal._replace(holes=((), record.deal.holes[1], ())))
    assert census_of([own]).choose(None) == "b" == census_of([record]).choose(" B")
    for player in (None, "d"):
        with pytest.raises(MalformedError, match=r"a \(1\), b \(1\), c \(1\)"):
            census_of([record]).choose(player)


def test_the_command_gives_the_functions_answer_on_any_number_of_cores(cli, tmp_path):
    found = reviewed(tmp_path, "call", 3, 12)
    log = tmp_path / "hands.phhs"
    assert cli("review", log, "--player", "call", "--workers", 2, "--json").json == found
    assert "the dearest hands" in cli("review", log, "--player", "call", "--workers", 1).out
    assert cli("review", log).status == 2


def test_stats_count_what_trackers_count_and_split_by_position():
    hands = [record_of(history) for history in ("rfc/crf", "rrfc/rc/cc/cc", "ff")]
    small, big, button = player_statistics(hands, by=["position", "seats"])
    assert (button["position"], button["seats"], button["steal"]) == ("button", 3, 2 / 3)
    assert (small["three_bet"], small["fold_to_steal"], small["continuation_bet"]) == (0.5, 0.5, 1)
    assert (big["fold_to_continuation_bet"], big["went_to_showdown"]) == (1, 0)
    assert (button["went_to_showdown"], button["won_at_showdown"], small["won_at_showdown"]) == (
        0.5,
        1,
        0,
    )
    with pytest.raises(MalformedError, match="Cannot split by 'stakes'"):
        player_statistics(hands, by=["stakes"])
