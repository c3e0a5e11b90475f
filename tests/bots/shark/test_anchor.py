import math

import numpy as np
import pytest

from fourbet import Hand, Rules
from fourbet.arena.dealer import Table, deals
from fourbet.bots.baselines import Caller, RandomBot
from fourbet.bots.blueprint import BlueprintBot
from fourbet.bots.shark import Shark
from fourbet.bots.shark.anchor import anchor_weight
from fourbet.bots.shark.bands import BANDS
from fourbet.bots.shark.counter import Counter
from fourbet.bots.shark.spots import KIND_COUNT, spots_of

RULES = Rules.named("nus")


def test_only_small_leaks_in_mixed_play_are_anchored():
    assert anchor_weight(promise=0.4, mixing=0.12) > anchor_weight(promise=0.7, mixing=0.12) > 0
    assert anchor_weight(promise=1.2, mixing=0.12) == anchor_weight(promise=0.4, mixing=0.02) == 0


@pytest.mark.parametrize(
    ("sound", "anchor", "action"),
    [((0, 1, 0), 0, "r"), ((0, 1, 0), 0.7, "c"), ((0, 0.55, 0.45), 0.7, "r")],
)
def test_an_anchored_response_settles_only_what_sound_play_leaves_open(sound, anchor, action):
    hand = Hand(RULES, holes=[None, "AsKd"], board="Kh9h8s", seed=0)
    for letter in "ccc":
        hand.act(letter)
    always = np.ones((KIND_COUNT, BANDS), np.float32)
    counter = Counter(spots_of(RULES), RULES.showdown, np.stack([always, 0 * always]), math.inf)
    assert counter.decide(hand.view(), sound, anchor).action == action


@pytest.mark.parametrize(("opponent", "low", "high"), [(Caller, 0, 0.04), (RandomBot, 0.11, 0.25)])
def test_the_model_tells_mixed_play_from_pure(opponent, low, high):
    shark = Shark(RULES, sound=BlueprintBot)
    list(Table(RULES, [shark, opponent(RULES, 1)], 60).play(deals(1, 2)))
    assert low < shark._read.hypothesis.model.mixing < high
