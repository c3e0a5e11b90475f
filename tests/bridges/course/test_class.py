"""A class's hand-ins as students really make them, from the roll call to each team's feedback."""

import io
import shutil
import zipfile
from pathlib import Path

import pytest
from pypdf import PdfWriter

HAND_INS = Path(__file__).parents[2] / "data" / "hand_ins"
QUICK = ("--rules", "nus", "--hands", 2, "--raw", "--workers", 1, "--seed", 1)
PLAYER = """
from pypokerengine.players import BasePokerPlayer
class {name}(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        {act}
    def ignore(self, *news): pass
    receive_game_start_message = receive_round_start_message = receive_street_start_message = ignore
    receive_game_update_message = receive_round_result_message = ignore
"""


@pytest.fixture(autouse=True)
def _among_the_hand_ins(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HAND_INS, tmp_path / "here"))
    shutil.make_archive("beside", "zip", "beside")
    Path("class").mkdir()


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def pdf(pages):
    writer = PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    writer.write(written := io.BytesIO())
    return written.getvalue()


def player(name="Mine", act="return 'call'"):
    return PLAYER.format(name=name, act=act)


def roll_call(cli, *options):
    found = cli("tournament", "class", "--course", "nus", "--roll-call", "--json", *options).json
    return {team["name"]: team for team in found["teams"]}


@pytest.mark.parametrize(
    ("bot", "entry"),
    [
        ("Poker01.zip", "code.zip/Group01Player.py:P"),
        ("kit", "bot.py:Mine"),
        ("beside.zip", "submission/custom_player.py:CustomPlayer"),
        ("two", "submission/custom_player.py:P"),
    ],
)
def test_the_teams_own_bot_plays_and_is_named(cli, bot, entry):
    run = cli("match", bot, "call", *QUICK, "--json")
    assert f"{bot} plays {entry} " in run.err and run.json["bots"][0]["errors"] == 0


@pytest.mark.parametrize(
    ("bot", "cause"), [("stale/b.py", "Install extra_lib"), ("setupfail.py", "weights.json")]
)
def test_a_match_refuses_a_bot_that_cannot_start(cli, bot, cause):
    assert cause in cli("match", bot, "call", *QUICK).refusal


def test_each_team_gets_the_first_interpreter_that_loads_it(cli, old_python):
    options = "--python", old_python("2.7"), "--no-feedback", "--json"
    found = cli("tournament", "mixed", *QUICK, *options).json
    assert {bot["name"]: bot["python_version"][0] for bot in found["bots"]} == {
        "old": "2",
        "new": "3",
    }
    assert [bot["errors"] for bot in found["pairings"][0]["bots"]] == [0, 0]


def test_the_roll_call_lists_entries_libraries_and_breaches(cli):
    code = zipped({"Group1Player.py": player()})
    lazy = zipped({"bot.py": player(act="import extra_lib")})
    Path("class/Poker1.zip").write_bytes(zipped({"report.pdf": pdf(4), "code.zip": code}))
    Path("class/ours final.zip").write_bytes(zipped({"report.pdf": pdf(6), "code.zip": lazy}))
    shutil.copy("stale/b.py", "class")
    teams = roll_call(cli)
    sound, long, stale = (teams[name] for name in ("Poker1.zip", "ours final.zip", "b.py"))
    assert (sound["entry"], sound["pages"], sound["breaches"]) == (
        "code.zip/Group1Player.py:Mine",
        4,
        [],
    )
    assert long["loads"] and long["missing"] == ["extra_lib"]
    assert ["not PokerN.zip" in long["breaches"][0], "6 pages" in long["breaches"][1]] == [True] * 2
    assert not stale["loads"] and "There is no report in PDF." in stale["breaches"]
    assert not Path("tournament-results").exists()


def test_two_real_bots_are_never_chosen_between_until_the_teacher_rules(cli):
    Path("class/Poker2.zip").write_bytes(zipped({"a.py": player("A"), "b.py": player("B")}))
    assert "teams.toml" in roll_call(cli)["Poker2.zip"]["failure"]
    Path("class/teams.toml").write_text("[Poker2]\nentry = 'b.py'\n", "utf-16")
    assert roll_call(cli)["Poker2.zip"]["entry"] == "b.py:B"
    Path("class/teams.toml").write_text("[Poker3]\nentry = 'b.py'\n")
    assert "Did you mean Poker2.zip?" in cli("tournament", "class", "--roll-call").refusal


def test_each_team_gets_feedback_that_names_no_other(cli):
    Path("class/quitter.py").write_text(player(act="return 'fold'"))
    Path("class/thrower.py").write_text(player(act="raise KeyError('secret')"))
    shutil.copy("stale/b.py", "class")
    assert cli("tournament", "class", *QUICK, "--out", "results").status == 0
    quitter, thrower, stale = (
        Path(f"results/feedback/{name}.py.txt").read_text() for name in ("quitter", "thrower", "b")
    )
    assert "check" in quitter and "thrower" not in quitter and "secret" not in quitter
    assert "KeyError: 'secret'" in thrower and "no score" in stale and "extra_lib" in stale


def test_in_the_sandbox_a_bot_cannot_read_another_teams_code(cli, sandbox):
    Path("class/honest.py").write_text(player())
    peek = f"open({str(Path('class/honest.py').absolute())!r}); return 'call'"
    Path("class/nosy.py").write_text(player(act=peek))

    def errors(*options):
        found = cli("tournament", "class", *QUICK, "--no-feedback", "--json", *options).json
        return {bot["name"]: bot["errors"] > 0 for bot in found["pairings"][0]["bots"]}

    assert errors() == {"honest.py": False, "nosy.py": False}
    assert errors("--sandbox") == {"honest.py": False, "nosy.py": True}
