"""Read hands from any files, folders and archives, and keep count of what could not be used."""

import hashlib
import itertools
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from fourbet.arguments import PathLike, as_path
from fourbet.errors import MalformedError, StoredFileError
from fourbet.histories import irc
from fourbet.histories.acpc import STATE, read_acpc
from fourbet.histories.phh import VARIANT, read_phh
from fourbet.histories.record import Entry, HandRecord, Rejected, Skipped
from fourbet.histories.sites.dialects import DIALECTS
from fourbet.histories.sites.reader import read_site, starts_hand
from fourbet.histories.sources import Line, TextSource, Unread, find_files, read_sources

OPENING = 200_000  # characters within which a file's first hand must begin
KNOWN = ", ".join(dialect.site for dialect in DIALECTS) + ", PHH, ACPC and IRC"


@dataclass
class Tally:
    """What became of the hands so far. Each counts once, however often it is met."""

    hands: int = 0
    skipped: int = 0  # of other games
    duplicates: int = 0
    rejected: list[Rejected] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)

    def faults(self) -> list[str]:
        """A sentence for each file that was not read, and each hand that was rejected."""
        unread = [f"{fault.file}: {fault.reason}." for fault in self.unread]
        return unread + [f"{bad.file}:{bad.line}: rejected: {bad.reason}." for bad in self.rejected]


def read_hands(
    paths: Iterable[PathLike] | PathLike, tally: Tally | None = None
) -> Iterator[HandRecord]:
    """Each sound hand of limit hold'em, once, from a file, folder or archive, or a list of them.

    A `Tally` that is given is told of the hands that are skipped or rejected.
    """
    if isinstance(paths, str) or not isinstance(paths, Iterable):
        paths = [paths]
    named = [as_path("hand histories", path) for path in paths]
    tally = Tally() if tally is None else tally
    if not isinstance(tally, Tally):
        raise MalformedError(f"Give tally as a Tally, not {tally!r}. Put several paths in a list.")
    with _on_disk(), closing(_Seen()) as seen:
        for entry in _entries(find_files(named), seen):
            if isinstance(entry, Unread):
                tally.unread.append(entry)
            elif not seen.is_new(entry):
                tally.duplicates += 1
            elif isinstance(entry, Skipped):
                tally.skipped += 1
            elif isinstance(entry, Rejected):
                tally.rejected.append(entry)
            else:
                tally.hands += 1
                yield entry


class _Seen:
    """The hands met so far, on disk so that memory stays flat."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE seen (digest PRIMARY KEY, times) WITHOUT ROWID")
        self.file = 0  # counts up as each is begun

    def close(self) -> None:
        self._database.close()

    def is_new(self, entry: Entry) -> bool:
        """Like hands without numbers are different hands, if one file holds them."""
        identity = entry.identity
        if isinstance(entry, HandRecord) and not entry.origin.number:
            identity += str(self._meet(f"in {self.file}: {identity}"))
        return self._meet(identity) == 1

    def _meet(self, identity: str) -> int:
        """How many times `identity` has now been met."""
        execute = self._database.execute
        digest = hashlib.blake2b(identity.encode(errors="replace"), digest_size=12).digest()
        if execute("INSERT OR IGNORE INTO seen VALUES (?, 1)", (digest,)).rowcount:
            return 1
        execute("UPDATE seen SET times = times + 1 WHERE digest = ?", (digest,))
        return int(execute("SELECT times FROM seen WHERE digest = ?", (digest,)).fetchone()[0])


@contextmanager
def _on_disk() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise StoredFileError(
            f"Cannot keep count of the hands in a temporary file: {error}. "
            "Make room, or set TMPDIR to another folder."
        ) from error


def _entries(files: Sequence[Path | Unread], seen: _Seen) -> Iterator[Entry | Unread]:
    with closing(irc.IrcRows()) as irc_rows:
        read = partial(_read_source, irc_rows, seen)
        for file in files:
            yield from [file] if isinstance(file, Unread) else read_sources(file, read)
        yield from irc_rows.hands()


def _read_source(irc_rows: irc.IrcRows, seen: _Seen, source: TextSource) -> Iterator[Entry]:
    seen.file += 1
    opening = _opening(source.lines)
    source = TextSource(source.name, itertools.chain(opening, source.lines))
    for _, text in opening:
        if starts_hand(text):
            return read_site(source)
        if STATE.match(text):
            return read_acpc(source, opening)
        if VARIANT.match(text):
            return read_phh(source)
        if irc.HAND_ROW.match(text) or irc.PLAYER_ROW.match(text):
            irc_rows.add(source, is_player=not irc.HAND_ROW.match(text))
            return iter(())
        if irc.ROSTER_ROW.match(text):  # it repeats what the players' rows say
            return iter(())
    if not opening:
        raise MalformedError("it is empty")
    raise MalformedError(
        f"unknown site or format: it begins {opening[0][1][:40]!r}. fourbet reads {KNOWN}"
    )


def _opening(lines: Iterator[Line]) -> list[Line]:
    opening, size = [], 0
    while size <= OPENING and (line := next(lines, None)):
        opening.append(line)
        size += len(line[1])
    return opening
