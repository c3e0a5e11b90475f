"""No command loses a file, and a mishap gets one line."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from fourbet import play_match
from fourbet.histories.reading import read_hands
from fourbet.solver.blueprint import FORMAT as BLUEPRINT
from fourbet.training.blueprint.run import Run
from fourbet.training.blueprint.state import CHECKPOINT

FOURBET = [sys.executable, "-m", "fourbet"]
MATCH = ("match", "raise", "call", "--raw", "--hands", 4, "--workers", 1)
TOURNAMENT = ("tournament", "raise", "call", "--raw", "--hands", 4, "--workers", 1, "--seed", 1)
TUNE = ("tune", "lookahead", "--rounds", 0, "--workers", 1, "--out", "mine.json")
WALK = "STATE:0:f:AsAd|7c2d:5|-5:ann|bo\n"

on_unix = pytest.mark.skipif(sys.platform == "win32", reason="it needs Unix's signals and devices")


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("h").mkdir()
    Path("h/walk.log").write_text(WALK)
    Path("text.md").write_text("# Title")


@pytest.mark.parametrize(
    ("victim", "command"),
    [
        ("h/settings.json", (*TOURNAMENT, "--out", "h")),
        ("h/standings.csv", (*TOURNAMENT, "--out", "h")),
        ("h/standings.json", (*TOURNAMENT, "--out", "h")),
        ("server.log", (*MATCH, "--log", "server.log")),
        ("photo.png", (*MATCH, "--plot", "photo.png")),
        ("server.log", ("convert", "h", "--out", "server.log")),
        ("mine.curve.csv", TUNE),
        ("mine.checkpoint", TUNE),
        ("mine.curve.json", ("train", "blueprint", "--out", "mine.safetensors", "--workers", 1)),
        ("book", ("train", "book", "--out", "book")),
        (
            "spot.solve",
            ("solve", "AA", "KK", "--board", "2c3d4h", "--pot", 20, "--out", "spot.solve"),
        ),
        ("report.pdf", ("report", "text.md")),
        ("submission.zip", ("export", "--rules", "nus")),
    ],
)
def test_somebodys_file_is_not_replaced(cli, victim, command):
    Path(victim).write_text('{"mine": true}')
    run = cli(*command)
    assert (run.status, Path(victim).read_text()) == (2, '{"mine": true}')
    assert Path(victim).name in run.err


def test_an_input_in_a_folder_is_not_replaced(cli):
    assert "one of the files to read" in cli("convert", "h", "--out", "h/walk.log").refusal
    assert Path("h/walk.log").read_text() == WALK


def test_a_blueprints_files_outlast_other_training(cli):
    BLUEPRINT.save_arrays(weights := Path("mine.safetensors"), {}, {})
    CHECKPOINT.save_arrays(Run(weights).checkpoint, {"iterations": 7}, {})
    assert "its kind is blueprint" in cli("train", "opponent", "h", "--out", weights).refusal
    assert cli(*TUNE).status == 0
    assert "Resuming" in cli(*TUNE).err
    assert CHECKPOINT.load_arrays(Run(weights).checkpoint)[0] == {"iterations": 7}


def test_an_edited_tuned_file_plays_and_is_not_undone(cli):
    cli(*TUNE)
    tuned = json.loads(Path("mine.json").read_text())
    name = next(iter(values := tuned["content"]["parameters"]))
    values[name] += 0.01
    Path("mine.json").write_text(json.dumps(tuned), "utf-8-sig")
    assert cli("match", "mine.json", "fold", *MATCH[3:]).status == 0
    assert "has been edited" in cli(*TUNE).refusal
    values[name] = "high"
    Path("mine.json").write_text(json.dumps(tuned))
    assert f"{name} is not a number" in cli("match", "mine.json", "fold").refusal


@pytest.mark.parametrize("suffix", ["phhs", "phh", "log"])
def test_a_second_log_keeps_the_first_beside_it(cli, suffix):
    log = Path(f"mine.{suffix}")
    cli(*MATCH, "--seed", 1, "--log", log)
    first = log.read_bytes()
    assert "kept" not in cli(*MATCH, "--seed", 1, "--log", log).err  # the same hands
    assert f"kept in mine.1.{suffix}" in cli(*MATCH, "--seed", 2, "--log", log).err
    assert f"kept in mine.2.{suffix}" in cli("convert", "h", "--out", log).err
    assert Path(f"mine.1.{suffix}").read_bytes() == first
    assert cli("play", "call", "--log", log, stdin="q\n").status == 0
    assert len(list(read_hands(Path().glob("mine.*")))) == 4 + 4 + 1


@on_unix
@pytest.mark.parametrize("name", ["SIGHUP", "SIGKILL"])
def test_hands_outlast_a_closed_terminal(name):
    command = [*FOURBET, "play", "raise", "--seed", "1", "--log", "mine.log"]
    log, pipes = Path("mine.log"), {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **pipes) as player:
        player.stdin.write(b"f\n" * 6)
        player.stdin.flush()
        while player.poll() is None and not (log.exists() and log.read_text().count("STATE") > 2):
            time.sleep(0.05)
        player.send_signal(getattr(signal, name))
        assert b"Traceback" not in player.stderr.read()
    assert len(list(read_hands([log]))) > 2


@on_unix
@pytest.mark.parametrize("form", ["--json", "--min-hands=1"])
def test_a_closed_pipe_is_silent_and_a_full_disk_gets_one_line(form):
    def run(output):
        ended = subprocess.run(
            [*FOURBET, "stats", "h", form], stdout=output, stderr=subprocess.PIPE
        )
        os.close(output)
        return ended.returncode, ended.stderr.decode().splitlines()

    reading, writing = os.pipe()
    os.close(reading)
    assert run(writing) == (141, [])
    if Path("/dev/full").exists():
        status, (line,) = run(os.open("/dev/full", os.O_WRONLY))
        assert (status, "No space left" in line) == (2, True)


def test_ctrl_c_in_the_middle_of_a_game_keeps_its_hands():
    class Impatient:
        decisions = 0

        def act(self, view):
            Impatient.decisions += 1
            if Impatient.decisions > 5:
                raise KeyboardInterrupt
            return "f"

    with pytest.raises(KeyboardInterrupt):
        play_match([Impatient, "raise"], hands=100, raw=True, log="mine.log")
    assert len(list(read_hands(["mine.log"]))) == 5
    assert Path("mine.log").read_text().splitlines()[-1].startswith("SCORE")


UNCAPPED = """numPlayers 2\nnumRounds 4\nblind 10 5\nraiseSize 10 10 20 20\nfirstPlayer 2
numSuits 4\nnumRanks 13\nnumHoleCards 2\nnumBoardCards 0 3 1 1"""


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (("match", "raise", "call", "--hands", 10**11), "at most 1,000,000,000 hands"),
        (("match", "raise", "call", "--hands", 10**9, "--game-hands", 1), "10,000,000 games"),
        (("tournament", "raise", "call", "--hands", 10**11), "at most 1,000,000,000 hands"),
        (("tune", "lookahead", "--hands", 10**11, "--workers", 1), "at most 1,000,000,000 hands"),
        (("match", "raise", "call", "--stack", 10**30), "at most"),
        (("match", "raise", "call", "--workers", 10**9), "at most 10,000"),
        (("exploit", "call", "--rules", "uncapped.game", "--workers", 1), "too large"),
        (("match", "call", "call", "--rules", "a" * 300), "a" * 20),
        (("stats", "a" * 300), "a" * 20),
        (("match", "~nobodyhere/bot.py", "call"), "nobodyhere"),
        (("exploit", "call", "--boards", 10**30, "--workers", 1), "At most 1,000,000 boards"),
        (("exploit", "equity", "--hands", 10**11, "--workers", 1), "at most 1,000,000,000 hands"),
    ],
    ids=range(12),
)
def test_what_is_past_a_limit_is_refused(cli, command, cause):
    Path("uncapped.game").write_text(UNCAPPED)
    assert cause in cli(*command).refusal


def test_control_characters_are_shown_as_text(cli):
    name = "bot.py" if sys.platform == "win32" else "a\x1b[2J.py"
    Path(name).write_text("class B:\n  def act(self, view): raise ValueError('\\x1b[2Jboom')")
    for run in (cli("match", name, *MATCH[2:]), cli("tournament", name, *TOURNAMENT[2:], "--csv")):
        assert "\\x1b[2Jboom" in run.err
        assert "\x1b" not in run.out + run.err
    assert "\x1b" not in cli("stats", "\x1b[2J").refusal


def test_blas_gets_one_thread_unless_the_user_says_otherwise(cli, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    monkeypatch.setenv("MKL_NUM_THREADS", "3")
    cli("--version")
    assert (os.environ["OPENBLAS_NUM_THREADS"], os.environ["MKL_NUM_THREADS"]) == ("1", "3")
