"""Uploads and their matches, as the database keeps them. Each change is one transaction."""

import json
import math
import sqlite3
import time
from collections import Counter
from typing import Any, Literal, NamedTuple

from fourbet.arena.ladder import secret_seed
from fourbet.errors import FourbetError
from fourbet.web.database import Database
from fourbet.web.ladder.teams import Team
from fourbet.web.ladder.uploads import Upload

_DAY = 24 * 3600
_COUNTED = """
    SELECT submitted FROM challenges
    WHERE team = ? AND submitted > ? AND state NOT IN ('failed', 'cancelled') ORDER BY submitted
"""
_HOLDING_MATCH = """
    SELECT won.id FROM challenges won JOIN teams ON teams.id = won.team
    WHERE won.state = 'won' AND teams.state = 'active' ORDER BY won.finish_order DESC LIMIT 1
"""
_STILL_DUE = (
    f"SELECT 1 FROM challenges WHERE id = ? AND state = 'queued' AND ? IS ({_HOLDING_MATCH})"
)


class UploadsClosedError(FourbetError):
    """The team is suspended, or the deadline has passed."""


class TooManyUploadsError(FourbetError):
    pass


class Challenge(NamedTuple):
    id: int
    seed: int
    holder: int | None  # the match that won the flag; None for the baseline


class ChallengeOutcome(NamedTuple):
    """`refused`: the bot cannot start. `failed`: the server could not play the match."""

    state: Literal["won", "lost", "refused", "failed", "cancelled"]
    result: dict[str, Any] | None = None
    own_report: dict[str, Any] | None = None
    holders_report: dict[str, Any] | None = None


def deadline(database: Database) -> float | None:
    closes: float | None = database.rows("SELECT closes FROM deadline")[0][0]
    return closes


def set_deadline(database: Database, closes: float | None) -> None:
    with database.transaction() as connection:
        connection.execute("UPDATE deadline SET closes = ?", (closes,))


def has_passed(closes: float | None, now: float) -> bool:
    return closes is not None and now >= closes


def why_closed(team_state: str, closes: float | None, now: float) -> str | None:
    """Why a team may not upload at all, in words for that team."""
    if team_state != "active":
        return "Your team is suspended, so it cannot upload. Ask your teacher."
    if has_passed(closes, now):
        return "The deadline has passed, so uploads are closed."
    return None


def uploads_today(database: Database, team: Team) -> int:
    return len(database.rows(_COUNTED, team.id, time.time() - _DAY))


def accept(database: Database, team: Team, upload: Upload, received: float, max_a_day: int) -> int:
    """Queue the upload, and return its match's number once it is safely on the disk."""
    with database.transaction() as connection:
        state, closes = connection.execute(
            "SELECT state, closes FROM teams, deadline WHERE id = ?", (team.id,)
        ).fetchone()
        if cause := why_closed(state, closes, received):
            raise UploadsClosedError(cause)
        recent = connection.execute(_COUNTED, (team.id, received - _DAY)).fetchall()
        if len(recent) >= max_a_day:
            hours, minutes = divmod(math.ceil((recent[-max_a_day][0] + _DAY - received) / 60), 60)
            raise TooManyUploadsError(
                f"Your team has used its uploads, {max_a_day} a day. "
                f"Try again in {hours} h {minutes} min."
            )
        number = connection.execute(
            "INSERT INTO challenges (team, bot, seed, submitted) VALUES (?, ?, ?, ?)",
            (team.id, upload.name, str(secret_seed()), received),
        ).lastrowid
        connection.execute("INSERT INTO uploads VALUES (?, ?)", (number, upload.content))
    return number or 0


def queued_matches(database: Database) -> list[int]:
    """The queue, in the order of play: round robin by team, and a team's own uploads in order.

    A team joins the back of the line when it uploads, and again when one of its matches ends.
    """
    rows = database.rows("""
        SELECT id, team, max(submitted, coalesce(
            (SELECT max(finished) FROM challenges earlier WHERE earlier.team = own.team), 0
        ))
        FROM challenges own WHERE state = 'queued' ORDER BY id
    """)
    turns: Counter[int] = Counter()
    joined: dict[int, float] = {}
    places = {}
    for number, team, since in rows:
        places[number] = turns[team], joined.setdefault(team, since)
        turns[team] += 1
    return sorted(places, key=places.__getitem__)


def holding_match(database: Database) -> int | None:
    """The match in which the holder won the flag. A team that is not active cannot hold it."""
    rows = database.rows(_HOLDING_MATCH)
    return rows[0][0] if rows else None


def next_challenge(database: Database) -> Challenge | None:
    """The head of the queue. It stays queued until it is settled, so a crash only restarts it."""
    if not (queue := queued_matches(database)):
        return None
    ((seed,),) = database.rows("SELECT seed FROM challenges WHERE id = ?", queue[0])
    return Challenge(queue[0], int(seed), holding_match(database))


def is_still_due(database: Database, challenge: Challenge) -> bool:
    """False once the teacher has cancelled the match, or has changed who holds the flag."""
    return bool(database.rows(_STILL_DUE, challenge.id, challenge.holder))


def settle(database: Database, challenge: Challenge, verdict: ChallengeOutcome) -> None:
    with database.transaction() as connection:
        if connection.execute(_STILL_DUE, (challenge.id, challenge.holder)).fetchall():
            _finish(connection, challenge.id, challenge.holder, verdict)


def cancel(database: Database, number: int) -> bool:
    """Whether there was such a match, queued or in play."""
    with database.transaction() as connection:
        return _finish(connection, number, None, ChallengeOutcome("cancelled"))


def cancel_matches_of(connection: sqlite3.Connection, team: Team) -> None:
    query = "SELECT id FROM challenges WHERE team = ? AND state = 'queued' ORDER BY id"
    for (number,) in connection.execute(query, (team.id,)).fetchall():
        _finish(connection, number, None, ChallengeOutcome("cancelled"))


def upload_of(database: Database, number: int) -> Upload:
    query = "SELECT bot, content FROM challenges JOIN uploads ON challenge = id WHERE id = ?"
    return Upload(*database.rows(query, number)[0])


def latest_matches(database: Database) -> dict[int, int]:
    """By team, the match that its latest upload started, whatever became of that match."""
    return dict(map(tuple, database.rows("SELECT team, max(id) FROM challenges GROUP BY team")))


def _finish(
    connection: sqlite3.Connection, number: int, holder: int | None, verdict: ChallengeOutcome
) -> bool:
    state, *parts = verdict
    changed = connection.execute(
        """
        UPDATE challenges
        SET state = ?, finished = ?, holder = ?, result = ?, own_report = ?, holders_report = ?,
            finish_order = (SELECT coalesce(max(finish_order), 0) + 1 FROM challenges)
        WHERE id = ? AND state = 'queued'
        """,
        (state, time.time(), holder, *map(json.dumps, parts), number),
    )
    return changed.rowcount > 0
