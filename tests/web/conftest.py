"""The app in this process, a real server, and a real browser."""

import functools
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

import httpx2
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from fourbet.cards.notation import parse_cards
from fourbet.room.log import HandLog
from fourbet.room.setup import Roster
from fourbet.room.sitting import Sitting
from fourbet.web.app import create_app
from fourbet.web.server import listen, server_for
from fourbet.web.settings import Settings

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 720}
PATIENCE_MS = 180_000  # a first run compiles kernels
CHROMIUMS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture
def open_app(tmp_path):
    """`with open_app(**settings) as client`. Opening it again is a restart on the same file."""

    def open_(**settings):
        app = create_app(Settings(**{"database": tmp_path / "app.sqlite", **settings}))
        return TestClient(app, base_url="http://127.0.0.1")

    return open_


@pytest.fixture
def client(open_app):
    with open_app() as opened:
        yield opened


class Server:
    """`fourbet serve` in a process of its own, at `.url`. What it prints is in `.log`."""

    def __init__(self, folder, *options):
        self.database, self.log = folder / "server.sqlite", folder / "server.log"
        self._options, self._port = options, "0"
        self.start()

    def start(self):
        command = [sys.executable, "-m", "fourbet", "serve", "--database", self.database]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*command, "--port", self._port, *self._options],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.url = self.process.stdout.readline().strip().removeprefix("Serving on ")
        assert self.url.startswith("http://127.0.0.1:"), self.log.read_text()
        self._port = self.url.rpartition(":")[2]

    def kill(self):
        """As `kill -9`. `start` brings it back on the same port and file."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def serve(tmp_path):
    """`serve(*options)` starts a Server for this test alone."""
    with ExitStack() as stack:

        def start(*options):
            started = Server(tmp_path, *options)
            stack.callback(started.kill)
            return started

        yield start


class Site(NamedTuple):
    url: str
    client: httpx2.Client
    app: FastAPI


@contextmanager
def _hosted(folder, **settings):
    """A real server on a thread, where the kernels that other tests loaded are warm."""
    app = create_app(Settings(database=folder / "hosted.sqlite", **settings))
    server = server_for(app, log_config=None)
    with listen("127.0.0.1", 0, public=False) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx2.Client(base_url=url, timeout=PATIENCE_MS / 1000, trust_env=False) as client:
                yield Site(url, client, app)
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def host(tmp_path):
    """`with host(**settings) as site`."""
    return functools.partial(_hosted, tmp_path)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A Site that a module's tests share."""
    with _hosted(tmp_path_factory.mktemp("site"), seed=1) as hosted:
        yield hosted


class Table:
    """Plays at a new table through any HTTP client. `state` is the server's last answer."""

    def __init__(self, client, *bots, **wishes):
        opened = client.post("/api/tables", json={"bots": bots, **wishes})
        assert opened.status_code == 201, opened.text
        self.client, self.state = client, opened.json()
        self.page = f"/table/{self.state['id']}"
        self.path = f"/api/tables/{self.state['id']}"

    @property
    def hand(self):
        return self.state["hand"]

    def get(self, path=""):
        return self.client.get(self.path + path)

    def move(self, move):
        asked = {"revision": self.state["revision"], "move": move}
        answer = self.client.post(f"{self.path}/moves", json=asked)
        if answer.is_success:
            self.state = answer.json()
        return answer

    def call_until(self, is_reached):
        while not is_reached(self.hand):
            self.move("c" if self.hand["offers"] else "next").raise_for_status()
        return self

    def finish(self, hands=1):
        return self.call_until(lambda hand: hand["over"] and hand["number"] >= hands)


@pytest.fixture(scope="session")
def table_on():
    """`table_on(client, *bots, **wishes)`"""
    return Table


@pytest.fixture
def arrange(site):
    """`arrange(bots, holes, board)`: a Table at the site, with the person in the small blind."""

    def arranged(bots, holes, board, stacks=None):
        table, store = Table(site.client, *bots), site.app.state.tables.store
        setup = store.table(table.state["id"]).setup
        holes = tuple(map(parse_cards, holes.split()))
        players, zeros = tuple(range(len(holes))), (0,) * len(holes)
        stacks = stacks or (setup.stack,) * len(holes)
        log = HandLog(1, players, stacks, zeros, zeros, holes, parse_cards(board))
        site.client.delete(table.path)
        with closing(Sitting.open(setup, Roster(), log)) as sitting:
            store.add(table.state["id"], "", setup, sitting.log)
        table.state = table.get().json()
        return table

    return arranged


# Playwright keeps an event loop running in this thread, which other packages' tests must not meet.
@pytest.fixture(scope="module")
def browser(unavailable):
    from playwright.sync_api import expect, sync_playwright

    program = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not program:
        unavailable("Chromium is not on PATH. On Debian: apt install chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        no_names = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[no_names])


def _open_page(browser, phone, faults):
    """A page in a fresh profile, with animations off, that reports to `faults`."""
    context = browser.new_context(
        viewport=PHONE if phone else LAPTOP, has_touch=phone, reduced_motion="reduce"
    )
    context.set_default_timeout(PATIENCE_MS)
    context.on("weberror", lambda fault: faults.append(fault.error.stack))
    context.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
    return context.new_page()


def _too_wide(pages):
    is_too_wide = "document.documentElement.scrollWidth > innerWidth"
    return [f"{page.url} is too wide" for page in pages if page.evaluate(is_too_wide)]


@pytest.fixture
def visit(browser):
    """`visit(url, phone=False)` opens a page in a fresh profile.

    The test fails if a script does, if a page asks for anything from outside, or if one is left
    wider than its window.
    """
    faults, pages = [], []
    with ExitStack() as stack:

        def open_(url, phone=False):
            pages.append(page := _open_page(browser, phone, faults))
            stack.callback(page.context.close)
            page.goto(url)
            return page

        yield open_
        faults += _too_wide(pages)
    assert not faults


@pytest.fixture(scope="module")
def _shared_pages(browser):
    faults = []
    return functools.cache(lambda phone: _open_page(browser, phone, faults)), faults


@pytest.fixture
def show(site, _shared_pages):
    """`show(path, phone=False)` is a cheaper `visit` to the site, in a page that tests share."""
    page_for, faults = _shared_pages
    used = {}

    def go_to(path, phone=False):
        used[phone] = page = page_for(phone)
        page.goto(site.url + path)
        return page

    yield go_to
    found = faults + _too_wide(used.values())
    faults.clear()
    for phone, page in used.items():
        page.unroute_all()
        page.evaluate("localStorage.clear()")
        page.goto("about:blank")
        page.set_viewport_size(PHONE if phone else LAPTOP)
    assert not found
