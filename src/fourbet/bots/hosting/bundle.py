"""A bot's files, held in memory so that they can travel to another machine."""

import ast
import contextlib
import hashlib
import io
import lzma
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath

from fourbet.errors import MalformedError

MAX_BYTES = 256 * 2**20
MAX_FILES = 10_000
UNREAD_ARCHIVES = (".7z", ".rar", ".tar", ".tar.gz", ".tgz")
_MAX_NESTING = 3  # of zips in zips
_PLAYS = re.compile(rb"def[ \t]+(act|declare_action|setup_ai)\b")
_CLUTTER = {"__pycache__", "__MACOSX", "node_modules", "site-packages", "venv"}
_UNPACKING_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(OSError, RuntimeError, EOFError, ValueError),
)

_folders: dict[tuple[Path | None, str], Path] = {}
_unpacked: list[tempfile.TemporaryDirectory[str]] = []  # kept until the process ends


class Bundle:
    """Files by relative path. `entry` is the one that was named, or "" for a whole folder.

    `home` is the folder in which the bot plays, if its files were not packed.
    """

    is_sealed = False  # see sandbox.SealedBundle

    def __init__(self, files: Mapping[str, bytes], entry: str = "", home: Path | None = None):
        self.files = dict(sorted(files.items()))
        self.entry = entry
        self.home = self._home = home
        self.digest = _digest(self.files)

    @staticmethod
    def read(path: Path) -> "Bundle":
        """Read a folder, a zip or a file. A Python file brings the neighbours that it names."""
        try:
            if path.is_dir():
                files = _read_files(path, _walk(path))
                opened = open_inner_zips(files, path)
                return Bundle(opened, home=path.resolve() if opened == files else None)
            if path.suffix.lower() == ".zip":
                return Bundle(open_inner_zips(read_zip(path.read_bytes(), path), path))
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

    def code_digest(self) -> str:
        """A digest of the Python files alone, if there are any."""
        code = {name: content for name, content in self.files.items() if name.endswith(".py")}
        return _digest(code) if code else self.digest

    def fingerprint(self) -> str:
        """Changes when the bot does. A bot in its own folder writes there, so only code counts."""
        if self.home:
            return self.code_digest()
        return _digest({n: held for n, held in self.files.items() if not is_pdf(n)})

    def __repr__(self) -> str:
        return f"Bundle({self.entry!r}, {self.code_digest()})"

    def _is_in(self, folder: Path) -> bool:
        try:
            return all((folder / name).read_bytes() == held for name, held in self.files.items())
        except OSError:
            return False

    def _unpack(self) -> Path:
        _unpacked.append(tempfile.TemporaryDirectory(prefix="fourbet-"))
        folder = Path(
            _unpacked[-1].name, self.home.name if self.home else ""
        )  # it may use the name
        folder.mkdir(exist_ok=True)
        for name, content in self.files.items():
            try:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            except OSError as error:
                raise MalformedError(f"Cannot unpack {name}: {error.strerror}.") from error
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


def is_pdf(name: str) -> bool:
    return name.lower().endswith(".pdf")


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
            # The courses run a bot from the folder above, so its names may start with its own.
            own_folder = f"{file.resolve().parent.name}/"
            names = {
                each for name in _names_in(path) for each in (name, name.removeprefix(own_folder))
            }
            named = {found for name in names for found in _neighbours(file.parent, name)}
            pending += named - seen
            seen |= named


def _names_in(source: Path) -> Iterator[str]:
    try:
        tree = ast.parse(source.read_bytes())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # It may be Python 2, so any word may be a name.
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
        for name in members:
            if not _stays_inside(name):
                raise MalformedError(f"{label} holds {name}, which is outside it. Zip it again.")
        kept = {str(PurePosixPath(name)): member for name, member in members.items()}
        _require_small(label, sum(member.file_size for member in kept.values()), len(kept))
        # With a size, no more is inflated than the member owned up to.
        return {name: archive.open(each).read(each.file_size + 1) for name, each in kept.items()}


def open_inner_zips(
    files: dict[str, bytes],
    label: str | Path,
    unzip: Callable[[bytes, str], dict[str, bytes]] = read_zip,
    require_small: Callable[[str | Path, int, int], None] | None = None,
) -> dict[str, bytes]:
    """Where no bot is in sight, put a folder of the same name in the place of each zip of code.

    The course's handout asks for a zip that holds the report and the zipped code.
    """
    size, count, newest = 0, 0, files
    for _ in range(_MAX_NESTING):
        if any(name.endswith(".py") and _PLAYS.search(code) for name, code in newest.items()):
            break
        zips, newest = [name for name in newest if name.lower().endswith(".zip")], {}
        for name in zips:
            inner = unzip(files[name], f"{name} in {label}")
            size, count = size + sum(map(len, inner.values())), count + len(inner)
            (require_small or _require_small)(label, size, count)
            if any(each.lower().endswith((".py", ".zip")) for each in inner):
                files = {each: content for each, content in files.items() if each != name}
                newest |= {f"{name}/{each}": content for each, content in inner.items()}
        files = files | newest
    return files


@contextlib.contextmanager
def opened_zip(content: bytes, label: str | Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield archive
    except MalformedError:
        raise
    except _UNPACKING_ERRORS as error:
        raise MalformedError(f"Cannot unpack {label}: {error}. Zip it again.") from error


def _require_small(path: str | Path, size: int, files: int) -> None:
    if size > MAX_BYTES or files > MAX_FILES:
        raise MalformedError(
            f"{path} holds more than a bot may: {MAX_BYTES >> 20} MB or {MAX_FILES:,} files. "
            "Put the bot in a folder of its own."
        )
