import itertools
import logging
import operator
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

import fourbet
from fourbet.errors import MalformedError, MissingExtraError, WorkerError
from fourbet.workers import InProcess, open_workers

square = partial(pow, exp=2)
read = operator.attrgetter("value")


@pytest.fixture(params=["in-process", "threads", "processes", "cluster"])
def workers(request):
    scheduler = request.getfixturevalue("cluster").address if request.param == "cluster" else None
    count = 1 if request.param == "in-process" else 2
    with open_workers(count, scheduler, threads=request.param == "threads") as opened:
        assert opened.count == count
        yield opened


def test_all_workers_keep_one_contract(workers):
    assert workers.submit(int, "ff", base=16).result() == 255
    assert workers.submit(len, (abs, -1)).result() == 2
    assert list(workers.map(square, range(30))) == [n * n for n in range(30)]
    assert list(workers.map(square, [])) == []
    assert list(itertools.islice(workers.map(square, itertools.count()), 3)) == [0, 1, 4]
    with pytest.raises(MalformedError, match="1 or more, not 0"):
        list(workers.map(open_workers, [0]))

    weights = workers.share(np.arange(300_000))
    assert weights.value[-1] == workers.submit(read, weights).result()[-1] == 299_999
    workers.release(weights)
    assert workers.submit(read, workers.share("next")).result() == "next"


def test_a_shared_value_travels_once():
    with open_workers(2) as workers:
        counter = workers.share(itertools.count())
        draws = list(workers.map(partial(eval, "next(counter.value)"), [{"counter": counter}] * 9))
    assert 1 <= draws.count(0) <= 2


def test_one_worker_does_no_work_ahead_of_its_caller():
    done = []
    next(InProcess().map(done.append, range(5)))
    assert done == [0]


def test_a_dead_process_is_explained():
    with pytest.raises(WorkerError, match="worker process died"), open_workers(2) as workers:
        workers.submit(os._exit, 1).result()


SLEEPER = """
import time
from fourbet.workers import open_workers
try:
    with open_workers(2) as workers:
        naps = [workers.submit(time.sleep, 600) for _ in range(9)]
        print(flush=True)
        naps[0].result()
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_processes_end_with_their_parent(ending):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SLEEPER], process_group=0, **pipes) as parent:
        parent.stdout.readline()
        assert len(psutil.Process(parent.pid).children()) >= 2
        if ending == "kill":
            parent.kill()
        else:
            os.killpg(parent.pid, signal.SIGINT)
        output = parent.communicate(timeout=120)  # returns once no worker holds the pipes
    assert ending == "kill" or output == ("stopped\n", "")


def test_a_killed_cluster_worker_loses_nothing(cluster):
    def slow_product(n):
        time.sleep(0.02)
        return n * factor.value, os.getpid()

    with open_workers(scheduler=cluster.address) as workers:
        factor = workers.share(7)
        results = workers.map(slow_product, range(40))
        before = list(itertools.islice(results, 12))
        cluster.kill_worker()
        products, processes = zip(*before, *results, strict=True)
    assert products == tuple(range(0, 280, 7))
    assert len(set(processes)) == 2


def test_an_unreachable_scheduler_is_explained(monkeypatch):
    monkeypatch.setattr("fourbet.workers.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        mine = f"127.0.0.1:{closed.getsockname()[1]}"
        malformed = ("127.0.0.1:port", "127.0.0.1:99999", "tcp://", "[", "")
        for address in (mine, f"x://{mine}", f"tls://{mine}", f"{mine}/x", *malformed):
            with pytest.raises(WorkerError, match="Cannot reach a Dask scheduler"):
                open_workers(scheduler=address)


def test_an_idle_or_lost_scheduler_is_explained(empty_cluster, monkeypatch):
    monkeypatch.setattr("fourbet.workers.cluster.FIRST_WORKER_SECONDS", 0.2)
    with pytest.raises(WorkerError, match="has no workers"):
        open_workers(scheduler=empty_cluster.address)
    empty_cluster.staff(1)
    with (
        pytest.raises(WorkerError, match="Lost the scheduler"),
        open_workers(scheduler=empty_cluster.address) as workers,
    ):
        workers.share("weights")
        nap = workers.submit(time.sleep, 600)
        empty_cluster.scheduler.kill()
        nap.result(timeout=120)
    assert not logging.getLogger("distributed.client").isEnabledFor(logging.ERROR)


def no_fourbet(package):
    package.mkdir()
    (package / "__init__.py").write_text("import fourbet_is_not_installed")


def other_fourbet(package):
    large = shutil.ignore_patterns("__pycache__", "*.safetensors")
    shutil.copytree(Path(fourbet.__file__).parent, package, ignore=large)


@pytest.mark.parametrize(
    ("install", "fault"), [(no_fourbet, "cannot import fourbet"), (other_fourbet, "runs other")]
)
def test_an_unfit_worker_is_named_even_if_it_joins_late(cluster, tmp_path, install, fault):
    install(tmp_path / "fourbet")
    named = rf"The worker at tcp://127\.0\.0\.1:\d+ {fault}"
    try:
        with (
            pytest.raises(WorkerError, match=named),
            open_workers(scheduler=cluster.address) as workers,
        ):
            cluster.staff(3, python_path=tmp_path)
            list(workers.map(time.sleep, [0.02] * 500))
        with pytest.raises(WorkerError, match=named):
            open_workers(scheduler=cluster.address)
    finally:
        cluster.kill_worker()


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "fourbet.workers.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MissingExtraError, match=r'distributed is missing.*"\.\[cluster\]"'):
        open_workers(scheduler="127.0.0.1:1")
