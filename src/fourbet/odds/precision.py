"""Sample in seeded batches until the error is small enough, whatever the number of workers."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.errors import MalformedError
from fourbet.odds.showdowns import EQUITY, WEIGHT
from fourbet.workers import Progress, Workers

_Z95 = 2.0  # Student's t, for the few dozen batches that are usual
_MIN_ERROR = 1e-5
_BATCHES_PER_CHECK = 32


class Sampled(NamedTuple):
    totals: NDArray[np.float64]
    ci95: NDArray[np.float64]  # the half-width of the interval of each row's equity
    batches: int


def sample_to_error(
    batch: Callable[[np.uint64], NDArray[np.float64]],
    error: float,
    max_batches: float,
    seed: int | None,
    workers: Workers,
    progress: Progress | None,
) -> Sampled:
    """Add up batches, each row a weight and an equity, until every ratio is within `error`."""
    seeds = np.random.default_rng(seed).bit_generator
    batches = workers.map(batch, (np.uint64(seeds.random_raw()) for _ in itertools.count()))
    count, totals, moments = 0, np.zeros(1), np.zeros(1)
    while True:
        latest = np.array(list(itertools.islice(batches, _BATCHES_PER_CHECK)))
        latest_columns = latest[:, :, [WEIGHT, EQUITY]].astype(np.longdouble)
        count += len(latest)
        totals = totals + latest.sum(axis=0)
        moments = moments + np.einsum("bri,brj->rij", latest_columns, latest_columns)
        ci95 = _ratio_ci95(totals, moments, count)
        needed = min(count * (ci95.max() / error) ** 2, max_batches)
        if count >= needed:
            return Sampled(totals, ci95, count)
        if progress:
            progress(count, needed)


def require_error(error: float | None) -> None:
    if error is not None and not _MIN_ERROR <= error < 1:
        raise MalformedError(
            f"The error is a fraction from {_MIN_ERROR:.5f} to 1, such as 0.001, not {error:g}."
        )


def _ratio_ci95(
    totals: NDArray[np.float64], moments: NDArray[np.float64], count: int
) -> NDArray[np.float64]:
    """The interval of a ratio estimator, by the delta method, from the batches' second moments."""
    weight = totals[:, WEIGHT]
    if not weight.all():
        return np.ones(len(weight))
    residual = np.column_stack([-totals[:, EQUITY] / weight, np.ones(len(weight))])
    squares = np.einsum("ri,rij,rj->r", residual, moments, residual).clip(min=0)
    return np.array(_Z95 * np.sqrt(squares * count / (count - 1)) / weight, np.float64)
