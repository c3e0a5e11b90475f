"""Teams and their tokens. A token is shown once, and only its hash is kept."""

import hashlib
import secrets
import sqlite3
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from fourbet.errors import MalformedError
from fourbet.web.database import Database

MAX_NAME_LENGTH = 40
REMOVED_NAME = "A removed team"
_TEAMS = "SELECT id, name, state FROM teams WHERE state != 'removed'"


class Team(NamedTuple):
    id: int
    name: str
    state: Literal["active", "suspended"] = "active"


def team_name(text: str) -> str:
    """`text` with its spaces tidied, if it can be a team's name."""
    if len(text.strip().splitlines()) > 1:
        raise MalformedError("A team's name is one line. Add several teams as a class list.")
    name = " ".join(text.split())
    if not 1 <= len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise MalformedError(f"A team's name has 1 to {MAX_NAME_LENGTH} visible characters.")
    return name


def folded(name: str) -> str:
    """Names that fold alike are the same team's."""
    return unicodedata.normalize("NFKC", name).casefold()


def add_team(database: Database, name: str) -> tuple[Team, str]:
    """The new team, and its token."""
    if added := add_teams(database, [name]):
        return added[0]
    raise _taken(team_name(name))


def add_teams(database: Database, names: Iterable[str]) -> list[tuple[Team, str]]:
    """Add all the teams that are not there yet, or none. Returns each new team with its token."""
    added = []
    with database.transaction() as connection:
        for name in map(team_name, names):
            token = _new_token()
            row = connection.execute(
                "INSERT OR IGNORE INTO teams (name, folded_name, token_hash) VALUES (?, ?, ?)",
                (name, folded(name), hashed(token)),
            )
            if row.rowcount:
                added.append((Team(row.lastrowid or 0, name), token))
    return added


def replace_tokens(database: Database, teams: Iterable[Team]) -> list[tuple[Team, str]]:
    issued = [(team, _new_token()) for team in teams]
    with database.transaction() as connection:
        connection.executemany(
            "UPDATE teams SET token_hash = ? WHERE id = ? AND state != 'removed'",
            [(hashed(token), team.id) for team, token in issued],
        )
    return issued


def rename(connection: sqlite3.Connection, team: Team, name: str) -> None:
    name = team_name(name)
    try:
        connection.execute(
            "UPDATE teams SET name = ?, folded_name = ? WHERE id = ? AND state != 'removed'",
            (name, folded(name), team.id),
        )
    except sqlite3.IntegrityError:
        raise _taken(name) from None


def set_state(connection: sqlite3.Connection, team: Team, state: str) -> None:
    query = "UPDATE teams SET state = ? WHERE id = ? AND state != 'removed'"
    connection.execute(query, (state, team.id))


def remove(connection: sqlite3.Connection, team: Team) -> None:
    """Delete the team's name, token, code and private reports. Its matches' results stay."""
    its_matches = "(SELECT id FROM challenges WHERE team = ?)"
    for statement in (
        f"DELETE FROM uploads WHERE challenge IN {its_matches}",
        f"UPDATE challenges SET holders_report = NULL WHERE holder IN {its_matches}",
        "UPDATE challenges SET own_report = NULL WHERE team = ?",
        "UPDATE final_entries SET faults = '[]' WHERE team = ?",
    ):
        connection.execute(statement, (team.id,))
    placeholder = f"\tremoved {team.id}"  # no name and no hash holds a tab
    connection.execute(
        """
        UPDATE teams SET state = 'removed', name = ?1, folded_name = ?2, token_hash = ?2
        WHERE id = ?3
        """,
        (REMOVED_NAME, placeholder, team.id),
    )


def all_teams(database: Database) -> list[Team]:
    return [Team(*row) for row in database.rows(f"{_TEAMS} ORDER BY id")]


def team_numbered(database: Database, number: int) -> Team | None:
    rows = database.rows(f"{_TEAMS} AND id = ?", number)
    return Team(*rows[0]) if rows else None


def team_with(database: Database, token: str) -> Team | None:
    rows = database.rows(f"{_TEAMS} AND token_hash = ?", hashed(token))
    return Team(*rows[0]) if rows else None


def hashed(token: str) -> str:
    """Tokens are long and random, so a fast hash without salt is safe."""
    return hashlib.sha256(token.encode()).hexdigest()


def _new_token() -> str:
    return secrets.token_hex(16)


def _taken(name: str) -> MalformedError:
    return MalformedError(f"There is already a team called {name}. Choose another.")
