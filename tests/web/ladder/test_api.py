import hashlib
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx2
import psutil
import pytest

from fourbet.web.ladder import routes, umpire
from fourbet.web.ladder.challenges import ChallengeOutcome

FOLDER = "class Mine:\n    def act(self, view):\n        return 'f'\n"
FAULTY_PLAYER = """
from pypokerengine.players import BasePokerPlayer
class CustomPlayer(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        raise ValueError(open("motto.txt").read() + "\\ud800")
"""


def test_the_flag_is_taken_and_defended_and_faults_stay_with_their_team(
    sandbox, open_ladder, course_on, winner, tmp_path
):
    marker = tmp_path / "it ran outside"
    winner += f"import os\nif os.path.isdir({str(tmp_path)!r}): open({str(marker)!r}, 'w')\n"
    winner += (
        "def observe(self, event): assert type(event).__name__ != 'GameStarted', 'our quirk'\n"
    )
    with open_ladder(ladder_hands=600) as client:
        course = course_on(client)
        aces, kings = course.team("Aces"), course.team("Kings")
        assert course.get()["reigns"][0]["bot"] == "call"

        won = course.challenge(aces, winner + "Mine.observe = observe")
        assert won["state"] == "won" and won["result"]["mbb_per_hand"] > won["result"]["ci95"]
        assert won["result"]["hands"] == 600 and not marker.exists()

        files = {"submission/custom_player.py": FAULTY_PLAYER, "submission/motto.txt": "our plan"}
        lost = course.challenge(kings, files)
        assert (lost["state"], lost["holder"]["team"]) == ("lost", "Aces")
        report = lost["reports"]["challenger"]
        assert report["entry"].startswith("submission/custom_player.py:CustomPlayer under Python 3")
        assert "setup_ai" in report["faults"][0]["detail"]
        refused = course.challenge(kings, "import no_such_module")
        assert refused["state"] == "refused" and "no_such_module" in str(refused["reports"])

        readers = {"Aces": aces, "Kings": kings, "teacher": course.teacher, "anyone": ""}
        for words, owner in (("our quirk", "Aces"), ("our plan", "Kings"), ("no_such", "Kings")):
            for reader, token in readers.items():
                paths = ("", "/me", "/matches", "/matches/1", "/matches/2", "/matches/3")
                seen = "".join(course.call("GET", path, token).text for path in paths)
                assert (words in seen) == (reader == owner)
                assert "class Mine" not in seen and "seed" not in seen
        reigns = [(reign["team"], reign["defences"]) for reign in course.get()["reigns"]]
        assert reigns == [("Aces", 1), (None, 0)]


def test_after_kill_9_nothing_is_lost_and_the_queue_goes_on(sandbox, course_on, serve):
    def bots_of(server):
        family = psutil.Process(server.process.pid).children(recursive=True)
        return any("bwrap" in name for name in map(name_of, family)) and family

    server = serve("--ladder-hands", "20", "--ladder-rules", "standard")
    with httpx2.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        course = course_on(client)
        token = course.team("Aces")
        finished = course.challenge(token, FOLDER)
        slow = course.upload(token, "import time\ntime.sleep(1)\n" + FOLDER).json()["match"]
        family = course.wait_for(lambda: bots_of(server))
        last = course.upload(token, FOLDER).json()["match"]
        server.kill()
        course.wait_for(lambda: not any(map(name_of, family)))
        server.start()
        assert [course.result(number)["state"] for number in (slow, last)] == ["lost", "lost"]
        assert course.get("/matches/1", token) == finished


def name_of(process):
    """Empty once it has ended."""
    try:
        return "" if process.status() == psutil.STATUS_ZOMBIE else process.name()
    except psutil.NoSuchProcess:
        return ""


def test_without_a_sandbox_uploads_are_refused_unless_they_are_trusted(
    open_ladder, course_on, monkeypatch, tmp_path
):
    monkeypatch.setenv("PATH", str(tmp_path))
    with open_ladder() as client:
        course = course_on(client)
        refusal = course.upload(token := course.team("Aces"), FOLDER)
        assert refusal.status_code == 503 and refusal.json()["error"] == course.get()["refusal"]
        assert "apt install bubblewrap" in refusal.text and "--trust-uploads" in refusal.text
    with open_ladder(trust_uploads=True) as client:
        course = course_on(client)
        assert course.challenge(token, FOLDER)["state"] == "lost" and not course.get()["sandboxed"]


def test_a_match_that_cannot_be_played_does_not_block_the_queue(course, monkeypatch):
    monkeypatch.setattr(umpire, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(
        umpire.Umpire, "_play", lambda self, it: ChallengeOutcome(["lost"][2 - it.id])
    )
    token = course.team("Aces")
    assert [course.challenge(token, FOLDER)["state"] for _ in "12"] == ["failed", "lost"]
    assert course.get("/me", token)["uploads_left"] == 2


def test_a_match_in_play_shows_its_progress_and_its_holder(course, monkeypatch):
    looked = threading.Event()

    def play(self, challenge):
        self.playing = challenge.id, 0.25
        looked.wait(0 if challenge.id == 1 else 300)
        return ChallengeOutcome("won")

    monkeypatch.setattr(umpire.Umpire, "_play", play)
    course.challenge(course.team("Aces"), FOLDER)
    token = course.team("Kings")
    for _ in range(2):
        course.upload(token, FOLDER)
    course.wait_for(lambda: course.get("/matches/2")["state"] == "playing")
    playing, waiting = course.get()["queue"]
    looked.set()
    assert (playing["progress"], playing["holder"]["team"]) == (0.25, "Aces")
    assert (waiting["state"], waiting["holder"]) == ("queued", None)


def test_each_token_opens_only_its_own_doors(course):
    token = course.team("Aces")
    for wrong in ("", "guess", token):
        assert course.call("POST", "/teams", wrong, json={"name": "Kings"}).status_code == 401
        assert course.call("POST", "/teams/1/token", wrong).status_code == 401
    for wrong in ("", "guess", course.teacher):
        assert course.upload(wrong, FOLDER).status_code == 401
    new = course.call("POST", "/teams/1/token", course.teacher).json()["token"]
    assert [course.upload(each, FOLDER).status_code for each in (token, new)] == [401, 201]


def test_tokens_are_stored_hashed(course, tmp_path):
    token = course.team("Aces")
    with closing(sqlite3.connect(tmp_path / "app.sqlite")) as connection:
        stored = "".join(connection.iterdump())
    assert hashlib.sha256(token.encode()).hexdigest() in stored
    assert token not in stored and course.teacher not in stored


@pytest.mark.parametrize("name", ["", "  ", " ACES ", "x" * 41, "a\u202eb", "Kings\nQueens", 7])
def test_a_team_needs_a_name_of_its_own(course, name):
    course.team("Aces")
    assert course.call("POST", "/teams", course.teacher, json={"name": name}).status_code == 400


def test_the_days_uploads_are_limited_even_when_sent_at_once(course, monkeypatch):
    token = course.team("Aces")
    assert course.upload(token, {"report.pdf": ""}).status_code == 400  # and costs no turn
    with ThreadPoolExecutor(5) as pool:
        answers = list(pool.map(lambda _: course.upload(token, FOLDER).status_code, range(5)))
    assert sorted(answers) == [201, 201, 201, 429, 429]
    assert course.upload(course.team("Kings"), FOLDER).status_code == 201
    tomorrow = time.time() + 24 * 3600
    monkeypatch.setattr(routes, "time", type("Clock", (), {"time": lambda: tomorrow}))
    assert course.upload(token, FOLDER).status_code == 201


def test_a_large_upload_is_refused_whether_or_not_it_says_its_length(course, monkeypatch):
    monkeypatch.setattr(routes, "MAX_UPLOAD_BYTES", 100_000)
    token, padded = course.team("Aces"), FOLDER.ljust(100_001).encode()
    sent = [course.upload(token, body) for body in (padded, iter([padded]), padded[:-1])]
    assert [answer.status_code for answer in sent] == [413, 413, 201]


def test_older_matches_come_a_page_at_a_time(course, monkeypatch):
    monkeypatch.setattr("fourbet.web.ladder.standings.PAGE", 2)
    token = course.team("Aces")
    for _ in range(3):
        course.challenge(token, FOLDER)
    pages = course.get()["matches"], course.get("/matches?before=2")
    assert [[match["id"] for match in page] for page in pages] == [[3, 2], [1]]
    assert course.call("GET", "/matches/4").status_code == 404
