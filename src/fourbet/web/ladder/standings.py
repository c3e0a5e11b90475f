"""What the ladder's pages show. Nothing here reads an upload or a seed."""

import json
import sqlite3
from typing import Any

from fourbet.arena.ladder import BASELINE
from fourbet.web.database import Database
from fourbet.web.ladder.challenges import holding_match, queued_matches
from fourbet.web.ladder.teams import Team

PAGE = 20
Json = dict[str, Any]

_MATCHES = """
    SELECT own.id, own.state, own.submitted, own.finished, own.result, own.bot,
        own.team, team.name AS team_name, own.holder, held.bot AS holders_bot,
        held.team AS holders_team, holders.name AS holders_name {columns}
    FROM challenges own JOIN teams team ON team.id = own.team
    LEFT JOIN challenges held ON held.id = own.holder
    LEFT JOIN teams holders ON holders.id = held.team
    WHERE {condition}
"""


def reigns(database: Database) -> list[Json]:
    """Who has held the flag, the present holder first and the baseline last."""
    query = "SELECT holder, count(*) FROM challenges WHERE state = 'lost' GROUP BY holder"
    defences = dict(map(tuple, database.rows(query)))
    winners = _matches(
        database, "own.state = 'won' AND team.state = 'active' ORDER BY own.finish_order DESC"
    )
    found = [{**won["challenger"], "since": won["finished"]} for won in winners]
    found.append({**_bot(None, None, BASELINE), "since": None})
    return [{**reign, "defences": defences.get(reign["match"], 0)} for reign in found]


def holder(database: Database) -> Json:
    won = _matches(database, "own.id = ?", holding_match(database))
    return won[0]["challenger"] if won else _bot(None, None, BASELINE)


def queue(database: Database) -> list[Json]:
    """The matches to come, in the order of play."""
    waiting = {match["id"]: match for match in _matches(database, "own.state = 'queued'")}
    return [waiting[number] for number in queued_matches(database) if number in waiting]


def results(database: Database, before: int | None, team: Team | None = None) -> list[Json]:
    """A page of the matches that ended before match `before`, the latest first.

    With a `team`, only those that it played, as challenger or as holder.
    """
    condition = """
        own.state != 'queued' AND (?2 IS NULL OR ?2 IN (own.team, held.team))
        AND (?1 IS NULL OR own.finish_order < coalesce(
            (SELECT finish_order FROM challenges WHERE id = ?1), ?1
        ))
        ORDER BY own.finish_order DESC LIMIT ?3
    """
    return _matches(database, condition, before, team and team.id, PAGE)


def latest_upload(database: Database, team: Team) -> Json | None:
    latest = _matches(database, "own.team = ? ORDER BY own.id DESC LIMIT 1", team.id)
    return latest[0] if latest else None


def match(database: Database, number: int, reader: Team | None) -> Json | None:
    """One match, with `reports` on those of its bots that are the reader's."""
    private = ", own.own_report, own.holders_report"
    rows = database.rows(_MATCHES.format(columns=private, condition="own.id = ?"), number)
    if not rows:
        return None
    (row,) = rows
    sides = {
        "challenger": (row["team"], row["own_report"]),
        "holder": (row["holders_team"], row["holders_report"]),
    }
    reports = {
        side: report
        for side, (team, stored) in sides.items()
        if reader and team == reader.id and (report := json.loads(stored or "null"))
    }
    return {**_public(row), "reports": reports}


def _matches(database: Database, condition: str, *values: object) -> list[Json]:
    rows = database.rows(_MATCHES.format(columns="", condition=condition), *values)
    return [_public(row) for row in rows]


def _public(row: sqlite3.Row) -> Json:
    holder = _bot(row["holder"], row["holders_name"], row["holders_bot"] or BASELINE)
    return {
        **{key: row[key] for key in ("id", "state", "submitted", "finished")},
        "challenger": _bot(row["id"], row["team_name"], row["bot"]),
        "holder": None if row["state"] in ("queued", "cancelled") else holder,
        "result": json.loads(row["result"] or "null"),
    }


def _bot(match: int | None, team: str | None, bot: str) -> Json:
    """`match` is the one that its upload started. The baseline has neither that nor a team."""
    return {"match": match, "team": team, "bot": bot}
