"""The loop of a blueprint's training: rounds of work, checkpoints, and points on a curve."""

import logging
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol, TypeVar

from fourbet.workers import Progress, Workers

_SECONDS_BETWEEN_SAVES = 30
_WORK_TO_SAVING = 40  # at least, so that large tables are saved less often

_log = logging.getLogger("fourbet")


class Trainable(Protocol):
    iterations: int

    def save(self, path: Path) -> None: ...


_State = TypeVar("_State", bound=Trainable)


def train_with_checkpoints(
    state: _State,
    iterations: int,
    checkpoint: Path,
    workers: Workers,
    progress: Progress,
    *,
    train_round: Callable[[_State, int, Workers], Iterator[object]],
    extend_curve: Callable[[_State], None],
    first_point: int,
) -> None:
    """Train until `state` has that many iterations, and close `workers`.

    The curve gains a point at `first_point`, each time that the iterations double, and at the end.
    """
    next_save = 0.0
    try:
        while state.iterations < iterations:
            if (started := time.monotonic()) >= next_save:
                state.save(checkpoint)
                pause = _WORK_TO_SAVING * (time.monotonic() - started)
                next_save = started + max(_SECONDS_BETWEEN_SAVES, pause)
            point = min(iterations, max(first_point, 1 << state.iterations.bit_length()))
            for _ in train_round(state, point, workers):
                progress(state.iterations, iterations)
            if state.iterations == point:
                extend_curve(state)
    except KeyboardInterrupt:
        _log.info(f"Stopping at iteration {state.iterations:,}. The same command resumes.")
        raise
    finally:
        workers.close()  # the tables must be at rest while they are saved
        state.save(checkpoint)
