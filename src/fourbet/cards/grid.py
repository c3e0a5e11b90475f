"""Show ranges on the 13 × 13 grid of starting hands, and write them back as text."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fourbet.cards.holes import HOLES, STARTING_HAND
from fourbet.cards.notation import RANKS, format_cards
from fourbet.cards.ranges import STARTING_HAND_NAMES, Weights
from fourbet.errors import MalformedError

_HOLES_OF = {name: cell == STARTING_HAND for cell, name in enumerate(STARTING_HAND_NAMES)}
_DESCENDING = RANKS[::-1]
# The hands that a plus or a span runs along, best first.
_RUNS = [
    [rank * 2 for rank in _DESCENDING],
    *(
        [high + low + suits for low in _DESCENDING[place + 1 :]]
        for suits in "so"
        for place, high in enumerate(_DESCENDING)
    ),
]


def cell_sums(by_hole: ArrayLike) -> NDArray[np.float64]:
    return np.bincount(STARTING_HAND, np.asarray(by_hole, np.float64)).astype(np.float64)


def cell_weights(weights: Weights) -> dict[str, float]:
    """The mean weight of each starting hand in the range."""
    means = cell_sums(weights) / np.bincount(STARTING_HAND)
    return {name: mean for name, mean in zip(_HOLES_OF, means.tolist(), strict=True) if mean}


def painted(weights: Weights, hands: Iterable[str], weight: float) -> Weights:
    """A copy of the range in which the starting hands `hands` have `weight`."""
    weights = weights.copy()
    for name in hands:
        if name not in _HOLES_OF:
            raise MalformedError(f"{name!r} is not a starting hand, such as QQ, AKs or T9o.")
        weights[_HOLES_OF[name]] = weight
    return weights


def format_range(weights: Weights) -> str:
    """Short text that `parse_range` reads as these weights, to six figures."""
    return "random" if (weights == 1).all() else ", ".join(_terms(weights))


def _terms(weights: Weights) -> Iterator[str]:
    def common_weight(name: str) -> float | None:
        first, *others = set(weights[_HOLES_OF[name]].tolist())
        return None if others else float(first)

    for run in _RUNS:
        for weight, group in itertools.groupby(run, common_weight):
            names = list(group)
            if weight is None:
                for name in names:
                    for hole in np.flatnonzero(_HOLES_OF[name] & (weights > 0)):
                        yield _weighted(format_cards(HOLES[hole][::-1]), weights[hole])
            elif weight:
                span = f"{names[-1]}+" if names[0] == run[0] else f"{names[0]}-{names[-1]}"
                yield _weighted(span if len(names) > 1 else names[0], weight)


def _weighted(hands: str, weight: float) -> str:
    return hands if weight == 1 else f"{hands}:{weight:g}"
