import dataclasses
import json
import re

import pytest

from fourbet.cards.notation import DECK
from fourbet.room.export import as_phh
from fourbet.room.scenes import show_hand, show_result


def cards_in(text):
    return set(re.findall("[2-9TJQKA][cdhs]", " ".join(re.findall(r"\b(?:\w[cdhs])+\b", text))))


@pytest.mark.parametrize(
    ("seats", "rules", "big_blinds"),
    [
        *((seats, "standard", 6) for seats in (2, 3, 6, 10)),
        *((2, rules, 6) for rules in ("handout", "nus")),
        (4, "standard", 100),
    ],
)
def test_every_scene_holds_all_the_chips_and_the_last_is_the_engines(
    random_play, seats, rules, big_blinds
):
    for setup, log in random_play(["random"] * (seats - 1), 25, rules, big_blinds):
        scenes = show_hand(setup, log)["scenes"]
        for scene in scenes:
            held = sum(player["stack"] + player["bet"] for player in scene["players"])
            assert held + sum(scene["pots"]) == sum(log.stacks)
        hand = log.hand(setup.rules)
        if log.is_over:
            stacks = [stack + net for stack, net in zip(log.stacks, hand.net, strict=True)]
            assert [player["stack"] for player in scenes[-1]["players"]] == log.by_player(stacks)
        if awards := scenes[-1]["awards"]:
            paid = [
                sum(scene.get("won", [0] * seats)[at] for scene in scenes) for at in range(seats)
            ]
            for player, chips in enumerate(paid):
                own = [each for each in awards if player in each["players"]]
                shares = sum(each["chips"] / len(each["players"]) for each in own)
                assert abs(chips - shares) <= len(own)  # odd chips
        assert scenes[-1]["board"] == list(map(repr, hand.board))


@pytest.mark.parametrize(
    ("bots", "hands", "rules", "big_blinds"),
    [
        *((["random"] * bots, 20, "standard", 6) for bots in (1, 2, 9)),
        (["random"], 20, "nus", 6),
        (["ring", "fuzzy", "fuzzy"], 10, "standard", 100),
        *(([bot], 4, "standard", 100) for bot in ("lookahead", "shark")),
    ],
)
def test_only_the_persons_cards_the_board_and_a_showdown_are_told(
    random_play, bots, hands, rules, big_blinds
):
    for setup, log in random_play(bots, hands, rules, big_blinds):
        hand = log.hand(setup.rules)
        shown = [card for each in hand.shown() for card in each.hole]
        seen = set(map(repr, [*log.holes[log.players.index(0)], *hand.board, *shown]))
        assert cards_in(json.dumps(show_hand(setup, log))) == seen
        if log.is_over:
            assert cards_in(json.dumps(show_result(setup, log))) <= seen
            assert cards_in(as_phh(setup, log, "table")) == seen


def test_a_hand_in_play_looks_the_same_whatever_the_bots_hold_and_think(random_play):
    for setup, log in random_play(["ring", "fuzzy"], 6):
        if log.is_over:
            continue
        mine, board = log.players.index(0), log.hand(setup.rules).board
        spare = (card for card in DECK if card not in {*log.holes[mine], *board})
        other = dataclasses.replace(
            log,
            holes=tuple(
                hole if seat == mine else (next(spare), next(spare))
                for seat, hole in enumerate(log.holes)
            ),
            runout=(*board, *(next(spare) for _ in range(5 - len(board)))),
            thoughts=[{"strength": 1}] * len(log.moves),
        )
        assert show_hand(setup, other) == show_hand(setup, log)


def test_a_watcher_sees_every_hand_and_each_thought_at_once(random_play):
    for setup, log in random_play(["ring", "ring"], 2, watching=True):
        shown = show_hand(setup, log)
        assert all(len(player["cards"]) == 2 for player in shown["scenes"][0]["players"])
        assert all(decision["thought"] for decision in shown["decisions"])
        assert len(shown["decisions"]) == len(log.moves) and not shown["offers"]


def test_side_pots_are_paid_first_and_each_winners_five_are_marked(arrange):
    sitting = arrange(["raise", "raise"], "AsAd KsKd QsQd", "2c7d9h3s4c", "c", (20, 40, 40))
    *_, showdown, _flop, _turn, _river, side, main = show_hand(sitting.setup, sitting.log)["scenes"]
    assert showdown["pots"] == [60, 40]
    assert (side["won"], set(side["best"])) == ([0, 40, 0], {"Ks", "Kd", "9h", "7d", "4c"})
    assert (main["won"], set(main["best"])) == ([60, 0, 0], {"As", "Ad", "9h", "7d", "4c"})
    assert side["text"].startswith("raise #1 wins 40") and main["text"].startswith("You win 60")


def test_each_pot_is_awarded_to_those_who_win_it(arrange):
    holes = "AsKd 2h2d AhKs QsJd"
    sitting = arrange(["raise"] * 3, holes, "2c7d9h3s4c", "c", (30, 20, 40, 40))
    awards = show_hand(sitting.setup, sitting.log)["scenes"][-1]["awards"]
    won = [(award["chips"], award["players"]) for award in awards]
    assert won == [(80, [1]), (30, [0, 2]), (20, [2])]


@pytest.mark.parametrize(
    ("bot", "moves", "stacks", "offered"),
    [
        ("call", "", None, [("Fold", 0), ("Call 5", 5), ("Raise to 20", 15)]),
        ("call", "c", None, [("Check", 0), ("Bet 10", 10)]),
        ("raise", "r", None, [("Fold", 0), ("Call 10", 10), ("Raise to 40", 20)]),
        ("raise", "cr", None, [("Fold", 0), ("Call 10", 10)]),
        ("call", "", (17, 100), [("Fold", 0), ("Call 5", 5), ("Raise to 17", 12)]),
        ("raise", "c", (17, 100), [("Fold", 0), ("Call 7", 7)]),
    ],
)
def test_what_is_offered_and_at_what_price(arrange, bot, moves, stacks, offered):
    sitting = arrange([bot], "AsAd KsKd", "2c7d9h3s4c", moves, stacks)
    offers = show_hand(sitting.setup, sitting.log)["offers"]
    assert [(offer["label"], offer["price"]) for offer in offers] == offered
