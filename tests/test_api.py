"""What `import fourbet` gives: it takes all that the commands take, and explains what it cannot."""

import contextlib
import inspect
import lzma
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fourbet
from fourbet import FourbetError
from fourbet.odds import calculate

STORED = Path(__file__).parent / "data" / "released" / "84496bb"
UNGUARDED_SCRIPT = """
import fourbet
class Mine:
    def act(self, view):
        return view.legal[-1]
print("started")
for workers in (None, 2):
    match = fourbet.play_match([Mine, "random"], hands=40, game_hands=10, raw=True, workers=workers)
    print(match.bots[0].chips, match.bots[0].tally.errors)
"""


@pytest.fixture(autouse=True)
def _beside_stored_files(tmp_path, monkeypatch):
    for name in ("tiny.game", "tuned-picky.json", "picky.py", "match.log"):
        shutil.copy(STORED / name, tmp_path)
    for name in ("tiny.safetensors", "tiny.checkpoint"):
        (tmp_path / name).write_bytes(lzma.decompress((STORED / f"{name}.xz").read_bytes()))
    monkeypatch.chdir(tmp_path)


def python(*arguments):
    run = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.splitlines()


def test_importing_loads_nothing_and_the_old_paths_are_still_reached():
    code = (
        "import sys, fourbet; print([m for m in sys.modules if m.startswith(('fourbet.', 'num'))]);"
        "print(fourbet.game.view.HandStarted is fourbet.HandStarted, 'numpy' in sys.modules)"
    )
    assert python("-c", code) == ["[]", "True False"]


def test_every_name_is_there_under_its_own_name():
    assert all(getattr(fourbet, name).__name__ == name for name in fourbet.__all__)
    assert {*fourbet.__all__, "__version__"} <= set(dir(fourbet))
    assert sorted(" ".join(fourbet._HOMES.values()).split()) == sorted(fourbet.__all__)
    assert fourbet.__version__[0].isdigit() and not hasattr(fourbet, "play_math")


def test_a_match_takes_files_and_draws_a_seed_that_repeats_it():
    def match(seed, **options):
        bots = [Path("tuned-picky.json"), "random"]
        return fourbet.play_match(bots, Path("tiny.game"), hands=8, raw=True, seed=seed, **options)

    first = match(None, log="hands.phhs", time_limit=60)
    assert first.rules.time_limit == 60 and first.seed != match(None).seed
    nets = [
        hand.net[hand.seating.players.index("random")] for hand in fourbet.read_hands("hands.phhs")
    ]
    assert len(nets) == 8 and sum(nets) == first.bots[1].chips == match(first.seed).bots[1].chips


def test_a_lone_bot_meets_blueprint():
    match = fourbet.play_match("call", "handout", hands=2, raw=True)
    assert [bot.name for bot in match.bots] == ["call", "blueprint"]


def test_a_script_can_ask_for_workers_and_give_them_its_own_class():
    Path("script.py").write_text(UNGUARDED_SCRIPT)
    started, alone, together = python("script.py")
    assert started == "started" and alone == together and alone.endswith(" 0")


def test_advise_and_exploit_give_what_their_commands_do(cli):
    options = {"rules": "tiny.game", "bot": "tiny.safetensors"}
    words = [f"--{name}={value}" for name, value in options.items()]
    printed = cli("advise", "7h2c", "--history=r", *words, "--json").json
    assert fourbet.advise("7h2c", history="r", **options)["mix"] == printed
    leak = fourbet.exploit(**options, boards=2, street="river", seed=1, workers=2)
    words = [options["bot"], words[0], "--boards=2", "--from=river", "--seed=1", "--workers=1"]
    assert leak.mbb_per_hand == cli("exploit", *words, "--json").json["mbb_per_hand"] > 0


@pytest.mark.exhaustive
def test_champion_and_shark_play_on_a_blueprint_that_was_trained_here(cli):
    Path("tiny.checkpoint").rename("mine.checkpoint")
    run = fourbet.train_blueprint("mine.safetensors", iterations=20)
    assert (run["weights"], run["rules"], run["iterations"]) == ("mine.safetensors", "tiny", 20)
    assert (
        "No blueprint is shipped" in cli("match", "champion", "call", "--rules=tiny.game").refusal
    )
    bots = ["mine.safetensors:champion", "mine.safetensors:shark"]
    options = ["--rules=tiny.game", "--hands=4", "--raw", "--think-ms=5", "--workers=1", "--json"]
    played = cli("match", *bots, *options).json["bots"]
    assert [(bot["name"], bot["errors"]) for bot in played] == [(bot, 0) for bot in bots]
    assert "values" in fourbet.advise("AhAs", rules="tiny.game", bot=bots[0])


def test_odds_take_the_name_of_a_rule_set():
    wheel = {"board": "3d4h5s9cKd", "workers": 1}
    equities = [calculate("Ac2c", "QhQs", rules=rules, **wheel) for rules in ("standard", "nus")]
    assert [odds.players[0].equity for odds in equities] == [1, 0]


CALLS = {
    "play_match": {"bots": ["call", "call"], "hands": 2, "raw": True},
    "advise": {"hole": "AhKh", "bot": "call"},
    "exploit": {"bot": "call", "boards": 2, "street": "river"},
    "train_blueprint": {"out": "tiny.safetensors", "iterations": 20},
    "load_bot": {"bot": "call"},
    "Table": {"rules": "standard", "bots": [None, "call"]},
    "read_hands": {"paths": "match.log"},
}
FLAGS = {"raw", "aivat", "until_decided", "recorded"}  # any value is true or false


@pytest.mark.parametrize("tool", CALLS)
@pytest.mark.parametrize("wrong", [-1.5, [[3]], {"a": 1}, b"x"], ids=repr)
def test_a_wrong_value_of_any_argument_is_a_fourbet_error(tool, wrong):
    function, accepted = getattr(fourbet, tool), []
    for name in inspect.signature(function).parameters.keys() - FLAGS:
        with contextlib.suppress(FourbetError):
            result = function(**CALLS[tool] | {name: wrong})
            accepted.append((name, list(result) if tool == "read_hands" else result))
    assert accepted == []
