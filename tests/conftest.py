"""Fixtures that tests of every package share."""

import io
import json
import logging
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from fourbet.bots.hosting.sandbox import SandboxError, require_sandbox
from fourbet.cli.app import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


# Tests in these folders need the search's kernels, which are the slowest to compile.
_TURNS = dict.fromkeys(
    ("arena", "bots", "shark", "coaching", "release", "room", "solver", "web"), -1
)
_TURNS |= dict.fromkeys(("cli", "tests"), 1)


def pytest_collection_modifyitems(items):
    """Workers start on equal shares of the list. In this order, only the first compiles those."""
    items.sort(key=lambda item: _TURNS.get(item.path.parent.name, 0))


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line that bad input gets."""
        assert self.status == 2, self
        (line,) = self.err.splitlines()
        return line


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run `fourbet` in this process: `cli("match", "call", "raise", "--json").json`."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        capsys.readouterr()
        status = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code or 0
        finally:
            logging.getLogger("fourbet").handlers.clear()
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def course_data():
    """The folder of play recorded from the course's engines."""
    return Path(__file__).parent / "data" / "course"


@pytest.fixture(scope="session")
def outside_data():
    """The folder of other people's files, which the project may not ship."""
    folder = os.environ.get("FOURBET_DATA")
    if not folder:
        pytest.skip("FOURBET_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def unavailable():
    """Skip a test for want of a program, unless the run demands them all, as .ci/run does."""
    return pytest.fail if os.environ.get("FOURBET_NO_SKIPS") else pytest.skip


@pytest.fixture(scope="session")
def sandbox(unavailable):
    try:
        require_sandbox()
    except SandboxError as error:
        unavailable(str(error))


class Cluster:
    """A Dask scheduler and worker processes, on loopback alone."""

    # Without explicit hosts, Dask probes an outside address to learn this machine's own.
    LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")

    def __init__(self, folder):
        self.folder = folder
        self.workers = []
        self.scheduler = self._start("scheduler", "--port", "0")

    @property
    def address(self):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and self.scheduler.poll() is None:
            try:
                return json.loads((self.folder / "scheduler.json").read_text())["address"]
            except (OSError, ValueError):
                time.sleep(0.05)
        pytest.fail((self.folder / "log").read_text())

    def staff(self, count, python_path=None):
        from distributed import Client

        while len(self.workers) < count:
            self.workers.append(
                self._start("worker", "--nthreads", "1", "--no-nanny", path=python_path)
            )
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def kill_worker(self):
        self._kill(self.workers.pop())

    def stop(self):
        for process in (*self.workers, self.scheduler):
            self._kill(process)

    def _start(self, role, *options, path=None):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *self.LOOPBACK, *options]
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(
                [*command, "--scheduler-file", "scheduler.json"],
                cwd=self.folder,
                env=os.environ | ({"PYTHONPATH": str(path)} if path else {}),
                stdout=log,
                stderr=log,
            )

    @staticmethod
    def _kill(process):
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def _running_cluster(tmp_path_factory):
    running = Cluster(tmp_path_factory.mktemp("cluster"))
    yield running
    running.stop()


@pytest.fixture
def cluster(_running_cluster):
    """A real scheduler at `.address` with two worker processes; `.kill_worker()` kills one."""
    _running_cluster.staff(2)
    return _running_cluster


@pytest.fixture
def empty_cluster(tmp_path):
    """A scheduler without workers, for this test alone."""
    running = Cluster(tmp_path)
    yield running
    running.stop()
