"""Cut a site's file into hands, and read each."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from fourbet.errors import MalformedError
from fourbet.histories.record import CHIPS, Entry, Origin, Rejected, Skipped
from fourbet.histories.sites.dialects import DIALECTS, Dialect
from fourbet.histories.sites.notation import read_time
from fourbet.histories.sites.referee import referee
from fourbet.histories.sites.seating import places_of
from fourbet.histories.sites.transcript import LineError, transcribe
from fourbet.histories.sources import Line, TextSource

LONGEST_HAND = 5_000  # lines
LONGEST_PHRASE = 400  # characters; a longer line is not play

_HEADER_HINT = re.compile(r"(?:Hand|Game|Stage|HandId:) ?#|History for", re.IGNORECASE)
_AFTER_HEADER = re.compile(r"Table '|Seat \d")
_OTHER_SITE = re.compile(
    r"(?:[\w. -]{0,40}(?:Hand|Stage|Game|HandId:) ?#\w[\w-]*:? .*\d:\d\d|\*{3,} .*History for)"
)
_TOURNAMENT = re.compile(r"Tournament|Tourney|Trny|Buy-in|\(\d+\), (?:Table|Match)")
_QUOTING = "> "


class _Block(NamedTuple):
    dialect: Dialect | None  # None for a site that is not known
    number: str
    lines: list[Line]


def starts_hand(text: str) -> bool:
    return _header(text.lstrip(_QUOTING), "") is not None


def read_site(source: TextSource) -> Iterator[Entry]:
    return (_read_hand(source.name, block) for block in _blocks(source.lines))


def _header(text: str, following: str) -> tuple[Dialect, re.Match[str]] | None:
    if not _HEADER_HINT.search(text):
        return None
    for dialect in DIALECTS:
        found = dialect.header.search(text)
        # A crash can leave a header in the middle of a line. So can chat, but no table follows.
        if found and (found.start() == 0 or _AFTER_HEADER.match(following)):
            return dialect, found
    return None


def _blocks(lines: Iterator[Line]) -> Iterator[_Block]:
    block, quoted = None, False
    for (number, text), (_, following) in itertools.pairwise(itertools.chain(lines, [(0, "")])):
        unquoted = text.lstrip(_QUOTING)
        start = None
        if header := _header(unquoted, following):
            quoted, (dialect, found) = unquoted != text, header  # as in a forwarded e-mail
            start = _Block(dialect, found["number"], [(number, unquoted[found.start() :])])
        elif _HEADER_HINT.search(text) and _OTHER_SITE.match(text):
            start = _Block(None, "", [(number, text)])
        if start:
            yield from [block] if block else []
            block = start
        elif (
            block and unquoted and len(block.lines) <= LONGEST_HAND and len(text) <= LONGEST_PHRASE
        ):
            block.lines.append((number, unquoted if quoted else text))
    yield from [block] if block else []


def _read_hand(file: str, block: _Block) -> Entry:
    dialect, number, lines = block
    first, text = lines[0]
    if dialect is None:
        return Rejected(file, first, f"unknown site: the hand begins {text[:40]!r}", text)
    header = " ".join(text[:LONGEST_PHRASE] for _, text in lines[: dialect.header_lines])
    if len(lines) > dialect.header_lines and not dialect.limit_holdem.search(header):
        return Skipped(header)
    try:
        if len(lines) > LONGEST_HAND:
            raise MalformedError(f"the hand is over the limit of {LONGEST_HAND:,} lines")
        transcript = transcribe(dialect, header, lines[dialect.header_lines :])
        in_tournament = any(_TOURNAMENT.search(text) for _, text in lines[:3])
        currency = transcript.currency or (CHIPS if in_tournament else "play money")
        origin = Origin(
            dialect.site, number, "", read_time(header), currency, places_of(transcript)
        )
        return referee(transcript, origin)
    except MalformedError as error:
        line = error.line if isinstance(error, LineError) else 0
        return Rejected(file, line or first, str(error), header)
