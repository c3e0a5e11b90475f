"""`fourbet ladder backup` and `restore`."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from fourbet.web.database import Database, Schema, sole_server

NOTES = Schema("notes", ("CREATE TABLE notes (text)",))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def live(tmp_path):
    """A database that is open, so that its latest commits are only in its write-ahead log."""
    with closing(Database(tmp_path / "fourbet.sqlite", [NOTES])) as database:
        write(database, "early")
        yield database


def write(database, *texts):
    with database.transaction() as connection:
        connection.executemany("INSERT INTO notes VALUES (?)", [(text,) for text in texts])


def notes(path):
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return [text for (text,) in connection.execute("SELECT * FROM notes")]


def test_a_backup_is_one_private_file_of_all_that_was_committed(cli, live, tmp_path):
    with sole_server(live.path), live.transaction() as connection:
        connection.execute("INSERT INTO notes VALUES ('not yet committed')")
        assert cli("ladder", "backup", "safe/monday").status == 0
    (backup,) = (tmp_path / "safe").iterdir()
    assert notes(backup) == ["early"] and backup.stat().st_mode & 0o077 == 0


def test_restoring_after_a_crash_leaves_out_the_stale_log_and_loses_nothing(cli, live, tmp_path):
    cli("ladder", "backup", "monday")
    late = ["late" * 500] * 50
    write(live, *late)
    for suffix in ("", "-wal", "-shm"):  # as kill -9 leaves them
        shutil.copy(f"fourbet.sqlite{suffix}", f"crashed{suffix}")
    run = cli("ladder", "restore", "monday", "--database", "crashed")
    assert "crashed.replaced-1" in run.out and (tmp_path / "crashed").stat().st_mode & 0o077 == 0
    assert notes("crashed") == ["early"]
    assert notes("crashed.replaced-1") == ["early", *late]


@pytest.mark.parametrize("old", [None, b"ruined" * 1000])
def test_a_missing_or_ruined_database_can_be_restored(cli, live, tmp_path, old):
    cli("ladder", "backup", "monday")
    if old:
        (tmp_path / "class").write_bytes(old)
    assert cli("ladder", "restore", "monday", "--database", "class").status == 0
    assert notes("class") == ["early"]
    assert [path.read_bytes() for path in tmp_path.glob("*replaced*")] == [old] * bool(old)


def test_what_would_lose_data_is_refused(cli, live, tmp_path):
    cli("ladder", "backup", "monday")
    write(live, "late")
    whole = (tmp_path / "monday").read_bytes()
    (tmp_path / "cut").write_bytes(whole[:-4096])
    (tmp_path / "torn").write_bytes(whole[:-4096] + bytes(4096))
    (tmp_path / "empty").touch()
    (tmp_path / "essay").write_text("Not a database at all. " * 20)
    for arguments, cause in (
        (("backup", "fourbet.sqlite", "--database", "monday"), "exists already"),
        (("backup", "tuesday", "--database", "typo"), "no database at typo"),
        (("restore", "fourbet.sqlite"), "the database itself"),
        (("restore", "typo"), "no database at typo"),
        (("restore", "empty"), "not a fourbet database"),
        (("restore", "essay"), "not a database"),
        (("restore", "cut"), "cut"),
        (("restore", "torn"), "torn"),
    ):
        assert cause in cli("ladder", *arguments).refusal
    with sole_server(live.path):
        assert "Stop it, and then restore" in cli("ladder", "restore", "monday").refusal
    assert notes("fourbet.sqlite") == ["early", "late"]
    assert not [*tmp_path.glob("t[uy]*"), *tmp_path.glob("*replaced*"), *tmp_path.glob(".*")]
