"""The one rule for writing a file: it appears whole, and replaces only an earlier one of its kind.

A command calls `require_apart` and `require_writable` before its work, so that a refusal is prompt,
and writes through `replacing`, `write_text` or a `Format`. Hands cannot be made again, so an
earlier log of them is `set_aside` rather than replaced.
"""

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from fourbet.errors import StoredFileError
from fourbet.storage.drafts import draft_of

_END_BYTES = 2**16  # a file's kind shows this near to its start or its end
_LABEL = re.compile(rb'"kind\\?":\s*\\?"([\w -]{1,60})\\?",\s*\\?"(?:version|sha256)')


@dataclass(frozen=True)
class Kind:
    """A kind of file. One that `Format` stores is known by its label, and others by a pattern."""

    name: str
    signature: bytes | None = None  # a regular expression, found near either end of such a file

    @staticmethod
    def of(path: Path) -> "Kind | None":
        """The kind that a stored file declares, even if the file is cut short."""
        label = _LABEL.search(_ends(path).replace(b"\0", b""))  # an editor may have saved UTF-16
        return Kind(label[1].decode()) if label else None

    def matches(self, path: Path) -> bool:
        if self.signature is None:
            return Kind.of(path) == self
        return re.search(self.signature, _ends(path)) is not None


def require_apart(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of `inputs`, under any name."""
    for each in inputs:
        with suppress(OSError):  # a file that is not there is no other
            if out.samefile(each):
                raise StoredFileError(f"{out} is one of the files to read. Write to another name.")


def require_writable(path: Path, kind: Kind) -> None:
    """Refuse now what `replacing` would refuse after the work."""
    with write_errors(path):
        _require_replaceable(path, kind)
        folder = next(parent for parent in _target(path).parents if parent.exists())
        with draft_of(folder / path.name):
            pass


@contextmanager
def replacing(path: Path, kind: Kind | None = None) -> Iterator[Path]:
    """Yield a draft path that becomes `path` once it is whole, so a kill loses nothing.

    What is at `path` must be empty or of the same `kind`. Give no kind only where the caller has
    checked that, or where the place is fourbet's own.
    """
    with write_errors(path):
        _require_replaceable(path, kind)
        target = _target(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(target) as draft:
            mode = (target if target.exists() else draft).stat().st_mode
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.chmod(mode)  # safetensors makes its files private
            _require_replaceable(path, kind)
            draft.replace(target)


def write_text(path: Path, kind: Kind, text: str) -> None:
    """Write `text` as UTF-8, by the rule of `replacing`."""
    with replacing(path, kind) as draft:
        draft.write_text(text, "utf-8", "backslashreplace", newline="")


def set_aside(path: Path) -> Path | None:
    """Rename `mine.phhs`, if it holds anything, to the first free one of `mine.1.phhs`, ..."""
    target = _target(path)
    if not (target.exists() and target.stat().st_size):
        return None
    beside = target if path.is_symlink() else path
    names = (beside.with_stem(f"{beside.stem}.{number}") for number in itertools.count(1))
    return target.rename(next(name for name in names if not os.path.lexists(name)))


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    """Report the system's refusal to write `path` in one line."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise StoredFileError(f"Cannot write {path}: {cause}. Choose another place.") from error


def _target(path: Path) -> Path:
    """A link is written through, not over."""
    return Path(os.path.realpath(path))


def _require_replaceable(path: Path, kind: Kind | None) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise StoredFileError(f"Cannot write {path}: it is a folder or a device. Name a file.")
    if kind and path.stat().st_size and not kind.matches(path):
        found = Kind.of(path)
        raise StoredFileError(
            f"{path} exists, and is no {kind.name} of fourbet's"
            f"{f' (its kind is {found.name})' if found else ''}. Move it, or choose another name."
        )


def _ends(path: Path) -> bytes:
    with path.open("rb") as file:
        start = file.read(_END_BYTES)
        file.seek(max(len(start), path.stat().st_size - _END_BYTES))
        return start + file.read()
