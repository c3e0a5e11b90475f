"""The production solver and best response, on games that OpenSpiel can check."""

import numpy as np
import pyspiel
import pytest
from small_games import LEDUC, RANKS, SHORT_DECK, SUITS, exploitability, random_strategy, solve

from fourbet.game.actions import Action
from fourbet.game.betting import Betting

# OpenSpiel forgets the order of board cards, so a third street is checked by a twin instead.
GAMES = {"leduc": LEDUC, "short deck": SHORT_DECK}
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def openspiel_game(game):
    def words(numbers):
        return " ".join(map(str, numbers))

    rules, streets = game.rules, len(game.rules.bets)
    return pyspiel.load_game(
        "universal_poker",
        {
            "betting": "limit",
            "numRounds": streets,
            "blind": words([rules.small_blind, rules.big_blind]),
            "raiseSize": words(rules.bets),
            "maxRaises": words(rules.max_raises),
            "firstPlayer": words([1] + [1 if rules.small_blind_first else 2] * (streets - 1)),
            "numRanks": RANKS,
            "numSuits": SUITS,
            "numHoleCards": game.deck.hole_size,
            "numBoardCards": words(np.diff([0, *game.deck.board_sizes])),
        },
    )


def openspiel_exploitability(game, source):
    """In big blinds. OpenSpiel has no free folds, so `source` must make none."""
    size, policy = game.deck.hole_size, {}
    hands = [hole[:size] for hole in game.deck.holes.tolist()]

    def visit(state, cards, betting):
        if state.is_chance_node():
            for card in state.legal_actions():
                visit(state.child(card), (*cards, card), betting)
        elif not state.is_terminal():
            assert state.current_player() == betting.seat
            hand = hands.index(sorted(cards[size * betting.seat :][:size]))
            mix = source.table[cards[2 * size :], betting.history][hand]
            legal = state.legal_actions()
            policy[state.information_state_string()] = [(a, float(mix[a])) for a in legal]
            for action in legal:
                visit(state.child(action), cards, betting.after(Action("fcr"[action])))

    theirs = openspiel_game(game)
    visit(theirs.new_initial_state(), (), Betting(game.rules))
    return pyspiel.exploitability(theirs, policy) / game.rules.big_blind


@each_game
def test_best_response_to_a_random_strategy_matches(game):
    source = random_strategy(game, seed=1, free_folds=False)
    expected = openspiel_exploitability(game, source)
    assert expected > 0.1
    assert exploitability(game, source) == pytest.approx(expected, abs=1e-5)


@each_game
def test_cfr_converges(game):
    source = solve(game, 30_000)
    expected = openspiel_exploitability(game, source)
    assert exploitability(game, source) == pytest.approx(expected, abs=1e-5)
    assert expected < 0.03


def test_cfr_converges_against_the_river_adversary():
    assert exploitability(LEDUC, solve(LEDUC, 8000, adversary_share=1)) < 0.1
