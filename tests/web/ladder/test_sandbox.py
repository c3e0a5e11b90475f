"""Harmless bots try the walls, against files and a server that the tests set up."""

import dataclasses
import json
import os
import signal
import socket
import sys
import textwrap
from pathlib import Path

import psutil
import pytest

from fourbet import FourbetError, Rules
from fourbet.arena import ladder
from fourbet.arena.match import play_match
from fourbet.bots.hosting import channel
from fourbet.bots.hosting import sandbox as walls
from fourbet.bridges.course import player
from fourbet.web.ladder.uploads import Upload, read_upload
from fourbet.workers import InProcess

pytestmark = pytest.mark.usefixtures("sandbox")
RULES = dataclasses.replace(Rules.named("nus"), time_limit=60)
HEADS = {
    "own": "class Mine:\n    def act(self, view):\n",
    "course": "class Mine:\n"
    + "".join(
        f"    def receive_{name}_message(self, *told): pass\n"
        for name in ("game_start", "round_start", "street_start", "game_update", "round_result")
    )
    + "    def declare_action(self, valid_actions, hole_card, round_state):\n",
}
either_kind = pytest.mark.parametrize("kind", HEADS)


def bot(kind, body, sealed=True):
    code = "import json, mmap, os, socket, sys, threading, time\n" + HEADS[kind]
    code += textwrap.indent(f"{body}\nreturn 'call'\n", " " * 8)
    return read_upload(Upload("probe.py", code.encode()), sealed=sealed)


def faults(recipe, rules=RULES, hands=1):
    return play_match([recipe, "call"], rules, hands=hands, raw=True).bots[0].tally.faults


def succeeding(kind, attempts, sealed=True):
    """The names of the attempts that a bot gets away with."""
    body = (
        f"done = []\nfor name, code in {attempts!r}.items():\n"
        "    try: exec(code, dict(globals())); done.append(name)\n"
        "    except Exception: pass\n"
        "raise ValueError(json.dumps(done))"
    )
    (fault,) = faults(bot(kind, body, sealed))
    return set(json.loads(fault.detail.rpartition("ValueError: ")[2]))


@either_kind
def test_a_bot_sees_nothing_of_the_machine(kind, tmp_path, monkeypatch):
    secret = tmp_path / "secret"
    secret.write_text("another team's code")
    monkeypatch.setenv("A_SECRET", "of the server")
    me = psutil.Process()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "read": f"open({str(secret)!r}).read()",
            "write": f"open({str(tmp_path / 'planted')!r}, 'w').close()",
            "connect": f"socket.create_connection({listener.getsockname()}, 5).close()",
            "environment": "os.environ['A_SECRET']",
            "dealer": f"assert {me.cmdline()[-1]!r} in open('/proc/{me.pid}/cmdline').read()",
        }
        assert succeeding(kind, attempts) == set()
        assert not (tmp_path / "planted").exists()
        assert succeeding(kind, attempts, sealed=False) == set(attempts)


@either_kind
def test_a_bot_has_room_to_work_and_no_more(kind):
    def threads(count):
        return (
            f"go = threading.Event()\ntry:\n    for _ in range({count}):\n"
            "        threading.Thread(target=go.wait).start()\nfinally: go.set()"
        )

    def reserve(size):  # never touched, so it costs nothing if it is granted
        return f"mmap.mmap(-1, {size}, mmap.MAP_PRIVATE).close()"

    def fill(size):
        return f"os.posix_fallocate(os.open('log', os.O_CREAT | os.O_RDWR), 0, {size})"

    allowed = {
        "some memory": reserve(2**28),
        "some disk": fill(2**20),
        "some threads": threads(4),
        "its own files": "open('probe.py').read()",
    }
    forbidden = {
        "memory": reserve(walls.MAX_MEMORY),
        "shared memory": "mmap.mmap(-1, 4096)",
        "a file in memory": "os.memfd_create('spare')",
        "disk": fill(2 * walls.MAX_SCRATCH),
        "other disks": "open('/spare', 'w')",
        "threads": threads(2 * walls.MAX_THREADS),
        "a process": "os.fork() or os._exit(0)",
        "a lower priority": "os.setpriority(os.PRIO_PROCESS, 0, 19)",
        "higher limits": "import resource as r; r.setrlimit(r.RLIMIT_AS, (-1, -1))",
        "root": "assert 0 in (*os.getresuid(), *os.getresgid(), *os.getgroups())",
    }
    assert succeeding(kind, allowed | forbidden) == set(allowed)


def test_a_bot_that_makes_too_many_files_is_ended(monkeypatch):
    monkeypatch.setattr(walls, "MAX_SCRATCH_FILES", 500)
    (fault,) = faults(bot("own", "for n in range(600): open(str(n), 'w').close()\ntime.sleep(50)"))
    assert "killed" in fault.detail


@either_kind
def test_printing_goes_nowhere(kind, capfd):
    assert not faults(bot(kind, "print('chatter' * 10**5); os.write(2, b'chatter')"))
    assert "chatter" not in "".join(capfd.readouterr())


@either_kind
@pytest.mark.parametrize("reply", ["b'7\\n'", "b'[' * 2**21"])
def test_a_garbled_or_endless_reply_costs_only_its_process(kind, reply):
    (fault,) = faults(bot(kind, f"os.write(4, {reply}); time.sleep(50)"))
    assert fault.kind == "error" and ("process" in fault.detail or "replaced" in fault.detail)


@either_kind
def test_a_stuck_bot_is_ended(kind, monkeypatch):
    monkeypatch.setattr(channel, "GRACE_SECONDS", 0.05)
    monkeypatch.setattr(player, "GRACE_SECONDS", 0.05)
    body = "os.setsid()\nwhile True:\n    try: time.sleep(9)\n    except BaseException: pass"
    (fault,) = faults(bot(kind, body), dataclasses.replace(RULES, time_limit=0.1))
    assert fault.kind == "timeout"


def test_all_of_a_sandbox_ends_with_its_process_group():
    code = "import os, time; os.setsid(); print(flush=True); time.sleep(600)"
    bundle = walls.SealedBundle({"bot.py": b""})
    with walls.Sandboxed([sys.executable, "-c", code], bundle, bundle.folder()) as process:
        process.stdout.readline()
        assert (Path("/proc") / process.bot_process / "cmdline").read_text().count(code)
        os.killpg(process.pid, signal.SIGKILL)
        assert process.communicate(timeout=60)[0] == b""  # nothing holds the pipe open


def test_nothing_is_carried_from_a_game_to_its_duplicate():
    body = (
        "if not hasattr(self, 'began'):\n    self.began = True\n"
        "    for place in ('memo', '/tmp/memo'): open(place, 'x').close()"
    )
    match = ladder.play_challenge(bot("own", body), bot("own", body), RULES, 4, 1, InProcess())
    assert match.games == 2 and not any(each.tally.faults for each in match.bots)


def test_a_bot_may_use_numpy_and_fourbets_kernels():
    body = "from fourbet.bots.equity import EquityBot\nEquityBot().act(view)"
    play_match(["equity", "call"], RULES, hands=2, raw=True)  # this machine compiles them
    assert not faults(bot("own", body))


def test_a_sealed_bot_cannot_be_imported():
    with pytest.raises(FourbetError, match="only in a sandbox"):
        bot("own", "pass").load()


def test_a_database_that_bots_could_read_is_refused():
    with pytest.raises(walls.SandboxError, match=r"Move class\.sqlite"):
        walls.require_sandbox(walls._PACKAGE / "class.sqlite")


def test_our_own_files_are_not_counted_against_a_bot_that_has_no_walls_yet():
    assert walls._scratch_files(os.getpid()) == 0
