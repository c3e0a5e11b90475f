import copy
import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from fourbet import FourbetError, IllegalActionError, MalformedError
from fourbet.bridges.rl import HoldemEnv

FOLD, CALL, RAISE = range(3)


def episode(env, policy):
    """Each learner's reward for one episode."""
    rewards = {}
    for agent in env.agent_iter():
        observation, rewards[agent], over, _, _ = env.last()
        env.step(None if over else policy(observation))
    return rewards


# PettingZoo's own card games, whose observations have this form, are exempt from these warnings.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
@pytest.mark.parametrize(
    ("players", "rules"),
    [
        ([None, "random"], "standard"),
        (["fold", None], "nus"),
        ([None, None], "handout"),
        ([None, "raise", None, "random"], "standard"),
    ],
)
def test_pettingzoos_own_checks(players, rules):
    api_test(HoldemEnv(players, rules), num_cycles=200)
    seed_test(lambda: HoldemEnv(players, rules), num_cycles=30)


def test_hands_that_end_before_the_learners_turn_still_pay():
    env = HoldemEnv([None, "fold"])
    env.reset(seed=0)
    episode(env, lambda _: RAISE)
    for _ in range(3):
        env.reset()
        assert env.infos["player_0"] == {"hands": 2}
        assert episode(env, lambda _: RAISE) == {"player_0": 0.5 + 1}


def test_the_longest_hand_fits_and_is_zero_sum():
    env = HoldemEnv([None] * 3)
    env.reset(seed=0)
    seen = []

    def slowest(observation):
        seen.append(observation["observation"].tobytes())
        street = env.view().history.split("/")[-1]
        is_last = street.endswith("cc" if "r" not in street else "rc")
        return RAISE if is_last and observation["action_mask"][RAISE] else CALL

    assert sum(episode(env, slowest).values()) == 0
    assert len(set(seen)) == len(seen) == 9 + 3 * 11


def test_an_observation_holds_the_seats_own_cards_alone():
    env = HoldemEnv([None, None], render_mode="ansi")
    env.reset(seed=0)
    env.step(RAISE)
    env.step(CALL)
    view, observed = env.view(), env.last()[0]["observation"]
    assert set(np.flatnonzero(observed)) == {
        *view.hole,
        *(52 + card for card in view.board),
        208 + view.seat,
        *(210 + RAISE, 210 + 3 + CALL),
    }
    assert f"holds {view.hole[0]}{view.hole[1]}" in env.render()


def test_a_refused_action_changes_nothing():
    env = HoldemEnv([None, None])
    env.reset(seed=0)
    for _ in range(3):
        env.step(RAISE)
    assert env.last()[0]["action_mask"].tolist() == [1, 1, 0]
    with pytest.raises(IllegalActionError):
        env.step(RAISE)
    with pytest.raises(MalformedError):
        env.step(-1)
    assert env.view().history == "rrr"


def test_a_broken_opponent_is_not_mistaken_for_a_weak_one():
    class Broken:
        def act(self, view):
            raise RuntimeError("no weights")

    env = HoldemEnv([None, Broken])
    with pytest.raises(FourbetError, match="no weights"):
        env.reset(seed=0)
        episode(env, lambda _: CALL)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"players": ["call", "raise"]}, "None for a learner"),
        ({"players": [None]}, "not 1"),
        ({"players": [None, "nobody"]}, "Unknown bot"),
        ({"players": [None, "lookahead", None]}, "heads-up only"),
        ({"render_mode": "rgb_array"}, "Unknown render_mode"),
    ],
)
def test_an_impossible_table_is_refused(arguments, cause):
    with pytest.raises(MalformedError, match=cause):
        HoldemEnv(**arguments)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_plays_on_alike_and_leaves_the_original_alone(clone):
    def episodes(env):
        for _ in range(4):
            yield env.render(), episode(env, lambda observation: CALL)
            env.reset()

    env = clone(HoldemEnv([None, "random", None, "random"]))
    env.reset(seed=1)
    env.step(CALL)
    assert list(episodes(clone(env))) == list(episodes(env))


def test_a_call_out_of_order_says_what_to_do():
    env = HoldemEnv([None, "call"])
    for call in (lambda: env.step(CALL), lambda: env.observe("player_0"), env.last, env.render):
        with pytest.raises(IllegalActionError, match=r"Call reset\(\) first"):
            call()
    env.reset(seed=1)
    episode(env, lambda observation: CALL)
    with pytest.raises(IllegalActionError, match="episode is over"):
        env.step(CALL)
