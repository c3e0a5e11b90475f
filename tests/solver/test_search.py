"""The search's kernels against obvious twins, and its answers against the exact best response."""

import dataclasses

import numpy as np
import pytest

from fourbet.cards.batch import score_holes
from fourbet.cards.holes import HOLDS, HOLE_COUNT, holes_without
from fourbet.cards.notation import parse_cards
from fourbet.errors import FourbetError
from fourbet.game.rules import RULE_SETS
from fourbet.solver.abstraction.strength import moments_by_river
from fourbet.solver.best_response.by_line import LineResponder
from fourbet.solver.best_response.responder import Responder
from fourbet.solver.blueprint import load_blueprint
from fourbet.solver.deck import holdem
from fourbet.solver.lanes import LANES, aligned_zeros
from fourbet.solver.search import passage
from fourbet.solver.search.forms import ROOT, sequence_form
from fourbet.solver.search.hands import face, new_hands, show_down
from fourbet.solver.search.resolver import Effort, Resolver
from fourbet.solver.search.river import River
from fourbet.solver.search.stage import BEST, FOLLOW, Step, flip, new_stage, walk_down, walk_up
from fourbet.solver.strategy import Grouped
from fourbet.solver.tree import betting_tree

STANDARD = RULE_SETS["standard"]
BOARD = tuple(map(int, parse_cards("Qh9h4c7s2h")))
COMPATIBLE = HOLDS.T.astype(np.float32) @ HOLDS == 0


class Plain:
    """Hides that it is a blueprint, so that it is asked as any other strategy is."""

    def __init__(self, rules):
        self.strategy = load_blueprint(rules).strategy


def random_hands(holes, seed=0):
    hands = new_hands(holes)
    hands.reach[: len(holes)] = np.random.default_rng(seed).random((len(holes), LANES))
    return hands, hands.reach[: len(holes)].astype(float)


def leak(rules, source, board, seed=0):
    responder = LineResponder(rules, holdem(rules.showdown), source)
    won, reached = responder.sample(board, np.random.default_rng(seed)).gains[0]
    return 1000 * won / reached


def test_flip_transposes():
    source, target = aligned_zeros(16, 48), aligned_zeros(48, 16)
    source[:] = np.arange(source.size).reshape(source.shape)
    flip(source, target)
    assert (target == source.T).all()


def test_sums_over_hands_leave_out_the_blocked_ones():
    scores = score_holes(BOARD).astype(int)
    holes = np.argsort(scores, kind="stable")[-1081:]
    hands, reach = random_hands(holes)
    meets = COMPATIBLE[np.ix_(holes, holes)]
    face(hands)
    np.testing.assert_allclose(hands.facing[:1081], meets @ reach, rtol=1e-4)
    hands.facing[:] = 0
    show_down(hands, np.flatnonzero(np.diff(scores[holes], prepend=-1, append=-1)))
    leads = np.sign(scores[holes, None] - scores[holes]) * meets
    np.testing.assert_allclose(hands.facing[:1081], meets @ reach, rtol=1e-4)
    np.testing.assert_allclose(hands.edge[:1081], leads @ reach, atol=0.01)


@pytest.mark.parametrize("turn", ["Qh9h4c7s", "AhKh2h2c", "5c6c7d8d", "2s7sTsKs", "3c3d9hKs"])
def test_the_passage_puts_each_hand_in_its_bucket_and_back(turn):
    board = tuple(map(int, parse_cards(turn)))
    hands, reach = random_hands(np.flatnonzero(holes_without(board)))
    rivers = [card for card in range(52) if card not in board]
    strengths = moments_by_river(board, "poker")[rivers, 0][:, hands.holes].T.copy()
    way = passage.new_passage(board, hands, strengths)
    member = np.zeros((len(strengths), passage.COLUMNS))
    for river, (levels, columns) in enumerate(
        zip(strengths.T, way.columns[way.kinds].T, strict=True)
    ):
        live = np.flatnonzero(levels)
        member[live, columns[live]] = 1
        assert (columns % passage.RIVERS == river).all()
        ranked = columns[live][np.argsort(levels[live], kind="stable")].astype(int)
        assert (np.diff(ranked) <= 0).all()
    passage.cross(way, hands)
    np.testing.assert_allclose(way.by_column, member.T @ reach, atol=0.01)

    bucket, river = np.divmod(np.arange(passage.COLUMNS), passage.RIVERS)
    beats = np.sign(bucket - bucket[:, None]) * (river == river[:, None])
    edges = member @ beats @ member.T / 44
    way.by_column[:] = beats @ way.by_column
    passage.cross_back(way, hands)
    blocked = ~COMPATIBLE[np.ix_(hands.holes, hands.holes)]
    expected = (edges - passage._LATER_BETS * edges * blocked) @ reach
    np.testing.assert_allclose(hands.edge[: len(reach)], expected, atol=0.02)


@pytest.mark.parametrize(("rules", "line"), [("standard", "rc/crc/cc/"), ("nus", "rrrc/rrc/rc/")])
@pytest.mark.parametrize("mode", [FOLLOW, BEST])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_walk_agrees_with_plain_recursion(rules, line, mode, seat):
    street, rng = betting_tree(RULE_SETS[rules])[3], np.random.default_rng(1)
    form, lane, tree = sequence_form(street), street.lines.index(line), street.tree
    stage = new_stage(form.take([lane]), LANES)
    stage.regrets[:] = rng.random(stage.regrets.shape)
    stage.reach[ROOT] = rng.random(LANES)
    beats = np.sign(np.arange(LANES)[:, None] - np.arange(LANES))

    def value(node, reach):
        children = range(tree.first_child[node], tree.first_child[node + 1])
        moves = [child for child in children if tree.legal_mask[child, lane]]
        if node in tree.call_leaves:
            return beats @ reach * tree.stake[node, lane]
        if node in tree.folds:
            sign = -1 if tree.actor[node] == seat else 1
            return np.full(LANES, sign * reach.sum() * tree.stake[node, lane])
        actor = tree.actor[moves[0]]
        probs = stage.regrets[0, actor, form.sequences[moves, actor]]
        probs = probs / probs.sum(axis=0)
        if actor != seat:
            return sum(value(move, reach * p) for move, p in zip(moves, probs, strict=True))
        cfv = np.array([value(move, reach) for move in moves])
        return cfv.max(axis=0) if mode == BEST else (cfv * probs).sum(axis=0)

    walk_down(stage, 0, Step(seat, mode))
    stage.facing[:], stage.edge[:] = stage.reach.sum(axis=1, keepdims=True), stage.reach @ beats.T
    walk_up(stage, 0, Step(seat, mode))
    np.testing.assert_allclose(stage.cfv[ROOT], value(0, stage.reach[ROOT]), atol=1e-3)


@pytest.mark.parametrize("name", RULE_SETS)
def test_the_turns_search_leaks_far_less_than_the_blueprint(name):
    rules = RULE_SETS[name]
    searched = Resolver(load_blueprint(rules), Effort(72, 0))
    assert 0 < leak(rules, searched, BOARD[:4]) < 0.5 * leak(rules, Plain(rules), BOARD[:4])


def test_the_rivers_search_improves_on_the_turns_plan():
    blueprint = load_blueprint(STANDARD)
    planned, searched = (leak(STANDARD, Resolver(blueprint, Effort(72, n)), BOARD) for n in (0, 96))
    assert 0 < searched < 0.7 * planned


def test_the_gadget_guards_against_hands_that_were_not_expected():
    """Told that the opponent is never strong, an unsafe search would pay off the strong hands."""

    street, scores = betting_tree(STANDARD)[3], score_holes(BOARD)
    form, line = sequence_form(street), street.lines.index("rc/crc/crc/")
    live = holes_without(BOARD).astype(np.float32)
    blank = np.zeros((2, LANES, HOLE_COUNT), np.float32)

    def solved(ranges, start, guard):
        river = River(form, line, 0, scores, ranges, start)
        river.gadget.guard[:] *= guard
        river.solve(400, lambda: False)
        river.walk(Step(1, BEST))
        return river, river.stages[0].cfv[ROOT, :1081].copy()

    sound, before = solved(np.stack([live, live]), blank, guard=0)
    start = blank.copy()
    start[..., sound.hands.holes] = sound.stages[0].regrets[0, ..., :1081]
    misread = np.stack([live, live * (scores < np.median(scores[scores > 0]))])
    safe, unsafe = (np.maximum(solved(misread, start, g)[1] - before, 0).mean() for g in (1, 0))
    assert safe < 0.2 * unsafe


def test_a_search_that_is_out_of_time_plays_what_it_was_to_replace():
    blueprint, histories = load_blueprint(STANDARD), ["rc/crc/", "rc/crc/cr"]
    hurried = Resolver(blueprint, Effort(72, 96), lambda: True)
    groups, probs = blueprint.strategy(BOARD[:4], histories)
    live = holes_without(BOARD[:4])
    got = hurried.strategy(BOARD[:4], histories).probabilities
    np.testing.assert_allclose(got[:, live], probs[:, groups[live]], atol=1e-5)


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


def test_too_many_raises_are_refused():
    street = betting_tree(dataclasses.replace(STANDARD, max_raises=(1, 1, 1, 6)))[3]
    with pytest.raises(FourbetError, match="four raises"):
        sequence_form(street)
