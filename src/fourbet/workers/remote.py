"""Workers in other processes: how jobs and shared values travel to them."""

import pickle
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, cast

from fourbet.workers.base import Shared, T, Workers

_received: dict[str, Any] = {}
_receiving = threading.RLock()


@dataclass(frozen=True)
class _SharedRef(Generic[T]):
    key: str
    fetch: Callable[[], bytes]

    @property
    def value(self) -> T:
        with _receiving:
            if self.key not in _received:
                _received[self.key] = pickle.loads(self.fetch())
            return cast(T, _received[self.key])


class RemoteWorkers(Workers):
    """A shared value waits in a store, from which each worker fetches it at first use."""

    def __init__(self) -> None:
        self._keys: frozenset[str] = frozenset()

    def submit(self, job: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._send(self._pack(partial(job, *args, **kwargs)), self._keys)

    def share(self, value: T) -> Shared[T]:
        key = f"fourbet-{uuid.uuid4().hex}"
        shared: _SharedRef[T] = _SharedRef(key, self._store(key, self._pack(value)))
        self._keys |= {key}
        _received[key] = value
        return shared

    def release(self, shared: Shared[Any]) -> None:
        self._release(cast(_SharedRef[Any], shared).key)

    def close(self) -> None:
        for key in self._keys:
            self._release(key)

    def _release(self, key: str) -> None:
        if key in self._keys:
            self._keys -= {key}
            _received.pop(key, None)
            self._discard(key)

    def _pack(self, value: object) -> bytes:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def _send(self, job: bytes, keys: frozenset[str]) -> Future[Any]:
        """Have a worker call `run_job`."""
        raise NotImplementedError

    def _store(self, key: str, packed: bytes) -> Callable[[], bytes]:
        """Keep `packed`, and return a function with which a worker can fetch it."""
        raise NotImplementedError

    def _discard(self, key: str) -> None:
        raise NotImplementedError


def run_job(job: bytes, keys: frozenset[str]) -> Any:
    """Run a packed job on a worker, which first forgets the shared values not in `keys`."""
    with _receiving:
        for released in _received.keys() - keys:
            del _received[released]
    return pickle.loads(job)()
