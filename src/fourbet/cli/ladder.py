"""`fourbet ladder`: what a teacher does on the server, and not in the browser."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from fourbet.cli.options import POSITIVE
from fourbet.cli.output import counted, new_table, results
from fourbet.web import backup as backups

DatabaseOption = Annotated[Path, Parameter(help="The file that fourbet serve was given.")]
_DATABASE = Path("fourbet.sqlite")


def bots(
    folder: Path,
    /,
    *,
    database: DatabaseOption = _DATABASE,
    final: Annotated[int | None, Parameter(validator=POSITIVE)] = None,
) -> None:
    """Write each team's latest bot to a folder, as it was uploaded. The server may be running.

    Parameters
    ----------
    folder
        A new or empty folder. fourbet tournament can play it.
    final
        Write the bots that this final was played with instead.
    """
    from fourbet.web.ladder.hand_ins import write_hand_ins  # and with it the arena

    written = write_hand_ins(database, folder, final)
    table = new_table("team")
    table.add_column("bot", overflow="fold")
    for team, path in written:
        table.add_row(team, str(path))
    results.print(table)
    count = sum(isinstance(path, Path) for _, path in written)
    results.print(f"\nWrote {counted(count, 'bot')} to {folder}.", soft_wrap=True)


def backup(file: Path, /, *, database: DatabaseOption = _DATABASE) -> None:
    """Copy the server's database, even while it runs.

    Parameters
    ----------
    file
        A new file. It will hold every team's code, so only you may read it.
    """
    backups.back_up(database, file)
    results.print(f"Backed up {database} to {file}.", soft_wrap=True)


def restore(file: Path, /, *, database: DatabaseOption = _DATABASE) -> None:
    """Put a backup in the place of the server's database, and keep the old one beside it.

    Parameters
    ----------
    file
        The backup. Stop the server first.
    """
    kept = backups.restore(file, database)
    results.print(f"Restored {database} from {file}.", soft_wrap=True)
    if kept:
        results.print(f"The database that it replaced is kept as {kept}.", soft_wrap=True)
