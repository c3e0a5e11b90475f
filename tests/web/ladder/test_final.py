"""The final round robin."""

import csv
import threading

import pytest

from fourbet.arena.ladder import Tryout
from fourbet.web.ladder import dealers, umpire
from fourbet.workers import InProcess


def playing(action, before=""):
    return f"{before}\nclass Mine:\n    def act(self, view):\n        return {action}\n"


def finished(course, number=1):
    course.wait_for(lambda: course.get(f"/finals/{number}")["state"] == "finished")
    return course.get(f"/finals/{number}", course.teacher)


def test_each_teams_latest_bot_is_ranked_from_the_sandbox(
    sandbox, open_ladder, course_on, monkeypatch, cli, tmp_path
):
    monkeypatch.setattr(umpire.Umpire, "_play", lambda *given: umpire.ChallengeOutcome("lost"))
    sandboxed = f"import os\nassert not os.path.exists({str(tmp_path)!r})"
    bots = {
        "=Raisers": playing("view.legal[-1]", sandboxed),
        "Throwers": playing("{}['our secret']"),
        "Broken": playing("'c'", "import our_library"),
        "Idle": None,
    }
    with open_ladder(final_workers=2) as client:
        course = course_on(client)
        tokens = {name: course.team(name) for name in bots}
        assert "two teams" in course.teach("POST", "/finals").text
        for name, code in bots.items():
            for upload in (playing("'c'"), code) if code else ():
                course.challenge(tokens[name], upload)
        assert course.teach("POST", "/finals", json={"hands": 21}).status_code == 400
        assert course.teach("POST", "/finals", json={"hands": 100}).status_code == 201
        course.upload(tokens["Throwers"], playing("'too late'"))
        final = finished(course)

        answer = course.teach("GET", "/finals/1/standings.csv")
        rows = list(csv.DictReader(answer.content.decode("utf-8-sig").splitlines()))
        assert [(row["rank"], row["team"], row["left_out"]) for row in rows] == [
            ("1", "'=Raisers", ""),
            ("2", "Throwers", ""),
            ("", "Broken", "its bot did not start"),
            ("", "Idle", "no upload"),
        ]
        # The throwers fold each hand, as small blind or to a raise: 500 and 1,000 mbb.
        assert [row["mbb_per_hand"] for row in rows] == ["750.0", "-750.0", "", ""]
        assert (rows[1]["against =Raisers"], rows[1]["errors"]) == ("-750.0", "100")
        assert final["standings"][0]["mbb_per_hand"] == 750

        readers = {**tokens, "teacher": course.teacher, "anyone": ""}
        for reader, token in readers.items():
            seen = course.call("GET", "/finals/1", token).text + course.call("GET", "", token).text
            assert ("our secret" in seen) == (reader == "Throwers")
            assert ("our_library" in seen) == (reader == "Broken")
            assert ("standings" in seen) == (reader == "teacher") and "seed" not in seen
        assert course.get("/finals/1", tokens["Throwers"])["own"]["rank"] == 2

    command = ("ladder", "bots", tmp_path / "bots", "--database", tmp_path / "app.sqlite")
    assert "no final 2" in cli(*command, "--final", 2).refusal
    assert cli(*command, "--final", 1).status == 0
    assert (tmp_path / "bots/Throwers/bot.py").read_text() == bots["Throwers"]


class Pairings(list):
    """The pairings that were begun, by their bots' names. Each waits for one of the `turns`."""

    def __init__(self):
        self.turns = threading.Semaphore(0)


@pytest.fixture
def pairings(monkeypatch, script):
    """Callers play each other in the umpire's own thread, whatever was uploaded."""
    begun, play = Pairings(), umpire.play_pairing

    def play_callers(first, second, *terms):
        begun.append(first.name[0] + second.name[0])
        assert begun.turns.acquire(timeout=300)
        return play(*[umpire.Recipe("call", "fourbet.bots.baselines:Caller")] * 2, *terms)

    monkeypatch.setattr(dealers.Dealers, "submit", lambda self, *job: InProcess().submit(*job))
    monkeypatch.setattr(umpire, "try_out", lambda *given: Tryout())
    monkeypatch.setattr(umpire, "play_pairing", play_callers)
    return begun


def enrol(course, names):
    tokens = [course.team(name) for name in names]
    for name, token in zip(names, tokens, strict=True):
        course.result(course.upload(token, playing("'c'"), f"{name}.py").json()["match"])
    return tokens


def test_a_final_yields_to_the_queue_and_goes_on_after_a_restart(open_ladder, course_on, pairings):
    with open_ladder() as client:
        course = course_on(client)
        token, *_ = enrol(course, "abc")
        course.teach("POST", "/finals")
        assert "in play" in course.teach("POST", "/finals").text
        assert course.teach("GET", "/finals/1/standings.csv").status_code == 409
        course.wait_for(lambda: pairings)
        course.upload(token, playing("'c'"))
        pairings.turns.release()
        assert course.result(4)["state"] == "lost" and course.get()["final"]["played"] == 1
        course.wait_for(lambda: len(pairings) == 2)
        client.app.state.umpire._stopping.set()
        pairings.turns.release(3)
    with open_ladder() as client:
        assert finished(course_on(client))["played"] == 3
    assert pairings == ["ab", "ac", "ac", "bc"]


def test_a_suspended_team_is_out_of_the_table_until_it_is_reinstated(course, pairings):
    def set_state(team, state):
        course.teach("PATCH", f"/teams/{team}", json={"state": state})
        return [row["team"] for row in finished(course)["standings"]]

    enrol(course, "abc")
    pairings.turns.release(3)
    course.teach("PATCH", "/teams/3", json={"state": "suspended"})
    course.teach("POST", "/finals")
    assert [(row["team"], row["cause"]) for row in finished(course)["left_out"]] == [
        ("c", "suspended")
    ]
    assert set_state(3, "active") == ["a", "b", "c"]
    assert set_state(1, "suspended") == ["b", "c"]
    assert set_state(2, "suspended") == [] and len(pairings) == 3


def test_a_cancelled_final_makes_way_for_another(course, pairings):
    enrol(course, "abc")
    course.teach("POST", "/finals")
    course.wait_for(lambda: pairings)
    assert course.teach("POST", "/finals/1/cancel").json()["state"] == "cancelled"
    pairings.turns.release(4)
    course.teach("POST", "/finals")
    assert finished(course, 2)["played"] == 3 and course.get("/finals/1")["played"] == 0
    assert course.teach("POST", "/finals/2/cancel").status_code == 409
