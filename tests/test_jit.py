import errno
import logging
import os
import tempfile
from pathlib import Path

import pytest

from fourbet import jit
from fourbet.jit import cache


@pytest.fixture
def folder_of(monkeypatch):
    """Where the kernels of a module would be cached, given the sources of a small package."""

    def folder(**sources):
        monkeypatch.setattr(cache, "_source", lambda module: sources[module.partition(".")[2]])
        return cache.cache_folder.__wrapped__("fourbet.kernel")

    return folder


def test_an_edit_to_a_callee_in_another_file_moves_the_cache(folder_of):
    sources = {
        "kernel": "from fourbet.helper import step",
        "helper": "from fourbet.sizes import SIZE\nfrom fourbet.kernel import cycle",
        "sizes": "SIZE = 1",
    }
    assert folder_of(**sources) == folder_of(**sources, unrelated="")
    assert folder_of(**sources) != folder_of(**{**sources, "sizes": "SIZE = 2"})


def test_an_unwritable_cache_falls_back_to_a_temporary_one(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FOURBET_CACHE", str(tmp_path / "file" / "cache"))
    assert cache._cache_root.__wrapped__().is_dir()


def fail(error):
    def failing(*_, **__):
        raise error

    return failing


def test_no_home_folder_is_needed(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", fail(RuntimeError("Could not determine home directory.")))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("FOURBET_CACHE", str(tmp_path))
    assert cache._cache_root.__wrapped__() == tmp_path
    monkeypatch.delenv("FOURBET_CACHE")
    assert cache._cache_root.__wrapped__().is_dir()
    monkeypatch.setattr(tempfile, "mkdtemp", fail(OSError(errno.ENOSPC, "No space left")))
    assert not cache._cache_root.__wrapped__().is_dir()


def double(number):
    return 2 * number


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    """Call a kernel as a new process would, and say whether it had to be compiled."""
    monkeypatch.setattr(cache, "cache_folder", lambda module: tmp_path)

    def call():
        kernel = jit.kernel(double)
        assert kernel(21) == 42
        return kernel.stats.cache_misses.total()

    return call


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_heals(compilations, tmp_path, suffix):
    assert (compilations(), compilations()) == (1, 0)
    (file,) = tmp_path.glob(f"*.{suffix}")
    whole = file.read_bytes()
    half = len(whole) // 2
    for damaged in (b"", whole[:half], whole[:half] + bytes(64) + whole[half + 64 :]):
        file.write_bytes(damaged)
        assert (compilations(), compilations()) == (1, 0)


def test_a_full_disk_costs_only_the_compiling(compilations, monkeypatch, caplog):
    monkeypatch.setattr(os, "replace", fail(OSError(errno.ENOSPC, "No space left")))
    with caplog.at_level(logging.INFO, "fourbet"):
        assert (compilations(), compilations()) == (1, 1)
    assert caplog.text.count("Cannot keep compiled code (No space left)") == 1
