"""A file of hands, in the format that its name asks for. No earlier hands are ever lost."""

import filecmp
import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from fourbet.errors import MalformedError
from fourbet.histories.acpc_writer import AcpcLog
from fourbet.histories.phh_writer import format_phh
from fourbet.histories.record import HandRecord
from fourbet.storage import Kind, replacing, require_writable, set_aside
from fourbet.storage.writing import write_errors

PHH = Kind("PHH file", rb"""(?m)^\s*["']?variant["']?\s*=|\A\xef\xbb\xbfvariant""")
ACPC = Kind("ACPC log", rb"(?m)^STATE:\d")

_log = logging.getLogger(__name__)


class _PhhWriter:
    """A set of hands, each under its number. A `.phh` file with one hand needs no number."""

    kind = PHH

    def __init__(self, path: Path) -> None:
        self._path = path
        self._hands = 0
        self._lone_hand = ""

    def write(self, file: IO[str], record: HandRecord) -> None:
        self._hands += 1
        if self._hands == 1 and self._path.suffix.lower() == ".phh":
            self._lone_hand = format_phh(record)
            file.write(self._lone_hand)
            return
        if self._lone_hand:
            _log.info("%s holds several hands: name it .phhs for other programs.", self._path)
            file.seek(0)
            file.write(f"[1]\n{self._lone_hand}\n")
            self._lone_hand = ""
        file.write(f"[{self._hands}]\n{format_phh(record)}\n")

    def finish(self, file: IO[str]) -> None:
        pass


class _AcpcWriter:
    kind = ACPC

    def __init__(self) -> None:
        self._log = AcpcLog()

    def write(self, file: IO[str], record: HandRecord) -> None:
        file.write(self._log.format(record))

    def finish(self, file: IO[str]) -> None:
        file.write(self._log.ending())


@contextmanager
def open_log(path: Path) -> Iterator[Callable[[HandRecord], None]]:
    """Yield a function that writes a hand. The file appears, whole, when the block ends."""
    writer = _writer_for(path)
    with replacing(path, writer.kind) as draft:
        with _opened(draft) as file:
            yield lambda record: writer.write(file, record)
            writer.finish(file)
        earlier = set_aside(path)
    _keep_if_different(earlier, path)


@contextmanager
def open_live_log(path: Path) -> Iterator[Callable[[HandRecord], None]]:
    """Like `open_log`, for hands as they are played: each is in the file at once, come what may."""
    writer = _writer_for(path)
    require_writable(path, writer.kind)
    file: IO[str] | None = None

    def write(record: HandRecord) -> None:
        nonlocal file
        with write_errors(path):
            if file is None:
                path.parent.mkdir(parents=True, exist_ok=True)
                ending.callback(_keep_if_different, set_aside(path), path)
                file = _opened(path)
                ending.callback(finish, file)
            writer.write(file, record)
            file.flush()

    def finish(file: IO[str]) -> None:
        with write_errors(path), file:
            writer.finish(file)

    with ExitStack() as ending:
        yield write
    if not path.exists():
        with replacing(path):
            pass


def _opened(path: Path) -> IO[str]:
    return path.open("w", encoding="utf-8", errors="replace", newline="\n")


def _keep_if_different(earlier: Path | None, path: Path) -> None:
    if earlier and path.exists() and filecmp.cmp(earlier, path, shallow=False):
        earlier.unlink()
    elif earlier:
        _log.info("The hands that were in %s are kept in %s.", path, earlier)


def _writer_for(path: Path) -> _PhhWriter | _AcpcWriter:
    if path.is_dir():
        raise MalformedError(f"{path} is a folder. Name a file, such as {path / 'hands.phhs'}.")
    match path.suffix.lower():
        case ".phhs" | ".phh":
            return _PhhWriter(path)
        case ".log" | ".acpc":
            return _AcpcWriter()
    raise MalformedError(
        f"Cannot tell a format from the name {path}. End it in .phhs for PHH, or .log for ACPC."
    )
