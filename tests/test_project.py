"""The lock, the set-up script and the cost of starting."""

import importlib.util
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    "machine", [("linux", "x86_64"), ("darwin", "x86_64"), ("darwin", "arm64"), ("win32", "AMD64")]
)
def test_the_lock_satisfies_every_requirement(machine):
    def applying(lines):
        platform = dict(zip(("sys_platform", "platform_machine"), machine, strict=True))
        listed = map(Requirement, lines)
        return [each for each in listed if not each.marker or each.marker.evaluate(platform)]

    config = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    lists = config["project"]["optional-dependencies"] | config["dependency-groups"]
    lines = (ROOT / "requirements.lock").read_text("utf-8").splitlines()
    locked = applying(line for line in lines if not line.startswith("#"))
    pins = [(pin.name, str(pin.specifier).removeprefix("==")) for pin in locked]
    for needed in applying(sum(lists.values(), config["project"]["dependencies"])):
        if needed.name == "fourbet":
            assert needed.extras == set(config["project"]["optional-dependencies"]) - {"all"}
            continue
        versions = [version for name, version in pins if name == canonicalize_name(needed.name)]
        assert len(versions) == 1 and needed.specifier.contains(versions[0]), needed


@pytest.fixture
def script():
    spec = importlib.util.spec_from_file_location("run", ROOT / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_the_script_installs_only_what_is_missing(script, tmp_path):
    script.VENV, script.LOCK, script.PYTHON = tmp_path, tmp_path / "lock", Path(sys.executable)
    script.has_pip = lambda: True
    installs = []
    script.install = lambda *wanted: installs.append(wanted)
    script.LOCK.write_text("first")
    for command in ("match", "match", "match --plot x.png", "tune", "test", "match", "lint"):
        script.set_up(script.level_for(command.split()))
    script.LOCK.write_text("second")
    script.set_up(script.level_for([]))
    assert installs == [("course", []), ("all", []), ("all", ["dev"]), ("course", [])]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "fourbet", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "fourbet.cli.app" in imported
    assert not imported & {"numpy", "numba"}
