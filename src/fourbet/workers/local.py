"""Workers on this machine."""

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from fourbet.blas import use_one_blas_thread
from fourbet.errors import WorkerError
from fourbet.workers.base import T, Workers
from fourbet.workers.remote import RemoteWorkers, run_job


class InProcess(Workers):
    """Runs each job as it is submitted."""

    count = 1

    def submit(self, job: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        try:
            future.set_result(job(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future

    @property
    def _queue_length(self) -> int:
        return 1


class Threads(Workers):
    """A running thread cannot be stopped, so jobs should be short for Ctrl-C to be prompt."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(count)

    def submit(self, job: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._pool.submit(job, *args, **kwargs)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class Processes(RemoteWorkers):
    """Spawned, because a fork does not survive Numba's threads. They end with their parent."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.count = count = min(count, 61) if sys.platform == "win32" else count  # its limit
        self._folder = Path(tempfile.mkdtemp(prefix="fourbet-"))
        context = multiprocessing.get_context("spawn")
        self._workers_end, self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(
            count, context, _start_worker, (self._workers_end, self._folder)
        )

    def close(self) -> None:
        super().close()
        self._lifeline.close()
        self._pool.shutdown(cancel_futures=True)
        self._workers_end.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _send(self, job: bytes, keys: frozenset[str]) -> Future[Any]:
        with _ctrl_c_deferred():
            return self._pool.submit(run_job, job, keys)

    def _store(self, key: str, packed: bytes) -> Callable[[], bytes]:
        path = self._folder / key
        try:
            path.write_bytes(packed)
        except OSError as error:
            raise WorkerError(
                f"Cannot write to the temporary folder {self._folder.parent}: {error.strerror}. "
                "Make room, or set TMPDIR to another folder."
            ) from error
        return path.read_bytes

    def _discard(self, key: str) -> None:
        with suppress(OSError):
            (self._folder / key).unlink()

    def _explain(self, error: BaseException) -> None:
        if isinstance(error, BrokenExecutor):
            raise WorkerError(
                "A worker process died: it crashed, was killed or ran out of memory. "
                "Try again with --workers 1."
            ) from error


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """A process spawned in here is deaf to Ctrl-C from its first line, so it prints nothing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _start_worker(lifeline: Connection, folder: Path) -> None:
    use_one_blas_thread()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "SIGHUP"):  # the parent decides what a closed terminal means
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    threading.Thread(target=_exit_once_cut, args=(lifeline, folder), daemon=True).start()


def _exit_once_cut(lifeline: Connection, folder: Path) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    shutil.rmtree(folder, ignore_errors=True)  # a killed parent cannot
    os._exit(0)
