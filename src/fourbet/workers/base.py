"""What all workers offer."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from types import TracebackType
from typing import Any, Generic, Protocol, Self, TypeVar

T = TypeVar("T")
Item = TypeVar("Item")
_Value = TypeVar("_Value", covariant=True)

Progress = Callable[[float, float], None]  # is told the work done, and the total

# Enough to keep every worker busy, yet few enough that a caller may stop early.
_QUEUED_PER_WORKER = 4


class Shared(Protocol[_Value]):
    """A light handle on a large value. Pass it to jobs, anywhere in their arguments."""

    @property
    def value(self) -> _Value:
        """The value, which all the jobs of one worker share: do not change it."""


@dataclass(frozen=True)
class _Held(Generic[T]):
    value: T


class Workers:
    """An executor in the style of concurrent.futures. Leaving its `with` block drops all jobs.

    A job may run in another process, and again if its worker is lost. So it is a module's
    function, its arguments and result can be pickled, and its chance comes from a seed.
    """

    count: int
    """How many jobs run at once."""

    def submit(self, job: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        raise NotImplementedError

    def map(self, job: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
        """Yield `job(item)` in the order of `items`, which are read lazily and may be endless."""
        running: deque[Future[T]] = deque()
        try:
            for item in items:
                running.append(self.submit(job, item))
                while running and (running[0].done() or len(running) >= self._queue_length):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()

    def share(self, value: T) -> Shared[T]:
        """Send `value` to each worker once, however many jobs read it."""
        return _Held(value)

    def release(self, shared: Shared[Any]) -> None:
        """Free a shared value that no job will read again. Closing frees them all."""

    def close(self) -> None:
        """Drop unfinished jobs, and let the workers go."""

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()
        if error is not None:
            self._explain(error)

    def _explain(self, error: BaseException) -> None:
        """Raise a WorkerError in place of `error`, if it means that workers were lost."""

    @property
    def _queue_length(self) -> int:
        return _QUEUED_PER_WORKER * self.count
