"""The player, as the course's engine meets it."""

from __future__ import annotations

import contextlib
import gc
import traceback
from typing import Any

from pypokerengine.players import BasePokerPlayer

from fourbet.bridges.course.agent.adaptive import AdaptiveAgent
from fourbet.bridges.course.agent.betting import read_observation

ACTION_NAMES = {"f": "fold", "c": "call", "r": "raise"}


def agent_of(player: object) -> AdaptiveAgent:
    """Built at its first use, so that declare_action() needs no other method to have run."""
    if "agent" not in vars(player):
        vars(player)["agent"] = AdaptiveAgent()
    agent: AdaptiveAgent = vars(player)["agent"]
    return agent


def report_failure() -> None:
    with contextlib.suppress(Exception):
        traceback.print_exc()


class CustomPlayer(BasePokerPlayer):  # type: ignore[misc]
    def declare_action(self, valid_actions: Any, hole_card: Any, round_state: Any) -> str:
        was_collecting = gc.isenabled()
        gc.disable()  # a full collection can take longer than the decision
        try:
            seen = read_observation(valid_actions, hole_card, round_state)
            return ACTION_NAMES[agent_of(self).choose(seen, round_state)]
        except Exception:
            report_failure()
            return "call"  # always legal
        finally:
            if was_collecting:
                gc.enable()

    def receive_game_start_message(self, game_info: Any) -> None:
        pass

    def receive_round_start_message(self, round_count: Any, hole_card: Any, seats: Any) -> None:
        pass

    def receive_street_start_message(self, street: Any, round_state: Any) -> None:
        pass

    def receive_game_update_message(self, action: Any, round_state: Any) -> None:
        pass

    def receive_round_result_message(self, winners: Any, hand_info: Any, round_state: Any) -> None:
        try:
            agent_of(self).see_result(round_state, hand_info, self.uuid, winners)
        except Exception:
            report_failure()


def setup_ai() -> CustomPlayer:
    return CustomPlayer()
