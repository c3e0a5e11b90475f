import threading

import pytest

from fourbet.arena.match import play_match
from fourbet.bots.catalog import recipe_for
from fourbet.bots.parameters import TUNED
from fourbet.report.winnings import running_total
from fourbet.workers import open_workers

HERE = ("--workers", 1)
NOISY = "print('hello')\nclass Mine:\n    def act(self, view):\n        print('hm'); 1 / 0\n"


def test_with_no_arguments_the_blueprint_plays(cli):
    run = cli("match", "--hands", 20, "--json", *HERE)
    assert [bot["name"] for bot in run.json["bots"]] == ["blueprint", "equity"]


def test_json_follows_the_arguments_whatever_a_bot_prints(cli, tmp_path):
    (path := tmp_path / "noisy.py").write_text(NOISY)
    run = cli("match", "raise", path, "raise", "--hands", 30, "--json", *HERE)
    assert run.json["hands"] == 30 and "ZeroDivisionError" in run.err
    assert [bot["name"] for bot in run.json["bots"]] == ["raise", str(path), "raise"]
    noisy = run.json["bots"][1]
    assert (noisy["mbb_per_hand"], noisy["errors"], noisy["timeouts"]) == (-500, 30, 0)
    assert noisy["ci95"] == 0 < noisy["p99_ms"]


@pytest.mark.parametrize(
    ("bots", "verdict"),
    [
        (("fold", "raise"), "raise beat fold by 750 ± 0 mbb per hand."),
        (("call", "call"), "Too close to call: the bots are level."),
        (("random", "random", "--raw"), "Too close to call: random"),
    ],
)
def test_the_verdict_is_plain(cli, bots, verdict):
    assert verdict in cli("match", *bots, "--hands", 100, "--seed", 1, *HERE).out


def test_one_hand_has_no_interval(cli):
    assert (
        cli("match", "call", "call", "--hands", 1, "--json", *HERE).json["bots"][0]["ci95"] is None
    )


def test_a_tuned_file_is_a_bot(cli, tmp_path):
    (tmp_path / "tunable.py").write_text(
        "class Mine:\n    def __init__(self, parameters): self.move = int(parameters['move'])\n"
        "    def act(self, view): return view.legal[self.move]\n"
    )
    TUNED.save_json(tmp_path / "t.json", {"bot": "tunable.py", "parameters": {"move": -1}})
    run = cli("match", tmp_path / "t.json", "fold", "--hands", 10, "--raw", "--json", *HERE)
    assert run.json["bots"][0]["mbb_per_hand"] == 750


def test_the_log_and_the_plot_are_written(cli, tmp_path):
    files = ("--log", tmp_path / "hands.log", "--plot", tmp_path / "chart.svg")
    assert cli("match", "random", "random", "--hands", 40, *files, *HERE).status == 0
    log = (tmp_path / "hands.log").read_text()
    assert log.count("STATE:") == 40 and "random#2" in log
    assert "<svg" in (tmp_path / "chart.svg").read_text()


def test_the_plotted_band_ends_on_the_interval():
    result = play_match(["random", "raise"], hands=500, game_hands=100, aivat=False)
    hands, won, band = (series[-1] for series in running_total(result, 0))
    bot = result.bots[0]
    assert (hands, 2 * won, 2 * band) == pytest.approx((500, bot.mbb_per_hand, bot.ci95))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("cal", "call"), "Did you mean call?"),
        (("call", "call", "--hands", 0), "--hands"),
        (("call", "call", "--rules", "texas"), "texas"),
        (("call", "call", "--plot", "chart.gif"), ".png"),
        (("call", "call", "--log", "hands.txt"), ".phhs"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, message):
    assert message in cli("match", *arguments, *HERE).refusal


def test_a_cluster_that_loses_a_worker_plays_the_local_match(cluster, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("class Mine:\n    def act(self, view): return view.legal[view.hole[0] % 2 - 2]")
    bots = [recipe_for(path), "random"]
    path.unlink()
    terms = {"hands": 160, "game_hands": 20, "aivat": False}
    once = threading.Semaphore()

    def kill_once(done, total):
        if once.acquire(blocking=False):
            cluster.kill_worker()

    with open_workers(scheduler=cluster.address) as workers:
        remote = play_match(bots, workers=workers, progress=kill_once, **terms).bots[0]
    local = play_match(bots, **terms).bots[0]
    assert (remote.mbb_per_hand, remote.ci95) == (local.mbb_per_hand, local.ci95)
    assert len(cluster.workers) == 1 and not remote.tally.faults
