"""The Solve page and its routes."""

import time

import pytest
from playwright.sync_api import expect

import fourbet

SPOT = {"first": "66+,AQs,87s", "second": "QQ-88,KJs,54s", "board": "Td9d6hQc", "pot": 85}
ENDLESS = {"first": "random", "second": "random", "accuracy": 0.001}


def start(client, **changes):
    return f"/api/solves/{client.post('/api/solves', json=SPOT | changes).json()['id']}"


def wait_for(client, path, key):
    while key not in (job := client.get(path).json()):
        assert job["state"] in ("waiting", "solving")
        time.sleep(0.02)
    return job


def test_a_solve_is_explored_and_saved(client, tmp_path):
    job = wait_for(
        client, path := start(client, locks=["first never checks at the start"]), "value"
    )
    (tmp_path / "saved").write_bytes(client.get(f"{path}/file").content)
    opened = fourbet.open_solution(tmp_path / "saved")
    assert opened.value == job["value"]
    assert client.get(f"{path}/node").json()["play"]["mix"]["raise"] == 1
    assert client.get(f"{path}/node?history=rc/").json()["play"] is None
    node = client.get(f"{path}/node?history=rc/r&cards=2c").json()
    assert (node["seat"], node["pot"], len(node["line"])) == (1, 145, 3)
    hand = node["play"]["cells"]["KJs"]["hands"][0]
    assert hand["value"] == opened.node("rc/r", "2c").hand(hand["cards"])["value"]


def test_cancelling_keeps_a_running_solve_and_drops_a_waiting_one(client):
    running, waiting = start(client, **ENDLESS), start(client)
    wait_for(client, running, "iterations")
    assert client.get(f"{running}/node").status_code == 409
    for path in (waiting, running):
        client.post(f"{path}/cancel").raise_for_status()
    assert wait_for(client, running, "value")["interrupted"]
    assert client.get(waiting).json() == {"state": "cancelled"}


@pytest.mark.parametrize(
    "changes",
    [{"first": "TdTc"}, {"board": "Td"}, {"accuracy": 0}, {"locks": ["bluff"]}, {"rules": "/etc"}],
)
def test_a_bad_spot_is_refused_at_once(client, changes):
    assert client.post("/api/solves", json=SPOT | changes).status_code == 400


@pytest.mark.parametrize("phone", [False, True])
def test_in_the_browser_a_painted_spot_is_solved_and_followed_to_the_river(show, phone):
    page = show("/solve?first=AA,87s&second=KJs&board=Td9d6hQc&pot=85", phone=phone)
    page.locator("#painter").get_by_role("button", name="QQ").click()
    expect(page.get_by_label("The range that acts second")).to_have_value("QQ, KJs")
    page.get_by_role("button", name="Solve").click()
    expect(page.locator("#summary")).to_contain_text("Of the pot of 85")
    page.locator(".choice.call").click()
    expect(page.locator("#next h2")).to_have_text("The second player to act")
    page.locator(".choice.call").click()
    page.get_by_role("button", name="Choose the river").click()
    page.get_by_role("dialog").get_by_role("button", name="2c").click()
    expect(page.locator("#next")).to_contain_text("River · pot 85")
    page.reload()
    expect(page.locator("#hands th").nth(4)).to_have_text("Value")


def test_in_the_browser_a_solve_is_cancelled_and_a_fault_is_explained(show):
    page = show("/solve?first=random&second=random&accuracy=0.001")
    page.get_by_role("button", name="Solve").click()
    expect(page.locator("#status")).to_contain_text("iteration")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#summary")).to_contain_text("It was cancelled")
    page.get_by_role("button", name="Change the spot").click()
    page.get_by_label("Locks").fill("<b>they bluff")
    page.get_by_role("button", name="Solve").click()
    expect(page.locator("#refusal")).to_contain_text("Cannot read the lock '<b>they bluff'")
