"""What a bot's code imports: which of its own files, and which libraries that are missing."""

import itertools
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from fourbet.bots.hosting.bundle import Bundle

_IMPORT = re.compile(
    r"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^()]*\)|[\w., \t]+)", re.MULTILINE
)
_LIBRARIES = Path(__file__).with_name("libraries.py")
_SURVEY_SECONDS = 60
_MAX_IMPORTS, _MAX_DEPTH = 500, 8  # in a file; in a dotted name


def as_text(code: bytes) -> str:
    """Source that is only to be searched, so that any encoding and either Python will do."""
    return code.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n").decode("latin-1")


def imported_files(files: Mapping[str, bytes], entry: str) -> list[str]:
    """`entry`, and those of `files` that it imports, directly or not."""
    found, seen = [entry], {entry}
    for name in found:
        folders = dict.fromkeys((*PurePosixPath(name).parents, *PurePosixPath(entry).parents))
        modules = itertools.islice(dict.fromkeys(_modules(as_text(files[name]))), _MAX_IMPORTS)
        wanted = {file for module in modules for file in _files_of(module)}
        paths = {f"{folder}/{file}".removeprefix("./") for folder in folders for file in wanted}
        found += sorted(new := {path for path in paths if path in files} - seen)
        seen |= new
    return found


def missing_libraries(bundle: Bundle, entry: str, python: str) -> list[str]:
    """The libraries that the bot needs and `python` lacks, even those imported only in play."""
    sources = [bundle.files[name].decode("latin-1") for name in imported_files(bundle.files, entry)]
    own = {part.partition(".")[0] for name in bundle.files for part in name.split("/")}
    if bundle.home:
        own.add(bundle.home.name)
    try:
        survey = subprocess.run(
            [python, "-B", str(_LIBRARIES)],
            input=json.dumps(sources).encode(),
            capture_output=True,
            env=environment_for(python),
            timeout=_SURVEY_SECONDS,
        )
        return [name for name in json.loads(survey.stdout) if name not in own]
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return []  # loading the bot reports what is wrong with the interpreter or the code


def environment_for(python: str) -> dict[str, str]:
    """Ours, less the settings that would point another interpreter at the wrong libraries."""
    environment = dict(os.environ)
    search = environment.pop("PYTHONPATH", "")
    if python != sys.executable:
        environment.pop("PYTHONHOME", None)
    elif search:  # the bot starts in another folder
        folders = (str(Path(folder).absolute()) for folder in search.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(folders)
    return environment


def _modules(code: str) -> Iterator[str]:
    for package, names in _IMPORT.findall(code):
        yield package
        yield from (f"{package}.{name}" for name in re.findall(r"[\w.]+", names))


def _files_of(module: str) -> Iterator[str]:
    """The first name of a dotted one may be that of the folder that holds the whole bot."""
    names = list(filter(None, module.split(".")))[:_MAX_DEPTH]
    for start in (0, 1):
        for end in range(start + 1, len(names) + 1):
            path = "/".join(names[start:end])
            yield from (f"{path}.py", f"{path}/__init__.py")
