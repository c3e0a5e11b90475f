"""What every built-in bot promises."""

import copy
import dataclasses
import itertools
import json
import pickle
import random

import pytest

from fourbet import Hand
from fourbet.arena.dealer import Deal, Table, deals
from fourbet.bots.baselines import Raiser, RandomBot
from fourbet.bots.catalog import BUILT_IN, HEADS_UP_ONLY, recipe_for
from fourbet.bots.loading import load_bot
from fourbet.bots.protocol import Explainer, Observer
from fourbet.cards.notation import DECK
from fourbet.game.actions import FOLD, RAISE, parse_action
from fourbet.game.rules import RULE_SETS

HANDS = 8
HEADS_UP = [(name, rules, 2) for name in BUILT_IN for rules in RULE_SETS]
FULL_TABLES = [
    (name, "standard", seats)
    for name, factory in BUILT_IN.items()
    if factory not in HEADS_UP_ONLY
    for seats in (3, 10)
]


@pytest.fixture(autouse=True)
def stopped_clock(monkeypatch):
    """On a slow machine, the clock would cut a search short."""
    monkeypatch.setattr("fourbet.solver.search.resolving.thread_time", lambda: 0.0)


class Watched:
    def __init__(self, bot):
        self.bot = bot
        self.decisions = []

    def act(self, view):
        action = parse_action(self.bot.act(view))
        self.decisions.append((view, action))
        if isinstance(self.bot, Explainer):
            json.dumps(self.bot.explain(), allow_nan=False)
        return action

    def observe(self, event):
        if isinstance(self.bot, Observer):
            self.bot.observe(event)


def play(name, rules, shuffles, opponent=RandomBot, stack=None):
    """The bot is player 0, among opponents that ignore their cards. Return what it did."""
    rules = dataclasses.replace(RULE_SETS[rules], time_limit=600)
    bot = Watched(recipe_for(name).build(rules, seed=1))
    others = [opponent(rules, seed) for seed in range(1, len(shuffles[0].holes))]
    table = Table(rules, [bot, *others], len(shuffles), stack=stack)
    hands = list(table.play(iter(shuffles)))
    assert table.tallies()[0].faults == []
    for view, action in bot.decisions:
        assert action in view.legal
        assert action is not FOLD or view.to_call
        if action is RAISE and rules.course_all_ins:
            assert view.stacks[view.seat] >= view.to_call + rules.bets[view.street]
    return hands, bot.decisions


def some_deals(seed, seats, count=HANDS):
    return list(itertools.islice(deals(seed, seats), count))


def with_other_secrets(deal, hand, board_is_shown, is_last, rng):
    """Redraw the cards that player 0 cannot have seen before its last decision of the game."""
    folds = hand.history.count("f")
    if folds < len(hand.players) - 1 and not is_last:
        return deal
    seat = hand.players.index(0)
    board = deal.board if board_is_shown else hand.board
    rest = rng.sample([card for card in DECK if card not in board + deal.holes[seat]], 30)
    holes = [(rest.pop(), rest.pop()) for _ in deal.holes]
    holes[seat] = deal.holes[seat]
    return Deal(tuple(holes), (*board, *rest)[:5])


@pytest.mark.parametrize(("name", "rules", "seats"), HEADS_UP + FULL_TABLES)
def test_repeats_from_its_seed_whatever_the_hidden_cards(name, rules, seats):
    shuffles, rng = some_deals(3, seats), random.Random(0)
    hands, decisions = play(name, rules, shuffles)
    others = [
        with_other_secrets(deal, hand, RULE_SETS[rules].course_all_ins, hand is hands[-1], rng)
        for deal, hand in zip(shuffles, hands, strict=True)
    ]
    assert decisions and others != shuffles
    assert play(name, rules, others)[1] == decisions


@pytest.mark.parametrize(("name", "rules", "seats"), HEADS_UP + FULL_TABLES)
def test_plays_legally_when_short_of_chips(name, rules, seats):
    for seed, blinds in enumerate((1.5, 3.3, 7.7)):
        stack = int(blinds * RULE_SETS[rules].big_blind)
        _, decisions = play(name, rules, some_deals(seed, seats, 3), Raiser, stack)
        assert decisions


@pytest.mark.parametrize("name", BUILT_IN)
def test_plays_from_views_alone_and_its_copies_play_on_alike(name):
    rules = RULE_SETS["handout"]

    def histories(bot, seeds):
        for seed in seeds:
            hand = Hand(rules, seed=seed)
            while not hand.is_over:
                hand.act(bot.act(hand.view()) if hand.seat == seed % 2 else "c")
            yield hand.history

    bot = load_bot(name, rules, seed=1, think_ms=5)
    list(histories(bot, range(2)))
    packed = pickle.dumps(bot)
    assert len(packed) < 2**21  # without the blueprint
    twins = [pickle.loads(packed), copy.deepcopy(bot)]
    expected = list(histories(bot, range(2, 6)))
    assert [list(histories(twin, range(2, 6))) for twin in twins] == [expected] * 2
