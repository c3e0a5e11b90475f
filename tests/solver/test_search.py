"""The search's kernels against obvious twins, and its answers against the exact best response."""

import dataclasses
import functools

import numpy as np
import pytest
from plain_game import PlainGame, best

from fourbet.cards.batch import score_holes
from fourbet.cards.holes import HOLE_COUNT, holes_without
from fourbet.cards.isomorphism import HOLE_MAPS, canonical
from fourbet.cards.notation import parse_cards
from fourbet.game.rules import RULE_SETS
from fourbet.solver.best_response.by_line import LineResponder
from fourbet.solver.best_response.responder import Responder
from fourbet.solver.best_response.searching import SearchResponder
from fourbet.solver.blueprint import load_blueprint
from fourbet.solver.deck import holdem
from fourbet.solver.lanes import aligned_zeros
from fourbet.solver.search.boards import CardAbstraction, new_boards
from fourbet.solver.search.gadget import new_gadget
from fourbet.solver.search.lines import Decision, lines_after
from fourbet.solver.search.regrets import BEST_RESPONSE, EVALUATE, Traversal
from fourbet.solver.search.resolver import Resolver
from fourbet.solver.search.resolving import Effort
from fourbet.solver.search.street import legal_sequences
from fourbet.solver.search.subgame import Subgame, merged_reach
from fourbet.solver.search.tables import as_probs, by_action, by_line
from fourbet.solver.strategy import Grouped
from fourbet.workers import open_workers

STANDARD = RULE_SETS["standard"]
BOARD = tuple(map(int, parse_cards("Qh9h4c7s2h")))
ONE_BET = dataclasses.replace(STANDARD, max_raises=(3, 1, 1, 1))


class Plain:
    """Hides what it is, so that it is asked as any other strategy is."""

    def __init__(self, source):
        self.strategy = source.strategy


def leak(responder, board):
    won, reached = responder.sample(board, np.random.default_rng(0)).gains[0]
    return 1000 * won / reached


def searching(rules, turn, river):
    return SearchResponder(Resolver(load_blueprint(rules), None, Effort(turn, river)))


def random_subgame(rules, line, abstraction, rng):
    """Random ranges of a few dozen hands, and a random average strategy on every street."""
    board = BOARD[: 2 + line.count("/")]
    ranges = (rng.random((2, HOLE_COUNT)) * holes_without(board)).astype(np.float32)
    if not abstraction.river_buckets:
        ranges *= (rng.random(HOLE_COUNT) < 0.04) & (rng.random(ranges.shape) < 0.8)
    possible = (ranges[0] > 0,) * 2 if abstraction.river_buckets else tuple(ranges > 0)
    boards = new_boards(board, rules.showdown, abstraction, possible)
    reach = [boards.hands[0][each].merge(ranges[each, :, None]) for each in range(2)]
    subgame = Subgame(boards, lines_after(rules, line), tuple(reach), averaged_streets=3)
    for street in subgame.solver:
        for position, table in enumerate(street.averages):
            legal = legal_sequences(street.lines, position)[:, None, None]
            table[:] = rng.random(table.shape) * legal
    return subgame, ranges


def policy_of(subgame):
    """Read off the tables, for a subgame that starts on the turn or the river."""
    root = subgame.solver

    @functools.cache
    def probs(board, position):
        street = root if board == root.boards.cards[0] else root.following[0]
        place = 0 if street is root else root.boards.next_board[board[-1]]
        columns = street.boards.hands[place][position].column_of
        return as_probs(by_line(street.averages[position][:, place]))[columns]

    def policy(board, history):
        earlier, _, path = history.rpartition("/")
        lane, decision = (
            root.lines.call_paths.index(earlier) if earlier else 0,
            Decision.after(path),
        )
        return by_action(probs(board, decision.position)[:, :, lane], decision)

    return policy


@pytest.mark.parametrize(
    ("rules", "line", "abstraction"),
    [
        (STANDARD, "rc/crc/cc/", CardAbstraction()),
        (RULE_SETS["nus"], "rrrc/rrc/rc/", CardAbstraction()),
        (RULE_SETS["nus"], "rc/rrc/", CardAbstraction()),
        (ONE_BET, "cc/cc/cc/", CardAbstraction()),
        (STANDARD, "rc/crc/", CardAbstraction()),
        (STANDARD, "rc/crc/", CardAbstraction(4)),
        (STANDARD, "rc/crc/", CardAbstraction(0)),
    ],
)
@pytest.mark.parametrize(("position", "mode"), [(0, EVALUATE), (1, BEST_RESPONSE)])
def test_a_walk_with_the_real_cards_agrees_with_plain_recursion(
    rules, line, abstraction, position, mode
):
    subgame, ranges = random_subgame(rules, line, abstraction, np.random.default_rng(1))
    board, start, holes = (
        subgame.boards.cards[0],
        subgame.lines.starts[0],
        np.flatnonzero(ranges.any(axis=0)),
    )
    exact = new_boards(board, rules.showdown, CardAbstraction(), tuple(ranges > 0))
    own, other = exact.hands[0][position], exact.hands[0][1 - position]
    values = aligned_zeros(len(own.holes), subgame.lines.lanes)
    subgame.solver.seen_as(exact).walk(
        Traversal(position, mode), other.merge(ranges[1 - position, :, None]), values
    )

    game, expected = PlainGame(start, holes, policy_of(subgame)), np.zeros(HOLE_COUNT)
    choose = best if mode == BEST_RESPONSE else None
    expected[holes] = game.cfv(start, board, position, ranges[1 - position, holes], choose)
    np.testing.assert_allclose(values[:, 0], expected[own.holes] / rules.big_blind, atol=2e-3)


@pytest.mark.parametrize("line", ["rc/", "rc/crc/"])
def test_threads_and_merged_suits_keep_the_game_zero_sum(line):
    subgame, _ = random_subgame(ONE_BET, line, CardAbstraction(3), np.random.default_rng(2))
    alone = [subgame.values(position, EVALUATE) for position in range(2)]
    first, second = (
        (values * reach).sum() for values, reach in zip(alone, subgame.reach, strict=True)
    )
    assert abs(first) > 1 and first == pytest.approx(-second, rel=0.02)
    with open_workers(2, threads=True) as workers:
        np.testing.assert_allclose(subgame.values(0, EVALUATE, workers), alone[0], atol=1e-3)


def test_calibration_gives_river_buckets_the_values_of_real_showdowns():
    subgame, _ = random_subgame(
        STANDARD, "rc/crc/", CardAbstraction(0, 16), np.random.default_rng(3)
    )
    solver, traversal = subgame.solver, Traversal(0, EVALUATE)
    between, expected = (
        solver.down(traversal, subgame.reach[1]),
        aligned_zeros(*subgame.reach[0].shape),
    )
    solver.following[0].unbucketed.walk(traversal, between.onward, between.following)
    solver.up(traversal, between, expected)
    rough = subgame.values(0, EVALUATE)
    solver.calibrate(0, subgame.reach[1])
    errors = [np.abs(each - expected)[:, 0].mean() for each in (rough, subgame.values(0, EVALUATE))]
    assert errors[1] < 0.05 * errors[0]


@pytest.mark.parametrize("name", RULE_SETS)
def test_the_search_leaks_far_less_than_the_blueprint(name):
    rules = RULE_SETS[name]
    table = LineResponder(rules, holdem(rules.showdown), Plain(load_blueprint(rules)))
    assert 0 < leak(searching(rules, 100, 75), BOARD[:4]) < 0.5 * leak(table, BOARD[:4])


def test_the_rivers_search_improves_on_the_turns_plan():
    planned, searched = (leak(searching(STANDARD, 72, n), BOARD) for n in (0, 96))
    assert 0 < searched < 0.5 * planned


def test_searching_many_lines_at_once_measures_what_is_played(monkeypatch):
    monkeypatch.setattr("fourbet.solver.best_response.searching.ALWAYS_SEARCHED", 1e-20)
    together = searching(RULE_SETS["nus"], 25, 25)
    reach = together.reach(BOARD[:4])
    reach[:, :, np.arange(reach.shape[2]) != together.streets[2].lines.index("rrc/rrc/")] = 0
    one_by_one = LineResponder(together.rules, together.deck, Plain(together.resolver))
    expected = one_by_one.respond_from(BOARD[:4], reach).gains
    np.testing.assert_allclose(together.respond_from(BOARD[:4], reach).gains, expected, rtol=0.02)


def test_the_gadget_guards_against_hands_that_were_not_expected():
    """Told that the opponent is never strong, an unsafe search would pay off the strong hands."""
    boards, scores = new_boards(BOARD, "poker", CardAbstraction()), score_holes(BOARD)
    live = holes_without(BOARD).astype(np.float32)

    def subgame(opposing):
        reach = merged_reach(boards, np.stack([live, opposing])[:, :, None], (0, 0))
        return Subgame(boards, lines_after(STANDARD, "rc/crc/crc/"), reach)

    sound, weak = subgame(live), live * (scores < np.median(scores[scores > 0]))
    sound.iterate(400)
    before = sound.values(1, BEST_RESPONSE)
    safe, unsafe = subgame(weak), subgame(weak)
    safe.gadget = new_gadget(1, sound.reach[1] * np.float32(live.sum() / weak.sum()), before)
    for each in (safe, unsafe):
        each.iterate(400)
    gains = [
        np.maximum(each.values(1, BEST_RESPONSE) - before, 0).mean() for each in (safe, unsafe)
    ]
    assert gains[0] < 0.2 * gains[1]


def test_the_search_plays_alike_when_the_suits_are_renamed():
    resolver = Resolver(load_blueprint(STANDARD), None, Effort(25, 25))
    flop, renaming = canonical(BOARD[:3])
    suits = {old % 4: new % 4 for old in BOARD for new in flop if old // 4 == new // 4}
    turn = next(card for card in range(20, 24) if card % 4 not in suits.values())
    one, other = (
        resolver.strategy(each, ["rc/crc/"]).probabilities[0] for each in (BOARD[:4], (*flop, turn))
    )
    live = holes_without((*BOARD[:3], *range(20, 24)))
    assert np.abs(one - other[HOLE_MAPS[renaming]])[live].mean() < 0.01


def test_line_by_line_the_response_is_that_of_the_whole_tree():
    rules = RULE_SETS["nus"]
    deck, blueprint = holdem(rules.showdown), load_blueprint(rules)

    class Coarse:
        def strategy(self, board, histories):
            groups, probs = blueprint.strategy(board, histories)
            return Grouped(groups // 8, probs[:, ::8])

    whole = Responder(rules, deck, Coarse()).respond(BOARD[:4])
    by_line = LineResponder(rules, deck, Coarse())
    values, gains = by_line.respond(BOARD[:4])
    np.testing.assert_allclose(values, whole.values, atol=0.02)
    np.testing.assert_allclose(gains, whole.gains, rtol=1e-3)

    rng = np.random.default_rng(0)
    samples = np.array([by_line.sample(BOARD, rng).gains[0] for _ in range(60)])
    exact = Responder(rules, deck, Coarse()).respond(BOARD).gains[0]
    assert (abs(samples.mean(axis=0) - exact) < 3 * samples.std(axis=0) / 60**0.5).all()
