"""`stats`, `convert` and `train opponent`."""

import csv
import io
from pathlib import Path

import pytest

from fourbet.histories.statistics import TRACKED
from fourbet.opponents.net import OpponentNet

SAMPLES = Path(__file__).parents[1] / "data" / "histories"
LOG = """\
STATE:0:rc/crc/cc/rf:KsKh|AsAh/2c7d9h/3s/Jc:30|-30:ann|bo
STATE:1:f:QsQh|2s7h:5|-5:bo|ann
STATE:2:crc/rrf:5s5h|4s4h/2c7d9h:-30|30:ann|bo
"""


@pytest.fixture
def log(tmp_path):
    (tmp_path / "hands").write_text(LOG)
    return tmp_path / "hands"


def test_stats_as_worked_by_hand(cli, log):
    result = cli("stats", log, "--json").json
    assert (result["hands"], result["skipped"], result["rejected"]) == (3, 0, 0)
    # ann: call, check, call, check, bet; fold; raise, bet, fold. In small bets: 3, -0.5, -3.
    ann = result["players"][0]
    assert [ann.pop(key) for key in ("name", "currency", "anonymous")] == ["ann", "chips", False]
    assert {key: ann[key] for key in ann.keys() - set(TRACKED)} == pytest.approx(
        {
            **{"hands": 3, "net": -5, "small_bets_per_hand": -1 / 6, "ci95": 7.4868},
            **{"vpip": 2 / 3, "preflop_raise": 1 / 3, "aggression": 2},
            **{"fold": 2 / 9, "check": 2 / 9, "call": 2 / 9, "bet": 2 / 9, "raise": 1 / 9},
        },
        rel=1e-4,
    )


def test_currencies_are_never_added_together(cli, tmp_path):
    text = (SAMPLES / "fulltilt.txt").read_text("utf-8")
    dollars = text.replace("€", "$").replace("#2001", "#2002")
    (tmp_path / "both").write_text(text + dollars, "utf-8")
    players = cli("stats", tmp_path, "--json").json["players"]
    assert [(row["currency"], row["net"]) for row in players if row["name"] == "Ann"] == [
        ("EUR", -120),
        ("USD", -120),
    ]


def test_a_name_is_never_a_formula_or_markup(cli, log):
    log.write_text(LOG.replace("ann", "=1+1").replace("bo", "[red]\x1b[2Jx"))
    rows = list(csv.DictReader(io.StringIO(cli("stats", log, "--csv").out)))
    assert [(row["name"], row["net"]) for row in rows] == [("'=1+1", "-5"), ("[red]\\x1b[2Jx", "5")]
    assert "[red]\\x1b[2Jx" in cli("stats", log).out


def test_what_is_left_out_is_told(cli, log):
    log.write_text(LOG.replace(":5|-5:", ":50|-50:"))
    (log.parent / "notes").write_text("Dear diary")
    run = cli("stats", log.parent)
    assert "2 hands of limit hold'em read, 1 rejected, 1 file not read." in run.out
    assert f"{log}:2: rejected" in run.err
    assert "notes: unknown site" in run.err


def test_refusals(cli, log, tmp_path):
    (tmp_path / "notes").write_text("Dear diary")
    assert "unknown site" in cli("stats", tmp_path / "notes").refusal
    assert "no file or folder" in cli("stats", tmp_path / "gone").refusal
    assert "No hand histories" in cli("stats").refusal
    assert ".phhs" in cli("convert", log, "--out", tmp_path / "out.xls").refusal
    assert "one of the files" in cli("convert", log, "--out", log).refusal
    assert "10 or more" in cli("train", "opponent", log, "--out", tmp_path / "net").refusal
    assert sorted(path.name for path in tmp_path.iterdir()) == ["hands", "notes"]


@pytest.mark.parametrize("name", ["out.phhs", "out.log"])
def test_converted_hands_give_the_same_stats(cli, tmp_path, name):
    assert cli("convert", SAMPLES, "--out", tmp_path / name, "--json").json["hands"] == 6
    converted, original = (cli("stats", path, "--json").json for path in (tmp_path, SAMPLES))
    assert converted["players"] == original["players"]
    assert cli("stats", tmp_path, SAMPLES, "--json").json["hands"] == 6


def test_a_match_log_adds_up_to_the_match_and_can_be_learned_from(cli, tmp_path):
    log, out = tmp_path / "match.phhs", tmp_path / "net.safetensors"
    options = ("--hands", 60, "--raw", "--seed", 1, "--workers", 1, "--log", log, "--json")
    played = cli("match", "call", "raise", *options).json["bots"][0]
    caller = cli("stats", log, "--json").json["players"][0]
    assert 1000 * caller["small_bets_per_hand"] == pytest.approx(played["mbb_per_hand"])

    train = ("train", "opponent", log, "--out", out, "--seed", 1, "--also-test", SAMPLES)
    report = cli(*train, "--json").json
    assert (report["trained_on"], report["test"]["hands"]) == (48, 12)
    assert report["test"]["net"]["postflop"]["accuracy"] == 1
    assert report["also"]["EUR"]["hands"] == 6
    first = out.read_bytes()
    assert "said raise" in cli(*train).out
    assert out.read_bytes() == first
    assert OpponentNet.load(out).network.weights[-1].shape[1] == 3
