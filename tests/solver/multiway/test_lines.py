"""The kernels' betting against the rules engine, and real hands against the kernels' betting."""

import random

import pytest

from fourbet import Hand, Rules
from fourbet.errors import MalformedError
from fourbet.game.actions import ACTIONS
from fourbet.game.betting import DEEP_STACK, Betting
from fourbet.solver.multiway.betting import (
    NOBODY,
    advance,
    bet_of,
    faces_bet,
    first_state,
    may_raise,
    stakes_of,
)
from fourbet.solver.multiway.features import DETAIL_VALUES, describe
from fourbet.solver.multiway.lines import line_after, line_of

RULES = Rules()
STAKES = stakes_of(RULES)


def any_move(legal, rng):
    return rng.choices(legal, [1, 4, 2][: len(legal)])[0]


def test_the_kernels_bet_as_the_engine_does():
    rng, legal_by_root = random.Random(0), {}
    for seats in [*range(3, 11)] * 25:
        betting, state = Betting(RULES, [DEEP_STACK] * seats), first_state(STAKES, seats)
        while betting.seat is not None:
            assert (state.actor, state.street, state.pot) == (
                betting.seat,
                betting.street,
                betting.pot,
            )
            assert state.stake + bet_of(STAKES, state, state.actor) == betting.spent[state.actor]
            legal = faces_bet(STAKES, state), may_raise(STAKES, state)
            assert legal == (betting.to_call > 0, "r" in betting.legal_actions())
            root, details = describe(STAKES, state, 23)
            assert legal_by_root.setdefault(root, legal) == legal
            assert 0 <= min(details) <= max(details) < DETAIL_VALUES
            move = betting.act(any_move(betting.legal_actions(), rng))
            state = advance(STAKES, state, ACTIONS.index(move))
        assert (state.actor, state.pot) == (NOBODY, betting.pot)


def test_positions_count_from_the_button_and_stakes_do_not_matter():
    def described(rules, seats, history):
        line = line_after(rules, seats, history)
        root, details = describe(line.stakes, line.state, 0)
        return root, details

    assert described(RULES, 3, "rfc/cr") == described(RULES, 10, "fffffffrfc/cr")
    assert described(RULES, 6, "frf") == described(
        Rules.named("standard", small_blind=50), 6, "frf"
    )
    assert described(RULES, 6, "rffffc/") != described(RULES, 6, "fffrfc/")


@pytest.mark.parametrize(
    "blinds", [None, [10, 0, 0, 0, 0], [5, 10, 0, 10, 0], [0, 10, 0, 0, 0], [0, 0, 10, 0, 0]]
)
@pytest.mark.parametrize("stacks", [[500], [3, 8, 14, 23, 37, 60, 500]], ids=["deep", "short"])
def test_every_view_has_a_line(blinds, stacks):
    rng = random.Random(1)
    for seed in range(40):
        hand, actors = Hand(RULES, rng.choices(stacks, k=5), seed=seed, blinds=blinds), []
        while not hand.is_over:
            view = hand.view()
            line = line_of(view)
            assert (line.state.street, line.state.pot) == (view.street, view.pot)
            moves = "".join(ACTIONS[decision.action] for decision in line.decisions)
            assert moves == view.history.replace("/", "")
            if (
                len(stacks) == 1
                and (blinds is None or (any(view.folded) and not view.street))
                and blinds != [0, 0, 10, 0, 0]
            ):
                assert [decision.seat for decision in line.decisions] == actors
            actors.append(view.seat)
            hand.act(any_move(view.legal, rng))


def test_a_deep_hand_has_the_line_of_its_history():
    hand = Hand(RULES, [500] * 4, seed=0)
    for move in "rcfccr":
        hand.act(move)
    assert line_of(hand.view()) == line_after(RULES, 4, "rcfc/cr")


def test_a_newcomer_answers_a_raise_as_the_big_blind_would():
    hand = Hand(RULES, [500] * 5, seed=0, blinds=[5, 10, 0, 10, 0])
    hand.act("r")
    assert (hand.seat, line_of(hand.view()).state.actor) == (3, 1)


def test_a_view_that_no_hand_gives_is_refused():
    view = Hand(RULES, [500] * 4, seed=0).view()._replace(history="ff/", street=1)
    with pytest.raises(MalformedError, match="No hand at 4 seats"):
        line_of(view)
