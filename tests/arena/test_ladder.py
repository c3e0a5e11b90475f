import time

import pytest

from fourbet import Rules
from fourbet.arena import ladder
from fourbet.arena.games import Game, play_game
from fourbet.arena.results import BotResult
from fourbet.arena.tally import Tally
from fourbet.bots.baselines import Raiser
from fourbet.bots.catalog import recipe_for

NUS = Rules.named("nus")


def challenge(challenger, holder, hands=20):
    bots = recipe_for(challenger), holder and recipe_for(holder)
    return ladder.play_challenge(*bots, NUS, hands, 1)


@pytest.mark.parametrize(
    ("mean", "ci95", "takes"),
    [(101, 100, True), (100, 100, False), (0, 0, False), (-9, 1, False), (9, float("inf"), False)],
)
def test_the_flag_moves_only_with_an_interval_above_zero(mean, ci95, takes):
    assert ladder.takes_flag(BotResult("bot", mean, ci95, 0, Tally(), False)) == takes


def test_a_copy_of_the_holder_does_not_take_the_flag():
    own, _ = challenge(Raiser, Raiser).bots
    assert own.mbb_per_hand == 0 and not ladder.takes_flag(own)


def test_only_the_baselines_word_is_taken_for_its_strategy():
    assert [bot.strategy_known for bot in challenge(Raiser, None).bots] == [False, True]


def test_a_holder_that_stalls_runs_out_of_time_and_folds(monkeypatch):
    class Staller(Raiser):
        def observe(self, event):
            if type(event).__name__ == "GameStarted":
                time.sleep(0.3)

    monkeypatch.setattr(ladder, "SECONDS_A_HAND", 0)
    monkeypatch.setattr(ladder, "SECONDS_TO_SPARE", 0.2)
    tally = challenge("call", Staller).bots[1].tally
    assert tally.timeouts == tally.actions["f"] == tally.actions.total() > 0


def test_a_holder_that_no_longer_starts_loses_the_flag():
    class Broken:
        def __init__(self):
            raise ValueError("a file is missing")

    assert "a file is missing" in ladder.try_out(recipe_for(Broken), NUS).failure
    assert ladder.takes_flag(challenge(Raiser, Broken, hands=200).bots[0])


def test_the_deals_hang_on_more_than_a_short_hash_of_the_seed(monkeypatch):
    monkeypatch.setattr("fourbet.arena.games.derive_seed", lambda *parts: 0)
    bots = (recipe_for("call"),) * 2
    first, second = (
        play_game(Game(bots, NUS, 3, ladder.secret_seed(), keep_hands=True)).hands for _ in "12"
    )
    assert first != second


def timing_out(period):
    """A bot that raises, but times out at every `period`th turn. `asked` counts all its turns."""

    class Late(Raiser):
        asked, turn = 0, 0

        def act(self, view):
            Late.asked, self.turn = Late.asked + 1, self.turn + 1
            if self.turn % period == 0:
                raise TimeoutError("It took too long.")
            return super().act(view)

    return Late


@pytest.mark.parametrize(("period", "asked", "cause"), [(1, 10, "in a row"), (2, 100, "one game")])
def test_a_bot_that_keeps_timing_out_ends_its_match_after_one_round(period, asked, cause):
    late = timing_out(period)
    match = challenge(late, None, hands=2000)
    assert (match.hands, late.asked) == (500, 2 * asked)
    assert not ladder.takes_flag(match.bots[0]) and cause in match.bots[0].tally.faults[-1].detail


def test_a_rare_time_out_costs_only_its_hand():
    late = timing_out(50)
    tally = challenge(late, Raiser, hands=500).bots[0].tally
    assert late.asked == tally.actions.total() and 20 < tally.timeouts <= late.asked // 50


def test_a_winning_challenge_and_a_pairing_of_the_final_are_played_out():
    assert challenge(Raiser, timing_out(1), hands=1000).hands == 1000
    pairing = ladder.play_pairing(recipe_for(timing_out(1)), recipe_for(Raiser), NUS, 1000, 1)
    assert pairing.hands == 1000 and pairing.bots[0].is_decided
