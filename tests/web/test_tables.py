"""The tables' API."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from pokerkit import HandHistory

from fourbet.web import open_tables
from fourbet.web.table_store import TableStore


def test_of_many_moves_at_one_revision_only_one_is_played(client, table_on):
    table = table_on(client, "call")
    asked = {"revision": 0, "move": "r"}
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(lambda _: client.post(f"{table.path}/moves", json=asked), range(6))
    assert sorted(answer.status_code for answer in answers) == [200, *[409] * 5]
    state = table.get().json()
    assert (
        [each["player"] for each in state["hand"]["decisions"]].count(0) == state["revision"] == 1
    )
    assert table.get("/hint?revision=0").status_code == 409


def test_a_restart_in_the_middle_of_a_hand_changes_nothing(open_app, table_on, tmp_path):
    with open_app(seed=1, database=tmp_path / "unbroken.sqlite") as client:
        unbroken = table_on(client, "raise", "call").finish(3).get("/hands").json()
    with open_app(seed=1) as client:
        table = table_on(client, "raise", "call")
        table.call_until(lambda hand: hand["number"] == 2 and hand["scenes"][-1]["board"])
    with open_app() as table.client:
        assert table.get().json() == table.state
        assert table.finish(3).get("/hands").json() == unbroken


def test_a_move_that_cannot_be_stored_is_not_played(client, table_on, monkeypatch):
    def full_disk(*given):
        raise sqlite3.OperationalError("database or disk is full")

    table = table_on(client, "call")
    with monkeypatch.context() as patch, pytest.raises(sqlite3.OperationalError):
        patch.setattr(TableStore, "advance", full_disk)
        table.move("r")
    assert table.move("c").json()["hand"]["decisions"][0]["label"] == "Call 5"


def test_a_table_that_was_put_away_to_make_room_goes_on(client, table_on, monkeypatch):
    monkeypatch.setattr(open_tables, "MAX_OPEN", 2)
    tables = [table_on(client, "call") for _ in range(4)]
    assert [table.move("c").status_code for table in tables * 2] == [200] * 8


def test_a_hand_in_play_cannot_be_reached_by_another_route(client, table_on):
    table = table_on(client, "ring", "call", "call").call_until(
        lambda hand: hand["number"] > 1 and hand["offers"] and hand["decisions"]
    )
    number = table.hand["number"]
    assert table.get(f"/hands/{number}").json() == table.hand
    assert not any(decision["thought"] for decision in table.hand["decisions"])
    assert [hand["number"] for hand in table.get("/hands").json()] == list(range(1, number))
    assert f"[{number}]" not in table.get("/hands.phhs").text
    for path, status in (("{}.phh", 409), ("{}/review", 400), ("{}0", 404), ("0", 400)):
        assert table.get(f"/hands/{path.format(number)}").status_code == status
    assert "seed" not in table.get().text + client.get("/api/tables").text


@pytest.mark.parametrize(
    ("bots", "wishes"),
    [
        (["random"], {"rules": "nus", "big_blinds": 5}),
        (["random", "raise", "fold", "call"], {"big_blinds": 10}),
        (["random", "random"], {"watching": True}),
    ],
)
def test_the_download_replays_to_the_same_winnings(client, table_on, cli, tmp_path, bots, wishes):
    table = table_on(client, *bots, **wishes).finish(8)
    (tmp_path / "all.phhs").write_bytes(table.get("/hands.phhs").content)
    read = cli("stats", tmp_path / "all.phhs", "--json").json
    (listed,) = client.get("/api/tables").json()["tables"]
    names = [player["name"] for player in listed["players"]]
    assert (read["hands"], read["rejected"], listed["hands"]) == (8, 0, 8)
    won = {player["name"]: player["net"] for player in read["players"]}
    assert won == dict(zip(names, listed["winnings"], strict=True))


def test_pokerkit_replays_a_downloaded_hand(client, table_on):
    table = table_on(client, "raise", "fold").finish()
    *_, end = history = HandHistory.loads(table.get("/hands/1.phh").text)
    names = [player["name"] for player in table.state["players"]]
    assert [end.payoffs[history.players.index(name)] for name in names] == table.hand["net"]


def test_where_others_can_connect_each_sees_only_their_own_tables(open_app, table_on):
    with open_app(public=True) as client:
        table = table_on(client, "call")
        assert [each["id"] for each in client.get("/api/tables").json()["tables"]] == [
            table.state["id"]
        ]
        client.cookies.clear()
        assert client.get("/api/tables").json()["tables"] == []


def test_a_deleted_table_is_gone(client, table_on):
    table = table_on(client, "call")
    assert client.delete(table.path).status_code == 204
    answers = table.get(), table.move("c"), table.get("/hands/1"), client.get(table.page)
    assert [answer.status_code for answer in answers] == [404] * 4


@pytest.mark.parametrize(
    "wish", [{}, {"bots": "call"}, {"bots": ["./bot.py"]}, {"bots": ["call"], "big_blinds": 0}]
)
def test_a_bad_table_gets_one_line(client, wish):
    answer = client.post("/api/tables", json=wish)
    assert answer.status_code == 400 and "\n" not in answer.json()["error"]
