"""The one SQLite file. Each part of the app has a schema with a version and migrations."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from fourbet.errors import StoredFileError

APPLICATION_ID = int.from_bytes(b"4bet")


class Schema(NamedTuple):
    """The tables of one part. Its version is its number of migrations, so only ever append."""

    part: str
    migrations: tuple[str, ...]  # SQL scripts


class Database:
    """A connection that threads take in turns. Opening it brings the file up to date."""

    def __init__(self, path: Path, schemas: Iterable[Schema]) -> None:
        self.path = path
        self._turn = threading.Lock()
        with _explained(path):
            self._connection = _connect(path)
            try:
                self._prepare(list(schemas))
            except BaseException:
                self._connection.close()
                raise

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All that is done inside is on the disk at the end, or else none of it is."""
        with self._turn, self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._turn:
            return self._connection.execute(query, values).fetchall()

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    def _prepare(self, schemas: list[Schema]) -> None:
        ((owner,),) = self.rows("PRAGMA application_id")
        if owner != APPLICATION_ID and self.rows("SELECT 1 FROM sqlite_master"):
            raise StoredFileError(f"{self.path} is another program's database. Name another file.")
        self._connection.executescript(f"""
            PRAGMA application_id = {APPLICATION_ID};
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = FULL;
            PRAGMA foreign_keys = ON;
            CREATE TABLE IF NOT EXISTS versions (part TEXT PRIMARY KEY, version INTEGER NOT NULL);
        """)
        found = {part: version for part, version in self.rows("SELECT * FROM versions")}  # noqa: C416
        if any(found.get(part, 0) > len(migrations) for part, migrations in schemas):
            raise StoredFileError(f"{self.path} is from a newer fourbet. Upgrade to open it.")
        for schema in schemas:
            for done in range(found.get(schema.part, 0), len(schema.migrations)):
                self._migrate(schema, done)

    def _migrate(self, schema: Schema, done: int) -> None:
        with self._connection as connection:
            connection.executescript(f"BEGIN IMMEDIATE; {schema.migrations[done]}")
            connection.execute("REPLACE INTO versions VALUES (?, ?)", (schema.part, done + 1))


@contextmanager
def sole_server(path: Path, mend: str = "Stop it, or give another --database.") -> Iterator[None]:
    """Keep a second server off the file. The system frees the lock, however the first one ends."""
    with _explained(path):
        lock = _connect(path.resolve().with_name(f"{path.resolve().name}-lock"), timeout=2)
    with closing(lock):
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise StoredFileError(f"Another fourbet serve is using {path}. {mend}") from error
        yield


def _connect(path: Path, timeout: float = 30) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # it will hold hidden cards and other people's code
    connection = sqlite3.connect(path, timeout, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    return connection


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoredFileError(
            f"Cannot open the database {path}: {cause}. "
            "Bring back a backup with fourbet ladder restore, or give another --database."
        ) from error
