"""Workers on a Dask cluster."""

import contextlib
import gc
import logging
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import Any

import cloudpickle
import distributed
from distributed.comm import CommClosedError

from fourbet.errors import WorkerError
from fourbet.workers.remote import RemoteWorkers, run_job

CONNECT_SECONDS = 3
FIRST_WORKER_SECONDS = 10


class Cluster(RemoteWorkers):
    """Shared values are kept by the scheduler, so that no worker's death can lose one."""

    def __init__(self, address: str, most: int | None = None) -> None:
        super().__init__()
        self._address = address
        self._client = _connect(address)
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            self._client.close()
            raise WorkerError(
                f"The scheduler at {address} has no workers. Start one: dask worker {address}"
            ) from error
        threads = sum(self._client.nthreads().values())
        self.count = min(threads, most or threads)
        self._executor = self._client.get_executor(pure=False)

    def close(self) -> None:
        super().close()
        self._client.close()

    def _pack(self, value: object) -> bytes:
        # Packed here, arguments escape Dask's reading of tuples and strings as tasks and keys.
        return bytes(cloudpickle.dumps(value))

    def _send(self, job: bytes, keys: frozenset[str]) -> Future[Any]:
        future: Future[Any] = self._executor.submit(run_job, job, keys)
        return future

    def _store(self, key: str, packed: bytes) -> Callable[[], bytes]:
        self._client.publish_dataset(packed, name=key)
        return partial(_fetch, key)

    def _discard(self, key: str) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.unpublish_dataset(key)

    def __exit__(self, *outcome: Any) -> None:
        self._was_connected = self._client.status == "running"
        super().__exit__(*outcome)

    def _explain(self, error: BaseException) -> None:
        if isinstance(error, distributed.KilledWorker):
            raise WorkerError(
                "One job killed worker after worker. Look for the cause in the workers' logs."
            ) from error
        lost = isinstance(error, Exception) and not self._was_connected
        if lost or isinstance(error, CancelledError | CommClosedError):
            raise WorkerError(
                f"Lost the scheduler at {self._address}. Restart it, and run the command again."
            ) from error


def _connect(address: str) -> Any:
    # Dask logs tracebacks for the faults that are reported here in one line.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    # A client that failed earlier would deadlock the new one's thread, if it were finalised there.
    gc.collect()
    try:
        if not address.strip():  # Dask would start a cluster of its own
            raise ValueError("no address")
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(
            f"Cannot reach a Dask scheduler at {address!r}. Check that it is running, and give "
            "the address that it printed, such as tcp://127.0.0.1:8786."
        ) from error


def _fetch(key: str) -> bytes:
    return bytes(distributed.get_client().get_dataset(key))
