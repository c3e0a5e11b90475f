"""Kuhn, Leduc and flop hold'em, from Python and from the command line."""

import pyspiel
import pytest
from open_spiel.python.algorithms import discounted_cfr, exploitability

from fourbet import CFR, FourbetError, Infoset, Rules, solve
from fourbet.arena.exploit import sample_exploitability


@pytest.mark.parametrize(("game", "value"), [("kuhn", -1000 / 18), ("leduc", -85.6)])
def test_a_game_has_its_known_value(game, value):
    cfr = CFR(game)
    cfr.iterate(1000)
    assert cfr.exploitability() < 1 and cfr.value() == pytest.approx(value, abs=0.2)


@pytest.mark.parametrize(
    ("variant", "solver"), [("vanilla", pyspiel.CFRSolver), ("cfr+", pyspiel.CFRPlusSolver)]
)
def test_a_curve_on_leduc_is_openspiels(variant, solver):
    game, ours = pyspiel.load_game("leduc_poker"), CFR("leduc", variant)
    theirs = solver(game)
    for _ in range(4):
        ours.iterate(3)
        for _ in range(3):
            theirs.evaluate_and_update_policy()
        expected = 1000 * pyspiel.exploitability(game, theirs.average_policy())
        assert ours.exploitability() == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("variant", "solver"),
    [("linear", discounted_cfr.LCFRSolver), ("discounted", discounted_cfr.DCFRSolver)],
)
def test_a_curve_on_kuhn_is_openspiels(variant, solver):
    game, ours = pyspiel.load_game("kuhn_poker"), CFR("kuhn", variant)
    theirs = solver(game)
    for _ in range(20):
        ours.iterate()
        theirs.evaluate_and_update_policy()
        expected = 1000 * exploitability.exploitability(game, theirs.average_policy())
        assert ours.exploitability() == pytest.approx(expected, rel=0.01)


def test_the_caller_can_read_every_infoset():
    cfr = CFR("kuhn", "vanilla")
    cfr.iterate(200)
    assert len(list(cfr.infosets())) == 12
    facing_a_bet = Infoset("Qs", "", "r")
    assert cfr.average_strategy(facing_a_bet)["f"] > 0.99 and cfr.regrets(facing_a_bet)["c"] < 0


def test_the_default_leduc_run_ends_under_one_mbb_and_wins_a_match(cli, tmp_path):
    out = tmp_path / "leduc.safetensors"
    assert cli("train", "blueprint", "--rules", "leduc", "--out", out, "--workers", 1).status == 0
    assert (
        0
        < cli("exploit", out, "--rules", "leduc", "--boards", "all", "--json").json["mbb_per_hand"]
        < 1
    )
    match = cli(
        "match",
        out,
        "random",
        "--rules",
        "leduc",
        "--hands",
        2000,
        "--seed",
        1,
        "--workers",
        1,
        "--json",
    )
    assert match.json["bots"][0]["mbb_per_hand"] > match.json["bots"][0]["ci95"]


def test_a_game_of_two_streets_can_be_measured():
    for rules in (Rules(bets=(10, 10), max_raises=(3, 3)), Rules.named("flop")):
        assert sample_exploitability("call", rules, seed=1, boards=2).mbb_per_hand > 100


def test_a_tool_for_holdem_refuses_a_small_game(cli):
    assert "hold'em only" in cli("odds", "AsKs", "--rules", "leduc").refusal
    with pytest.raises(FourbetError, match="hold'em only"):
        solve("AA", "KK", "2c3d7h", 40, rules="flop")
