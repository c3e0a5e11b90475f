import math

import numpy as np
import pytest

from fourbet import Rules
from fourbet.cards.evaluator import showdown_score
from fourbet.cards.holes import HOLE_COUNT, HOLES, hole_index, holes_without
from fourbet.cards.notation import parse_cards
from fourbet.solver.multiway.blueprint import load_table_blueprint
from fourbet.solver.multiway.strength import (
    nearest_centres,
    river_features,
    texture_of,
    turn_features,
    yardstick,
)


def cards(text):
    return np.array(parse_cards(text), np.uint8)


def on_river(board):
    return river_features(yardstick(), board, np.empty(HOLE_COUNT, np.uint16))


@pytest.mark.parametrize("board", ["Ks9d5c2h7h", "AsKsQsJsTs", "7h7d7c2h2s"])
def test_strength_is_the_stretched_share_of_a_range_that_is_better(board):
    board = cards(board)
    live = holes_without(board)
    scores = np.array([showdown_score(hole, board.tolist()) for hole in HOLES[live].tolist()])
    ahead = (scores > scores[:, None]) + (scores == scores[:, None]) / 2
    for feature, weights in enumerate(yardstick().ranges[:, live]):
        better = ahead @ weights / weights.sum()
        assert ((255 - on_river(board)[feature, live]) / 255) ** 2 == pytest.approx(
            better, abs=0.01
        )
    assert not on_river(board)[:, ~live].any()


def test_the_turn_pools_its_rivers():
    turn = cards("Kh9h5c2d")
    for hole in ("AhQh", "KsQd", "7c3d"):
        hand, rest = hole_index(parse_cards(hole)), set(range(52)) - {*turn, *parse_cards(hole)}
        after = np.array([on_river(np.append(turn, np.uint8(card)))[:2, hand] for card in rest])
        expected = [*after.mean(axis=0), 2 * after[:, 0].std()]
        assert turn_features(yardstick(), turn)[:, hand] == pytest.approx(expected, abs=0.6)


def test_a_hand_joins_its_nearest_centre():
    rng = np.random.default_rng(0)
    features, centres = (
        rng.integers(256, size=s, dtype=np.uint8) for s in ((3, HOLE_COUNT), (9, 3))
    )
    nearest = [
        min(range(9), key=lambda c: math.dist(hand, centres[c].tolist()))
        for hand in features.T.tolist()
    ]
    assert nearest_centres(features, centres).tolist() == nearest


def test_textures_tell_apart_what_players_do():
    flops = ["As8h3c", "Ks8h3c", "9s5h2c", "As8s3c", "As8h8c", "9s8h7c"]
    turns = ["Ks8h3c2d", "Ks8h3cAd", "Ks8h3c8d", "Ks8s3c2s", "Ks8s3s2s", "9s8h3c2d"]
    for boards in (flops, turns):
        assert len({texture_of(cards(board)) for board in boards}) == len(boards)
    assert texture_of(cards("As8h3c")) == texture_of(cards("2dAh9s"))


@pytest.mark.parametrize("size", [3, 4, 5])
def test_buckets_do_not_depend_on_the_names_of_suits(size):
    abstraction = load_table_blueprint(Rules()).abstraction
    board, hole = parse_cards("Kh9h5c2d7s")[:size], parse_cards("Ah3h")
    texture, buckets = abstraction.buckets(board)
    renamed_texture, renamed = abstraction.buckets(tuple(card ^ 1 for card in board))
    assert texture == renamed_texture
    assert buckets[hole_index(hole)] == renamed[hole_index([card ^ 1 for card in hole])]
