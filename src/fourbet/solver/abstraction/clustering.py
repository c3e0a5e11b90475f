"""Learn a card abstraction: first boards into textures, then the hands on each texture."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT, STARTING_HAND, holes_without
from fourbet.cards.isomorphism import canonical_boards
from fourbet.cards.ranking import Ranking
from fourbet.jit import kernel
from fourbet.solver.abstraction.buckets import Abstraction, nearest
from fourbet.solver.abstraction.kmeans import assign, fit_centres
from fourbet.solver.abstraction.strength import (
    StrengthMoments,
    combine,
    moments_by_river,
    river_moments,
    turn_moments,
)
from fourbet.solver.deck import Board
from fourbet.workers import Progress

_TURNS_A_HAND = 47
_BOARDS_SAMPLED_A_TEXTURE = 100
_BOARDS_FOR_HAND_CLUSTERS = 24

# A board is described by how many hands reach each level of strength, among the hands that were
# strong or drawing before its last card, and among those that are drawing now.
_LEVELS = 12
_STRONG_FROM = (0, 50, 100, 150, 195)
_DRAWING_FROM = (33, 48, 63)
_FEATURES = _LEVELS * (len(_STRONG_FROM) + 2 * len(_DRAWING_FROM))


class Size(NamedTuple):
    """How finely one street is abstracted."""

    textures: int
    clusters: int


def learn_abstraction(
    order: Ranking,
    sizes: Sequence[Size],
    rng: np.random.Generator,
    progress: Progress,
) -> Abstraction:
    """Cluster the flop, the turn and the river to the three `sizes`."""
    flops, turns = canonical_boards(3), canonical_boards(4)
    done, total = itertools.count(1), len(flops) + len(turns)

    flop_moments, turn_features = {}, np.zeros((len(flops), 52, _FEATURES), np.uint8)
    for flop, features in zip(flops, turn_features, strict=True):
        after = np.zeros((52, 2, HOLE_COUNT), np.uint8)
        for card in set(range(52)).difference(flop):
            after[card] = turn_moments((*flop, card), order)
        flop_moments[flop] = combine(after, _TURNS_A_HAND)
        _describe(flop_moments[flop], after, features)
        progress(next(done), total)

    river_features = np.zeros((len(turns), 52, _FEATURES), np.uint8)
    for turn, features in zip(turns, river_features, strict=True):
        _describe(turn_moments(turn, order), moments_by_river(turn, order), features)
        progress(next(done), total)

    flop_textures, flop_clusters = _cluster_flops(flop_moments, sizes[0], rng)
    return Abstraction(
        order,
        flop_textures,
        flop_clusters,
        *_cluster_cards(flops, turn_features, lambda b: turn_moments(b, order), sizes[1], rng),
        *_cluster_cards(turns, river_features, lambda b: river_moments(b, order), sizes[2], rng),
    )


def _cluster_flops(
    all_moments: dict[Board, StrengthMoments], size: Size, rng: np.random.Generator
) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    flops = list(all_moments)
    after = np.stack(list(all_moments.values()))
    weights = np.array([canonical_boards(3)[flop] for flop in flops], float)
    features = np.zeros((len(flops), _FEATURES), np.uint8)
    _describe(_preflop_moments(after, weights), after, features)
    textures, centres = _cluster(
        features, weights, flops.__getitem__, all_moments.__getitem__, size, rng
    )
    clusters = [nearest(*pair) for pair in zip(after, centres[textures], strict=True)]
    return textures, np.stack(clusters)


def _preflop_moments(after: NDArray[np.uint8], weights: NDArray[np.float64]) -> StrengthMoments:
    """Starting hands by rank order, which spreads them over the whole scale of strength."""
    totals = np.bincount(STARTING_HAND, weights @ after[:, 0]) / np.bincount(STARTING_HAND)
    better = (totals[STARTING_HAND] > totals[STARTING_HAND, None]).mean(axis=1)
    return np.stack([255 * (1 - np.sqrt(better)), np.zeros(HOLE_COUNT)]).astype(np.uint8)


def _cluster_cards(
    boards: dict[Board, int],
    features: NDArray[np.uint8],
    moments: Callable[[Board], StrengthMoments],
    size: Size,
    rng: np.random.Generator,
) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """Cluster each of `boards` with each card that can follow it."""
    before = list(boards)
    weights = np.repeat(np.array(list(boards.values()), float)[:, None], 52, axis=1)
    np.put_along_axis(weights, np.array(before), 0, axis=1)

    def board(number: int) -> Board:
        return (*before[number // 52], number % 52)

    flat = features.reshape(-1, _FEATURES)
    textures, centres = _cluster(flat, weights.ravel(), board, moments, size, rng)
    return textures.reshape(-1, 52), centres


def _cluster(
    features: NDArray[np.uint8],
    weights: NDArray[np.float64],
    board: Callable[[int], Board],
    moments: Callable[[Board], StrengthMoments],
    size: Size,
    rng: np.random.Generator,
) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """Each board's texture, and each texture's centres of hand clusters."""
    sample, counts = _sample(weights, size.textures * _BOARDS_SAMPLED_A_TEXTURE, rng)
    labels = assign(features, fit_centres(features[sample], counts, size.textures, rng))
    used, labels[weights > 0] = np.unique(labels[weights > 0], return_inverse=True)
    labels[weights == 0] = 0
    centres = []
    for texture in range(len(used)):
        members = np.flatnonzero((labels == texture) & (weights > 0))
        sample, counts = _sample(weights[members], _BOARDS_FOR_HAND_CLUSTERS, rng)
        boards = [board(number) for number in members[sample].tolist()]
        points = np.concatenate([moments(each).T[holes_without(each)] for each in boards])
        codes = points[:, 0].astype(int) << 8 | points[:, 1]
        _, first, which = np.unique(codes, return_index=True, return_inverse=True)
        mass = np.bincount(which, np.repeat(counts, len(points) // len(boards))).astype(float)
        centres.append(fit_centres(points[first], mass, size.clusters, rng))
    return labels.astype(np.uint16), np.stack(centres)


def _sample(
    weights: NDArray[np.float64], count: int, rng: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Distinct members drawn by weight, and how often each came up."""
    members, counts = np.unique(
        rng.choice(len(weights), count, p=weights / weights.sum()), return_counts=True
    )
    return members, counts.astype(float)


@kernel
def _describe(
    before: StrengthMoments, afters: NDArray[np.uint8], features: NDArray[np.uint8]
) -> None:
    strong, drawing = len(_STRONG_FROM), len(_DRAWING_FROM)
    for board, after in enumerate(afters):
        counts = np.zeros((strong + 2 * drawing, _LEVELS), np.int32)
        for hand in range(before.shape[1]):
            if after[0, hand] == 0:
                continue
            level = after[0, hand] * _LEVELS >> 8
            for kind, least in enumerate(_STRONG_FROM):
                counts[kind, level] += before[0, hand] >= least
            for kind, least in enumerate(_DRAWING_FROM):
                counts[strong + kind, level] += before[1, hand] >= least
                counts[strong + drawing + kind, level] += after[1, hand] >= least
        for kind in range(len(counts)):
            at_least = 0
            for level in range(_LEVELS - 1, -1, -1):
                at_least += counts[kind, level]
                # The root lets the few best hands count; the scale keeps distances exact in floats.
                features[board, kind * _LEVELS + level] = 5 * np.sqrt(at_least)
