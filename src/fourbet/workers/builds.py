"""Which fourbet a process runs. Two machines give the same results only if their builds agree."""

import functools
import hashlib
import sys
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_TEXT, _BINARY = (".py", ".json", ".fuzzy"), (".safetensors",)


@functools.cache
def this_build() -> str:
    """Python's version and a hash of the code and weights, as they were when first asked."""
    digest = hashlib.sha256()
    files = {path.relative_to(_PACKAGE).as_posix(): path for path in _PACKAGE.rglob("[!.]*")}
    for name, path in sorted(files.items()):
        if path.suffix in _TEXT:  # Git may check these out with Windows line ends
            digest.update(name.encode() + path.read_bytes().replace(b"\r\n", b"\n"))
        elif path.suffix in _BINARY:
            digest.update(name.encode() + path.read_bytes())
    return f"{digest.hexdigest()[:12]} on Python {sys.version_info[0]}.{sys.version_info[1]}"
