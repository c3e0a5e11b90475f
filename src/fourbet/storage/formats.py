"""fourbet's own stored files, each with a kind, a version and a checksum."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
from numpy.typing import NDArray
from safetensors.numpy import save_file

from fourbet.errors import StoredFileError
from fourbet.storage.writing import Kind, replacing, require_writable, write_errors

Arrays = dict[str, NDArray[Any]]


class Stored(NamedTuple):
    """What a file holds, and the version of the format that wrote it."""

    version: int
    content: dict[str, Any]
    arrays: Arrays  # none, in a JSON file


@dataclass(frozen=True)
class Format:
    """A kind of stored file, at the newest version that this release knows.

    `content` is any JSON object. By convention it holds `rules`, `command` and `seed`.
    Saving never replaces a file of another kind.
    """

    kind: str
    version: int
    _: KW_ONLY
    migrate: Callable[[Stored], Stored] | None = None
    """Given a file of an earlier version, returns what today's loader expects."""
    check_edited: Callable[[dict[str, Any]], None] | None = None
    """For files that people may edit: replaces the checksum, and raises a ValueError."""
    is_cache: bool = False
    """Whether only fourbet writes at these paths, so that anything there may be replaced."""

    def save_json(self, path: Path, content: Mapping[str, Any]) -> None:
        with self._replacing(path) as draft:
            draft.write_text(json.dumps(self._seal(content, {}), indent=1) + "\n", "utf-8")

    def load_json(self, path: Path) -> dict[str, Any]:
        with self._reading(path):
            return self._unseal(path, json.loads(path.read_bytes()), {}).content

    def save_arrays(self, path: Path, content: Mapping[str, Any], arrays: Arrays) -> None:
        # safetensors scrambles arrays that are not contiguous.
        arrays = {name: np.asarray(array, order="C") for name, array in arrays.items()}
        with self._replacing(path) as draft:
            try:
                save_file(arrays, draft, {"fourbet": json.dumps(self._seal(content, arrays))})
            except safetensors.SafetensorError as error:
                raise OSError(str(error)) from error

    def load_arrays(self, path: Path) -> tuple[dict[str, Any], Arrays]:
        with self._reading(path), safetensors.safe_open(path, "numpy") as file:
            envelope = json.loads((file.metadata() or {}).get("fourbet", "{}"))
            names = file.keys()
            stored = self._unseal(path, envelope, {name: file.get_tensor(name) for name in names})
            return stored.content, stored.arrays

    def require_writable(self, path: Path) -> None:
        """Refuse now what saving would refuse after the work."""
        require_writable(path, Kind(self.kind))

    def beside(self, path: Path, suffix: str) -> Path:
        """Where a file of this kind goes that belongs with `path`.

        For `mine.json` it is `mine.checkpoint`, or `mine.json.checkpoint` if a file of another
        kind had the shorter name first.
        """
        short, long = path.with_suffix(suffix), path.with_name(path.name + suffix)
        with write_errors(short):
            is_taken = short.is_file() and Kind.of(short) not in (None, Kind(self.kind))
            return long if is_taken or long.exists() else short

    def label(self) -> dict[str, Any]:
        """The first keys of JSON that is printed, which people may save without a checksum."""
        return {"kind": self.kind, "version": self.version}

    def require_readable(self, path: Path, version: int) -> None:
        if version > self.version:
            raise StoredFileError(
                f"{path} is from a newer fourbet (format {version}; this release "
                f"reads up to {self.version}). Upgrade fourbet to open it."
            )

    def _replacing(self, path: Path) -> AbstractContextManager[Path]:
        return replacing(path, None if self.is_cache else Kind(self.kind))

    def _seal(self, content: Mapping[str, Any], arrays: Arrays) -> dict[str, Any]:
        content = json.loads(json.dumps(content))  # as it will be read: keys become strings
        checksum = _checksum(content, arrays)
        return {**self.label(), "sha256": checksum, "content": content}

    def _unseal(self, path: Path, envelope: Any, arrays: Arrays) -> Stored:
        kind = envelope.get("kind") if isinstance(envelope, dict) else None
        if kind != self.kind:
            found = f": it holds a {kind}" if kind else ""
            raise StoredFileError(f"{path} is not a fourbet {self.kind} file{found}.")
        self.require_readable(path, envelope["version"])
        is_edited = envelope["sha256"] != _checksum(envelope["content"], arrays)
        if is_edited and not self.check_edited:
            raise self._damaged(path, "its checksum does not match")
        stored = Stored(envelope["version"], dict(envelope["content"]), arrays)
        if self.migrate and stored.version < self.version:
            stored = self.migrate(stored)
        if is_edited and self.check_edited:
            try:
                self.check_edited(stored.content)
            except ValueError as error:
                raise self._damaged(path, str(error)) from error
        return stored

    @contextmanager
    def _reading(self, path: Path) -> Iterator[None]:
        try:
            if not path.is_file():
                raise StoredFileError(f"There is no {self.kind} file at {path}. Check the path.")
            yield
        except OSError as error:
            raise StoredFileError(f"Cannot read {path}: {error.strerror or error}.") from error
        except json.JSONDecodeError as error:
            symptom = f"it is cut short or unreadable at line {error.lineno} ({error.msg})"
            raise self._damaged(path, symptom) from error
        except (
            safetensors.SafetensorError,
            ValueError,
            KeyError,
            TypeError,
            RecursionError,
        ) as error:
            raise self._damaged(path, "it is cut short or unreadable") from error

    def _damaged(self, path: Path, symptom: str) -> StoredFileError:
        return StoredFileError(
            f"{path} is a damaged {self.kind} file: {symptom}. Restore it, or make it again."
        )


def _checksum(content: Mapping[str, Any], arrays: Arrays) -> str:
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()
