"""What the net and the adaptation make of the others' habits."""

import pytest

from fourbet import Rules
from fourbet.arena.dealer import Table, deals
from fourbet.bots.baselines import Caller, Folder, Raiser
from fourbet.bots.fuzzy import SHIPPED, Fuzzy
from fourbet.bots.fuzzy.limpers import adapted_rows
from fourbet.bots.fuzzy.planner import Planner
from fourbet.bots.fuzzy.syntax import parse_rulebook
from fourbet.bots.fuzzy.vocabulary import Plan
from fourbet.errors import MalformedError

RULES, TEXT = Rules(time_limit=600), SHIPPED.read_text("utf-8")
ROWS = parse_rulebook(TEXT).rows


def after_playing(other, seats, hands=40, **options):
    bot = Fuzzy(RULES, **options)
    list(
        Table(RULES, [bot, *(other(RULES) for _ in range(seats - 1))], hands).play(deals(1, seats))
    )
    return bot


@pytest.mark.parametrize(
    ("other", "seats", "adaptation", "factor"),
    [
        (Caller, 4, True, 2.2),
        (Caller, 4, False, 1),
        (Caller, 2, True, 1),
        (Folder, 4, True, 1),
        (Raiser, 4, True, 1),
    ],
)
def test_it_defends_its_blind_more_only_among_limpers(other, seats, adaptation, factor):
    bot = after_playing(other, seats, adaptation=adaptation)
    assert bot._rows["big_blind"]["call"] == pytest.approx(factor * ROWS["big_blind"]["call"])


def test_it_bluffs_less_among_limpers():
    def top_of_high(other):
        return after_playing(other, 4, hands=8)._planner.desirability("Bluff")["high"].top

    assert top_of_high(Caller) < top_of_high(Raiser) - 0.2


def test_a_plan_sinks_only_past_its_slack_and_rises_no_further_than_its_row_allows():
    planner = Planner(parse_rulebook(TEXT))

    def shift_after(rounds, met_its_aim):
        for _ in range(rounds):
            planner.adapt(Plan.BLUFF, met_its_aim)
        return planner.shift(Plan.BLUFF)

    assert shift_after(8, met_its_aim=False) == 0
    assert shift_after(8, met_its_aim=False) < -0.02
    assert shift_after(8, met_its_aim=True) == 0


def test_the_explanation_shows_the_whole_shift():
    plans = after_playing(Caller, 4, hands=8).explain()["sets"]["plans"]
    assert plans["Bluff"]["shift"] == pytest.approx(-ROWS["limpers"]["bluffs"])


def test_the_factors_come_in_by_degrees():
    keeps = [adapted_rows(ROWS, share)["river"]["keep"] for share in (0.1, 0.15, 0.2, 0.9)]
    assert keeps == pytest.approx([1.2, 0.99, 0.78, 0.78])


def test_a_file_without_the_row_keeps_its_numbers():
    rows = parse_rulebook(TEXT[: TEXT.index("limpers:")].replace("version 2", "version 1")).rows
    assert adapted_rows(rows, 0.9) == rows


def test_a_range_that_runs_backwards_is_refused():
    with pytest.raises(MalformedError, match="'from' less than 'to'"):
        parse_rulebook(TEXT.replace("from 10%", "from 30%"))


def test_actions_after_the_flop_are_read_against_the_nets_forecast():
    def shares(net):
        reader = after_playing(Caller, 2, hands=1, net=net)._reader
        return [each.shares for seen in reader.observed for each in seen if each.board]

    assert shares(net=True) != shares(net=False) != []
