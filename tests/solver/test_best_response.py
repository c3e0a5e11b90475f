import itertools

import numpy as np
import pytest
from small_games import SHORT_DECK, THREE_STREETS, exploitability, random_strategy, small_game

from fourbet import Rules
from fourbet.cards.notation import parse_cards
from fourbet.game.betting import Betting, replay
from fourbet.solver.best_response.by_line import LineResponder
from fourbet.solver.best_response.known_values import KnownValues
from fourbet.solver.best_response.responder import Responder
from fourbet.solver.blueprint import load_blueprint
from fourbet.solver.deck import holdem


def obvious_values(rules, deck, mix_at, first_street=0):
    """A recursion over the rules engine, with a matrix of hand against hand."""
    apart = deck.holds.T @ deck.holds == 0

    def values(seat, betting, board, reach):
        stake = min(betting.spent) / rules.big_blind
        if betting.live == 1:
            return apart @ reach * (-stake if betting.folded[seat] else stake)
        if betting.seat is None:
            scores = deck.score(board).astype(int)
            return (apart * np.sign(scores[:, None] - scores)) @ reach * stake
        if betting.street > deck.street(board):
            return sum(
                values(seat, betting, later, reach * deck.live(later)) * deck.live(later)
                for later in deck.successors(board)
            ) / deck.deals_into(betting.street)
        mix = mix_at(board, betting.history).T
        moves = [(betting.after(a), mix["fcr".index(a)]) for a in betting.legal_actions()]
        if betting.seat != seat:
            return sum(values(seat, after, board, reach * chance) for after, chance in moves)
        options = [values(seat, after, board, reach) for after, _ in moves]
        if betting.street < first_street:
            return sum(value * chance for value, (_, chance) in zip(options, moves, strict=True))
        return np.max(options, axis=0)

    return values


def obvious_exploitability(game, source, first_street=0):
    values = obvious_values(game.rules, game.deck, lambda *spot: source.table[spot], first_street)
    start, everyone = Betting(game.rules), np.ones(len(game.deck.holes))
    won = [values(seat, start, (), everyone).sum() for seat in range(2)]
    return np.mean(won) / game.deck.matchups(0)


@pytest.mark.parametrize("game", [SHORT_DECK, THREE_STREETS], ids=["short deck", "three streets"])
def test_matches_the_obvious_recursion(game):
    source = random_strategy(game, seed=2)
    measured = exploitability(game, source)
    assert measured == pytest.approx(obvious_exploitability(game, source), abs=1e-5)


def test_lines_that_no_hand_takes_are_left_out_without_harm():
    source = random_strategy(THREE_STREETS, seed=5)
    source.table = {spot: np.eye(3)[mix.argmax(axis=1)] for spot, mix in source.table.items()}
    responder = Responder(THREE_STREETS.rules, THREE_STREETS.deck, source)
    is_taken = responder.reach((0, 2)).any(axis=1)[:, responder.streets[2].decision_lines]
    assert 0 < is_taken.mean() < 0.9
    expected = obvious_exploitability(THREE_STREETS, source)
    assert exploitability(THREE_STREETS, source) == pytest.approx(expected, abs=1e-5)


def test_one_line_to_the_flop_estimates_them_all():
    game = small_game(1, (0, 1, 2, 3), max_raises=(1, 1, 1, 1))
    source, flop = random_strategy(game, seed=6), (3,)
    whole = Responder(game.rules, game.deck, source).respond(flop).gains

    class Draw:
        """Stands in for chance: it draws the line that it is told, and notes how likely that is."""

        def __init__(self, line):
            self.line = line

        def choice(self, _, p):
            self.chance = p[self.line]
            return self.line

    by_line, draws = LineResponder(game.rules, game.deck, source), list(map(Draw, range(3)))
    gains = [by_line.sample(flop, draw).gains * draw.chance for draw in draws]
    assert sum(draw.chance for draw in draws) == pytest.approx(1)
    assert np.sum(gains, axis=0) == pytest.approx(whole, abs=1e-5)


def test_responding_from_each_street():
    game, source = THREE_STREETS, random_strategy(THREE_STREETS, seed=3)
    responder = Responder(game.rules, game.deck, source)
    expected = [obvious_exploitability(game, source, street) for street in range(3)]
    assert responder.respond(()).gains[:, 0] == pytest.approx(expected, abs=1e-5)
    for street in (1, 2):
        boards = [board for board in game.boards() if len(board) == street]
        mean = np.mean([responder.respond(board).gains[0, 0] for board in boards])
        assert mean == pytest.approx(expected[street], abs=1e-5)


def test_sampled_estimates_bracket_the_exact_value_and_known_values_narrow_them():
    """From the flop is below it. From preflop is above it in the mean, over every sample of two."""
    game, source = THREE_STREETS, random_strategy(THREE_STREETS, seed=5)
    responder, rng = Responder(game.rules, game.deck, source), np.random.default_rng(0)
    responses = {flop: responder.respond(flop) for flop in game.deck.successors(())}
    values = {flop: response.values for flop, response in responses.items()}
    rough = {flop: each * rng.normal(0.9, 0.1, each.shape) for flop, each in values.items()}
    known = KnownValues(rough.get, dict.fromkeys(rough, 1))
    corrected = {flop: known.correct(flop, each) for flop, each in values.items()}

    def mean_estimate(by_flop):
        samples = itertools.product(by_flop.values(), repeat=2)
        return np.mean(
            [responder.exploitability(np.mean(each, axis=0, dtype=np.float32)) for each in samples]
        )

    exact = exploitability(game, source)
    from_flop = np.mean([response.gains[0, 0] for response in responses.values()])
    assert from_flop < exact < mean_estimate(corrected) < mean_estimate(values)


def test_the_second_streets_values_give_the_whole_games():
    game, source = THREE_STREETS, random_strategy(THREE_STREETS, seed=4)
    responder = Responder(game.rules, game.deck, source)
    values = [responder.respond(board).values for board in game.deck.successors(())]
    whole = responder.exploitability(np.mean(values, axis=0))
    assert whole == pytest.approx(exploitability(game, source), abs=1e-5)


@pytest.mark.parametrize("name", ["standard", "umass"])
def test_real_river_values_match_the_obvious_recursion(name):
    rules, board = Rules.named(name), parse_cards("Ah7h2c7s9h")
    deck, blueprint = holdem(rules.showdown), load_blueprint(rules)
    responder = Responder(rules, deck, blueprint)
    reach, values = responder.reach(board), responder.respond(board).values

    def mix(board, history):
        groups, probs = blueprint.strategy(board, [history])
        return probs[0, groups]

    obvious = obvious_values(rules, deck, mix)
    for line in ("rc/crc/rc/", "rrc/rrc/crrc/"):
        lane = responder.streets[3].lines.index(line)
        for seat in range(2):
            expected = obvious(seat, replay(Betting(rules), line), board, reach[1 - seat, :, lane])
            assert np.abs(expected).max() > 1
            assert values[seat, :, lane] == pytest.approx(expected * deck.live(board), abs=2e-3)


def test_suit_symmetry_changes_no_value():
    rules, turn = Rules.named("nus"), parse_cards("Kh8h3hJh")
    responder = Responder(rules, holdem(rules.showdown), load_blueprint(rules))
    assert responder.suit_symmetric
    quick = responder.respond(turn)
    responder.suit_symmetric = False
    assert quick.values == pytest.approx(responder.respond(turn).values, abs=5e-3)
