"""Keep compiled kernels on disk. Whatever is wrong with the cache costs only a recompilation."""

import atexit
import functools
import hashlib
import logging
import os
import pickle
import re
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, event

_SOURCE_ROOT = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(r"^from (fourbet\.[\w.]+) import", re.MULTILINE)
_NEVER_IN_KERNELS = re.compile(r"fourbet\.(errors|extras|jit\.cache|storage|text|workers)\b")

_log = logging.getLogger("fourbet")


@functools.cache
def cache_folder(module: str) -> Path:
    """Where to keep what `module` computes, named after its source and all that it imports.

    Numba's own check misses edits to callees and constants in other files.
    """
    digest = hashlib.sha256(numba.__version__.encode())
    pending, seen = [module], {module}
    while pending:
        source = _source(pending.pop())
        digest.update(source.encode())
        imported = sorted(set(_OWN_IMPORT.findall(source)) - seen)
        seen.update(imported)
        pending += (name for name in imported if not _NEVER_IN_KERNELS.match(name))
    return _cache_root() / digest.hexdigest()[:16]


@functools.cache
def _source(module: str) -> str:
    path = _SOURCE_ROOT.joinpath(*module.split("."))
    package = path / "__init__.py"
    return (package if package.exists() else path.with_suffix(".py")).read_text("utf-8")


@functools.cache
def _cache_root() -> Path:
    """The user's cache; without one, a folder that lasts as long as this process."""
    with suppress(OSError, RuntimeError):  # a RuntimeError means that there is no home folder
        root = Path(os.environ.get("FOURBET_CACHE") or _user_caches() / "fourbet")
        root.mkdir(parents=True, exist_ok=True)
        if os.access(root, os.W_OK):
            return root
    try:
        root = Path(tempfile.mkdtemp(prefix="fourbet-"))
    except OSError:
        return Path(__file__)  # no folder can be made inside a file, so nothing is kept
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


def _user_caches() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._function, self._py_file = function, file

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(cache_folder(self._function.__module__))

    def get_source_stamp(self) -> str:
        return ""  # the folder's name is the stamp

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


class _Serializer(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Machine code is stored with a checksum, since running damaged code would crash.

    It is stored with its signature too: two processes that compile at once may pick one file name.
    """

    def save(self, key: Any, data: Any) -> None:
        packed = self._dump((key, data))
        super().save(key, (hashlib.sha256(packed).digest(), packed))

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # a damaged pickle can raise anything
            checksum, packed = super().load(key)
            if checksum == hashlib.sha256(packed).digest():
                stored_key, data = pickle.loads(packed)
                return data if stored_key == key else None
        return None

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:
            return {}


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """One kernel's compiled code, in its module's `cache_folder`."""

    _impl_class = _Serializer

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, "")

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError as error:
            _say_once(
                f"Cannot keep compiled code ({error.strerror}), so the next run compiles again. "
                "Set FOURBET_CACHE to a folder with room."
            )


@functools.cache
def _say_once(notice: str) -> None:
    _log.info(notice)


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"].py_func.__module__.startswith("fourbet."):
            _say_once("Compiling for this machine. This happens only once.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
