import ast
import dataclasses
import functools
import gc
import gzip
import itertools
import json
import random
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest

from fourbet import Rules
from fourbet.arena.dealer import Table, deals
from fourbet.arena.match import play_match
from fourbet.bots.baselines import Caller, Folder, Raiser, RandomBot
from fourbet.bots.blueprint import BlueprintBot
from fourbet.bots.catalog import recipe_for
from fourbet.bots.shark.bands import BANDS
from fourbet.bots.shark.counter import Counter
from fourbet.bots.shark.spots import KIND_COUNT, spots_of
from fourbet.bridges.course import export
from fourbet.bridges.course.export import MAX_BYTES, agent_source
from fourbet.bridges.course.messages import Narrator
from fourbet.game.actions import FOLD, RAISE, parse_action
from fourbet.solver.blueprint import load_blueprint, pack


@functools.cache
def exported(course, adapt):
    """The source, and what running it defines. Failures that it would swallow are raised."""
    source = agent_source(load_blueprint(Rules.named(course)), adapt=adapt)
    members = {"__name__": __name__}
    exec(source, members)
    members["report_failure"] = lambda: pytest.fail(repr(sys.exc_info()[1]))
    members["THINKING_SECONDS"] = 600  # on a slow machine, the clock would cut a search short
    return source, members


class Seated:
    """The exported player in this process. If `bare`, it keeps nothing but declare_action()."""

    keeps_time = True

    def __init__(self, members, rules, bare=False):
        random.seed(0)
        self.player, self.narrator = members["setup_ai"](), Narrator(rules, 0)
        self.bare, self.turns = bare, []

    def observe(self, event):
        for callback, arguments in self.narrator.retell(event):
            if not self.bare:
                getattr(self.player, callback)(*arguments)

    def act(self, view):
        arguments = json.loads(json.dumps(self.narrator.ask(view).arguments))
        self.turns.append((view, arguments, parse_action(self.player.declare_action(*arguments))))
        return self.turns[-1][2]


def play(bot, opponent, rules, hands, stack=None, seed=1):
    table = Table(rules, [bot, opponent(rules, seed)], hands, stack=stack)
    played = list(table.play(deals(seed, 2)))
    assert table.tallies()[0].faults == []
    return played


@pytest.mark.parametrize("course", ["nus", "umass"])
def test_without_adapting_it_plays_the_blueprints_probabilities(course):
    rules, (source, members) = Rules.named(course), exported(course, adapt=False)
    bot, blueprint = Seated(members, rules), BlueprintBot(rules)
    play(bot, RandomBot, rules, hands=40)
    play(bot, Raiser, rules, hands=25)
    assert {view.street for view, *_ in bot.turns} == {0, 1, 2, 3}
    for view, arguments, action in bot.turns:
        mix = members["blueprint_mix"](*members["read_observation"](*arguments)[:3])
        assert [weight / sum(mix) for weight in mix] == pytest.approx(blueprint.mix(view))
        assert mix["fcr".index(action)] > 0
    assert "OpponentModel" not in source


def test_the_file_is_small_and_plain_python_3_8():
    source, _ = exported("nus", adapt=True)
    tree = ast.parse(source, feature_version=(3, 8))
    imported = {
        name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in ([node.module] if hasattr(node, "module") else [a.name for a in node.names])
    }
    defined = [node.name for node in tree.body if hasattr(node, "name")] + [
        name.id
        for node in tree.body
        if isinstance(node, ast.Assign)
        for name in ast.walk(node.targets[0])
        if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
    ]
    assert imported - sys.stdlib_module_names == {"pypokerengine.players"}
    assert len(defined) == len(set(defined))
    assert source.isascii() and len(source) <= MAX_BYTES


@pytest.mark.parametrize("bare", [False, True])
def test_it_learns_whom_to_bluff(bare):
    rules, (_, members) = Rules.named("nus"), exported("nus", adapt=True)
    against_folder, against_caller = Seated(members, rules, bare), Seated(members, rules, bare)
    hands = play(against_folder, Folder, rules, hands=50)
    play(against_caller, Caller, rules, hands=50)
    assert all(hand.net[hand.players.index(0)] > 0 for hand in hands[-30:])
    rivers = [
        (members["equity"](view.hole, view.board), action is RAISE)
        for view, _, action in against_caller.turns[-120:]
        if view.street == 3
    ]
    assert len(rivers) > 20
    assert all(bets == (strength > 0.5) for strength, bets in rivers if abs(strength - 0.5) > 0.1)


def test_its_plan_against_a_raiser_is_worth_about_a_true_best_response():
    rules, (_, members) = Rules.named("nus"), exported("nus", adapt=True)
    play(bot := Seated(members, rules), Raiser, rules, hands=40)
    forecast = bot.player.agent._model.forecast
    worth = np.mean([members["Response"](forecast, seat).expected_value() for seat in range(2)])
    always = np.ones((2, KIND_COUNT, BANDS), np.float32)
    assert worth == pytest.approx(
        Counter(spots_of(rules), "course", always, 99).expected_value, rel=0.1
    )


def test_a_search_that_the_clock_cuts_short_goes_on_at_the_next_turn(monkeypatch):
    _, members = exported("nus", adapt=True)
    unhurried, hurried = (members["Response"](members["Posterior"]({}), 0) for _ in range(2))
    full = unhurried.expected_value()
    clock = itertools.count()
    monkeypatch.setitem(members, "time", SimpleNamespace(process_time=clock.__next__))
    worths = [hurried.expected_value(deadline=next(clock) + 2.5) for _ in range(4)]
    assert worths[0] < worths[-1] == full


def test_it_rests_when_its_winnings_fall_short_of_the_promise():
    paid, cheated = (exported("nus", adapt=True)[1]["WinningsTest"]() for _ in range(2))
    for hand, luck in enumerate([3, -3] * 150):
        paid.enter(hand, 0.8 + luck, promise=1)
        cheated.enter(hand, -0.3 + luck, promise=1)
    assert paid.rests_until == 0 < cheated.rests_until


def test_the_blueprints_first_actions_have_chances_that_sum_to_one():
    chance = exported("nus", adapt=True)[1]["preflop_chance"]
    assert sum(chance(letter, 0) for letter in "fcr") == pytest.approx(1)
    assert sum(chance("r" + letter, 1) for letter in "fcr") == pytest.approx(1)


@pytest.mark.parametrize("bare", [False, True])
def test_it_keeps_to_the_blueprint_against_a_balanced_opponent(bare):
    rules, (_, members) = Rules.named("nus"), exported("nus", adapt=True)
    bot = Seated(members, rules, bare)
    play(bot, BlueprintBot, rules, hands=80)
    for _, arguments, action in bot.turns[-100:]:
        mix = members["blueprint_mix"](*members["read_observation"](*arguments)[:3])
        assert mix["fcr".index(action)] > 0


@pytest.mark.parametrize("bare", [False, True])
def test_short_stacks_never_cost_it_a_fold(bare):
    rules, (_, members) = Rules.named("umass"), exported("umass", adapt=True)
    bot = Seated(members, rules, bare)
    for seed, stack in enumerate([30, 50, 70, 110, 150, 190, 250] * 2):
        bot.narrator = Narrator(rules, 0)
        play(bot, Raiser if seed % 2 else RandomBot, rules, hands=6, stack=stack, seed=seed)
    assert any(view.legal != view.offered for view, *_ in bot.turns)
    for view, _, action in bot.turns:
        assert action in view.legal and (action is not FOLD or view.to_call)


@pytest.mark.parametrize("course", ["nus", "umass"])
def test_it_reads_all_that_the_real_engines_said(course, course_data):
    player = exported(course, adapt=True)[1]["setup_ai"]()
    with gzip.open(course_data / f"{course}-callbacks.jsonl.gz", "rt") as lines:
        calls = [json.loads(line) for line in lines]
    player.set_uuid(calls[0]["game_info"]["seats"][0]["uuid"])
    for call in calls:
        call.pop("returned", None)
        answer = getattr(player, call.pop("callback"))(*call.values())
        assert answer is None or {"action": answer} in call["valid_actions"]
    assert player.agent._model.hands == 22


def test_raises_beyond_the_cap_and_nonsense_get_a_legal_answer(capsys):
    rules, members = Rules.named("umass"), {"__name__": __name__}
    exec(exported("umass", adapt=True)[0], members)
    bot = Seated(members, rules)
    play(bot, Raiser, rules, hands=1)
    offered, hole, state = bot.turns[0][1]
    state["action_histories"]["preflop"] += 8 * [{"action": "RAISE", "amount": 40, "uuid": "x"}]
    assert bot.player.declare_action(offered[:2], hole, state) == "call"
    assert not capsys.readouterr().err
    assert bot.player.declare_action(None, None, None) == "call"
    assert gc.isenabled()
    assert bot.player.receive_round_result_message(None, None, None) is None


def test_a_groups_zip_holds_the_report_and_plays(cli, tmp_path):
    (tmp_path / "report.pdf").write_bytes(b"%PDF")
    options = ("--group", 7, "--report", tmp_path / "report.pdf", "--out", tmp_path, "--no-adapt")
    assert cli("export", "--rules", "nus", *options, "--json").json["bytes"] <= MAX_BYTES
    with zipfile.ZipFile(tmp_path / "Poker7.zip") as archive:
        assert archive.namelist() == ["Group7Player.py", "report.pdf"]
        assert archive.read("report.pdf") == b"%PDF"
    bot = recipe_for(f"{tmp_path / 'Poker7.zip'}:Group7Player")
    tally = play_match([bot, "raise"], "nus", hands=10, raw=True).bots[0].tally
    assert tally.faults == [] and tally.share(RAISE) > 0


def test_it_plays_under_python_3_8(tmp_path, old_python):
    path = tmp_path / "custom_player.py"
    # Its handlers would hide a call that this version lacks.
    path.write_text(exported("umass", adapt=True)[0] + "report_failure = lambda: 1 / 0\n")
    bot = recipe_for(str(path), python := old_python("3.8"))
    tally = play_match([bot, "raise"], "umass", hands=10, raw=True).bots[0].tally
    assert (bot.factory.pythons[0], tally.faults) == (python, [])


def test_a_teams_own_zip_is_not_replaced_unless_it_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(export, "agent_source", lambda *arguments, **options: "pass")
    with zipfile.ZipFile("submission.zip", "w") as archive:
        archive.writestr("submission/custom_player.py", "ours")
    assert "is no export" in cli("export", "--rules", "nus").refusal
    theirs = (tmp_path / "submission.zip").read_bytes()
    assert cli("export", "--rules", "nus", "--out", "submission.zip").status == 0
    assert (tmp_path / "submission.1.zip").read_bytes() == theirs
    assert cli("export", "--rules", "umass").status == 0


def test_a_users_blueprint_is_exported_if_it_fits(cli, tmp_path, monkeypatch):
    rules, mine, out = Rules.named("nus"), tmp_path / "mine.safetensors", tmp_path / "mine.zip"
    shipped = load_blueprint(rules)
    always_calls = pack(np.zeros_like(shipped.probs(0, 0)))
    dataclasses.replace(shipped, chunks=[[always_calls], *shipped.chunks[1:]]).save(mine)
    options = ("--blueprint", mine, "--out", out, "--no-adapt")
    assert "trained for the nus rules" in cli("export", "--rules", "umass", *options).refusal
    assert cli("export", "--rules", "nus", *options).status == 0
    played, written = [], out.read_bytes()
    play_match([recipe_for(str(out)), "call"], rules, hands=12, raw=True, log=played.append)
    assert {hand.history[:3] for hand in played} == {"cc/"}

    monkeypatch.setattr(export, "agent_source", lambda *arguments, **options: "pass")
    monkeypatch.setattr(export, "MAX_BYTES", 10)
    assert "--preset quick" in cli("export", "--rules", "nus", *options).refusal
    assert out.read_bytes() == written


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Give --rules nus or umass"),
        (["--rules", "standard"], "Give --rules nus or umass"),
        (["--rules", "nus", "--out", "player.py"], "ends in .zip"),
        (["--rules", "nus", "--report", "missing.pdf"], "Cannot read missing.pdf"),
        (["--rules", "nus", "--blueprint", "missing.safetensors"], "no blueprint file"),
    ],
)
def test_bad_options_are_refused_and_write_nothing(cli, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in cli("export", *options).refusal
    assert not list(tmp_path.iterdir())
