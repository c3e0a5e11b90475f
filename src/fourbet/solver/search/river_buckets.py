"""A cheap model of the river, for searches that need only its values: buckets of like strength.

Buckets ignore card removal, which misprices a turn hand by about 0.1 big blinds. So now and then
the buckets' strategy is valued with card removal, and the difference is added from then on (see
`StreetSolver.calibrate`).
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLES
from fourbet.jit import kernel
from fourbet.solver.lanes import Floats
from fourbet.solver.search.dealing import ChanceNode, new_deal
from fourbet.solver.search.hands import CardClasses, Hands, Indices


def bucket_rivers(
    turn: Hands,
    classes: CardClasses,
    cards: Sequence[int],
    scores: NDArray[np.uint16],
    probs: Sequence[float],
    count: int,
) -> tuple[NDArray[np.uint8], ChanceNode]:
    """Each turn column's bucket [river, column], weakest first, and the way there.

    `cards` are the rivers, and `scores` is [river, hole].
    """
    columns, holes = len(turn.holes), HOLES[turn.holes]
    survival = np.array([classes.survival(holes, card) for card in cards])
    by_column = _column_scores(scores, turn.column_of, columns)
    buckets = _choose_buckets(by_column, survival / turn.shares[:, 2], count)
    group_of, group_buckets = _group(buckets, survival)
    groups = np.arange(group_buckets.shape[1])
    entries = []
    for river, surviving in enumerate(survival):
        # A group's reach goes on whole, and then that of the hands that hold the card comes off.
        holders = np.flatnonzero(surviving < 1)
        sources = np.concatenate([columns + groups, holders])
        targets = group_buckets[river, np.concatenate([groups, group_of[holders]])]
        entries.append((sources, targets, np.append(np.ones(len(groups)), surviving[holders] - 1)))
    return group_buckets[:, group_of], new_deal(entries, probs, columns, columns + group_of)


@kernel
def _column_scores(
    scores: NDArray[np.uint16], column_of: Indices, columns: int
) -> NDArray[np.uint16]:
    """[river, column], and zero where the river blocks all the column's hands."""
    by_column = np.zeros((len(scores), columns), np.uint16)
    for river in range(len(scores)):
        for hole, column in enumerate(column_of):
            if column >= 0:
                by_column[river, column] = max(by_column[river, column], scores[river, hole])
    return by_column


@kernel
def _choose_buckets(scores: NDArray[np.uint16], hands: Floats, count: int) -> NDArray[np.uint8]:
    """From the top down, each bucket spans an even share of the strength that is left.

    Strength is stretched at the top, where the raising wars tell the best few hands apart.
    """
    buckets = np.zeros(scores.shape, np.uint8)
    for river in range(len(scores)):
        total, ahead, last_score = hands[river].sum(), 0.0, -1
        bucket, floor = count, 2.0
        for column in np.argsort(scores[river])[::-1]:
            if scores[river, column] != last_score:
                strength, last_score = 1 - math.sqrt(ahead / total), scores[river, column]
                if strength <= floor and bucket > 0:
                    floor = strength - strength / bucket
                    bucket -= 1
            buckets[river, column] = bucket
            ahead += hands[river, column]
    return buckets


@kernel
def _group(buckets: NDArray[np.uint8], survival: Floats) -> tuple[Indices, NDArray[np.uint8]]:
    """Each column's group, and the groups' buckets. A river that blocks a column fits any group."""
    rivers, columns = buckets.shape
    group_of, founders = np.zeros(columns, np.intp), np.zeros(columns, np.intp)
    count = 0
    for column in np.argsort((survival == 0).sum(axis=0), kind="mergesort"):
        group = 0
        while group < count:
            river = 0
            while river < rivers and (
                survival[river, column] == 0
                or buckets[river, column] == buckets[river, founders[group]]
            ):
                river += 1
            if river == rivers:
                break
            group += 1
        if group == count:
            founders[count] = column
            count += 1
        group_of[column] = group
    return group_of, buckets[:, founders[:count]]
