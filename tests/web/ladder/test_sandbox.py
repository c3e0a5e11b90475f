"""Harmless bots try the walls, against files and a server that the tests set up."""

import dataclasses
import json
import os
import shutil
import signal
import socket
import stat
import subprocess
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
    match = ladder.play_challenge(bot("own", body), bot("own", body), RULES, 4, 1)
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
    assert walls._scratch_use(os.getpid()) == (0, 0)


@pytest.fixture
def bubblewrap(tmp_path, monkeypatch):
    """`bubblewrap(script)` puts a shell script in front of the real one."""

    def install(script):
        wrapper = tmp_path / "bwrap"
        wrapper.write_text(f'#!/bin/sh\n{script}\nexec {shutil.which("bwrap")} "$@"\n')
        wrapper.chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    return install


def test_bubblewrap_0_6_1_makes_a_sandbox_whose_scratch_space_is_limited(bubblewrap, monkeypatch):
    newer = (
        "--size|--disable-userns|--assert-userns-disabled|--argv0|--bind-fd|--*overlay*|--level*"
    )
    bubblewrap(
        f'for word; do case $word in {newer}) echo "bwrap: Unknown option $word" >&2; exit 1;; '
        "esac; done"
    )
    walls.require_sandbox()
    monkeypatch.setattr(walls, "MAX_SCRATCH", 2**20)
    attempts = {
        "a small file": "open('small', 'wb').write(bytes(2**19))",
        "a large file": "os.posix_fallocate(os.open('log', os.O_CREAT | os.O_RDWR), 0, 2**21)",
    }
    assert succeeding("own", attempts) == {"a small file"}
    many = "for name in 'abcd': open(name, 'wb').write(bytes(2**19))\ntime.sleep(50)"
    (fault,) = faults(bot("own", many))
    assert "killed" in fault.detail


@pytest.mark.parametrize(
    ("complaint", "restricted", "mend"),
    [
        ("bwrap: setting up uid map: Permission denied", "1", "/etc/apparmor.d/bwrap"),
        ("bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", "1", "{ userns, }"),
        ("bwrap: No permissions to create new namespace", "0", "containers"),
        ("bwrap: Unknown option --perms", "1", "0.6.1 or later"),
        ("PermissionError: [Errno 13] Permission denied", "1", "every user may read"),
    ],
)
def test_a_failure_is_put_down_to_its_true_cause(
    bubblewrap, tmp_path, monkeypatch, complaint, restricted, mend
):
    bubblewrap(f"echo '{complaint}' >&2; exit 1")
    (tmp_path / "switch").write_text(f"{restricted}\n")
    monkeypatch.setattr(walls, "_APPARMOR_RESTRICTION", tmp_path / "switch")
    monkeypatch.setattr(os, "getuid", lambda: 1000)
    with pytest.raises(walls.SandboxError) as refusal:
        walls.require_sandbox()
    assert complaint in str(refusal.value) and mend in str(refusal.value)


@pytest.mark.skipif(os.getuid() != 0, reason="every test here runs as an ordinary user already")
def test_the_sandbox_holds_for_a_server_that_is_not_root():
    """Runs some of these tests as nobody, in a view of the machine where it can reach them."""
    project = Path(__file__).parents[3]
    needed = sorted({project, Path(sys.prefix), Path(sys.base_prefix)})
    parents = sorted({parent for path in needed for parent in path.parents})
    closed = [parent for parent in parents if not parent.stat().st_mode & stat.S_IXOTH]
    view = ["--dev-bind", "/", "/", "--perms", "1777", "--tmpfs", "/var/tmp"]
    for parent in parents:
        view += ["--tmpfs" if parent in closed else "--dir", parent]
    for path in needed:
        view += ["--ro-bind", path, path]
    nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", sys.executable]
    chosen = "own and (sees_nothing or room_to_work) or 0_6_1"
    run = subprocess.run(
        ["bwrap", *view, *nobody, "-m", "pytest", "-pno:cacheprovider", __file__, "-k", chosen],
        env={"PATH": os.defpath, "HOME": "/var/tmp", "TMPDIR": "/var/tmp"},
        cwd="/var/tmp",
        capture_output=True,
        text=True,
        check=False,
    )
    assert "3 passed" in run.stdout and run.returncode == 0, run.stdout + run.stderr
