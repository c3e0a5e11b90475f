"""The processes that deal the ladder's games, at a low priority, so that the tables stay quick."""

import os
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeVar

from fourbet.workers.local import Processes

T = TypeVar("T")
_NICENESS = 10
_CHECK_SECONDS = 0.25


class CalledOff(Exception):
    """The work in hand is no longer wanted."""


class Dealers:
    """For one thread's use. The processes start with the first job after each `dismiss`."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: Processes | None = None

    def submit(self, job: Callable[..., T], *args: Any) -> Future[T]:
        self._pool = self._pool or Processes(self.count)
        if not hasattr(os, "nice"):
            return self._pool.submit(job, *args)
        return self._pool.submit(_run_at, os.nice(0) + _NICENESS, job, *args)

    def run(self, is_wanted: Callable[[], bool], job: Callable[..., T], *args: Any) -> T:
        return first_done([self.submit(job, *args)], is_wanted).result()

    def dismiss(self) -> None:
        """End the processes at once, and with them their games and sandboxes."""
        pool, self._pool = self._pool, None
        if pool:
            pool.close()


def first_done(jobs: Collection[Future[T]], is_wanted: Callable[[], bool]) -> Future[T]:
    while is_wanted():
        if done := wait(jobs, _CHECK_SECONDS, FIRST_COMPLETED).done:
            return done.pop()
    raise CalledOff


def _run_at(niceness: int, job: Callable[..., T], *args: Any) -> T:
    os.nice(max(niceness - os.nice(0), 0))
    return job(*args)
