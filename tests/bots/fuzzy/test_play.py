import itertools
import json
import re

import pytest

from fourbet import Rules
from fourbet.arena.dealer import Deal, Table, deals
from fourbet.bots.baselines import Caller, Folder, Raiser
from fourbet.bots.fuzzy import SHIPPED, Fuzzy
from fourbet.bots.fuzzy.preflop import position_of
from fourbet.bots.fuzzy.syntax import parse_rulebook
from fourbet.bots.fuzzy.vocabulary import Plan
from fourbet.bots.ring import Ring
from fourbet.cards.notation import DECK, parse_cards
from fourbet.game.actions import CALL, FOLD, RAISE, STREETS

RULES = Rules(time_limit=600)
BOARD, NUTS, DRAW, AIR = "KsQs7d2h9c", "KdKh", "AsTs", "4c3d"
ADAPTATION = """
Slowplay:   par 0.60, step 0.04, most 0.15
Bluff:      par 0.22, step 0.06, most 0.25
SemiBluff:  par 0.20, step 0.04, most 0.20
CheckRaise: par 0.55, step 0.06, most 0.20
ValueBet:   par 0.85, step 0.01, most 0.03
FreeRide:   par 0.40, step 0.01, most 0.03
"""


def book_that_wants(*plans, more=""):
    """The shipped sets, but it limps with any hand and wants these plans, in order."""
    text = SHIPPED.read_text("utf-8")
    text = text[: text.index("# THE PLANS")] + ADAPTATION
    text = re.sub(r"open \S+ +raise \S+ +limp \S+", "open 0, raise 0, limp 1,", text)
    text = re.sub(r"(?m): +bet .*", ": bet 0.75, donk 0.8, raise 0.8, reraise 0.9, keep 0.7", text)
    names = ("high", "good", "fair")
    wishes = [f"otherwise {plan} is {name}" for plan, name in zip(plans, names, strict=False)]
    return parse_rulebook("\n".join([text, *wishes, more]))


class Explained(Fuzzy):
    """Keeps each turn's view, action and reasons."""

    def __init__(self, *arguments, **options):
        super().__init__(RULES, *arguments, **options)
        self.turns = []

    def act(self, view):
        action = super().act(view)
        self.turns.append((view, action, self.explain()))
        return action


class Scripted:
    """Calls before the flop, and then repeats its letters."""

    def __init__(self, letters):
        self.letters = itertools.cycle(letters)

    def act(self, view):
        action = next(self.letters) if view.street else CALL
        return action if action in view.legal and (action != FOLD or view.to_call) else CALL


def play(bot, hole, *others, hands=1):
    """The bot has the small blind each time, and so acts first. Return its turns after the flop."""
    own, board = parse_cards(hole), parse_cards(BOARD)
    rest = [card for card in DECK if card not in own + board]
    deal = Deal((own, *zip(rest[::2], rest[1::2], strict=False)), board)
    for _ in range(hands):
        table = Table(RULES, [bot, *map(Scripted, others)], 1)
        table.play_hand(deal)
        assert table.tallies()[0].faults == []
    return [turn for turn in bot.turns if turn[0].street]


def letters(turns, street=1):
    return "".join(action for view, action, _ in turns if view.street == street)


@pytest.mark.parametrize(
    ("plan", "hole", "others", "expected"),
    [
        ("Slowplay", NUTS, "rr", "ccc"),
        ("CheckRaise", NUTS, ["rc", "c"], "cr"),
        ("CheckRaise", NUTS, "cc", "c"),
        ("ValueBet", NUTS, ["rc", "c"], "rr"),
        ("ValueBet", "7c6c", ["rc", "f"], "cc"),
        ("ValueBet", AIR, "rc", "cf"),
        ("SemiBluff", DRAW, ["rc", "c", "c"], "rc"),
        ("Bluff", AIR, ["rc", "c"], "rf"),
        ("Bluff", DRAW, ["rc", "c"], "rc"),
        ("Bluff", DRAW, ["rc", "c", "c"], "rf"),
        ("FreeRide", NUTS, "cc", "c"),
        ("FreeRide", NUTS, "rc", "cf"),
        ("Fold", NUTS, "rc", "cf"),
    ],
)
def test_each_plan_keeps_to_its_conduct(plan, hole, others, expected):
    turns = play(Explained(book=book_that_wants(plan)), hole, *others)
    assert {reasons["plan"] for view, _, reasons in turns if view.street == 1} == {plan}
    assert letters(turns) == expected


@pytest.mark.parametrize("more", ["", "otherwise Bluff is low"])
def test_without_a_score_above_one_half_it_rides_free(more):
    turns = play(Explained(book=book_that_wants(more=more)), NUTS, "c", "c")
    assert [reasons["plan"] for *_, reasons in turns] == ["FreeRide"] * 3


@pytest.mark.parametrize(("bars", "later"), [(True, "ValueBet"), (False, "Bluff")])
def test_a_bar_lasts_for_the_rest_of_its_hand(bars, later):
    book = book_that_wants("Bluff", "ValueBet", more="Bluff bars Bluff")
    turns = play(Explained(book=book, bars=bars, adaptation=False), AIR, "c", "c", hands=2)
    assert [reasons["plan"] for *_, reasons in turns] == ["Bluff", later, later] * 2
    assert turns[-1][2]["barred"] == ["Bluff"] * bars


@pytest.mark.parametrize(
    ("plan", "meeting", "missing"),
    [
        ("Bluff", "ff", "fc"),
        ("SemiBluff", "ff", "cf"),
        ("CheckRaise", ["rc", "c"], "cc"),
        ("Slowplay", "rc", "cc"),
        ("FreeRide", "cc", "rc"),
    ],
)
def test_a_plans_sets_rise_when_it_meets_its_aim_and_sink_when_it_misses(plan, meeting, missing):
    def after(others, **options):
        bot = Explained(book=book_that_wants(plan), **options)
        play(bot, NUTS, *others, hands=3)
        return bot.turns[-1][2]["scores"][plan], bot.explain()["sets"]["plans"][plan]

    (high, risen), (low, sunk) = after(meeting), after(missing)
    score, fixed = after(missing, adaptation=False)
    assert risen["shift"] > fixed["shift"] == 0 > sunk["shift"]
    assert risen["sets"]["low"] > fixed["sets"]["low"] > sunk["sets"]["low"]
    assert high > score > low


def test_it_drops_a_bluff_that_never_works_and_no_shift_runs_away():
    book = book_that_wants(more="otherwise Bluff is fair")
    turns = play(Explained(book=book), AIR, "c", "c", hands=15)
    assert [turns[at][2]["plan"] for at in (0, -1)] == ["Bluff", "FreeRide"]
    winner = Explained(book=book)
    play(winner, AIR, "f", "f", hands=30)
    assert winner.explain()["sets"]["plans"]["Bluff"]["shift"] == book.rows["Bluff"]["most"]


def test_forecasts_follow_each_opponent_and_plans_go_by_the_least_likely_to_fold():
    *_, reasons = play(Explained(book=book_that_wants("Bluff")), AIR, "c", "f", hands=25)[-3]
    caller, folder = reasons["forecasts"]
    assert caller["fold"] < 0.2 < 0.5 < folder["fold"]
    assert reasons["inputs"]["folding"] == caller["folds"] < folder["folds"]
    assert caller["looseness"] > folder["looseness"]
    for each in (caller, folder):
        low, high = each["fold_range"]
        assert low <= each["fold"] <= high and low < each["folds"] < high


@pytest.mark.parametrize(("relative", "chance"), [("higher", 0.1), ("lower", 0.9)])
def test_the_forecast_stage_weighs_looseness_against_the_tables(relative, chance):
    book = book_that_wants("Bluff")
    text = SHIPPED.read_text("utf-8").partition("if forecast")[0]
    wish = f"if their_looseness is {relative} then folds is {'least' if chance < 0.5 else 'most'}"
    book.rules["folds"] = parse_rulebook(text + wish).rules["folds"]
    forecasts = play(Explained(book=book), AIR, "c", "f", hands=25)[-3][2]["forecasts"]
    judged, other = forecasts if relative == "higher" else forecasts[::-1]
    low, high = judged["fold_range"]
    assert judged["folds"] == pytest.approx(low + chance * (high - low), abs=1e-3)
    assert other["folds"] == other["fold"]


def test_without_the_net_all_opponents_look_alike():
    bot = Explained(book=book_that_wants("Bluff"), net=False)
    caller, folder = play(bot, AIR, "c", "f", hands=5)[-3][2]["forecasts"]
    assert caller["folds"] == folder["folds"]


def test_positions():
    later = ["middle", "middle", "late", "button"]
    assert [position_of(seat, 10) for seat in range(2, 10)] == ["early"] * 4 + later
    assert [position_of(seat, 6) for seat in range(6)] == ["small_blind", "big_blind", *later]
    assert [position_of(seat, 2) for seat in range(2)] == ["heads_up", "big_blind"]


@pytest.mark.parametrize(
    ("hole", "seat", "others", "expected"),
    [
        ("AsAd", 2, Folder, RAISE),
        ("Ks8d", 2, Folder, FOLD),
        ("Ks8d", 9, Folder, RAISE),
        ("Ks8d", 9, Raiser, FOLD),
        ("7s2d", 9, Folder, FOLD),
        ("7s2d", 1, Caller, CALL),
    ],
)
def test_before_the_flop_it_goes_by_rank_and_position(hole, seat, others, expected):
    bot, own = Explained(), parse_cards(hole)
    rest = [card for card in DECK if card not in own]
    holes, bots = list(zip(rest[:20:2], rest[1:20:2], strict=True)), [others(RULES)] * 10
    holes[seat], bots[seat] = own, bot
    Table(RULES, bots, 1).play_hand(Deal(tuple(holes), tuple(rest[-5:])))
    assert bot.turns[0][1] is expected


@pytest.fixture(scope="module")
def turns():
    bot = Explained(1)
    table = Table(RULES, [bot, Ring(RULES, 1), Ring(RULES, 2)], 300)
    list(table.play(deals(1, 3)))
    assert table.tallies()[0].faults == []
    return bot.turns


def test_the_explanation_accounts_for_the_decision(turns):
    lines = SHIPPED.read_text("utf-8").splitlines()
    for view, action, reasons in turns:
        assert json.loads(json.dumps(reasons)) == reasons
        assert (reasons["street"], reasons["action"]) == (STREETS[view.street], action.name.lower())
        if view.street:
            scores = {p: at for p, at in reasons["scores"].items() if p not in reasons["barred"]}
            best = max(scores, key=scores.get)
            assert reasons["plan"] == (best if scores[best] > 0.5 + 1e-9 else "FreeRide")
            assert all(
                rule["text"].startswith(lines[rule["line"] - 1]) for rule in reasons["rules"]
            )
            assert {rule["plan"] for rule in reasons["rules"]} == set(Plan)
            assert len(reasons["forecasts"]) >= view.folded.count(False) - 1


def test_one_plan_is_counted_for_each_round(turns):
    counts = {street: dict.fromkeys(Plan, 0) for street in STREETS}
    for _, same in itertools.groupby(turns, lambda turn: (turn[0].hole, turn[0].board)):
        ((street, plan),) = {(reasons["street"], reasons["plan"]) for *_, reasons in same}
        counts[street][plan] += 1
    assert turns[-1][2]["counts"] == counts
    assert counts["flop"]["Bluff"] == counts["river"]["SemiBluff"] == 0
    assert counts["flop"]["SemiBluff"] and counts["turn"]["ValueBet"]
