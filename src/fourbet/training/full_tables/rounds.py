"""Share out traversals: to threads on one set of tables, or to a cluster's workers on copies.

The abstraction grows between rounds, while the tables are at rest.
"""

import dataclasses
import functools
import time
from collections.abc import Iterator

import numpy as np

from fourbet.solver.multiway.betting import stakes_of
from fourbet.solver.multiway.solver import RegretTables, self_play
from fourbet.training.full_tables.state import TableState
from fourbet.workers import Shared, Workers
from fourbet.workers.remote import RemoteWorkers

_BATCH = 100_000  # traversals: a fifth of a second, so that Ctrl-C is prompt
_GROWTH = 1 / 16  # what a round adds to the traversals done, which bounds how far copies drift
_MIN_ROUND = 20_000
_MAX_ROUND_A_THREAD, _MAX_CLUSTER_JOB = 20_000_000, 100_000_000


def train_round(state: TableState, limit: int, workers: Workers) -> Iterator[None]:
    """Advance `state` towards `limit` traversals, yielding at each step, and leave it at rest."""
    is_remote = isinstance(workers, RemoteWorkers)
    longest = workers.count * (_MAX_CLUSTER_JOB if is_remote else _MAX_ROUND_A_THREAD)
    length = min(max(int(_GROWTH * state.iterations), _MIN_ROUND), longest)
    numbers = range(state.iterations, min(state.iterations + length, limit))
    share = -(-len(numbers) // workers.count)
    if is_remote:
        _merge_copies(state, _split(numbers, share), workers)
        yield
    else:
        batches, job = _split(numbers, min(share, _BATCH)), functools.partial(_run, state)
        for batch, seconds in zip(batches, workers.map(job, batches), strict=True):
            state.iterations, state.core_seconds = batch.stop, state.core_seconds + seconds
            yield
    state.tables.grow(state.iterations)


def _merge_copies(state: TableState, batches: list[range], workers: Workers) -> None:
    shared, tables = workers.share(state), state.tables
    job = functools.partial(_run_on_copy, shared)
    # A cluster's workers may live in this process, and must not see the sums change.
    regrets, averages, visits = tables.regrets.copy(), tables.averages.copy(), tables.visits.copy()
    seconds = 0.0
    for changes, taken in workers.map(job, batches):
        regrets += changes.regrets
        averages += changes.averages
        visits += changes.visits
        seconds += taken
    workers.release(shared)
    state.tables = RegretTables(tables.tree, regrets, averages, visits)
    state.iterations, state.core_seconds = batches[-1].stop, state.core_seconds + seconds


def _split(numbers: range, length: int) -> list[range]:
    return [numbers[start : start + length] for start in range(0, len(numbers), length)]


def _run(state: TableState, numbers: range) -> float:
    """Run those traversals on the tables of `state`, and return the core-seconds taken."""
    started, stakes = time.thread_time(), stakes_of(state.rules)
    for batch in _split(numbers, _BATCH):
        self_play(state.tables, stakes, state.boards, state.seats, batch, state.seed)
    return time.thread_time() - started


def _run_on_copy(shared: Shared[TableState], numbers: range) -> tuple[RegretTables, float]:
    """What those traversals add to the tables."""
    before = shared.value.tables
    tables = RegretTables(
        before.tree, before.regrets.copy(), *map(np.zeros_like, (before.averages, before.visits))
    )
    seconds = _run(dataclasses.replace(shared.value, tables=tables), numbers)
    tables.regrets -= before.regrets
    return tables, seconds
