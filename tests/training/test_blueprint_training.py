import signal
import subprocess
import sys

import numpy as np
import pytest

from fourbet import Rules
from fourbet.arena.exploit import sample_exploitability
from fourbet.cli.options import read_rules
from fourbet.solver.blueprint import load_blueprint
from fourbet.training.blueprint.run import CURVE, Run
from fourbet.training.blueprint.state import State, load_state, named
from fourbet.workers import InProcess, open_workers

ONE_RAISE = Rules(max_raises=(1, 1, 1, 1), showdown="course")
ONE_RAISE_GAME = """GAMEDEF
limit
numPlayers = 2
numRounds = 4
blind = 10 5
raiseSize = 10 10 20 20
firstPlayer = 2 1 1 1
maxRaises = 1 1 1 1
numSuits = 4
numRanks = 13
numHoleCards = 2
numBoardCards = 0 3 1 1
END GAMEDEF
"""


def fresh_state():
    """A small tree, on an abstraction that is already learned."""
    return State(ONE_RAISE, "quick", 7, load_blueprint(Rules.named("nus")).abstraction)


def quiet(done, total):
    pass


@pytest.mark.exhaustive
def test_a_run_from_nothing_gives_a_bot_that_beats_a_caller(cli, tmp_path):
    game, out = tmp_path / "one.game", tmp_path / "mine.safetensors"
    game.write_text(ONE_RAISE_GAME)
    options = ("--rules", game, "--seed", 1, "--workers", 1, "--json")
    trained = cli("train", "blueprint", "--out", out, "--iterations", 3000, *options).json
    assert CURVE.load_json(Run(out).curve)["curve"] == trained["curve"]
    assert [point["iterations"] for point in trained["curve"]] == [3000]
    assert "--seed 1" in load_blueprint(read_rules(str(game)), out).record["commands"][0]
    mine, _ = cli("match", out, "call", "--hands", 1000, *options).json["bots"]
    assert mine["mbb_per_hand"] - mine["ci95"] > 200


def test_one_thread_resumes_to_the_very_same_tables(tmp_path):
    whole, broken = Run(tmp_path / "a.safetensors"), Run(tmp_path / "b.safetensors")
    whole.train(fresh_state(), 384, InProcess(), quiet)

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        broken.train(fresh_state(), 384, InProcess(), interrupt)
    state = broken.resume(None, None, None)
    assert (state.iterations, broken.weights.exists()) == (128, False)
    broken.train(state, 384, InProcess(), quiet)
    for name, table in named(load_state(whole.checkpoint).tables).items():
        assert table.any()
        assert np.array_equal(table, named(state.tables)[name])


@pytest.mark.skipif(sys.platform == "win32", reason="it needs Unix's signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_the_command_resumes_after_it_is_stopped(cli, tmp_path, name):
    stop = getattr(signal, name)
    run, state = Run(tmp_path / "w.safetensors"), fresh_state()
    state.iterations = 8000  # just short of a point of the curve, which shows that it is running
    state.save(run.checkpoint)
    command = ["train", "blueprint", "--out", str(run.weights)]
    with subprocess.Popen(
        [sys.executable, "-m", "fourbet", *command], stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if "8,192 iterations" in line)
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    reached = load_state(run.checkpoint).iterations
    assert reached >= (8192 if stop == signal.SIGINT else 8000)
    resumed = cli(*command, "--iterations", reached + 10, "--json")
    assert f"at iteration {reached:,}" in resumed.err
    assert resumed.json["iterations"] == reached + 10


def test_nothing_of_another_run_is_overwritten(cli, tmp_path):
    run = Run(tmp_path / "w.safetensors")
    train = ("train", "blueprint", "--out", run.weights)
    run.weights.write_bytes(b"precious")
    assert "no checkpoint" in cli(*train).refusal
    fresh_state().save(run.checkpoint)
    assert "--seed 7" in cli(*train, "--seed", 8).refusal
    assert "--preset quick" in cli(*train, "--preset", "full").refusal
    assert run.weights.read_bytes() == b"precious"
    assert ".safetensors" in cli("train", "blueprint", "--out", tmp_path / "w.bin").refusal


@pytest.mark.exhaustive
def test_a_cluster_that_loses_a_worker_trains_as_well_as_one_machine(cluster, tmp_path):
    def leak(name, workers, progress):
        run = Run(tmp_path / f"{name}.safetensors")
        run.train(fresh_state(), 4096, workers, progress)
        return sample_exploitability(run.weights, ONE_RAISE, seed=1, street="turn", boards=20)

    def kill_one(done, total):
        if done > 1000 and len(cluster.workers) == 2:
            cluster.kill_worker()

    local = leak("local", InProcess(), quiet)
    with open_workers(scheduler=cluster.address) as workers:
        remote = leak("remote", workers, kill_one)
    assert len(cluster.workers) == 1
    assert remote.mbb_per_hand == pytest.approx(local.mbb_per_hand, abs=local.ci95 + remote.ci95)
