"""The exported agent's arithmetic, against slow and obvious twins."""

import itertools
import random

import numpy as np
import pytest

from fourbet.bridges.course.agent import bands, cards, habits
from fourbet.bridges.course.agent.habits import CURVES, FORMS, INHERITANCE, Posterior, Question
from fourbet.cards.evaluator import showdown_score
from fourbet.cards.notation import DECK, parse_cards
from fourbet.odds.random_hands import equity_against_random

BOARDS = "2c7d9s 2h7h9h KcKdKh2s 3s4s5s6s Ah2c3d4s9h TsJsQs2sKs 5d5h9d9c2d 7c7d7h7s2c"


@pytest.mark.parametrize("board", BOARDS.split())
def test_counting_by_groups_agrees_with_counting_every_hand(board):
    board = parse_cards(board)
    holes = list(itertools.combinations(set(range(52)).difference(board), 2))
    scores = [showdown_score(hole, board, "course") for hole in holes]
    for hole, own in random.Random(0).sample(list(zip(holes, scores, strict=True)), 60):
        expected = sum((other > own) + (other >= own) for other in scores)
        assert cards.hands_ahead(hole, board) == expected


@pytest.mark.parametrize(
    ("hole", "board", "outs"),
    [
        ("AhKh", "2h7h9s3c", 9),
        ("8c9d", "Th7s2c2d", 8),
        ("8h9h", "Th7h2c2d", 15),
        ("Ac2d", "3h4s9cJd", 0),  # A-2-3-4-5 is no straight
        ("2c2d", "6h7h8h9h", 0),
    ],
)
def test_outs(hole, board, outs):
    assert cards.outs(parse_cards(hole), parse_cards(board)) == outs


@pytest.mark.parametrize(("size", "mean_error"), [(3, 0.025), (4, 0.015), (5, 0.015)])
def test_its_equities_are_near_the_odds_calculators(size, mean_error):
    rng, errors = random.Random(size), []
    for _ in range(40):
        first, second, *board = rng.sample(DECK, 2 + size)
        hand = (first, second), tuple(board)
        sampled = equity_against_random(*hand, 1, seed=1, samples=10_000, order="course")
        errors.append(abs(bands.equity(*hand) - sampled))
    assert np.mean(errors) < mean_error and max(errors) < 4 * mean_error


def test_the_forecast_is_the_posterior_of_the_tree_written_out():
    """The two questions share their first part, and nothing below it."""
    seen, asked = Question(True, False, 1, (0, True)), Question(True, True, 2, (1, False))
    fits = np.random.default_rng(0).random((2, len(CURVES))) ** 20 + 1e-4
    prior, thresholds = np.array(habits.first_belief(True)), len(habits.THRESHOLDS)
    neighbours = (np.eye(thresholds, k=1) + np.eye(thresholds, k=-1)) / 2
    neighbours[[0, -1], [0, -1]] = 1 / 2
    shifts = np.kron(neighbours, np.eye(len(FORMS)))
    down = np.linalg.multi_dot(
        [
            keeps * np.eye(len(prior)) + moves * shifts + (1 - keeps - moves) * prior
            for keeps, moves in INHERITANCE.values()
        ]
    )
    belief = (prior * (down @ fits[0])) @ down * fits[1]
    forecast = Posterior({seen: fits[0].tolist(), asked: fits[1].tolist()})
    assert forecast.yes(asked) == pytest.approx(belief @ CURVES / belief.sum(), abs=1e-5)
