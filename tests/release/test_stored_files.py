"""What users stored with release 84496bb opens, whole."""

import json
import lzma
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient

from fourbet.arena.exploit import CHECKPOINT
from fourbet.arena.tournament import PAIRING
from fourbet.game.gamedef import find_game
from fourbet.opponents.net import OpponentNet
from fourbet.solver.blueprint import load_blueprint
from fourbet.web.app import create_app
from fourbet.web.settings import Settings

STORED = Path(__file__).parents[1] / "data" / "released" / "84496bb"
TABLE = "/api/tables/72lBZLTsIixRUuLv"


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    for path in filter(Path.is_file, STORED.rglob("*")):
        copy, content = tmp_path / path.relative_to(STORED), path.read_bytes()
        if path.suffix == ".xz":
            copy, content = copy.with_suffix(""), lzma.decompress(content)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
    monkeypatch.chdir(tmp_path)


def content(path):
    return json.loads(Path(path).read_bytes())["content"]


def test_a_blueprint_advises(cli):
    mix = cli("advise", "AhAs", "--bot", "tiny.safetensors", "--rules", "tiny.game", "--json").json
    assert (mix["fold"], mix["call"], mix["raise"]) == (0, 0, 1)


def test_a_blueprints_checkpoint_gives_the_same_weights_again(cli):
    rules = find_game("tiny.game").rules
    stored = load_blueprint(rules, Path("tiny.safetensors"))
    Path("tiny.checkpoint").rename("again.checkpoint")
    run = cli("train", "blueprint", "--out=again.safetensors", "--iterations=20", "--workers=1")
    assert run.status == 0 and "at iteration 20" in run.err
    again = load_blueprint(rules, Path("again.safetensors"))
    assert all(np.array_equal(stored.table(street), again.table(street)) for street in range(4))


@pytest.mark.parametrize(
    "bot", ["mine.fuzzy", *(f"tuned-{n}.json" for n in ("q", "picky", "vote", "perturb", "cma"))]
)
def test_tuned_bots_and_fuzzy_rules_play(cli, bot):
    run = cli("match", bot, "call", "--raw", "--hands=4", "--seed=1", "--workers=1", "--json")
    assert (run.json["hands"], run.json["bots"][0]["errors"]) == (4, 0)


@pytest.mark.parametrize("method", ["q", "vote", "perturb", "cma"])
def test_tuning_resumes(cli, method):
    out = f"tuned-{method}.json"
    before = content(out)["curve"]
    game = ["lookahead", "--hands=120"] if method == "q" else ["ring", "--seats=3", "--hands=200"]
    run = cli("tune", *game, "--method", method, "--rounds=2", "--workers=1", "--out", out)
    assert run.status == 0 and "Resuming after round 1" in run.err
    assert content(out)["curve"][:-1] == before


def test_results_and_curves_go_into_a_report(cli):
    run = cli(
        "report", "match.json", "exploit.json", "tournament", "tiny.curve.json", "--out=a.pdf"
    )
    assert run.status == 0, run.err
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")


def test_a_tournament_keeps_its_pairings_and_its_seed(cli):
    pairings = Path("tournament/pairings").iterdir()
    assert [PAIRING.load_json(path)["hands"] for path in pairings] == [20] * 3
    bots = ("raise", "call", "random")
    run = cli("tournament", *bots, "--raw", "--hands=20", "--workers=1", "--out=tournament")
    assert all(figure in run.out for figure in ("+4,150", "-688", "-3,462")), run


def test_an_exploitability_checkpoint_opens():
    saved, sums = CHECKPOINT.load_arrays(next(Path("exploit-checkpoints").iterdir()))
    assert 0 < saved["flops"] < 1755
    assert sums.keys() == {"values", "gains"}


def test_an_opponent_net_opens():
    net = OpponentNet.load(Path("opponent.safetensors"))
    assert np.allclose(np.sum(net.usual, axis=-1), 1)


@pytest.mark.parametrize(
    ("log", "nets"),
    [
        ("match.phhs", {"raise": 525, "random": -525}),
        ("match.log", {"call": -100, "random": 200, "raise": -100}),
    ],
)
def test_logs_are_read(cli, log, nets):
    rows = [line.split(",") for line in cli("stats", log, "--csv").out.splitlines()[1:]]
    assert {row[0]: int(row[3]) for row in rows} == nets


def test_the_database_opens_and_its_table_plays_on():
    app = create_app(Settings(database=Path("database.sqlite")))
    with TestClient(app, base_url="http://127.0.0.1") as client:
        assert "'d dh p" in client.get(f"{TABLE}/hands.phhs").text.replace('"', "'")
        for route in (
            f"{TABLE}/hands/1/review",
            "/api/five-card/YyChaqpZtreWBd_yyyrGtw",
            "/api/ladder/matches/1",
        ):
            assert client.get(route).status_code == 200, route
        assert "Aces" in client.get("/api/ladder").text
        revision = client.get(TABLE).json()["revision"]
        moved = client.post(f"{TABLE}/moves", json={"revision": revision, "move": "c"})
        assert moved.json()["revision"] > revision
