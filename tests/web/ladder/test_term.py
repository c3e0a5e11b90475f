"""What a teacher does over a term, and how teams share the queue."""

import csv
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from fourbet.web.ladder import teacher_routes
from fourbet.web.ladder.challenges import ChallengeOutcome

BOT = "class Mine:\n    def act(self, view):\n        return 'c'\n"
RELEASED = Path(__file__).parents[2] / "data" / "released" / "84496bb" / "database.sqlite.xz"
WON = ChallengeOutcome("won", None, {"faults": ["the winner's"]}, {"faults": ["the loser's"]})


def ids(matches):
    return [match["id"] for match in matches]


def holder(course):
    return course.get()["reigns"][0]["team"]


def sheet(answer):
    assert answer.content.startswith(b"\xef\xbb\xbf") and "csv" in answer.headers["content-type"]
    return list(csv.DictReader(answer.content.decode("utf-8-sig").splitlines()))


def test_a_class_list_gives_each_new_team_a_token(course):
    aces = course.team("Aces")
    names = ["ACES", "=1+1", *(f"Équipe {number}" for number in range(38))]
    listed = "\n".join(names)
    preview = course.teach("POST", "/class-list?preview=true", content=listed).json()
    assert preview == {"new": names[1:], "existing": ["ACES"]}
    assert course.teach("POST", "/class-list", content=f"{listed}\n{'x' * 41}").status_code == 400
    assert len(course.get("/me", course.teacher)["teams"]) == 1

    rows = sheet(course.teach("POST", "/class-list", content=listed))
    assert [row["team"] for row in rows] == ["'=1+1", *names[2:]]
    assert [course.get("/me", row["token"])["name"] for row in rows] == names[1:]
    assert rows[0]["link"] == f"http://127.0.0.1/ladder#token={rows[0]['token']}"
    assert sheet(course.teach("POST", "/class-list", content=listed)) == []
    assert course.get("/me", aces)["name"] == "Aces"

    anew = sheet(course.teach("POST", "/tokens"))
    assert len(anew) == 40 and course.get("/me", anew[0]["token"])["name"] == "Aces"
    assert course.call("GET", "/me", aces).status_code == 401


def test_every_route_of_the_teachers_refuses_a_team(course):
    token = course.team("Aces")
    assert len(teacher_routes.router.routes) > 10
    for route in teacher_routes.router.routes:
        path = route.path.removeprefix("/api/ladder").replace("{number}", "1")
        assert course.call(min(route.methods), path, token).status_code == 401, path


def test_nothing_of_the_ladder_may_be_cached(course):
    for path in ("/ladder", "/ladder/matches/1", "/api/ladder/me", "/api/ladder/matches/1"):
        assert course.client.get(path).headers["cache-control"] == "no-store"


def test_a_renamed_team_keeps_its_token_and_its_matches(course):
    token, _ = course.team("Acse"), course.team("Kings")
    course.challenge(token, BOT)
    refused = course.teach("PATCH", "/teams/1", json={"name": "KINGS", "state": "suspended"})
    assert "already a team" in refused.text and course.get("/me", token)["state"] == "active"
    assert course.teach("PATCH", "/teams/1", json={"nmae": "Aces"}).status_code == 400
    assert course.teach("PATCH", "/teams/1", json={"name": "Aces"}).json()["name"] == "Aces"
    assert course.get("/me/matches", token)[0]["challenger"]["team"] == "Aces"


def test_a_suspended_team_neither_uploads_nor_holds_the_flag(course, script):
    aces, kings = course.team("Aces"), course.team("Kings")
    script.verdicts = {1: WON, 2: WON}
    course.challenge(aces, BOT), course.challenge(kings, BOT)
    script.go.clear()
    against_kings, own = (course.upload(token, BOT).json()["match"] for token in (aces, kings))
    course.wait_for(lambda: against_kings in script.played)
    course.teach("PATCH", "/teams/2", json={"state": "suspended"})
    script.go.set()
    assert course.result(against_kings)["holder"]["team"] == holder(course) == "Aces"
    assert script.played.count(against_kings) == 2 and course.result(own)["state"] == "cancelled"
    refused = course.upload(kings, BOT)
    assert refused.status_code == 403 and "suspended" in refused.text
    assert "the winner's" in str(course.get("/matches/2", kings))

    course.teach("PATCH", "/teams/2", json={"state": "active"})
    assert holder(course) == "Kings" and course.upload(kings, BOT).status_code == 201


def test_a_removed_team_leaves_only_its_results(course, script, tmp_path):
    aces, junk = course.team("Aces"), course.team("Junk")
    script.verdicts = {1: WON, 2: WON}
    course.challenge(aces, BOT), course.challenge(junk, BOT + "# junk's code")
    assert course.teach("DELETE", "/teams/2").status_code == 204
    assert course.teach("DELETE", "/teams/2").status_code == 404
    assert course.upload(junk, BOT).status_code == 401 and holder(course) == "Aces"
    defeat = course.get("/matches/2", aces)
    assert defeat["challenger"]["team"] == "A removed team" and "the loser's" in str(defeat)
    with closing(sqlite3.connect(tmp_path / "app.sqlite")) as connection:
        assert connection.execute("SELECT challenge FROM uploads").fetchall() == [(1,)]
        assert "Junk" not in "".join(connection.iterdump())
    assert course.get("/me/matches", course.team("Junk")) == []


def test_a_cancelled_match_has_no_result_and_costs_no_upload(course, script):
    token = course.team("Aces")
    script.go.clear()
    script.verdicts = {1: WON}
    for _ in range(3):
        course.upload(token, BOT)
    course.wait_for(lambda: script.played)
    for number in (1, 2, 2):
        assert course.teach("POST", f"/matches/{number}/cancel").json()["state"] == "cancelled"
    script.go.set()
    assert [course.result(n)["state"] for n in (3, 2, 1)] == ["lost", "cancelled", "cancelled"]
    assert script.played == [1, 3] and course.get("/me", token)["uploads_left"] == 2
    assert [course.teach("POST", f"/matches/{n}/cancel").status_code for n in (3, 4)] == [409, 404]


def test_cancelling_stops_a_real_match_in_play(sandbox, open_ladder, course_on):
    with open_ladder(ladder_hands=10**6) as client:
        course = course_on(client)
        token = course.team("Aces")
        course.upload(token, BOT), course.upload(token, "import no_such_module")
        course.wait_for(lambda: course.get("/matches/1").get("progress"))
        course.teach("POST", "/matches/1/cancel")
        assert course.result(2)["state"] == "refused"


def test_uploads_close_at_the_deadline_even_after_a_restart(open_ladder, course_on, script):
    def close_at(moment):
        return course.teach("PUT", "/deadline", json={"closes": moment})

    with open_ladder() as client:
        course = course_on(client)
        token = course.team("Aces")
        assert "timezone" in close_at("2001-01-01T00:00").text
        close_at("2999-01-01T00:00Z")
        assert course.upload(token, BOT).status_code == 201 and not course.get()["closed"]
        assert close_at("2001-01-01T08:00+08:00").json() == {"deadline": 978307200}
    with open_ladder() as client:
        course = course_on(client)
        late = course.upload(token, BOT)
        assert late.status_code == 403 and "deadline" in late.text and course.get()["closed"]
        assert course.result(1)["state"] == "lost"
        course.teach("DELETE", "/deadline")
        assert course.upload(token, BOT).status_code == 201


def test_teams_take_turns_and_the_last_winner_holds_the_flag(course, script, monkeypatch):
    aces, kings, queens = map(course.team, ("Aces", "Kings", "Queens"))
    script.go.clear()
    script.verdicts = {4: WON, 2: WON}
    for token in (aces, aces, aces, kings, kings, queens):
        course.upload(token, BOT)
    announced = ids(course.get()["queue"])
    script.go.set()
    assert course.result(3)["holder"]["match"] == 2 and holder(course) == "Aces"
    assert script.played == announced == [1, 4, 6, 2, 5, 3]
    assert ids(course.get("/me/matches", kings)) == [5, 2, 6, 4]  # two of them defences
    assert ids(course.get("/me/matches?before=2", kings)) == [6, 4]
    monkeypatch.setattr("fourbet.web.ladder.standings.PAGE", 3)
    assert ids(course.get()["matches"] + course.get("/matches?before=2")) == announced[::-1]


@pytest.fixture
def released(tmp_path):
    (tmp_path / "app.sqlite").write_bytes(lzma.decompress(RELEASED.read_bytes()))
    return tmp_path / "app.sqlite"


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {
            name: connection.execute(f"SELECT * FROM {name}").fetchall()
            for (name,) in tables.fetchall()
        }


def test_the_released_database_migrates_whole(released, open_ladder, course_on, script):
    before = contents(released)
    with open_ladder() as client:
        after = contents(released)
        for table in before.keys() - {"versions"}:
            width = len(before[table][0]) if before[table] else 0
            assert [row[:width] for row in after[table]] == before[table], table
        course = course_on(client)
        token = course.teach("POST", "/teams/1/token").json()["token"]
        old = course.get("/matches/1", token)
        assert round(old["result"]["mbb_per_hand"]) == -376 and old["reports"]["challenger"]
        script.verdicts = {2: WON}
        course.challenge(token, BOT)
        assert ids(course.get("/me/matches", token)) == [2, 1] and holder(course) == "Aces"


def test_the_bots_of_a_released_database_are_written_without_migrating_it(released, cli, tmp_path):
    before = contents(released)
    assert cli("ladder", "bots", tmp_path / "bots", "--database", released).status == 0
    assert (tmp_path / "bots/Aces/picky.py").read_bytes() == before["uploads"][0][1]
    assert contents(released) == before


def test_every_team_gets_a_file_of_its_own_inside_the_folder(course, cli, tmp_path):
    names = ["../up", "up", "a/b", "a:b", ".", "venv", "Ærø", "Idle", "Cheat"]
    for name in names:
        token = course.team(name)
        for code in ("# an older one", f"# {name}") * (name != "Idle"):
            course.upload(token, {"bot.py": BOT + code} if name == "Ærø" else BOT + code)
    course.teach("PATCH", "/teams/9", json={"state": "suspended"})
    command = ("ladder", "bots", folder := tmp_path / "bots", "--database", tmp_path / "app.sqlite")
    run = cli(*command)
    assert "(no upload)" in run.out and "(suspended)" in run.out and "7 bots" in run.out
    written = {path.read_text().removeprefix(BOT) for path in folder.glob("[!.]*/bot.py")}
    assert written == {f"# {name}" for name in names[:6]} and (folder / "Ærø.zip").is_file()
    assert folder.stat().st_mode & 0o077 == 0 and "not an empty folder" in cli(*command).refusal
