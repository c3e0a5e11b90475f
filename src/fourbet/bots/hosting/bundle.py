"""A bot's files, held in memory so that they can travel to another machine."""

import ast
import contextlib
import hashlib
import io
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from fourbet.errors import MalformedError

MAX_BYTES = 256 * 2**20
MAX_FILES = 10_000
_CLUTTER = {"__pycache__", "__MACOSX", "node_modules", "site-packages", "venv"}

_folders: dict[tuple[Path | None, str], Path] = {}
_unpacked: list[tempfile.TemporaryDirectory[str]] = []  # kept until the process ends


class Bundle:
    """Files by relative path. `entry` is the one that was named, or "" for a whole folder."""

    is_sealed = False  # see sandbox.SealedBundle

    def __init__(self, files: Mapping[str, bytes], entry: str = "", home: Path | None = None):
        self.files = dict(sorted(files.items()))
        self.entry = entry
        self._home = home
        self.digest = _digest(self.files)

    @staticmethod
    def read(path: Path) -> "Bundle":
        """Read a folder, a zip or a file. A Python file brings the neighbours that it names."""
        try:
            if path.is_dir():
                return Bundle(_read_files(path, _walk(path)), home=path.resolve())
            if path.suffix.lower() == ".zip":
                return Bundle(read_zip(path.read_bytes(), path))
            return Bundle(_read_files(path.parent, _needs(path)), path.name, path.parent.resolve())
        except OSError as error:
            raise MalformedError(f"Cannot read {error.filename}: {error.strerror}.") from error

    def folder(self) -> Path:
        """Where the files are on this machine: their own folder if they are there, else a copy."""
        key = (self._home, self.digest)
        if key not in _folders or not _folders[key].is_dir():
            _folders[key] = self._home if self._home and self._is_in(self._home) else self._unpack()
        self._home = _folders[key]  # so that other processes here need not unpack it again
        return _folders.setdefault((self._home, self.digest), self._home)

    def path(self) -> Path:
        return self.folder() / self.entry

    def __repr__(self) -> str:
        """Tells a changed bot by its code, if it has any: bots write beside it as they play."""
        code = {name: content for name, content in self.files.items() if name.endswith(".py")}
        return f"Bundle({self.entry!r}, {_digest(code) if code else self.digest})"

    def _is_in(self, folder: Path) -> bool:
        try:
            return all((folder / name).read_bytes() == held for name, held in self.files.items())
        except OSError:
            return False

    def _unpack(self) -> Path:
        _unpacked.append(tempfile.TemporaryDirectory(prefix="fourbet-"))
        folder = Path(_unpacked[-1].name)
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder


def _digest(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in files.items():
        digest.update(os.fsencode(f"{name} {len(content)} ") + content)
    return digest.hexdigest()


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def is_kept(member: str) -> bool:
    """A zip's folders, and clutter such as a .venv, are left packed and count towards no limit."""
    parts = PurePosixPath(member.replace("\\", "/")).parts
    is_discarded = any(is_clutter(part) and part != ".." for part in parts)
    return not member.endswith(("/", "\\")) and not is_discarded


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        paths = (Path(parent, name) for name in files if not is_clutter(name))
        yield from filter(Path.is_file, paths)


def _needs(file: Path) -> Iterator[Path]:
    """A file, the modules beside it that it imports, and the files whose names it spells out."""
    pending, seen = [file], {file}
    while pending:
        path = pending.pop()
        yield path
        if path.suffix == ".py":
            named = {found for name in _names_in(path) for found in _neighbours(file.parent, name)}
            pending += named - seen
            seen |= named


def _names_in(source: Path) -> Iterator[str]:
    try:
        tree = ast.parse(source.read_bytes())
    except (SyntaxError, ValueError):  # Python 2, perhaps: any word may be a name
        for word in set(re.findall(r"[\w./-]+", source.read_text("latin-1"))):
            yield from (word, *_module_files(word))
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from _module_files(node.module)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from (name for alias in node.names for name in _module_files(alias.name))


def _module_files(module: str) -> tuple[str, ...]:
    package = module.partition(".")[0]
    return f"{package}.py", f"{package}/__init__.py", f"{module.replace('.', '/')}.py"


def _neighbours(folder: Path, name: str) -> Iterator[Path]:
    try:
        if not (_stays_inside(name) and (folder / name).is_file()):
            return
    except OSError:  # text too long to be a name
        return
    path = folder / name
    yield from _walk(path.parent) if path.match("*/__init__.py") and "/" in name else [path]


def _stays_inside(name: str) -> bool:
    path = PurePosixPath(name.replace("\\", "/"))
    return not path.is_absolute() and ".." not in path.parts and ":" not in name


def _read_files(folder: Path, paths: Iterator[Path]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    size = 0
    for path in paths:
        size += path.stat().st_size
        _require_small(folder, size, len(files) + 1)
        files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


def read_zip(content: bytes, label: str | Path) -> dict[str, bytes]:
    """The files of a zip, but for clutter. `label` is for messages."""
    with opened_zip(content, label) as archive:
        members = {
            member.filename.replace("\\", "/"): member
            for member in archive.infolist()
            if is_kept(member.filename)
        }
        _require_small(label, sum(member.file_size for member in members.values()), len(members))
        for name in members:
            if not _stays_inside(name):
                raise MalformedError(f"{label} holds {name}, which is outside it. Zip it again.")
        return {
            # With a size, no more is inflated than the member owned up to.
            name: archive.open(member).read(member.file_size + 1)
            for name, member in members.items()
        }


@contextlib.contextmanager
def opened_zip(content: bytes, label: str | Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield archive
    except MalformedError:
        raise
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError) as error:
        raise MalformedError(f"Cannot unpack {label}: {error}. Zip it again.") from error


def _require_small(path: str | Path, size: int, files: int) -> None:
    if size > MAX_BYTES or files > MAX_FILES:
        raise MalformedError(
            f"{path} holds more than a bot may: {MAX_BYTES >> 20} MB or {MAX_FILES:,} files. "
            "Put the bot in a folder of its own."
        )
