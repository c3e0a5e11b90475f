"""From files, folders and archives to lines of text. Nothing is unpacked under its own name."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import stat
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple, TypeVar

from fourbet.errors import MalformedError
from fourbet.text import decode_stream

LONGEST_LINE = 100_000  # characters
DEEPEST_NESTING = 4  # archives within archives; a .tar.gz is two
MAX_GROWTH = 100  # an archive may unpack to this many times its size,
FREE_GROWTH = 16 * 2**20  # or to this many bytes, whichever is more

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
# zipfile raises RuntimeError for a password, and its subclass for an unknown compression.
_DAMAGE: tuple[type[Exception], ...] = (
    *(OSError, EOFError, RuntimeError, UnicodeError),
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)
_FAULTS: tuple[type[Exception], ...] = (MalformedError, *_DAMAGE)

_PLAIN = str.maketrans({"\ufeff": "", "\xa0": " ", "\u202f": " "})

T = TypeVar("T")
Line = tuple[int, str]  # its number, from 1, and its text


class TextSource(NamedTuple):
    name: str
    lines: Iterator[Line]  # those that are not blank


class Unread(NamedTuple):
    """A file that was not read, or not to its end."""

    file: str
    reason: str


class _TooLargeError(Exception):
    """Ends the whole archive, where a MalformedError ends one of its files."""


class _Allowance:
    """How far one file may unpack."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._size = file, os.fstat(file.fileno()).st_size
        self._reached = self._unpacked = 0

    def expect(self, size: int) -> None:
        """Check a size that the archive declares."""
        self._check(size, self._size)

    def spend(self, size: int) -> None:
        """Going by the part read so far, a stream is refused long before its end."""
        self._unpacked += size
        self._check(self._unpacked, self._reached)

    def _check(self, unpacked: int, packed: int) -> None:
        self._reached = max(self._reached, self._file.tell()) if self._size else 0
        if unpacked > max(FREE_GROWTH, MAX_GROWTH * packed):
            raise _TooLargeError(
                f"it unpacks to over the limit of {FREE_GROWTH // 2**20} MB or {MAX_GROWTH} times "
                "its size. If it is sound, unpack it and give the folder"
            )


class _Metered(io.RawIOBase):
    """A stream of unpacked bytes that stops once its allowance is spent."""

    def __init__(self, stream: IO[bytes], allowance: _Allowance | None) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._stream.read(len(buffer))
        if self._allowance:
            self._allowance.spend(len(chunk))
        buffer[: len(chunk)] = chunk
        return len(chunk)


def find_files(paths: Iterable[Path]) -> list[Path | Unread]:
    """The files named, and those in the folders named, in order, with what cannot be opened."""
    found: list[Path | Unread] = []
    walked: set[str] = set()
    for path in paths:
        try:
            is_folder = stat.S_ISDIR(path.stat().st_mode)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            raise MalformedError(f"There is no file or folder at {path}. Check the path.") from None
        except OSError as error:
            raise MalformedError(f"Cannot read {path}: {error.strerror}.") from error
        found += _walk(path, walked) if is_folder else [path]
    return found


def _walk(top: Path, walked: set[str]) -> Iterator[Path | Unread]:
    """Links are followed, but never into a folder that has been `walked`, so loops end."""
    errors: list[OSError] = []
    for folder, inner, names in os.walk(top, onerror=errors.append, followlinks=True):
        if (real := os.path.realpath(folder)) in walked:
            inner.clear()
            continue
        walked.add(real)
        inner[:] = sorted(name for name in inner if not _is_hidden(name))
        for path in (Path(folder, name) for name in sorted(names) if not _is_hidden(name)):
            try:
                is_file = stat.S_ISREG(path.stat().st_mode)
                yield path if is_file else Unread(str(path), "it is a pipe or a device")
            except OSError as error:
                errors.append(error)
    yield from (Unread(str(error.filename), str(error.strerror)) for error in errors)


def read_sources(path: Path, read: Callable[[TextSource], Iterator[T]]) -> Iterator[T | Unread]:
    """Apply `read` to a file, or to each file in an archive. It may raise a MalformedError."""
    try:
        with path.open("rb") as file:
            yield from _unpack(str(path), file, read, _Allowance(file), depth=0)
    except (OSError, _TooLargeError) as error:
        yield Unread(str(path), getattr(error, "strerror", None) or str(error))


def _unpack(
    name: str,
    stream: io.BufferedReader,
    read: Callable[[TextSource], Iterator[T]],
    allowance: _Allowance,
    depth: int,
) -> Iterator[T | Unread]:
    try:
        head = stream.peek(tarfile.BLOCKSIZE)
        members = _members(name, head, stream, allowance)
        if members is None:
            yield from _read_text(name, _lines(stream), read)
            return
        if depth == DEEPEST_NESTING:
            raise _TooLargeError(f"it nests archives over {DEEPEST_NESTING} deep. Unpack it first")
        for inner, member in members:
            yield from _unpack(inner, io.BufferedReader(member), read, allowance, depth + 1)
    except MalformedError as error:
        yield Unread(name, str(error))
    except _DAMAGE as error:
        yield Unread(name, f"it is cut short, damaged or locked ({error})")


def _read_text(
    name: str, lines: Iterator[Line], read: Callable[[TextSource], Iterator[T]]
) -> Iterator[T]:
    """A fault looks to `read` like the end of the file, so that no hand before it is lost."""
    faults: list[Exception] = []

    def until_fault() -> Iterator[Line]:
        try:
            yield from lines
        except _FAULTS as fault:
            faults.append(fault)

    try:
        yield from read(TextSource(name, until_fault()))
    except MalformedError as fault:
        faults.append(fault)
    if faults:
        raise faults[0]


def _members(
    name: str, head: bytes, stream: IO[bytes], allowance: _Allowance
) -> Iterable[tuple[str, Any]] | None:
    """The names and streams in an archive, or None if this is no archive."""
    for magic, decompress in _DECOMPRESSORS.items():
        if head.startswith(magic):
            return [(name, _Metered(decompress(stream), allowance))]
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_members(name, stream, allowance)
    try:
        tarfile.TarInfo.frombuf(head[: tarfile.BLOCKSIZE], "utf-8", "replace")
    except tarfile.HeaderError:
        return None
    return _tar_members(name, stream, allowance)


def _zip_members(name: str, stream: IO[bytes], allowance: _Allowance) -> Iterator[tuple[str, Any]]:
    with tempfile.TemporaryFile() as spool:
        if not stream.seekable():
            shutil.copyfileobj(stream, spool)
            stream = spool
        with zipfile.ZipFile(stream) as archive:
            allowance.expect(sum(info.file_size for info in archive.infolist()))
            for info in archive.infolist():
                if not info.is_dir() and not _is_hidden(info.filename):
                    yield f"{name}/{info.filename}", _Metered(archive.open(info), allowance)


def _tar_members(name: str, stream: IO[bytes], allowance: _Allowance) -> Iterator[tuple[str, Any]]:
    with tarfile.open(fileobj=stream, mode="r|", errors="replace") as archive:
        while info := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            allowance.expect(info.size)
            if info.isfile() and not _is_hidden(info.name):
                member = archive.extractfile(info)
                assert member is not None
                # Its bytes are charged to whatever compressed them, but a sparse file's are not.
                meter = allowance if info.issparse() else None
                yield f"{name}/{PurePosixPath(info.name)}", _Metered(member, meter)


def _is_hidden(name: str) -> bool:
    last = PurePosixPath(name).name
    return last.startswith(".") or last == "__MACOSX"


def _lines(stream: IO[bytes]) -> Iterator[Line]:
    for number, line in _numbered(decode_stream(stream)):
        if len(line) > LONGEST_LINE:
            raise MalformedError(f"line {number} is over the limit of {LONGEST_LINE:,} characters")
        if not line.isascii():
            line = unicodedata.normalize("NFC", line).translate(_PLAIN)
        if line := line.strip(" \t\f\0\x1a"):
            yield number, line


def _numbered(blocks: Iterator[str]) -> Iterator[Line]:
    """Lines, read in blocks so that a run of blank ones costs little. A long one is cut short."""
    number, rest = 1, ""
    for block in blocks:
        block = rest + block
        *lines, rest = block.split("\n")
        yield from () if block.isspace() else enumerate(lines, number)
        number += len(lines)
        if len(rest) > LONGEST_LINE:
            break
    yield number, rest
