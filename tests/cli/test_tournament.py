import csv
import io
import json

import pytest

from fourbet.arena import pairings, tournament


def bot(move):
    return f"class Mine:\n    def act(self, view):\n        return view.legal[{move}]\n"


@pytest.fixture
def run(cli, tmp_path):
    return lambda *arguments: cli(
        "tournament", *arguments, "--out", tmp_path / "results", "--workers", 1, "--no-feedback"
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
    entry = ("call", "raise", "--course", "umass", "--hands")
    shown, advice = run(*entry, 200).out, "Play more --hands: at least 400."
    assert "± ∞" in shown and advice in shown
    assert advice in run(*entry, 200, "--csv").err and advice in run(*entry, 200, "--json").err
    assert "∞" not in run(*entry, 400).out


def test_a_bot_that_cannot_load_is_listed_apart_and_tried_again(run, played, tmp_path, monkeypatch):
    (path := tmp_path / "needy.py").write_text("import extra_lib\n" + bot(0))
    entry = (path, "call", "fold", "--hands", 2, "--raw")
    shown = run(*entry).out.partition("Left out, with no score")
    assert "needy" not in shown[0] and "No module named 'extra_lib'" in shown[2]
    (tmp_path / "site").mkdir()
    (tmp_path / "site/extra_lib.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    played.clear()
    assert len(run(*entry, "--json").json["bots"]) == 3
    assert played == [(str(path), "call"), (str(path), "fold")]


def test_a_bot_that_fails_to_start_for_one_game_has_no_score(run, cli, played, tmp_path):
    fails_third = "assert open('starts', 'a').write('.') and open('starts').read() != '...'\n"
    (path := tmp_path / "flaky.py").write_text(fails_third + bot(0))
    entry = (path, "call", "fold", "--hands", 2, "--raw", "--json")
    summary = run(*entry).json
    assert [each["name"] for each in summary["bots"]] == ["call", "fold"]
    assert len(summary["pairings"]) == 1 and "AssertionError" in summary["left_out"][str(path)]
    played.clear()
    assert len(run(*entry).json["pairings"]) == 3 and played == [(str(path), "fold")]
    (tmp_path / "starts").write_text(".")
    refused = cli("match", path, "call", "--hands", 2, "--raw", "--workers", 1)
    assert refused.status == 2 and "could not start a game" in refused.err


def test_an_upgrade_replays_only_the_bots_that_ship_with_it(run, played, tmp_path, monkeypatch):
    for name in ("a.py", "b.py"):
        (tmp_path / name).write_text(bot(0))
    entry = (tmp_path / "a.py", tmp_path / "b.py", "equity", "--hands", 1, "--raw")
    assert run(*entry).status == 0
    played.clear()
    monkeypatch.setattr(pairings, "version", lambda package: "9.0")
    assert run(*entry).status == 0
    assert [second for _, second in played] == ["equity", "equity"]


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
