import csv
from types import SimpleNamespace

import numpy as np
import pytest

from fourbet import Rules
from fourbet.bots.parameters import TUNED, Parameter
from fourbet.bots.recipe import Recipe
from fourbet.training.tuning import pool
from fourbet.training.tuning.method import Task
from fourbet.training.tuning.run import TuningConfig, TuningRun
from fourbet.training.tuning.trials import TrialPlayer
from fourbet.training.tuning.verdict import judge

OWN_BOT = """
class Nervous:
    PARAMETERS = {"least_rank": (13, 2, 15)}

    def __init__(self, parameters=None):
        self.least = parameters["least_rank"] if parameters else 13

    def act(self, view):
        return "c" if max(view.hole).rank >= self.least or not view.to_call else "f"
"""
COURSE_BOT = """
class Student(object):
    PARAMETERS = {"nerve": (0.25, 0, 1)}

    def __init__(self, parameters=None):
        self.nerve = (parameters or {}).get("nerve", 1)

    def declare_action(self, valid_actions, hole_card, round_state):
        return "call" if self.nerve > 0.5 else "fold"
"""
QUICK = ("--hands", 56, "--workers", 1)


@pytest.fixture
def nervous():
    members = {}
    exec(OWN_BOT, members)
    return Recipe("nervous", members["Nervous"])


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_q_follows_the_handouts_rule():
    method = pool.QPool(Task({"x": Parameter(0, -100, 100)}, {"x": 0}, Rules(), hands=56))
    state = {"round": 0, "pool": [{"x": x} for x in range(8)], "q": [10.0] * 8}

    def play(trials):
        assert len({trial.seed for trial in trials}) == 1
        leads = [trial.players[0]["x"] - trial.players[1]["x"] for trial in trials]
        return [[SimpleNamespace(mbb_per_hand=won) for won in (lead, -lead)] for lead in leads]

    after = method.step(state, play, np.random.default_rng(0))
    survivors = [7, 6, 5, 4, 3, 2]
    assert [member["x"] for member in after["pool"][:6]] == survivors
    assert after["q"][:6] == pytest.approx([0.7 * 10 + 0.3 * (8 * x - 28) for x in survivors])
    assert len(after["pool"]) == 8
    assert not {member["x"] for member in after["pool"][6:]} & set(range(8))


def test_a_timid_bot_learns_to_play_more_hands(nervous, tmp_path):
    against = [Recipe("raise", "fourbet.bots.baselines:Raiser")]
    run = TuningRun(
        TuningConfig(nervous, "", Rules(), "q", 3600, 1, against=against), tmp_path / "out.json"
    )
    points = list(run.play(4))
    assert run.parameters["least_rank"] < 12
    assert [point.hands for point in points] == [3600, 7200, 10800, 14400]


def test_a_resumed_run_equals_an_unbroken_one(nervous, tmp_path):
    plan = TuningConfig(nervous, "", Rules(), "q", 280, seed=3)
    list(TuningRun(plan, tmp_path / "whole.json").play(3))
    next(TuningRun(plan, tmp_path / "broken.json").play(3))
    assert [point.round for point in TuningRun(plan, tmp_path / "broken.json").play(3)] == [2, 3]
    assert (tmp_path / "whole.json").read_text() == (tmp_path / "broken.json").read_text()


def test_the_command_resumes_logs_and_spares_another_run(cli, tmp_path):
    first = cli("tune", "lookahead", "--rounds", 1, *QUICK, "--json").json
    second = cli("tune", "lookahead", "--rounds", 2, *QUICK, "--json").json
    assert second["curve"][:1] == first["curve"]
    with (tmp_path / "lookahead-tuned.curve.csv").open() as curve:
        rows = list(csv.DictReader(curve))
    assert [float(row["pot"]) for row in rows] == [p["parameters"]["pot"] for p in second["curve"]]

    saved = (tmp_path / "lookahead-tuned.json").read_text()
    assert "differs in its rules" in cli("tune", "lookahead", "--rules", "nus", *QUICK).refusal
    assert (tmp_path / "lookahead-tuned.json").read_text() == saved

    for start in (["lookahead-tuned.json"], ["lookahead", "--start", "lookahead-tuned.json"]):
        later = cli("tune", *start, "--rounds", 0, "--out", "on/later.json", *QUICK, "--json")
        assert later.json["parameters"] == second["parameters"]


def test_only_the_checkpoint_holds_the_search_and_only_resuming_needs_it(cli, tmp_path):
    command = ("tune", "lookahead", *QUICK, "--out", "mine.json", "--json")
    first = cli(*command, "--rounds", 1).json
    assert "state" not in TUNED.load_json(tmp_path / "mine.json")

    (tmp_path / "mine.json").unlink()
    assert cli(*command, "--rounds", 0, "--seed", first["seed"]).json["curve"] == []

    (tmp_path / "mine.checkpoint").unlink()
    assert "without mine.checkpoint" in cli(*command).refusal
    assert cli("tune", "lookahead", "--start", "mine.json", "--rounds", 0, *QUICK).status == 0


def test_a_tuned_file_plays_its_values_after_moving_with_its_bot(cli, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "student.py").write_text(COURSE_BOT)
    cli("tune", "old/student.py", "--rounds", 0, "--out", "old/runs/tuned.json", *QUICK)
    (tmp_path / "old").rename(tmp_path / "new")
    bots = cli("match", "new/runs/tuned.json", "new/student.py", *QUICK, "--raw", "--json").json
    assert [bot["fold"] for bot in bots["bots"]] == [1, 0]


def test_a_cluster_learns_the_same(cli, cluster):
    options = ("lookahead", "--rounds", 1, "--hands", 56, "--seed", 2, "--json")
    near = cli("tune", *options, "--workers", 1, "--out", "near.json").json
    far = cli("tune", *options, "--scheduler", cluster.address, "--out", "far.json").json
    assert near["curve"] == far["curve"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["call"], "call declares no parameters"),
        (["lookahead", "--method", "luck"], "Unknown method 'luck'"),
        (["lookahead", "--out", "weights.txt"], "ends in .json"),
        (["lookahead", "--start", "other.json"], "none of the parameters"),
        (["upside_down.py"], "Write (default, low, high)"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(cli, tmp_path, arguments, cause):
    TUNED.save_json(tmp_path / "other.json", {"bot": "ring", "parameters": {"bluff": 1}})
    (tmp_path / "upside_down.py").write_text(OWN_BOT.replace("2, 15", "15, 2"))
    assert cause in cli("tune", *arguments, *QUICK).refusal
    assert not list(tmp_path.glob("*tuned*"))


@pytest.mark.parametrize(
    ("gain", "ci95", "outcome"),
    [
        (181, 180, "better"),
        (-152, 180, "undecided"),
        (-181, 180, "worse"),
        (9, np.inf, "undecided"),
    ],
)
def test_the_verdict_needs_the_whole_interval_on_one_side(gain, ci95, outcome):
    method = pool.QPool(Task({"x": Parameter(0, -1, 1)}, {"x": 0}, Rules(), hands=56))

    def play(trials):
        assert [trial.players for trial in trials] == [({"x": 1}, {"x": 0})]
        return [[SimpleNamespace(mbb_per_hand=gain, ci95=ci95)]]

    assert judge({"x": 1}, method, play, 99, seed=0)[::3] == (outcome, 100)
    assert judge({"x": 0}, method, play, 99, seed=0).outcome == "unchanged"


def test_a_run_ends_with_a_verdict_on_deals_that_it_never_saw(cli, tmp_path, monkeypatch):
    seeds, play = [], TrialPlayer.__call__

    def watched(self, trials):
        seeds.append({trial.seed for trial in trials})
        return play(self, trials)

    monkeypatch.setattr(TrialPlayer, "__call__", watched)
    command = ("tune", "lookahead", "--rounds", 2, "--seed", 1, *QUICK)
    run = cli(*command)
    assert "Verdict: undecided. In 112 fresh hands" in run.out and "learned" not in run.out
    assert seeds.pop().isdisjoint(set().union(*seeds))
    closer = cli(*command, "--verdict-hands", 200, "--json").json["verdict"]
    assert closer["hands"] == 200
    assert TUNED.load_json(tmp_path / "lookahead-tuned.json")["verdict"] == closer
