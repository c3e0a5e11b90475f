"""Turn an upload into a bot. It is only searched as text: nothing here parses or runs it."""

import re
import zipfile
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple, NoReturn

from fourbet.bots.hosting.bundle import Bundle, is_kept, open_inner_zips, opened_zip, read_zip
from fourbet.bots.hosting.faults import LoadError
from fourbet.bots.hosting.sandbox import SealedBundle
from fourbet.bots.hosting.source import Source, find_source
from fourbet.bots.recipe import Recipe
from fourbet.bridges.course.submission import Interpreters, find_submission
from fourbet.errors import MalformedError

MAX_UPLOAD_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 64 * 2**20
MAX_FILES = 5000
_MAX_NAME_LENGTH, _MAX_PATH_LENGTH = 60, 240
_ACTS = re.compile(rb"def[ \t]+act\b")


class Upload(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Unreadable:
    """Stands in for a stored upload that `read_upload` refuses. It is a bot that cannot start."""

    cause: str

    def __call__(self) -> NoReturn:
        raise MalformedError(self.cause)


def read_upload(upload: Upload, *, sealed: bool, python: Interpreters = None) -> Recipe:
    """The bot in a .py file or a zip. `python` runs course bots."""
    name, kind = upload.name, SealedBundle if sealed else Bundle
    if not name.isprintable() or len(name) > _MAX_NAME_LENGTH or re.search(r"[/\\]", name):
        raise MalformedError(
            f"Give the file a plain name of at most {_MAX_NAME_LENGTH} characters."
        )
    if not upload.content:
        raise MalformedError(f"{name} is empty. Save your bot, and send it again.")
    match PurePosixPath(name).suffix.lower():
        case ".py":
            file = f"{PurePosixPath(name).stem}.py"
            bundle = kind({file: upload.content}, file)
        case ".zip":
            bundle = kind(open_inner_zips(_unzipped(upload), name, _unzipped_inner, _require_small))
        case _:
            raise MalformedError(f"{name} is not a bot. Send a .py file or a zip.")
    try:
        return Recipe(name, find_submission(bundle, name, python=python) or _find(bundle, name))
    except LoadError as error:  # a team on the ladder has no command line
        raise MalformedError(error.cause) from None


def _find(bundle: Bundle, label: str) -> Source:
    modules = [name for name in bundle.files if name.endswith(".py")]
    likely = [name for name in modules if _ACTS.search(bundle.files[name])] or modules
    return Source(bundle, find_source(Bundle(dict.fromkeys(likely, b"")), label).file)


def _require_small(label: object, size: int, files: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise MalformedError(
            f"{label} unpacks to over {MAX_UNPACKED_BYTES >> 20} MB. Leave something out."
        )
    if files > MAX_FILES:
        raise MalformedError(f"{label} holds over {MAX_FILES:,} files. Leave some out.")


def _unzipped_inner(content: bytes, label: str) -> dict[str, bytes]:
    return _unzipped(Upload(label, content))


def _unzipped(upload: Upload) -> dict[str, bytes]:
    with opened_zip(upload.content, upload.name) as archive:
        members = [member for member in archive.infolist() if is_kept(member.filename)]
    _require_small(upload.name, sum(member.file_size for member in members), len(members))
    # Python inflates the other kinds without bound, whatever size they declare.
    if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise MalformedError(f"{upload.name} is packed in an unusual way. Zip it with Deflate.")
    files = read_zip(upload.content, upload.name)
    if any(len(name.encode()) > _MAX_PATH_LENGTH for name in files):
        raise MalformedError(f"{upload.name} holds a path of over {_MAX_PATH_LENGTH} characters.")
    paths = {PurePosixPath(name): content for name, content in files.items()}
    folders = {PurePosixPath(), *(parent for path in paths for parent in path.parents)}
    if clashes := folders & paths.keys():
        raise MalformedError(f"{upload.name} holds {min(clashes)} as a file and a folder.")
    return {str(path): content for path, content in paths.items()}
