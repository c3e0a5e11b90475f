"""A class that uses the ladder's API."""

import io
import threading
import time
import zipfile

import pytest

from fourbet.web.ladder import umpire
from fourbet.web.ladder.challenges import ChallengeOutcome

TEACHER = "the-teachers-own-token"


def _wait_for(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


class Course:
    """Talks to the ladder through any HTTP client."""

    teacher = TEACHER
    wait_for = staticmethod(_wait_for)

    def __init__(self, client):
        self.client = client

    def call(self, method, path, token="", **options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return self.client.request(method, f"/api/ladder{path}", headers=headers, **options)

    def get(self, path="", token=""):
        return self.call("GET", path, token).json()

    def teach(self, method, path, **options):
        return self.call(method, path, TEACHER, **options)

    def team(self, name):
        return self.call("POST", "/teams", TEACHER, json={"name": name}).json()["token"]

    def upload(self, token, content, name="bot.py"):
        if isinstance(content, dict):
            content, name = self.zipped(content), "team.zip"
        return self.call("POST", "/uploads", token, params={"name": name}, content=content)

    def result(self, number, token=""):
        _wait_for(lambda: self.get(f"/matches/{number}").get("finished"))  # it may be on its way
        return self.get(f"/matches/{number}", token)

    def challenge(self, token, content):
        return self.result(self.upload(token, content).json()["match"], token)

    @staticmethod
    def zipped(files, method=zipfile.ZIP_DEFLATED):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return packed.getvalue()


@pytest.fixture
def course_on(monkeypatch):
    """`course_on(client)`. A server that this test starts has the course's teacher."""
    monkeypatch.setenv("FOURBET_TEACHER_TOKEN", TEACHER)
    return Course


@pytest.fixture
def open_ladder(open_app):
    return lambda **settings: open_app(teacher_token=TEACHER, **{"ladder_hands": 20, **settings})


class Script:
    """Stands in for play. A match waits while `go` is clear, and is lost unless `verdicts` says."""

    def __init__(self):
        self.verdicts, self.played, self.go = {}, [], threading.Event()
        self.go.set()

    def __call__(self, challenge):
        self.played.append(challenge.id)
        self.go.wait(300)
        return self.verdicts.get(challenge.id, ChallengeOutcome("lost"))


@pytest.fixture
def script(monkeypatch):
    monkeypatch.setattr(umpire, "require_sandbox", lambda *given: None)
    monkeypatch.setattr(umpire.Umpire, "_play", script := Script())
    return script


@pytest.fixture
def course(open_ladder, course_on, script):
    """A ladder whose matches follow the `script`."""
    with open_ladder(uploads_a_day=3) as client:
        yield course_on(client)
        script.go.set()


@pytest.fixture(scope="session")
def winner():
    """A bot that beats the baseline beyond doubt in 600 hands: it bets only a strong hand."""
    return (
        "class Mine:\n"
        "    def act(self, view):\n"
        "        ranks = [card.rank for card in view.board]\n"
        "        strong = any(card.rank in ranks for card in view.hole)\n"
        "        return 'r' if strong and 'r' in view.legal else 'c'\n"
    )
