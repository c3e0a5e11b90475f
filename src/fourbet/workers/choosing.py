"""The `workers` argument of the public functions."""

import pickle
import sys
import types
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Literal

import cloudpickle

from fourbet.arguments import whole_number
from fourbet.errors import MalformedError
from fourbet.workers import Workers, core_count, open_workers
from fourbet.workers.local import InProcess, Processes

WorkersLike = Workers | int | Literal["all"] | None


def workers_for(
    workers: WorkersLike, scheduler: str | None = None, *, threads: bool = False
) -> AbstractContextManager[Workers]:
    """Workers for a `with` block: so many, "all" the cores, or for None this process alone.

    Workers that the caller opened are used as they are, and left open.
    """
    if scheduler is not None and (isinstance(workers, Workers) or not isinstance(scheduler, str)):
        raise MalformedError("Give scheduler as an address, and then workers only as a number.")
    if isinstance(workers, Workers):
        return nullcontext(workers)
    count = None if workers in (None, "all") else whole_number("workers", workers, 1)
    if scheduler is None and workers is None:
        return InProcess()
    if scheduler is None and not threads and (count or core_count()) > 1:
        return _Detached(count or core_count())
    return open_workers(count, scheduler, threads=threads)


class _Detached(Processes):
    """Processes that do not import the caller's script, and get its classes by value instead.

    So they serve a notebook too, and a script that has no `if __name__ == "__main__"`.
    """

    def _pack(self, value: object) -> bytes:
        try:
            return bytes(cloudpickle.dumps(value))
        except (TypeError, pickle.PicklingError) as error:
            raise MalformedError(
                f"Cannot send a bot to other processes: {error}. Give its file, or one worker."
            ) from error

    def _send(self, job: bytes, keys: frozenset[str]) -> Future[Any]:
        # A process that is spawned now would import the script that `__main__` names.
        script, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
        try:
            return super()._send(job, keys)
        finally:
            sys.modules["__main__"] = script
