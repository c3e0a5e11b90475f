"""The pace of course bots, and lookahead's time."""

import tempfile
import time
from pathlib import Path

from benchmarks.figures import Figure
from fourbet.arena.match import play_match
from fourbet.bots.catalog import recipe_for

HANDS = 400
CALLER = """
from pypokerengine.players import BasePokerPlayer

class Caller(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state): return "call"
    def receive_game_start_message(self, game_info): pass
    def receive_round_start_message(self, round_count, hole_card, seats): pass
    def receive_street_start_message(self, street, round_state): pass
    def receive_game_update_message(self, action, round_state): pass
    def receive_round_result_message(self, winners, hand_info, round_state): pass
"""


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "caller.py")
        path.write_text(CALLER)
        start = time.perf_counter()
        match = play_match([recipe_for(str(path)), "random"], "nus", hands=5 * HANDS, raw=True)
        yield Figure("a course bot's pace", match.hands / (time.perf_counter() - start), "hands/s")
    tally = play_match(["lookahead", "blueprint"], "handout", hands=HANDS, raw=True).bots[0].tally
    assert not tally.faults, tally.faults
    yield Figure("lookahead, slowest action", tally.quantile_ms(1), "ms", at_most=100)
