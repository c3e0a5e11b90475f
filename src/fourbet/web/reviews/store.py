"""Imported hands and their prices in the database. Every query is confined to one owner."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from fastapi import HTTPException

from fourbet.coaching.pricing import Price, Priced, PricedHand
from fourbet.coaching.replaying import Unjudged
from fourbet.coaching.reviewing import hero_of
from fourbet.histories.phh import parse_phh
from fourbet.histories.phh_writer import format_phh
from fourbet.histories.record import HandRecord
from fourbet.web.database import Database, Schema

SCHEMA = Schema(
    "reviews",
    (
        """
        CREATE TABLE imports (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            owner TEXT NOT NULL,
            name TEXT NOT NULL,
            added_at REAL NOT NULL,
            outcome TEXT, -- JSON, once the file has been read
            file BLOB -- until then
        );
        CREATE TABLE imported_hands (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            owner TEXT NOT NULL,
            digest BLOB NOT NULL, -- of its identity
            phh TEXT NOT NULL,
            UNIQUE (owner, digest)
        );
        CREATE TABLE import_contents ( -- a hand stays for as long as any import holds it
            import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
            hand INTEGER NOT NULL REFERENCES imported_hands,
            PRIMARY KEY (import, hand)
        ) WITHOUT ROWID;
        CREATE INDEX imports_of_hand ON import_contents (hand);
        CREATE TABLE imported_seats (
            owner TEXT NOT NULL,
            player TEXT NOT NULL,
            hand INTEGER NOT NULL REFERENCES imported_hands ON DELETE CASCADE,
            seat INTEGER NOT NULL,
            is_hero INTEGER NOT NULL,
            cost REAL, -- in big blinds; NULL until the hand is priced
            prices TEXT, -- JSON
            PRIMARY KEY (owner, player, hand)
        ) WITHOUT ROWID;
        CREATE INDEX seats_of_hand ON imported_seats (hand);
        """,
    ),
)

Json = dict[str, Any]

_PAGE = 200  # hands read in one turn at the database
_MAX_PLAYERS = 200  # that are offered
_SEATS = (
    "SELECT hand, seat, phh, cost, prices FROM imported_seats JOIN imported_hands ON id = hand "
    "WHERE imported_seats.owner = ? AND player = ?"
)


class Seat(NamedTuple):
    """One player's part in one stored hand."""

    hand: int
    record: HandRecord
    seat: int
    cost: float | None
    priced: PricedHand | None


class ReviewStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add_import(self, owner: str, name: str, file: bytes) -> None:
        with self._database.transaction() as connection:
            row = owner, name, time.time(), file
            connection.execute("INSERT INTO imports VALUES (NULL, ?, ?, ?, NULL, ?)", row)

    def imports(self, owner: str) -> list[Json]:
        """The latest first. One that is still being read has no `outcome`."""
        rows = self._database.rows(
            "SELECT id, name, outcome, (SELECT count(*) FROM import_contents WHERE import = id) "
            "AS hands FROM imports WHERE owner = ? ORDER BY id DESC",
            owner,
        )
        return [dict(row) | {"outcome": json.loads(row["outcome"] or "null")} for row in rows]

    def waiting_bytes(self, owner: str) -> int:
        query = "SELECT total(length(file)) FROM imports WHERE owner = ?"
        return int(self._database.rows(query, owner)[0][0])

    def next_unread(self) -> sqlite3.Row | None:
        query = "SELECT * FROM imports WHERE outcome IS NULL ORDER BY id LIMIT 1"
        return next(iter(self._database.rows(query)), None)

    def add_hands(
        self, owner: str, number: int, hands: Iterable[tuple[bytes, HandRecord]]
    ) -> int | None:
        """Return how many the owner had from other imports, or None if this one was deleted."""
        written = [(digest, record, format_phh(record)) for digest, record in hands]
        with self._database.transaction() as connection:
            if not connection.execute("SELECT 1 FROM imports WHERE id = ?", (number,)).fetchone():
                return None
            return sum(_add_hand(connection, owner, number, *hand) for hand in written)

    def finish_import(self, number: int, outcome: Json) -> None:
        with self._database.transaction() as connection:
            query = "UPDATE imports SET outcome = ?, file = NULL WHERE id = ?"
            connection.execute(query, (json.dumps(outcome), number))

    def remove_import(self, owner: str, number: int) -> None:
        with self._database.transaction() as connection:
            connection.execute("PRAGMA secure_delete = ON")
            query = "DELETE FROM imports WHERE id = ? AND owner = ?"
            if not connection.execute(query, (number, owner)).rowcount:
                raise HTTPException(404, "There is no such import. It may have been deleted.")
            connection.execute(
                "DELETE FROM imported_hands WHERE owner = ? AND NOT EXISTS "
                "(SELECT 1 FROM import_contents WHERE hand = id)",
                (owner,),
            )

    def count(self, owner: str) -> int:
        query = "SELECT count(*) FROM imported_hands WHERE owner = ?"
        return int(self._database.rows(query, owner)[0][0])

    def players(self, owner: str) -> list[Json]:
        """Those whose files these are, and then the busiest."""
        rows = self._database.rows(
            "SELECT player AS name, count(*) AS hands, count(cost) AS priced, max(is_hero) AS "
            "is_hero FROM imported_seats WHERE owner = ? GROUP BY player "
            "ORDER BY 4 DESC, hands DESC, player LIMIT ?",
            *(owner, _MAX_PLAYERS),
        )
        return list(map(dict, rows))

    def seats(self, owner: str, player: str) -> Iterator[Seat]:
        """In the order imported."""
        last = 0
        while page := self._seats("AND hand > ? ORDER BY hand LIMIT ?", owner, player, last, _PAGE):
            yield from page
            last = page[-1].hand

    def listed(
        self, owner: str, player: str, *, dearest: bool, skip: int, count: int
    ) -> list[Seat]:
        order = "cost DESC, hand DESC" if dearest else "hand DESC"
        return self._seats(f"ORDER BY {order} LIMIT ? OFFSET ?", owner, player, count, skip)

    def seat(self, owner: str, player: str, hand: int) -> Seat:
        if not (found := self._seats("AND hand = ?", owner, player, hand)):
            raise HTTPException(404, "There is no such hand. Its import may have been deleted.")
        return found[0]

    def unpriced(self, owner: str, player: str, count: int) -> list[Seat]:
        return self._seats("AND cost IS NULL ORDER BY hand LIMIT ?", owner, player, count)

    def keep_prices(self, owner: str, player: str, hands: dict[int, PricedHand]) -> None:
        rows = [
            (hand.cost, json.dumps([hand.priced, hand.unjudged]), owner, player, number)
            for number, hand in hands.items()
        ]
        with self._database.transaction() as connection:
            connection.executemany(
                "UPDATE imported_seats SET cost = ?, prices = ? "
                "WHERE owner = ? AND player = ? AND hand = ?",
                rows,
            )

    def _seats(self, clauses: str, *values: object) -> list[Seat]:
        return list(map(_seat, self._database.rows(f"{_SEATS} {clauses}", *values)))


def _add_hand(
    connection: sqlite3.Connection,
    owner: str,
    number: int,
    digest: bytes,
    record: HandRecord,
    phh: str,
) -> bool:
    """Return whether another import holds it too."""
    execute = connection.execute
    query = "SELECT id FROM imported_hands WHERE owner = ? AND digest = ?"
    if found := execute(query, (owner, digest)).fetchone():
        (hand,) = found
    else:
        row = owner, digest, phh
        hand = execute("INSERT INTO imported_hands VALUES (NULL, ?, ?, ?)", row).lastrowid
        names, hero = record.seating.players, hero_of(record)
        connection.executemany(
            "INSERT OR IGNORE INTO imported_seats VALUES (?, ?, ?, ?, ?, NULL, NULL)",
            [(owner, name, hand, seat, name == hero) for seat, name in enumerate(names)],
        )
    execute("INSERT OR IGNORE INTO import_contents VALUES (?, ?)", (number, hand))
    query = "SELECT 1 FROM import_contents WHERE hand = ? AND import != ?"
    return bool(execute(query, (hand, number)).fetchone())


def _seat(row: sqlite3.Row) -> Seat:
    record, priced = parse_phh(row["phh"]), None
    if row["prices"]:
        judged, unjudged = json.loads(row["prices"])
        decisions = [Priced(*each)._replace(price=Price(*each[-1])) for each in judged]
        priced = PricedHand(record, row["seat"], decisions, [Unjudged(*each) for each in unjudged])
    return Seat(row["hand"], record, row["seat"], row["cost"], priced)
