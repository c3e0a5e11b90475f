"""The final: a round robin of each team's latest bot. Each pairing is stored as it ends.

Only active teams count. So suspending a team, even afterwards, takes its pairings out of the
table, and reinstating it brings them back and has any missing ones played.
"""

import itertools
import json
import threading
import time
from typing import Any, NamedTuple

from fourbet.arena.ladder import secret_seed
from fourbet.arena.tally import FAULTS_KEPT
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules, rules_from_json, rules_to_json
from fourbet.web.database import Database
from fourbet.web.ladder.challenges import latest_matches
from fourbet.web.ladder.teams import Team, all_teams

Json = dict[str, Any]
_SCORE = ("mbb_per_hand", "ci95", "timeouts", "errors")
_starting = threading.Lock()


class Finalist(NamedTuple):
    team: Team
    match: int | None  # the one that its upload started
    bot: str | None
    submitted: float | None
    starts: bool | None  # None until it has been tried

    @property
    def exclusion(self) -> str | None:
        """Why the team gets no score."""
        if self.team.state != "active":
            return "suspended"
        if self.match is None:
            return "no upload"
        return "its bot did not start" if self.starts is False else None


Pairing = tuple[Finalist, Finalist]


def team_ids(pairing: Pairing) -> tuple[int, int]:
    first, second = pairing
    return first.team.id, second.team.id


class Final(NamedTuple):
    id: int
    started: float
    rules: Rules
    hands: int
    seed: int
    is_cancelled: bool
    entries: list[Finalist]
    played: set[tuple[int, int]]  # by the teams' ids, the lower first

    @property
    def entrants(self) -> list[Finalist]:
        return [entry for entry in self.entries if not entry.exclusion]

    @property
    def untried(self) -> list[Finalist]:
        return [entry for entry in self.entrants if entry.starts is None]

    @property
    def pairings(self) -> list[Pairing]:
        return list(itertools.combinations(self.entrants, 2))

    @property
    def unplayed(self) -> list[Pairing]:
        return [pairing for pairing in self.pairings if team_ids(pairing) not in self.played]

    @property
    def state(self) -> str:
        if self.is_cancelled:
            return "cancelled"
        return "playing" if self.untried or self.unplayed else "finished"

    def seed_of(self, pairing: Pairing) -> int:
        """Each pairing has deals of its own, so that their errors are independent."""
        first, second = team_ids(pairing)
        return self.seed + (first << 32) + second


def start(database: Database, rules: Rules, hands: int) -> int:
    """Enter each team's latest upload. Later uploads are not in this final."""
    with _starting:  # or a double click would start two
        if playing := in_play(database):
            raise MalformedError(f"Final {playing.id} is in play. Wait for it, or cancel it.")
        return _enter_teams(database, rules, hands)


def _enter_teams(database: Database, rules: Rules, hands: int) -> int:
    teams, latest = all_teams(database), latest_matches(database)
    if sum(team.state == "active" and team.id in latest for team in teams) < 2:
        raise MalformedError("A final needs two teams that have uploaded a bot.")
    with database.transaction() as connection:
        number = connection.execute(
            "INSERT INTO finals (started, rules, hands, seed) VALUES (?, ?, ?, ?)",
            (time.time(), json.dumps(rules_to_json(rules)), hands, str(secret_seed())),
        ).lastrowid
        connection.executemany(
            "INSERT INTO final_entries (final, team, challenge) VALUES (?, ?, ?)",
            [(number, team.id, latest.get(team.id)) for team in teams],
        )
    return number or 0


def cancel(database: Database, number: int) -> None:
    with database.transaction() as connection:
        connection.execute("UPDATE finals SET is_cancelled = TRUE WHERE id = ?", (number,))


def is_cancelled(database: Database, number: int) -> bool:
    return bool(database.rows("SELECT 1 FROM finals WHERE id = ? AND is_cancelled", number))


def final_numbers(database: Database) -> list[int]:
    return [number for (number,) in database.rows("SELECT id FROM finals ORDER BY id")]


def in_play(database: Database) -> Final | None:
    finals = (load(database, number) for number in reversed(final_numbers(database)))
    return next((final for final in finals if final.state == "playing"), None)


def load(database: Database, number: int) -> Final:
    ((started, rules, hands, seed, cancelled),) = database.rows(
        "SELECT started, rules, hands, seed, is_cancelled FROM finals WHERE id = ?", number
    )
    rows = database.rows(
        """
        SELECT teams.id, name, teams.state, challenge, bot, submitted, starts
        FROM final_entries entry JOIN teams ON teams.id = entry.team
        LEFT JOIN challenges ON challenges.id = challenge
        WHERE final = ? AND teams.state != 'removed' ORDER BY teams.id
        """,
        number,
    )
    entries = [
        Finalist(Team(*team), match, bot, submitted, None if starts is None else bool(starts))
        for *team, match, bot, submitted, starts in rows
    ]
    played = database.rows("SELECT first, second FROM final_pairings WHERE final = ?", number)
    rules = rules_from_json(json.loads(rules))
    return Final(
        number, started, rules, hands, int(seed), bool(cancelled), entries, set(map(tuple, played))
    )


def record_trial(database: Database, final: Final, entry: Finalist, fault: Json | None) -> None:
    """`fault` is why the bot cannot start, if it cannot."""
    with database.transaction() as connection:
        connection.execute(
            "UPDATE final_entries SET starts = ?, faults = ? WHERE final = ? AND team = ?",
            (not fault, json.dumps([fault] if fault else []), final.id, entry.team.id),
        )


def record_pairing(database: Database, final: Final, pairing: Pairing, sides: list[Json]) -> None:
    """`sides` holds each bot's score and faults."""
    scores = [{key: side[key] for key in _SCORE} for side in sides]
    kept = [faults_of(database, final, entry.team) for entry in pairing]
    with database.transaction() as connection:
        connection.execute(
            "INSERT INTO final_pairings VALUES (?, ?, ?, ?)",
            (final.id, *team_ids(pairing), json.dumps(scores)),
        )
        for entry, earlier, side in zip(pairing, kept, sides, strict=True):
            distinct = {fault["detail"]: fault for fault in earlier + side["faults"]}
            connection.execute(
                "UPDATE final_entries SET faults = ? WHERE final = ? AND team = ?",
                (json.dumps([*distinct.values()][:FAULTS_KEPT]), final.id, entry.team.id),
            )


def scores(database: Database, final: Final) -> dict[tuple[int, int], list[Json]]:
    query = "SELECT first, second, result FROM final_pairings WHERE final = ?"
    return {(a, b): json.loads(result) for a, b, result in database.rows(query, final.id)}


def faults_of(database: Database, final: Final, team: Team) -> list[Json]:
    query = "SELECT faults FROM final_entries WHERE final = ? AND team = ?"
    rows = database.rows(query, final.id, team.id)
    return json.loads(rows[0][0]) if rows else []
