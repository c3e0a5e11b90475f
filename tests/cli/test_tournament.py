import csv
import io
import json

import pytest

from fourbet.arena import tournament


def bot(move):
    return f"class Mine:\n    def act(self, view):\n        return view.legal[{move}]\n"


@pytest.fixture
def run(cli, tmp_path):
    return lambda *arguments: cli(
        "tournament", *arguments, "--out", tmp_path / "results", "--workers", 1
    )


@pytest.fixture
def played(monkeypatch):
    """The names in each game that is played. A None in the list stands for Ctrl-C at the fifth."""
    games, play_game = [], tournament.play_game

    def watched(game):
        if len(games) == 5 and games[0] is None:
            raise KeyboardInterrupt
        games.append(tuple(recipe.name for recipe in game.bots))
        return play_game(game)

    monkeypatch.setattr(tournament, "play_game", watched)
    return games


def test_the_ranking_shows_ties_in_every_format(run, tmp_path):
    entry = ("fold", "raise", "raise", "--hands", 20)
    shown = run(*entry).out
    assert shown.count("1=") == 2 and "-750" in shown
    summary = run(*entry, "--json").json
    assert [(each["name"], each["rank"], each["score"]) for each in summary["bots"]] == [
        ("fold", 3, -750),
        ("raise", 1, 375),
        ("raise#2", 1, 375),
    ]
    sheet = run(*entry, "--csv").out
    last = list(csv.DictReader(io.StringIO(sheet)))[-1]
    assert (last["bot"], last["score against raise"]) == ("fold", "-750.0")
    assert (tmp_path / "results/standings.csv").read_text() == sheet
    assert json.loads((tmp_path / "results/standings.json").read_text()) == summary


def test_it_resumes_without_replaying_or_losing_a_pairing(run, cli, played, tmp_path):
    entry = ("call", "fold", "random", "--hands", 40, "--stack", 99, "--json")
    played.append(None)
    assert run(*entry).status == 130
    played.clear()
    resumed = run(*entry).json
    assert played == [("fold", "random")] * 2
    elsewhere = ("--out", tmp_path / "again", "--workers", 1, "--seed", resumed["seed"])
    assert cli("tournament", *entry, *elsewhere).json["bots"] == resumed["bots"]


def test_only_a_changed_bot_plays_again(run, played, tmp_path):
    path, scores = tmp_path / "mine.py", []
    for move in (0, -1):
        path.write_text(bot(move))
        played.clear()
        scores.append(run(path, "call", "fold", "--hands", 2, "--raw", "--json").json["bots"][0])
    assert played == [(str(path), "call"), (str(path), "fold")]
    assert scores[0]["score"] != scores[1]["score"]


def test_a_bot_that_keeps_a_diary_has_not_changed(run, played, tmp_path):
    (path := tmp_path / "mine.py").write_text("open('diary', 'a').write('.')\n" + bot(0))
    for _ in range(2):
        assert run(path, "call", "--hands", 2, "--raw").status == 0
    assert len(played) == 1


def test_a_course_ranks_a_folder_by_chips_and_leaves_out_what_is_broken(run, tmp_path):
    (folder := tmp_path / "class").mkdir()
    for name, source in {"=bold.py": bot(-1), "meek.py": bot(0), "bad.zip": "?"}.items():
        (folder / name).write_text(source)
    outcome = run(folder, "--course", "umass", "--hands", 200, "--json")
    assert "Left out" in outcome.err and list(outcome.json["left_out"]) == [str(folder / "bad.zip")]
    assert outcome.json["unit"] == "chips a game" and outcome.json["pairings"][0]["games"] == 2
    assert outcome.json["bots"][0]["score"] == pytest.approx(1000, abs=20)
    assert ",'=bold.py," in (tmp_path / "results/standings.csv").read_text()


def test_one_game_a_seat_gives_no_interval_and_says_so(run):
    shown = run("call", "raise", "--course", "umass", "--hands", 200).out
    assert "± ∞" in shown and "Play more --hands" in shown


def test_the_teacher_is_told_why_a_team_only_folds(run, tmp_path):
    (path := tmp_path / "old.py").write_text("print 'hi'\ndef setup_ai(): pass")
    notices = run(path, "call", "fold", "--hands", 2, "--raw").err.splitlines()
    assert notices == [
        f"{path} had faults, such as: It cannot be loaded: If it is Python 2, give --python."
    ]


def test_a_cluster_gives_the_local_standings(cli, cluster, tmp_path):
    entry = ("tournament", "call", "raise", "random", "--hands", 50, "--raw", "--seed", 1, "--json")
    remote = cli(*entry, "--out", tmp_path / "remote", "--scheduler", cluster.address)
    assert remote.json["bots"] == cli(*entry, "--out", tmp_path, "--workers", 1).json["bots"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("call",), "two bots or more"),
        (("call", "nobody"), "Unknown bot"),
        (("call", "fold", "--course", "nus", "--rules", "umass"), "its own rules"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, message):
    assert message in run(*arguments).refusal
