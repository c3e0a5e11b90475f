"""The Review and Drills pages, and their routes."""

import io
import re
import time
import zipfile

import pytest
from playwright.sync_api import expect

import fourbet
from fourbet.histories.phh import parse_phh
from fourbet.histories.phh_writer import format_phh
from fourbet.room.scenes import show_script
from fourbet.room.scripts import script_of_record
from fourbet.web.reviews.clerk import Clerk

NAME = "<img src=x>"


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """A player who folds every hand before the flop, and who has markup for a name."""
    path = tmp_path_factory.mktemp("hands") / "hands.phhs"
    fourbet.play_match(["fold", "raise", "call"], hands=60, seed=1, raw=True, log=path)
    path.write_text(path.read_text().replace('"fold"', f'"{NAME}"'))
    return path


def send(client, content, name="hands.phhs"):
    return client.post("/api/review/files", params={"name": name}, content=content)


def settled(client, player=None):
    deadline = time.monotonic() + 300
    while True:
        found = client.get("/api/review", params={"player": player} if player else {}).json()
        assert time.monotonic() < deadline and not found["failure"]
        unpriced = any(
            it["name"] == player and it["priced"] < it["hands"] for it in found["players"]
        )
        if all(each["outcome"] for each in found["imports"]) and not unpriced:
            return found
        time.sleep(0.05)


def hands_by_player(client):
    return {each["name"]: each["hands"] for each in settled(client)["players"]}


def test_the_page_gives_the_commands_review_also_after_a_restart(open_app, log):
    with open_app() as client:
        send(client, log.read_bytes())
        settled(client, NAME)
    with open_app() as client:
        report = client.get("/api/review/report", params={"player": NAME}).json()
        example = report["dearest_hands"][0]
        replay = client.get(f"/api/review/hands/{example['id']}", params={"player": NAME}).json()
    for group in (report["dearest_hands"], *(leak["examples"] for leak in report["leaks"])):
        for each in group:
            del each["id"]
    expected = fourbet.review(log, NAME)
    assert {key: report[key] for key in expected} == expected and expected["leaks"]
    assert len(report["won"]) == 60 and report["statistics"][0]["vpip"] == 0
    assert replay["hole"] == example["hole"]
    assert sum(each["cost"] for each in replay["verdicts"]) == pytest.approx(example["cost"], 0.1)


def test_a_file_that_a_restart_cut_short_is_read_afterwards(open_app, log, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Clerk, "_work_until_idle", lambda self: None)
        with open_app() as client:
            send(client, log.read_bytes())
    with open_app() as client:
        assert hands_by_player(client)[NAME] == 60


def test_a_hand_counts_once_and_goes_with_the_last_import_that_holds_it(client, log):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("half.phhs", log.read_text().partition("\n[31]")[0])
        archive.writestr("notes.txt", "Dear diary")
    send(client, log.read_bytes())
    send(client, packed.getvalue(), "some.zip")
    some, whole = settled(client)["imports"]
    assert some["outcome"]["duplicates"] == some["hands"] == 30
    assert some["outcome"]["faults"][0].startswith("some.zip/notes.txt: unknown site")
    assert hands_by_player(client)[NAME] == 60
    client.delete(f"/api/review/imports/{whole['id']}")
    assert hands_by_player(client)[NAME] == 30
    client.delete(f"/api/review/imports/{some['id']}")
    assert hands_by_player(client) == {}


def test_the_limits_are_kept_and_stated(client, log, monkeypatch):
    monkeypatch.setattr("fourbet.web.reviews.clerk.MAX_HANDS", 25)
    send(client, log.read_bytes())
    (only,) = settled(client)["imports"]
    assert only["hands"] == 25 and "Only 25 hands" in only["outcome"]["faults"][0]
    refused = send(client, bytes(25 * 2**20 + 1))
    assert refused.status_code == 413 and "25 MB" in refused.json()["error"]


def test_a_table_and_its_download_are_the_same_hands(client, table_on):
    table = table_on(client, "call")
    assert client.post(f"/api/review/tables/{table.state['id']}").status_code == 400
    client.post(f"/api/review/tables/{table.finish(3).state['id']}")
    send(client, table.get("/hands.phhs").content)
    assert hands_by_player(client) == {"You": 3, "call": 3}


def test_one_visitor_never_sees_anothers_hands_or_drills(open_app, log):
    with open_app() as private:
        send(private, log.read_bytes())
        settled(private)
    with open_app(public=True) as client:
        assert settled(client)["imports"] == []
        send(client, log.read_bytes())
        (mine,) = settled(client)["imports"]
        (hand, *_) = client.get("/api/review/hands", params={"player": NAME}).json()
        spot = client.get("/api/drills/next?street=preflop").json()
        client.post("/api/drills/answers", json=spot | {"action": "c"}).raise_for_status()
        own = dict(client.cookies)
        for cookies in ({}, {"fourbet_visitor": ""}, {"fourbet_visitor": "other"}):
            client.cookies = cookies
            assert settled(client)["players"] == []
            for path in ("/hands", "/report"):
                assert (
                    hand["hole"]
                    not in client.get(f"/api/review{path}", params={"player": NAME}).text
                )
            asked = client.get(f"/api/review/hands/{hand['id']}", params={"player": NAME})
            assert asked.status_code == 404
            assert client.delete(f"/api/review/imports/{mine['id']}").status_code == 404
            assert client.get("/api/drills/next?street=preflop").json()["answered"] == 0
        client.cookies = own
        assert hands_by_player(client)[NAME] == 60


def test_real_hands_are_stored_whole_and_replay_to_their_results(outside_data):
    records = list(fourbet.read_hands(outside_data / "sites"))
    assert len(records) > 400
    for record in records:
        stored = parse_phh(format_phh(record))
        assert (stored.history, stored.deal.holes) == (record.history, record.deal.holes)
        shown = show_script(script_of_record(stored, 0))
        ends = [seat["stack"] for seat in shown["scenes"][-1]["players"]]
        assert ends == [a + b for a, b in zip(stored.seating.stacks, stored.pot_net, strict=True)]


def test_an_answer_is_counted_once_and_survives_a_restart(open_app):
    with open_app() as client:
        spot = client.get("/api/drills/next?street=preflop").json()
        answers = [client.post("/api/drills/answers", json=spot | {"action": "c"}) for _ in "12"]
        assert [each.status_code for each in answers] == [200, 409]
        elsewhere = client.post("/api/drills/answers?seats=2", json=spot | {"action": "c"})
        assert elsewhere.status_code == 400
    with open_app() as client:
        assert client.get("/api/drills/next?street=preflop").json()["answered"] == 1


@pytest.mark.parametrize("phone", [False, True])
def test_from_a_dropped_file_to_a_replay_and_a_drill(host, visit, log, phone):
    with host() as site:
        page = visit(f"{site.url}/review", phone)
        expect(page.locator("#limits")).to_contain_text("25 MB")
        page.evaluate(
            """text => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([text], "<b>mine</b>.phhs"));
                dispatchEvent(new DragEvent("drop", { dataTransfer }));
            }""",
            log.read_text(),
        )
        expect(page.locator("#imported b")).to_have_text("<b>mine</b>.phhs")
        expect(page.locator("#player option:checked")).to_have_text(f"{NAME} (60 hands)")
        expect(page.locator(".leak").first).to_contain_text("you fold 100% of the time")
        expect(page.locator("#statistics tr").nth(1)).to_have_text(re.compile(r"VPIP\)0%\d\d%"))
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.locator("#hands a").first.click()
        expect(page.locator("#commentary")).to_have_text(re.compile(r"You fold\.−\d\.\d\d bb"))
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#commentary")).not_to_contain_text("You fold")
        page.click("#back")
        page.locator("text=Drill this").first.click()
        page.click(".move.c")
        expect(page.locator("#verdict")).to_contain_text("Values")
        expect(page.locator("#scores")).to_contain_text(" of 1")
        page.keyboard.press(" ")
        expect(page.locator("#heading")).to_contain_text("Spot 2")
        page.select_option("[name=seats]", "2")
        expect(page.locator("#heading")).to_contain_text("Heads-up")
        page.goto(f"{site.url}/review")
        page.on("dialog", lambda dialog: dialog.accept())
        page.click("#imported button")
        expect(page.locator("#leaks")).to_be_hidden()
        expect(page.locator("#imported li")).to_have_count(0)
