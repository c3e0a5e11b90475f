"""Where long jobs run: in this process, on this machine's cores, or on a Dask cluster."""

import os

from fourbet.errors import MalformedError
from fourbet.extras import needs_extra
from fourbet.workers.base import Progress, Shared, Workers
from fourbet.workers.local import InProcess, Processes, Threads

__all__ = ["InProcess", "Progress", "Shared", "Workers", "core_count", "open_workers"]

MAX_WORKERS = 10_000


def open_workers(
    count: int | None = None, scheduler: str | None = None, *, threads: bool = False
) -> Workers:
    """Workers for a `with` block: those of the Dask `scheduler`, or else `count` local ones.

    Local workers are processes, or `threads` for kernels that release the GIL. By default there
    is one a core. On a cluster, `count` can only lower the number that the work is split among.
    """
    if count is not None and count > MAX_WORKERS:
        raise MalformedError(f"The number of workers is at most {MAX_WORKERS:,}, not {count}.")
    if count is not None and count < 1:
        raise MalformedError(f"The number of workers is 1 or more, not {count}.")
    if scheduler is not None:
        with needs_extra("cluster", "Running on a cluster"):
            from fourbet.workers.cluster import Cluster
        return Cluster(scheduler, count)
    count = count or core_count()
    if count == 1:
        return InProcess()
    return Threads(count) if threads else Processes(count)


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
