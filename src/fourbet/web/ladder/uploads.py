"""Turn an upload into a bot. It is only searched as text: nothing here parses or runs it."""

import re
import zipfile
from pathlib import PurePosixPath
from typing import NamedTuple

from fourbet.bots.hosting.bundle import Bundle, opened_zip, read_zip
from fourbet.bots.hosting.sandbox import SealedBundle
from fourbet.bots.hosting.source import Source, find_source
from fourbet.bots.recipe import Recipe
from fourbet.bridges.course.submission import find_submission
from fourbet.errors import MalformedError

MOST_UPLOAD_BYTES = 20 * 2**20
MOST_UNPACKED_BYTES = 64 * 2**20
MOST_FILES = 5000
_LONGEST_NAME, _LONGEST_PATH = 60, 240
_ACTS = re.compile(rb"def[ \t]+act\b")
_NAME_THE_CLASS = re.compile(r"Name the class, as in .*, or call")


class Upload(NamedTuple):
    name: str
    content: bytes


def read_upload(upload: Upload, *, sealed: bool, python: str | None = None) -> Recipe:
    """The bot in a .py file or a zip. `python` runs course bots."""
    name, kind = upload.name, SealedBundle if sealed else Bundle
    if not name.isprintable() or len(name) > _LONGEST_NAME or re.search(r"[/\\]", name):
        raise MalformedError(f"Give the file a plain name of at most {_LONGEST_NAME} characters.")
    if not upload.content:
        raise MalformedError(f"{name} is empty. Save your bot, and send it again.")
    match PurePosixPath(name).suffix.lower():
        case ".py":
            file = f"{PurePosixPath(name).stem}.py"
            bundle = kind({file: upload.content}, file)
        case ".zip":
            bundle = kind(_unzipped(upload))
        case _:
            raise MalformedError(f"{name} is not a bot. Send a .py file or a zip.")
    try:
        return Recipe(name, find_submission(bundle, name, python=python) or _find(bundle, name))
    except MalformedError as error:  # an upload cannot name a class
        raise MalformedError(_NAME_THE_CLASS.sub("Call", str(error))) from None


def _find(bundle: Bundle, label: str) -> Source:
    modules = [name for name in bundle.files if name.endswith(".py")]
    likely = [name for name in modules if _ACTS.search(bundle.files[name])] or modules
    return Source(bundle, find_source(Bundle(dict.fromkeys(likely, b"")), label).file)


def _unzipped(upload: Upload) -> dict[str, bytes]:
    with opened_zip(upload.content, upload.name) as archive:
        members = archive.infolist()
    if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
        raise MalformedError(
            f"{upload.name} unpacks to over {MOST_UNPACKED_BYTES >> 20} MB. Leave something out."
        )
    if len(members) > MOST_FILES:
        raise MalformedError(f"{upload.name} holds over {MOST_FILES:,} files. Leave some out.")
    # Python inflates the other kinds without bound, whatever size they declare.
    if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise MalformedError(f"{upload.name} is packed in an unusual way. Zip it with Deflate.")
    files = read_zip(upload.content, upload.name)
    if any(len(name.encode()) > _LONGEST_PATH for name in files):
        raise MalformedError(f"{upload.name} holds a path of over {_LONGEST_PATH} characters.")
    paths = {PurePosixPath(name): content for name, content in files.items()}
    folders = {PurePosixPath(), *(parent for path in paths for parent in path.parents)}
    if clashes := folders & paths.keys():
        raise MalformedError(f"{upload.name} holds {min(clashes)} as a file and a folder.")
    return {str(path): content for path, content in paths.items()}
