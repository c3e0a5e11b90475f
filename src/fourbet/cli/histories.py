"""What the commands that read hand histories share."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from fourbet.cli.output import counted, notices
from fourbet.errors import MalformedError
from fourbet.histories.reading import Tally, read_hands
from fourbet.histories.record import HandRecord
from fourbet.histories.sources import find_files
from fourbet.storage import require_apart
from fourbet.text import printable

MAX_LISTED = 20

FileArgument = Annotated[
    Path, Parameter(name="FILE", help="Hand histories: files, folders or archives.")
]


def read_and_report(files: Sequence[Path], tally: Tally) -> Iterator[HandRecord]:
    """The hands in `files`. After the last, standard error is told what was left out, and why."""
    if not files:
        raise MalformedError("No hand histories were given. Name files, folders or archives.")
    with notices.status("Reading") as status:
        for hand in read_hands(files, tally):
            if tally.hands % 500 == 0:
                status.update(f"Reading: {tally.hands:,} hands")
            yield hand
    if not (tally.hands or tally.skipped or tally.rejected):
        _refuse(files, tally)
    faults = tally.faults()
    for fault in faults[:MAX_LISTED]:
        notices.print(printable(fault))
    if more := len(faults[MAX_LISTED:]):
        notices.print(f"And {more:,} more, which `fourbet stats --json` lists.")


def _refuse(files: Sequence[Path], tally: Tally) -> None:
    if not tally.unread:
        raise MalformedError(f"There are no hands in {files[0]}. Check the path.")
    first, *others = tally.unread
    more = f" Nor can {counted(len(others), 'other file')} be read." if others else ""
    raise MalformedError(printable(f"Cannot read {first.file}: {first.reason}.{more}"))


def require_not_read(out: Path, files: Sequence[Path]) -> None:
    """Refuse an output that is one of `files`, or is in a folder among them."""
    require_apart(out, (found for found in find_files(files) if isinstance(found, Path)))


def summary(tally: Tally) -> str:
    left_out = {
        "skipped as other games": tally.skipped,
        "rejected": len(tally.rejected),
        "met again": tally.duplicates,
    }
    parts = [f"{counted(tally.hands, 'hand')} of limit hold'em read"]
    parts += (f"{count:,} {fate}" for fate, count in left_out.items() if count)
    parts += [f"{counted(len(tally.unread), 'file')} not read"] if tally.unread else []
    return ", ".join(parts) + "."


def tally_to_json(tally: Tally) -> dict[str, Any]:
    return {
        "hands": tally.hands,
        "skipped": tally.skipped,
        "rejected": len(tally.rejected),
        "duplicates": tally.duplicates,
        "rejections": [
            {"file": bad.file, "line": bad.line, "reason": bad.reason} for bad in tally.rejected
        ],
        "unread": [fault._asdict() for fault in tally.unread],
    }
