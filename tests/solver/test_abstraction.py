import itertools

import numpy as np
import pytest

from fourbet import Rules
from fourbet.cards.evaluator import showdown_score
from fourbet.cards.holes import HOLES, hole_index, holes_without
from fourbet.cards.isomorphism import CARD_MAPS, HOLE_MAPS
from fourbet.cards.notation import parse_cards
from fourbet.solver.abstraction import clustering
from fourbet.solver.abstraction.buckets import nearest
from fourbet.solver.abstraction.kmeans import assign, fit_centres
from fourbet.solver.abstraction.strength import (
    moments_by_river,
    river_moments,
    sort_by_score,
    turn_moments,
)
from fourbet.solver.blueprint import load_blueprint

TURN = parse_cards("Th9h4s2d")


@pytest.mark.parametrize("order", ["poker", "course"])
def test_river_strength_is_a_stretched_percentile(order):
    board = (*TURN, *parse_cards("3h"))
    live = holes_without(board)
    scores = np.array([showdown_score(hole, board, order) for hole in HOLES[live].tolist()])
    ahead = (scores > scores[:, None]).mean(axis=1) + (scores == scores[:, None]).mean(axis=1) / 2
    strength, deviation = river_moments(board, order)
    assert strength[live] == pytest.approx(255 * (1 - np.sqrt(ahead)), abs=1)
    assert not strength[~live].any()
    assert not deviation.any()


@pytest.mark.parametrize("hole", ["QhJh", "TsTc", "7c3d"])
def test_turn_outlook_is_the_mean_and_deviation_over_rivers(hole):
    cards = parse_cards(hole)
    rivers = [card for card in range(52) if card not in TURN + cards]
    strengths = [river_moments((*TURN, card), "poker")[0, hole_index(cards)] for card in rivers]
    moments = turn_moments(TURN, "poker")[:, hole_index(cards)]
    assert moments == pytest.approx([np.mean(strengths), np.std(strengths)], abs=0.53)


def test_sort_is_stable():
    scores = np.random.default_rng(0).integers(0, 300, 2000).astype(np.uint16) * np.uint16(201)
    assert sort_by_score(scores).tolist() == np.argsort(scores, kind="stable").tolist()


def test_nearest_centre():
    rng = np.random.default_rng(0)
    moments, centres = (
        rng.integers(0, 256, (2, 500), np.uint8),
        rng.integers(0, 256, (70, 2), np.uint8),
    )
    distances = np.square(moments.T[:, None].astype(int) - centres).sum(axis=2)
    assert nearest(moments, centres).tolist() == distances.argmin(axis=1).tolist()


def test_a_board_is_described_by_counts_of_hands():
    before, afters = turn_moments(TURN, "poker"), moments_by_river(TURN, "poker")[:3].copy()
    afters[:, 1] = before[1] // 2 + 20
    features = np.zeros((3, clustering._FEATURES), np.uint8)
    clustering._describe(before, afters, features)
    for after, described in zip(afters, features, strict=True):
        kinds = [before[0] >= least for least in clustering._STRONG_FROM]
        kinds += [one[1] >= least for one in (before, after) for least in clustering._DRAWING_FROM]
        levels = [(after[0] > 0) & (after[0] / 256 * 12 >= level) for level in range(12)]
        counts = [np.sum(kind & level) for kind, level in itertools.product(kinds, levels)]
        assert described.tolist() == [int(5 * count**0.5) for count in counts]


def test_kmeans_finds_separate_clumps_by_their_weight():
    points = np.array([[10, 10], [14, 10], [100, 50], [200, 0], [200, 8]], np.uint8)
    centres = fit_centres(points, np.array([3.0, 1, 1, 1, 1]), 3, np.random.default_rng(0))
    assert centres.tolist() == [[11, 10], [100, 50], [200, 4]]
    assert assign(points, centres).tolist() == [0, 0, 1, 2, 2]


@pytest.mark.parametrize("name", ["standard", "nus"])
def test_buckets_ignore_suit_names_and_the_order_of_the_flop(name):
    abstraction, rng = load_blueprint(Rules.named(name)).abstraction, np.random.default_rng(1)
    for size in [3, 4, 5] * 40:
        board, renaming = rng.permutation(52)[:size].tolist(), rng.integers(24)
        renamed = [CARD_MAPS[renaming][card] for card in (board[2], *board[:2], *board[3:])]
        texture, clusters = abstraction.buckets(tuple(board))
        other_texture, other_clusters = abstraction.buckets(tuple(renamed))
        assert texture == other_texture
        assert (clusters == other_clusters[HOLE_MAPS[renaming]])[holes_without(board)].all()
