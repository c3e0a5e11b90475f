import random
from collections import Counter

import pytest

from fourbet import FourbetError, Hand, Rules
from fourbet.bots.blueprint import BlueprintBot
from fourbet.bots.spot import view_of
from fourbet.game.rules import RULE_SETS
from fourbet.solver.blueprint import SHIPPED


@pytest.mark.parametrize("name", RULE_SETS)
def test_a_short_stack_asks_only_for_raises_that_it_can_pay(name):
    rules, rng = Rules.named(name), random.Random(1)
    bot, raises = BlueprintBot(rules), 0
    for seed in range(400):
        hand = Hand(rules, [rng.randint(1, 6 * rules.big_blind) for _ in range(2)], seed=seed)
        while not hand.is_over:
            view = hand.view()
            action = bot.act(view) if view.seat == seed % 2 else view.legal[-1]
            if view.seat == seed % 2 and action == "r":
                assert view.stacks[view.seat] >= view.to_call + rules.bets[view.street]
                raises += 1
            assert hand.act(action) == action
    assert raises > 30


def test_it_plays_the_mix_that_it_explains():
    rules = Rules.named("standard")
    bot = BlueprintBot(rules, seed=1)
    views = (view_of(rules, f"{rank}h2h", "Kh8d5c", "rc/cr") for rank in "AQJT98765")
    view = next(view for view in views if max(bot.mix(view)) < 0.9)
    played = Counter(bot.act(view) for _ in range(1500))
    shares = [played[action] / 1500 for action in "fcr"]
    assert shares == pytest.approx(list(bot.explain()["mix"].values()), abs=0.04)


def test_heads_up_weights_refuse_a_larger_table():
    rules, weights = Rules.named("standard"), SHIPPED / "blueprint-standard.safetensors"
    with pytest.raises(FourbetError, match="heads-up only"):
        BlueprintBot(rules, weights=weights).act(Hand(rules, [100, 100, 100], seed=1).view())


@pytest.mark.parametrize(
    ("seats", "history", "is_wild"),
    [
        (6, "rrrccccc/cccccc/rrrr", True),
        (3, "rrrcc/rrrrcc/rrr", True),
        (3, "rrrcc/rrcc/rrr", False),
        (6, "rccccc/cccccc/rrrr", False),
    ],
)
def test_it_folds_less_in_a_wild_pot_than_it_was_trained_to(seats, history, is_wild, monkeypatch):
    bot, view = BlueprintBot(Rules()), view_of(Rules(), "AhQd", "Qs8c3d2h", history, seats)
    played = bot.policy(view)
    monkeypatch.setattr("fourbet.solver.multiway.blueprint.is_wild", lambda line: False)
    trained = bot.policy(view)
    assert (played[:, 0] <= trained[:, 0]).all() and (played[:, 2] == trained[:, 2]).all()
    assert played.sum(axis=1) == pytest.approx(1)
    assert (trained[:, 0].mean() - played[:, 0].mean() > 0.05) == is_wild
