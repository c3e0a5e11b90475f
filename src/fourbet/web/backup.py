"""Back the database up, and restore it.

A plain copy of the file is no backup. The latest commits are in the write-ahead log beside it,
and SQLite replays whatever log it finds there, even over a file that has been swapped.
"""

import itertools
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from fourbet.errors import StoredFileError
from fourbet.storage import replacing
from fourbet.web.database import APPLICATION_ID, sole_server

_LOG, _LOG_INDEX = "-wal", "-shm"
_OWNER_ONLY = 0o600


def back_up(database: Path, backup: Path) -> None:
    """Write one consistent moment of `database` to a new file. A server may be running."""
    with _opened(database) as source:
        # Swapped arguments must not cost the term's data.
        for taken in filter(Path.exists, (backup, _beside(backup, _LOG))):
            raise StoredFileError(f"{taken} exists already. Give the backup a new name.")
        with replacing(backup) as draft:
            _copy(source, draft, database)
    backup.chmod(_OWNER_ONLY)


def restore(backup: Path, database: Path) -> Path | None:
    """Replace `database`, which may be damaged or missing. Returns where the old one is kept."""
    with _opened(backup) as source:
        if database.exists() and database.samefile(backup):
            raise StoredFileError(f"{backup} is the database itself. Name a backup of it.")
        target = database.resolve()
        with sole_server(database, "Stop it, and then restore."), replacing(target) as draft:
            _copy(source, draft, backup)
            kept = _set_aside(target) if target.exists() else None
            for suffix in (_LOG, _LOG_INDEX):
                _beside(target, suffix).unlink(missing_ok=True)
    target.chmod(_OWNER_ONLY)
    return kept


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """A fourbet database as it is: neither made, if it is missing, nor migrated."""
    try:
        if not path.is_file():
            raise StoredFileError(f"There is no database at {path}. Check the path.")
        with closing(sqlite3.connect(path, timeout=30)) as connection:
            if connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
                raise StoredFileError(f"{path} is not a fourbet database. Check the path.")
            yield connection
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoredFileError(f"Cannot copy {path}: {cause}. Nothing was changed.") from error


def _copy(source: sqlite3.Connection, draft: Path, label: Path) -> None:
    draft.chmod(_OWNER_ONLY)
    with closing(sqlite3.connect(draft)) as copy:
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # so that the copy is whole in one file
        if copy.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            raise StoredFileError(f"{label} is damaged. Restore an earlier backup.")


def _set_aside(database: Path) -> Path:
    """Copy the file and its log byte for byte, since SQLite may be unable to read them."""
    names = (_beside(database, f".replaced-{number}") for number in itertools.count(1))
    kept = next(name for name in names if not name.exists())
    for suffix in ("", _LOG):
        if _beside(database, suffix).exists():
            _beside(kept, suffix).touch(_OWNER_ONLY)
            shutil.copyfile(_beside(database, suffix), _beside(kept, suffix))
    return kept


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
