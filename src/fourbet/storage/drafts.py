"""Hidden folders in which files are written, and the clearing of those that a kill left behind.

A draft has a folder to itself because libraries such as safetensors put files of their own beside
it. The writer locks the folder, and the system lifts that lock however the writer ends.
"""

import glob
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

try:
    import fcntl
except ImportError:  # on Windows, holding a file open is lock enough
    fcntl = None  # type: ignore[assignment]

_PREFIX, _SUFFIX = ".fourbet-", ".part"
_LOCK = ".lock"


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """Yield an empty file of the same name and on the same disk as `target`."""
    _clear_abandoned(target)
    folder = Path(tempfile.mkdtemp(_SUFFIX, _PREFIX, target.parent))
    try:
        with (folder / _LOCK).open("wb") as lock:
            with suppress(OSError):  # some network disks have no locks
                _lock(lock)
            (draft := folder / target.name).touch()
            yield draft
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _clear_abandoned(target: Path) -> None:
    for folder in target.parent.glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(OSError):
            # A folder that holds no draft yet may be about to be locked.
            if any(file.name != _LOCK for file in folder.iterdir()):
                with (folder / _LOCK).open("rb+") as lock:
                    _lock(lock)
                (folder / _LOCK).unlink()
                shutil.rmtree(folder)
    # Release 0.1.0 left its drafts as files.
    for file in target.parent.glob(f".{glob.escape(target.name)}.{'[0-9a-f]' * 8}{_SUFFIX}"):
        with suppress(OSError):
            file.unlink()


def _lock(file: IO[bytes]) -> None:
    if sys.platform != "win32" and fcntl:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
