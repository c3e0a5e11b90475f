"""`fourbet starter`"""

import os
import shlex
from importlib.resources import files
from pathlib import Path

from fourbet.cli.output import results
from fourbet.errors import StoredFileError
from fourbet.storage import replacing


def starter(folder: Path = Path("submission"), /) -> None:
    """Write a course bot that searches, for you to read, change and tune.

    Parameters
    ----------
    folder
        Where to put its one file, custom_player.py.
    """
    out = folder / "custom_player.py"
    if os.path.lexists(out):
        raise StoredFileError(f"{out} exists, and may be your own work. Name another folder.")
    with replacing(out) as draft:
        draft.write_bytes(files("fourbet.bridges.course").joinpath("starter.py").read_bytes())
    trial = shlex.join(["fourbet", "match", str(folder), "equity", "--rules", "nus"])
    results.print(f"Wrote {out}.\nTry it: {trial}", soft_wrap=True)
