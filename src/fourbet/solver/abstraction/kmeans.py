"""Weighted k-means on points with small whole coordinates."""

import numpy as np
from numpy.typing import NDArray

_ROUNDS = 20
_CHUNK = 8192


def fit_centres(
    points: NDArray[np.uint8], weights: NDArray[np.float64], count: int, rng: np.random.Generator
) -> NDArray[np.uint8]:
    """`count` centres, rounded and sorted. Some repeat if there are fewer distinct points."""
    places = points.astype(np.float32)
    centres = _spread_out(places, weights, count, rng)
    weighted = np.ascontiguousarray(places.T * weights)
    for _ in range(_ROUNDS):
        labels = assign(places, centres)
        mass = np.bincount(labels, weights, count)
        sums = np.stack([np.bincount(labels, axis, count) for axis in weighted], axis=1)
        centres[mass > 0] = sums[mass > 0] / mass[mass > 0, None]
    rounded = np.rint(centres).astype(np.uint8)
    return rounded[np.lexsort(rounded.T[::-1])]


def assign(points: NDArray[np.number], centres: NDArray[np.number]) -> NDArray[np.intp]:
    """Each point's nearest centre."""
    axes = centres.astype(np.float32).T
    half_lengths = (axes * axes).sum(axis=0) / 2
    labels = np.empty(len(points), np.intp)
    for start in range(0, len(points), _CHUNK):
        closeness = points[start : start + _CHUNK].astype(np.float32) @ axes
        closeness -= half_lengths
        labels[start : start + _CHUNK] = closeness.argmax(axis=1)
    return labels


def _spread_out(
    places: NDArray[np.float32], weights: NDArray[np.float64], count: int, rng: np.random.Generator
) -> NDArray[np.float32]:
    """The k-means++ start: each centre is drawn by its squared distance from those before."""
    centres = np.empty((count, places.shape[1]), np.float32)
    lengths = (places * places).sum(axis=1)
    distances = np.full(len(places), np.float32(2**30))
    for centre in centres:
        probs = np.cumsum(weights * distances)
        centre[:] = places[np.searchsorted(probs, rng.random() * probs[-1])]
        distances = np.clip(lengths - 2 * (places @ centre) + centre @ centre, 0, distances)
    return centres
