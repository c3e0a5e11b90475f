"""Share out CFR iterations: to threads on one set of tables, or a cluster's workers on copies."""

import dataclasses
import functools
import time
from collections.abc import Iterator

import numpy as np

from fourbet.solver.abstraction.small import is_lossless
from fourbet.solver.cfr.solver import Solver
from fourbet.solver.cfr.variant import as_variant
from fourbet.solver.deck import deck_for
from fourbet.solver.lanes import Floats
from fourbet.solver.tree import betting_tree
from fourbet.training.blueprint.state import State, named
from fourbet.workers import Shared, Workers
from fourbet.workers.remote import RemoteWorkers

# Against the river adversary a table gets half as exploitable; in self-play it wins a little more.
ADVERSARY_SHARE = 0.8

_BATCH = 128  # iterations: a third of a second, so that Ctrl-C is prompt
_BATCHES_PER_ROUND = 32
# Copies drift apart, so a round on a cluster adds only this share to the iterations done.
_CLUSTER_GROWTH = 0.1
_MAX_CLUSTER_JOB = 50_000


def train_round(state: State, limit: int, workers: Workers) -> Iterator[None]:
    """Advance `state` towards `limit` iterations, yielding at each step. No job outlives it."""
    if is_lossless(state.rules):
        yield from _traverse(state, limit)
        return
    if isinstance(workers, RemoteWorkers):
        _merge_copies(state, limit, workers)
        yield
        return
    batches = _split(state, limit, _BATCH, _BATCHES_PER_ROUND * workers.count)
    job = functools.partial(_run, state)
    for batch, seconds in zip(batches, workers.map(job, batches), strict=True):
        state.iterations, state.core_seconds = batch[-1], state.core_seconds + seconds
        yield


def _traverse(state: State, limit: int) -> Iterator[None]:
    """Each full traversal needs the one before, so they run here, one at a time."""
    solver = _solver(state)
    for number in range(state.iterations + 1, min(limit, state.iterations + _BATCH) + 1):
        started = time.thread_time()
        solver.traverse(number)
        state.iterations = number
        state.core_seconds += time.thread_time() - started
        yield


def _solver(state: State) -> Solver:
    tree, deck = betting_tree(state.rules), deck_for(state.rules)
    return Solver(tree, deck, state.abstraction, state.tables, as_variant(state.variant))


def _merge_copies(state: State, limit: int, workers: Workers) -> None:
    length = int(_CLUSTER_GROWTH * state.iterations / workers.count)
    batches = _split(state, limit, min(max(length, _BATCH), _MAX_CLUSTER_JOB), workers.count)
    shared = workers.share(state)
    job = functools.partial(_run_on_copy, shared)
    for batch, (changes, seconds) in zip(batches, workers.map(job, batches), strict=True):
        for name, table in named(state.tables).items():
            table += changes[name]
        state.iterations, state.core_seconds = batch[-1], state.core_seconds + seconds
    workers.release(shared)


def _split(state: State, limit: int, length: int, count: int) -> list[range]:
    """The numbers of the next iterations, in up to `count` batches."""
    numbers = range(state.iterations + 1, limit + 1)
    return [numbers[start : start + length] for start in range(0, len(numbers), length)[:count]]


def _run(state: State, numbers: range) -> float:
    """Run those iterations on the tables of `state`, and return the core-seconds taken."""
    started = time.thread_time()
    solver = _solver(state)
    rng = np.random.default_rng([state.seed, numbers[0]])
    for start in range(0, len(numbers), _BATCH):
        solver.iterate(numbers[start : start + _BATCH], rng, ADVERSARY_SHARE)
    return time.thread_time() - started


def _run_on_copy(shared: Shared[State], numbers: range) -> tuple[dict[str, Floats], float]:
    before = named(shared.value.tables)
    copy = dataclasses.replace(shared.value)
    changes = named(copy.tables)
    for name, table in changes.items():
        table[:] = before[name]
    seconds = _run(copy, numbers)
    for name, table in changes.items():
        table -= before[name]
    return changes, seconds
