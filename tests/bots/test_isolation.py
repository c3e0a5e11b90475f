import dataclasses
import os
import textwrap

import pytest

from fourbet import FourbetError, Rules
from fourbet.arena.match import play_match
from fourbet.bots.hosting import channel, isolation

STANDARD = Rules.named("standard")
HURRIED = dataclasses.replace(STANDARD, time_limit=0.2)


@pytest.fixture
def play(tmp_path):
    """Play a bot, whose act() is `body` and then a call, for one game against `call`."""

    def run(body, rules=STANDARD, hands=6, more="", **options):
        path = tmp_path / "bot.py"
        path.write_text(
            "import os, random, signal, sys, time\n"
            "class Mine:\n    turns = 0\n    def act(self, view):\n        Mine.turns += 1\n"
            + textwrap.indent(body, " " * 8)
            + "\n        return 'c'\n"
            + textwrap.indent(more, " " * 4)
        )
        options = options or {"raw": True}
        return play_match([path, "call"], rules, hands=hands, **options).bots[0]

    return run


@pytest.mark.parametrize(
    ("accident", "detail"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sys.exit(0)", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("return None", "None is not an action"),
        ("input()", "EOFError"),
    ],
)
def test_a_failed_decision_is_one_fold_and_the_bot_keeps_its_memory(play, accident, detail):
    tally = play(f"if self.turns == 2: {accident}").tally
    assert (tally.errors, tally.timeouts, tally.actions["f"]) == (1, 0, 1)
    assert detail in tally.faults[0].detail


@pytest.mark.parametrize(
    ("death", "detail"),
    [
        ("os._exit(3)", "status 3"),
        ("os.kill(os.getpid(), 9)", "status 9" if os.name == "nt" else "signal 9"),
    ],
)
def test_a_dead_process_is_replaced_and_told_of_the_hand(play, death, detail):
    tally = play(
        f"assert self.heard[:2] == ['GameStarted', 'HandStarted']\nif self.turns == 13: {death}",
        more="heard = []\ndef observe(self, event): self.heard.append(type(event).__name__)",
    ).tally
    assert (tally.errors, tally.actions["c"]) == (1, 20)
    assert detail in tally.faults[0].detail


def test_a_bot_that_always_hangs_sits_out_and_leaves_no_process(play, tmp_path, monkeypatch):
    monkeypatch.setattr(channel, "GRACE_SECONDS", 0.05)
    body = (
        "with open('pids', 'a') as file: print(os.getpid(), file=file)\nwhile True: time.sleep(1)"
    )
    tally = play(body, HURRIED, hands=300).tally
    assert (tally.timeouts, tally.errors) == (300, 0)
    pids = (tmp_path / "pids").read_text().split()
    assert len(pids) == 3
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


def test_a_bot_that_hangs_now_and_then_sits_out_in_the_end(play, monkeypatch):
    monkeypatch.setattr(channel, "GRACE_SECONDS", 0.05)
    monkeypatch.setattr(isolation, "MAX_HANGS", 2)
    tally = play("if view.street == 1: time.sleep(600)", HURRIED, hands=50).tally
    assert (tally.timeouts, tally.actions["c"]) == (50, 2)


def test_a_late_answer_is_a_fold(play):
    tally = play("if self.turns == 2: time.sleep(0.6)", HURRIED).tally
    assert (tally.timeouts, tally.actions["f"]) == (1, 1)


def test_a_failure_to_listen_is_counted_but_folds_nothing(play):
    more = "def observe(self, event): assert type(event).__name__ != 'GameStarted'"
    tally = play("pass", more=more).tally
    assert (tally.errors, tally.actions["f"]) == (1, 0)


def test_a_bot_that_hangs_while_loading_is_refused(play, monkeypatch):
    monkeypatch.setattr(isolation, "LOADING_SECONDS", 0.3)
    monkeypatch.setattr(channel, "GRACE_SECONDS", 0.05)
    with pytest.raises(FourbetError, match="It took longer"):
        play("pass", more="time.sleep(600)")


def test_printing_goes_to_standard_error_and_is_rationed(play, capfd):
    assert not play("print('chatter' * 1000); os.write(1, b'raw')").tally.faults
    out, err = capfd.readouterr()
    assert not out and "chatter" in err and len(err) < 11_000


def test_global_chance_and_the_order_of_sets_repeat_from_the_seed(play):
    body = "return random.choice(list({'call', 'raise'}))"
    first, again, other = (play(body, hands=40, raw=True, seed=seed) for seed in (1, 1, 2))
    assert first.tally.actions == again.tally.actions != other.tally.actions


def test_nothing_is_remembered_when_the_deals_are_replayed(play):
    body = "assert view.board not in self.seen\nif view.board: self.seen.add(view.board)"
    assert not play(body, more="seen = set()", aivat=False).tally.faults


@pytest.mark.parametrize(("mix", "known"), [([0, 1, 0], True), ([0, 0, 1], False), ([7], False)])
def test_a_strategy_is_used_only_if_it_describes_the_play(play, mix, known):
    more = f"def strategy(self, board, histories): return [[{mix}]]"
    bot = play("pass", more=more, aivat=True)
    assert bot.strategy_known == known and not bot.tally.faults
