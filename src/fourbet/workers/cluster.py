"""Workers on a Dask cluster."""

import asyncio
import contextlib
import gc
import logging
import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from types import TracebackType
from typing import Any
from urllib.parse import urlsplit

import cloudpickle
import distributed
from distributed.comm import CommClosedError
from distributed.comm.registry import get_backend

from fourbet.errors import WorkerError
from fourbet.workers.builds import this_build
from fourbet.workers.remote import RemoteWorkers, run_job

CONNECT_SECONDS = 3
FIRST_WORKER_SECONDS = 10


class Cluster(RemoteWorkers):
    """Shared values are kept by the scheduler, so that no worker's death can lose one.

    Every job first checks that its worker runs this build, since workers may join at any time.
    """

    def __init__(self, address: str, most: int | None = None) -> None:
        super().__init__()
        self._address = address
        self._client = _connect(address)
        with contextlib.ExitStack() as failing:
            failing.push(self)
            try:
                self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
            except TimeoutError as error:
                raise WorkerError(
                    f"The scheduler at {address} has no workers. Start one: dask worker {address}"
                ) from error
            self._check_workers()
            threads = sum(self._client.nthreads().values())
            self.count = max(min(threads, most or threads), 1)
            failing.pop_all()

    def close(self) -> None:
        super().close()
        with contextlib.suppress(OSError):
            self._client.close()

    def _check_workers(self) -> None:
        builds = self._client.run(_deferred(this_build), on_error="return")
        for worker, build in sorted(builds.items()):
            if isinstance(build, ImportError) and build.name != this_build.__module__:
                raise _unfit(worker, f"cannot import fourbet ({build})")
            if build != this_build() and not isinstance(build, OSError):  # one that is leaving
                found = build if isinstance(build, str) else "an older release"
                raise _unfit(worker, f"runs other fourbet code ({found}, not {this_build()})")

    def _pack(self, value: object) -> bytes:
        # Packed here, arguments escape Dask's reading of tuples and strings as tasks and keys.
        return bytes(cloudpickle.dumps(value))

    def _send(self, job: bytes, keys: frozenset[str]) -> Future[Any]:
        checked = _deferred(_run_checked, this_build(), job, keys)
        task = self._client.submit(checked, pure=False)
        # Not Dask's own executor: it garbles a result whose worker dies just after sending it.
        return asyncio.run_coroutine_threadsafe(_result(task), self._client.loop.asyncio_loop)

    def _store(self, key: str, packed: bytes) -> Callable[[], bytes]:
        self._client.publish_dataset(packed, name=key)
        return partial(_fetch, key)

    def _discard(self, key: str) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.unpublish_dataset(key)

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        try:
            if isinstance(error, Exception):  # while it is still known whether we were connected
                self._explain(error)
        finally:
            self.close()

    def _explain(self, error: BaseException) -> None:
        if isinstance(error, distributed.KilledWorker):
            raise WorkerError(
                "One job killed worker after worker. Look for the cause in the workers' logs."
            ) from error
        lost = isinstance(error, CancelledError | distributed.CancelledError | CommClosedError)
        if lost or self._client.status != "running":
            raise WorkerError(
                f"Lost the scheduler at {self._address}. Restart it, and run the command again."
            ) from error
        if isinstance(error, ImportError | AttributeError):  # perhaps from a late worker
            with contextlib.suppress(OSError):
                self._check_workers()


class _Call:
    """Unpickles as the result of a call."""

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self._call = function, args

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return self._call


def _deferred(function: Callable[..., Any], *args: Any) -> Callable[[], Any]:
    """A task that imports fourbet only as it runs: Dask ends a worker that cannot unpickle one."""
    return partial(pickle.loads, pickle.dumps(_Call(function, args)))


async def _result(task: Any) -> Any:
    """Cancelling this drops the last reference to `task`, and Dask then drops the task."""
    return await task


def _run_checked(build: str, job: bytes, keys: frozenset[str]) -> Any:
    if build != this_build():
        worker = distributed.get_worker().address
        raise _unfit(worker, f"runs other fourbet code ({this_build()}, not {build})")
    return run_job(job, keys)


def _unfit(worker: str, fault: str) -> WorkerError:
    return WorkerError(
        f"The worker at {worker} {fault}. Install this fourbet there, and restart the worker."
    )


def _connect(address: str) -> Any:
    # Dask logs tracebacks for the faults that are reported here in one line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # A client that failed earlier would deadlock the new one's thread, if it were finalised there.
    gc.collect()
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if not (parts.hostname and parts.port):  # Dask would guess, or start a cluster of its own
            raise ValueError("no host and port")
        get_backend(parts.scheme)  # a client would find an unknown one only on its own thread
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError, ImportError) as error:
        raise WorkerError(
            f"Cannot reach a Dask scheduler at {address!r}. Check that it is running, and give "
            "the address that it printed, such as tcp://127.0.0.1:8786."
        ) from error


def _fetch(key: str) -> bytes:
    return bytes(distributed.get_client().get_dataset(key))
