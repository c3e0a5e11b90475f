"""What holds for every hand, under any rules."""

import copy
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from fourbet import Card, Hand, Rules
from fourbet.cards.evaluator import showdown_score
from fourbet.game.betting import Betting
from fourbet.game.hand import act_with_events, dealt_hand
from fourbet.game.recap import Recap, events_before
from fourbet.game.rules import RULE_SETS


def by_street(values):
    return st.tuples(*[values] * 4)


RULES = st.sampled_from(list(RULE_SETS.values())) | st.builds(
    Rules,
    small_blind=st.integers(0, 10),
    bets=by_street(st.integers(1, 25)),
    max_raises=by_street(st.integers(0, 4)),
    max_seats=st.just(12),
    uncapped_heads_up=st.booleans(),
    raises_per_hand=st.none() | st.integers(0, 4),
    small_blind_first=st.booleans(),
)


@st.composite
def tables(draw):
    rules = draw(RULES)
    seats = draw(st.integers(2, rules.max_seats))

    def by_seat(values):
        return draw(st.lists(values, min_size=seats, max_size=seats))

    table = {"rules": rules, "stacks": by_seat(st.integers(1, 150))}
    if rules.name == "custom" and draw(st.booleans()):
        table["blinds"] = by_seat(st.sampled_from([0, rules.small_blind, rules.big_blind]))
        table["blinds"][draw(st.integers(0, 1))] = rules.big_blind
        table["dead"] = by_seat(st.sampled_from([0, 0, 5]))
    return table


def choose(hand, rng):
    legal = hand.legal_actions()
    return rng.choices(legal, (1, 4, 4)[: len(legal)])[0]


@settings(max_examples=400)
@given(tables(), st.integers())
def test_every_hand_ends_and_conserves_chips(table, seed):
    rng, stacks = random.Random(seed), table["stacks"]
    hand = Hand(**table, seed=seed)
    for _ in range(sum(stacks) + 5 * len(stacks)):
        if hand.is_over:
            break
        view = hand.view()
        assert view.pot + sum(view.stacks) == sum(stacks)
        assert 0 <= view.to_call <= view.stacks[view.seat]
        assert not view.folded[view.seat]
        hand.act(choose(hand, rng))
    assert sum(hand.net) == 0
    dead = sum(table.get("dead", ()))
    for stack, net in zip(stacks, hand.net, strict=True):
        assert -stack <= net <= dead + sum(min(stack, other) for other in stacks) - stack
    scores = {
        shown.seat: showdown_score(hand.holes[shown.seat], hand.board, hand.rules.showdown)
        for shown in hand.shown()
    }
    if scores and not dead:
        assert hand.net[max(scores, key=scores.get)] >= 0


def cards_in(value):
    if isinstance(value, Card):
        return {value}
    return set().union(*map(cards_in, value)) if isinstance(value, tuple) else set()


@given(tables(), st.integers())
def test_no_seat_sees_a_hidden_card(table, seed):
    rng, hand, folded = random.Random(seed), Hand(**table, seed=seed), set()
    while not hand.is_over:
        view = hand.view()
        assert len(view.board) == (0, 3, 4, 5)[view.street]
        assert cards_in(view) == {*hand.holes[view.seat], *view.board}
        assert hand.shown() == ()
        # With every unseen card dealt anew, the seat sees the same.
        holes = [view.hole if seat == view.seat else None for seat in range(len(hand.holes))]
        twin = Hand(**table, holes=holes, board=view.board, seed=seed + 1)
        for letter in view.history.replace("/", ""):
            twin.act(letter)
        assert twin.view() == view
        if hand.act(choose(hand, rng)) == "f":
            folded.update(view.hole)
    assert not cards_in(hand.shown()) & folded


@settings(max_examples=60)
@given(tables(), st.integers())
def test_undo_retraces_a_hand_and_copies_keep_their_state(table, seed):
    rng, hand = random.Random(seed), Hand(**table, seed=seed)
    steps = []
    while not hand.is_over:
        steps.append((hand.view(), copy.copy(hand), hand.act(choose(hand, rng))))
    assert list(hand.stacks) == [a + b for a, b in zip(table["stacks"], hand.net, strict=True)]
    for view, twin, action in reversed(steps):
        assert hand.undo() is action
        assert hand.view() == twin.view() == view
        assert (hand.stacks, hand.street) == (view.stacks, view.street)


@settings(max_examples=60)
@given(tables().filter(lambda table: "blinds" not in table), st.integers())
def test_the_events_worked_out_from_a_view_lead_to_its_decision(table, seed):
    rng, hand, told = random.Random(seed), Hand(**table, seed=seed), []
    while not hand.is_over:
        view = hand.view()
        started, *events = events_before(view)
        if view.street == 0 or all(view.stacks):
            assert (list(started.stacks), events) == (table["stacks"], told)
        again = dealt_hand(Betting(view.rules, started.stacks), hand.holes, view.board)
        for move in view.history.replace("/", ""):
            again.act(move)
        assert again.view()._replace(pot=view.pot) == view
        told += act_with_events(hand, choose(hand, rng))


def test_a_recap_tells_each_event_once_and_notices_a_new_hand():
    recap, hand = Recap(), Hand(Rules(), seed=1)

    def missed(hand):
        return [type(event).__name__ for event in recap.missed(hand.view())]

    assert missed(hand) == ["GameStarted", "HandStarted"]
    assert missed(hand) == []
    for move in "crcc":
        hand.act(move)
    assert missed(hand) == [*["ActionTaken"] * 3, "StreetDealt", "ActionTaken"]
    assert missed(Hand(Rules(), seed=2)) == ["HandStarted"]
