"""Whole games: when shark leaves sound play, what it wins, and what it says."""

import dataclasses
import itertools
import json

import pytest

from fourbet import Hand
from fourbet.arena.dealer import Deal, Table, deals
from fourbet.arena.match import play_match
from fourbet.bots.baselines import Caller, Raiser, RandomBot
from fourbet.bots.blueprint import BlueprintBot
from fourbet.bots.catalog import recipe_for
from fourbet.bots.equity import EquityBot
from fourbet.bots.shark import Shark
from fourbet.cards.notation import DECK
from fourbet.errors import FourbetError
from fourbet.game.actions import FOLD
from fourbet.game.rules import RULE_SETS
from fourbet.game.view import HandEnded
from fourbet.solver.strategy import Strategy

RULES = {name: dataclasses.replace(rules, time_limit=600) for name, rules in RULE_SETS.items()}
STANDARD = RULES["standard"]


class Watched(Shark):
    def __init__(self, rules, seed=0):
        super().__init__(rules, seed, sound=BlueprintBot)
        self.decisions, self.countered = [], []

    def act(self, view):
        action = super().act(view)
        self.decisions.append((view, action, self.explain()))
        return action

    def observe(self, event):
        super().observe(event)
        if isinstance(event, HandEnded):
            self.countered.append(self.is_countering)

    @property
    def read(self):
        return " ".join(self.explain()["read"])


class Switcher:
    def __init__(self, first, hands, then):
        self.first, self.hands, self.then = first, hands, then

    def observe(self, event):
        self.hands -= isinstance(event, HandEnded)

    def act(self, view):
        return (self.first if self.hands > 0 else self.then).act(view)


class GivesUp(EquityBot):
    def act(self, view):
        action = super().act(view)
        return FOLD if action == "c" and view.board else action


def play(rules, opponent, hands, shuffles=None):
    shark = Watched(rules)
    table = Table(rules, [shark, opponent], hands)
    list(table.play(shuffles or deals(1, 2)))
    assert table.tallies()[0].faults == []
    return shark


@pytest.mark.parametrize("rules", RULES)
def test_it_starts_soundly_and_soon_counters_a_caller(rules):
    shark = play(RULES[rules], Caller(RULES[rules]), 30)
    assert not shark.countered[0] and all(shark.countered[15:])
    assert "calling station" in shark.read


@pytest.mark.parametrize(("opponent", "least"), [("call", 850), ("raise", 2500)])
def test_it_wins_most_of_what_a_best_response_would(opponent, least):
    shark = recipe_for("shark").with_options(sound=BlueprintBot)
    assert play_match([shark, opponent], STANDARD, hands=300, seed=1).bots[0].mbb_per_hand > least


def test_it_is_its_sound_player_against_a_sound_opponent():
    shark, twin = play(STANDARD, BlueprintBot(STANDARD, 5), 120), BlueprintBot(STANDARD, 0)
    assert all(action == twin.act(view) for view, action, _ in shark.decisions)
    assert "sound game" in shark.read


def test_its_sound_player_is_champion_with_the_same_thinking_time():
    shark, champion = (
        recipe_for(name, think_ms=25).build(RULES["nus"], 0) for name in ("shark", "champion")
    )
    assert shark.sound.resolver.effort == champion.resolver.effort
    assert shark.sound.resolver.effort < Shark(RULES["nus"]).sound.resolver.effort


def test_it_steps_out_of_a_trap():
    shark = play(STANDARD, Switcher(Caller(STANDARD), 60, BlueprintBot(STANDARD, 5)), 120)
    assert shark.countered[59] and not any(shark.countered[70:])


def test_it_follows_a_change_from_one_leak_to_another():
    shark = play(STANDARD, Switcher(Caller(STANDARD), 60, Raiser(STANDARD)), 80)
    assert shark.countered[-1]
    assert "changed gears" in shark.read and "maniac" in shark.read


def test_ranks_alone_at_the_showdown_tell_it_whom_to_believe():
    shark = play(RULES["umass"], EquityBot(), 60)
    assert all(shark.countered[-20:]) and "believe them" in shark.read


def test_it_notices_folds_of_a_free_check():
    assert "could check for free" in play(STANDARD, GivesUp(), 30).read


def test_it_explains_a_counter_as_champion_explains_itself():
    decisions = play(STANDARD, EquityBot(), 60).decisions
    countered = [decision for decision in decisions if "range" in decision[2]]
    assert {view.street for view, _, _ in countered} == {0, 1, 2, 3}
    for view, action, reasons in countered:
        json.dumps(reasons, allow_nan=False)
        assert set(reasons) == {"mix", "values", "range", "public_range", "search", "read"}
        assert reasons["mix"][action.name.lower()] == 1
        assert list(reasons["values"]) == [each.name.lower() for each in view.legal]
        assert reasons["values"][action.name.lower()] >= max(reasons["values"].values()) - 1e-4
        assert len(reasons["range"]) == 169
        assert sum(reasons["range"].values()) == pytest.approx(1)


@pytest.mark.parametrize("name", RULES)
def test_it_counters_legally_with_short_stacks(name):
    rules, shark = RULES[name], Watched(RULES[name])
    table = Table(rules, [shark, Switcher(Raiser(rules), 60, RandomBot(rules))], 90)
    blinds = itertools.cycle([(50, 50), (1.2, 9), (9, 2.6), (4.3, 9), (9, 5), (7.7, 6.1), (9, 1)])
    for deal, stacks in zip(itertools.islice(deals(2, 2), 90), blinds, strict=False):
        table.stacks = [int(stack * rules.big_blind) for stack in stacks]
        table.play_hand(deal)
    assert table.tallies()[0].faults == []
    assert sum(shark.countered) > 20
    for view, action, reasons in shark.decisions:
        json.dumps(reasons, allow_nan=False)
        assert action in view.legal and (action is not FOLD or view.to_call)


def test_its_counter_repeats_whatever_the_cards_that_it_never_saw():
    class FoldsTheRiver:
        def act(self, view):
            return "f" if view.street == 3 else "c"

    shuffles = list(itertools.islice(deals(4, 2), 30))
    others = []
    for hand, (holes, board) in enumerate(shuffles):
        own, unseen = holes[hand % 2], [card for card in DECK if card not in board + sum(holes, ())]
        others.append(Deal((own, tuple(unseen[:2]))[:: -1 if hand % 2 else 1], board))
    first, second = (play(STANDARD, FoldsTheRiver(), 30, iter(each)) for each in (shuffles, others))
    assert any(first.countered) and first.decisions == second.decisions


def test_it_states_no_strategy_and_refuses_a_full_table():
    shark = Watched(STANDARD)
    assert not isinstance(shark, Strategy)
    with pytest.raises(FourbetError, match="heads-up only"):
        shark.act(Hand(STANDARD, [100] * 3, seed=0).view())
