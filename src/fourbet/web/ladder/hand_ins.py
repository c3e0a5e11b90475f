"""Write the teams' bots to a folder on the server. No route does this."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath

from fourbet.bots.hosting.bundle import is_clutter
from fourbet.errors import MalformedError, StoredFileError
from fourbet.storage import replacing
from fourbet.storage.writing import write_errors
from fourbet.web.backup import back_up
from fourbet.web.database import Database
from fourbet.web.ladder import challenges, finals, teams
from fourbet.web.ladder.schema import SCHEMA
from fourbet.web.ladder.teams import Team
from fourbet.web.ladder.uploads import Upload


def write_hand_ins(path: Path, folder: Path, final: int | None) -> list[tuple[str, Path | str]]:
    """For each team, its name, and the file within `folder` or the reason that there is none."""
    with write_errors(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise StoredFileError(f"{folder} is not an empty folder. Name a new one.")
    written: list[tuple[str, Path | str]] = []
    taken: set[str] = set()
    with _snapshot(path) as database:
        entries = _entries(database, final)
        with write_errors(folder):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        for team, match in entries:
            if match is None or team.state != "active":
                written.append((team.name, "(suspended)" if match else "(no upload)"))
                continue
            upload = challenges.upload_of(database, match)
            file = _file_for(_free_name(team, taken), upload)
            with replacing(folder / file) as draft:
                draft.write_bytes(upload.content)
            written.append((team.name, file))
    return written


@contextmanager
def _snapshot(path: Path) -> Iterator[Database]:
    """One moment of the database. It is a copy, so that migrating it cannot upset a server."""
    with tempfile.TemporaryDirectory(prefix="fourbet-") as scratch:
        back_up(path, copy := Path(scratch, path.name or "copy"))
        with closing(Database(copy, [SCHEMA])) as database:
            yield database


def _entries(database: Database, final: int | None) -> list[tuple[Team, int | None]]:
    if final is None:
        latest = challenges.latest_matches(database)
        return [(team, latest.get(team.id)) for team in teams.all_teams(database)]
    if final not in finals.final_numbers(database):
        raise MalformedError(f"There is no final {final}. Its page shows its number.")
    return [(entry.team, entry.match) for entry in finals.load(database, final).entries]


def _free_name(team: Team, taken: set[str]) -> str:
    """The team's name as a file's: no path, not hidden, and distinct on any file system."""
    name = re.sub(r"[^\w -]+", "_", team.name).strip("_ -")
    while not name or teams.folded(name) in taken or is_clutter(name):
        name = f"{name or 'team'}-{team.id}"
    taken.add(teams.folded(name))
    return name


def _file_for(name: str, upload: Upload) -> Path:
    """A Python file keeps its own name, which its code may rely on."""
    sent = PurePosixPath(upload.name)
    return Path(f"{name}.zip") if sent.suffix.lower() == ".zip" else Path(name, f"{sent.stem}.py")
