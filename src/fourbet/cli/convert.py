"""`fourbet convert`"""

from pathlib import Path

from fourbet.cli.histories import (
    FileArgument,
    read_and_report,
    require_not_read,
    summary,
    tally_to_json,
)
from fourbet.cli.options import JsonOption
from fourbet.cli.output import print_json, results
from fourbet.errors import MalformedError
from fourbet.histories.reading import Tally
from fourbet.histories.writing import open_log


def convert(*files: FileArgument, out: Path, json: JsonOption = False) -> None:
    """Write hand histories as PHH or ACPC logs.

    Parameters
    ----------
    out
        The file to write: NAME.phhs for PHH, or NAME.log for an ACPC log.
    """
    require_not_read(out, files)
    tally = Tally()
    with open_log(out) as write:
        for hand in read_and_report(files, tally):
            write(hand)
        if not tally.hands:
            raise MalformedError(f"Nothing to write. {summary(tally)} Give other files.")
    if json:
        print_json(tally_to_json(tally) | {"out": str(out)})
    else:
        results.print(f"{summary(tally)} Wrote {out}.", soft_wrap=True)
