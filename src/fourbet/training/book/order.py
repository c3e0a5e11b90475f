"""The orders in which training takes the flops."""

import functools
import itertools
import random

import numpy as np

from fourbet.cards.isomorphism import canonical_boards
from fourbet.solver.book.preflop import Table
from fourbet.solver.deck import Board


def solving_order(seed: int) -> list[Board]:
    """Every flop up to suits, the commonest first, so that an unfinished book covers most."""
    counts = canonical_boards(3)
    return sorted(random.Random(seed).sample(list(counts), len(counts)), key=lambda f: -counts[f])


def representative_flops(count: int, seed: int) -> list[Board]:
    """Some flops that together resemble all flops.

    They are chosen by herding: each one best restores the mean of some features.
    """
    flops, features = _features()
    errors = np.random.default_rng(seed).normal(size=features.shape[1])
    chosen: list[int] = []
    for _ in range(count):
        distances = np.square(errors + features).sum(axis=1)
        distances[chosen] = np.inf
        chosen.append(int(distances.argmin()))
        errors += features[chosen[-1]]
    return [flops[place] for place in chosen]


@functools.cache
def _features() -> tuple[list[Board], Table]:
    """Each flop's ranks, pairs of ranks, top rank, and suits, less their means over all flops."""
    counts = canonical_boards(3)
    features = np.zeros((len(counts), 18, 13))
    for row, flop in zip(features, counts, strict=True):
        ranks, suits = np.divmod(flop, 4)
        for low, high in itertools.combinations(ranks, 2):
            row[low, high] += 1
        np.add.at(row[13], ranks, 2)
        row[14, ranks[-1]] = row[15, ranks[0]] = 1
        row[16, len(set(suits))] = row[17, len(set(ranks))] = 3
    flat = features.reshape(len(counts), -1)
    return list(counts), flat - np.average(flat, axis=0, weights=list(counts.values()))
