"""Other hosts and origins appear here only as headers, sent to the app in this process."""

import re
from pathlib import Path

import pytest

from fourbet import web
from fourbet.web.guards import MAX_BODY_BYTES

NEW_TABLE = {"bots": ["call"]}


@pytest.mark.parametrize(
    ("settings", "answered", "refused"),
    [
        (
            {},
            ["localhost:8000", "LOCALHOST", "127.0.0.1:1", "[::1]:8000"],
            ["other.example", "localhost.example", "127.0.0.1.example", "192.0.2.7", "", "[::1"],
        ),
        ({"public": True}, ["192.0.2.7:8000", "localhost"], ["other.example"]),
        ({"names": ("Class.example",)}, ["class.example:80"], ["a.class.example", "192.0.2.7"]),
    ],
)
def test_only_its_own_names_are_answered(open_app, settings, answered, refused):
    with open_app(**settings) as client:
        for path in ("/", "/api/tables", "/static/shared/dom.js"):
            statuses = [
                client.get(path, headers={"Host": host}).status_code for host in answered + refused
            ]
            assert statuses == [200] * len(answered) + [403] * len(refused)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
    ],
)
def test_another_origin_can_neither_read_nor_act(client, headers):
    assert client.get("/api/tables", headers=headers).status_code == 403
    assert client.post("/api/tables", json=NEW_TABLE, headers=headers).status_code == 403
    assert client.post("/api/ladder/uploads?name=a.py", headers=headers).status_code == 403
    assert client.get("/api/tables").json()["tables"] == []


def test_its_own_pages_may_act_and_other_sites_may_link_to_them(client):
    own = {"Origin": "http://127.0.0.1", "Sec-Fetch-Site": "same-origin"}
    assert client.post("/api/tables", json=NEW_TABLE, headers=own).status_code == 201
    for destination, status in (("document", 200), ("iframe", 403)):
        link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        assert client.get("/ladder", headers=link).status_code == status


def test_a_long_body_is_refused_unread(client):
    body = bytes(MAX_BODY_BYTES + 1)
    assert client.post("/api/tables", content=body).status_code == 413
    assert client.post("/api/tables", content=iter([body])).status_code == 411


def test_the_pages_load_nothing_from_outside(client):
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
    files = [path for path in Path(web.__file__).parent.rglob("*.*") if ".py" not in path.suffix]
    named = {
        url for path in files for url in re.findall(r"https?://[\w./]+", path.read_text("utf-8"))
    }
    assert named == {"http://www.w3.org/2000/svg"}  # a namespace, which is never fetched


def test_a_wrong_address_gets_a_way_back_and_the_api_gets_one_line(client):
    missing = client.get("/nowhere")
    assert missing.status_code == 404 and "Back to the tables" in missing.text
    assert client.get("/api/nothing").json() == {"error": "Not Found"}
    garbled = client.post("/api/tables", content="{", headers={"Content-Type": "application/json"})
    assert garbled.json() == {"error": "Cannot read body: JSON decode error."}
