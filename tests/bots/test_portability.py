"""Users' bots run where Python lacks the names that only Unix has, as it does on Windows."""

import json
import os
import subprocess
import sys

import pytest

# Python imports this as it starts, in the dealer's process and in every bot's.
WITHOUT_UNIX = """
import os, select, signal, sys
import selectors, subprocess, multiprocessing.util, multiprocessing.resource_tracker
for module, names in {
    select: "poll epoll",
    os: "fork killpg setsid setpgid getpgid getuid wait3 wait4 sched_getaffinity register_at_fork",
    signal: "SIGKILL SIGHUP SIGALRM SIGSTOP SIGPIPE alarm setitimer",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd", "grp"]))
"""
STUCK = """
import os, time

class Stuck:
    def act(self, view):
        assert not hasattr(os, "killpg")
        while view.street == 3 and view.seat == 0:
            time.sleep(1)
        return "c"
"""
COURSE_BOT = """
from pypokerengine.players import BasePokerPlayer

class Caller(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        return "call"
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(WITHOUT_UNIX)
    (tmp_path / "stuck.py").write_text(STUCK)
    (tmp_path / "course.py").write_text(COURSE_BOT)

    def fourbet(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "fourbet", *map(str, arguments), "--json"],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return fourbet


def test_a_stuck_bot_is_ended_and_replaced(run):
    options = "--hands", 3, "--raw", "--time-limit", 0.3, "--workers", 1
    stuck, _ = run("match", "stuck.py", "call", *options)["bots"]
    assert stuck["timeouts"] in (1, 2) and stuck["errors"] == 0


def test_a_course_bot_is_checked_and_plays_a_tournament(run):
    assert run("check", "course.py", "--hands", 2)["complete"]
    options = "--rules", "nus", "--hands", 4, "--raw", "--workers", 2, "--out", "results"
    assert "course.py" in json.dumps(run("tournament", "course.py", "call", "fold", *options))
