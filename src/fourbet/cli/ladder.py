"""`fourbet ladder`: what a teacher does on the server, and not in the browser."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from fourbet.cli.output import results
from fourbet.web import backup as backups

DatabaseOption = Annotated[Path, Parameter(help="The file that fourbet serve was given.")]
_DATABASE = Path("fourbet.sqlite")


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
