"""People's text, on its way in from files and on its way out to terminals and spreadsheets."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from fourbet.errors import MalformedError

ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251"]

_SAMPLE_BYTES, _CONTEXT_BYTES = 1024, 32
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def read_text(path: Path, max_bytes: int) -> str:
    """The text of a file that a person saved, with any line ends as newlines."""
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise MalformedError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(content) > max_bytes:
        raise MalformedError(f"{path} is over {max_bytes >> 10:,} KB, the limit. Shorten it.")
    try:
        return decode(content)
    except MalformedError as error:
        raise MalformedError(f"Cannot read {path}: {error}.") from error


def decode(content: bytes) -> str:
    return "".join(decode_stream(io.BytesIO(content))).removeprefix("\ufeff")


def decode_stream(stream: IO[bytes]) -> Iterator[str]:
    """Text in blocks, with newlines for line ends. A byte that does not fit reads as `\\xe9`."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    encoding, decoder = "", codecs.getincrementaldecoder("ascii")()
    while block := stream.read(io.DEFAULT_BUFFER_SIZE):
        # A file's first accent may come after megabytes of ASCII.
        if not encoding or (encoding == "ascii" and not block.isascii()):
            if not block.isascii():
                block += stream.read(2 * _SAMPLE_BYTES)
            encoding = _encoding_of(_sample(block))
            decoder = codecs.getincrementaldecoder(encoding)("backslashreplace")
        yield newlines.decode(decoder.decode(block))
    yield newlines.decode(decoder.decode(b"", final=True), final=True)


def _encoding_of(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    # Screen names look like noise, so no reading is ruled out for that, least of all valid UTF-8.
    readings = from_bytes(sample, cp_isolation=ENCODINGS, threshold=float("inf"))
    if not readings:
        raise MalformedError("it is not text in UTF-8, UTF-16, Windows-1252 or Windows-1251")
    return str(max(readings, key=lambda reading: reading.encoding == "utf_8").encoding)


def _sample(block: bytes) -> bytes:
    """Whole characters from around the first that is not ASCII: only there do encodings differ."""
    first = _BEYOND_ASCII.search(block)
    start = max(first.start() - _CONTEXT_BYTES, 0) // 4 * 4 if first else 0
    ends = range(start + _SAMPLE_BYTES, len(block), 4)
    return block[start : next((end for end in ends if block[end - 2 : end].isascii()), None)]


def printable(text: str, keep: str = "") -> str:
    """`text` with whatever a terminal would act on spelled out, except the characters to `keep`."""
    return _CONTROLS.sub(
        lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text
    )


def format_csv(rows: Iterable[Iterable[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_defused, row) for row in rows)
    return text.getvalue()


def _defused(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)
