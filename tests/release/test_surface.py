"""A program written against a release keeps working: its names, examples, options and routes."""

import doctest
import json
import pkgutil
import re
import shlex
from pathlib import Path

import pytest
from release import surface

from fourbet.cli.app import build_app

RELEASES = sorted(path.parent for path in Path(__file__).parents[1].glob("data/released/*/*.md"))
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def recorded(release, part):
    return json.loads((release / "surface.json").read_text("utf-8"))[part]


def pages_with_examples():
    for release in RELEASES:
        for page in re.split(r"(?m)^# ", (release / "manual.md").read_text("utf-8")):
            if examples := "".join(re.findall(r"(?ms)^```python\n(.*?)^```", page)):
                yield pytest.param(examples, id=f"{release.name}-{page.split()[0]}")


@pytest.mark.parametrize("examples", list(pages_with_examples()))
def test_the_examples_of_its_manual_print_what_they_did(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(examples, {"__name__": "__main__"}, "page", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert tried and not failed


@each_release
def test_its_names_take_the_same_arguments_at_the_same_paths(release):
    found = {
        name: surface.breaks(old, surface.describe(pkgutil.resolve_name(name)))
        for name, old in recorded(release, "names").items()
    }
    assert {name: faults for name, faults in found.items() if faults} == {}


@each_release
def test_what_its_functions_return_keeps_its_fields_and_methods(release, tmp_path):
    values = surface.values(tmp_path)
    found = {
        way: surface.breaks(old, surface.describe_value(values[way]))
        for way, old in recorded(release, "values").items()
    }
    assert {way: faults for way, faults in found.items() if faults} == {}


@each_release
def test_its_commands_keep_their_options(release):
    options = surface.options()
    for command, old in recorded(release, "options").items():
        assert set(old) <= set(options[command]), command
    commands = re.findall(r"(?m)^fourbet (.*)", (release / "manual.md").read_text("utf-8"))
    assert len(commands) > 40
    for command in commands:
        build_app().parse_args(shlex.split(command), exit_on_error=False, print_error=False)


@each_release
def test_its_routes_are_still_served(release, tmp_path):
    assert set(recorded(release, "routes")) <= set(surface.routes(tmp_path))


@pytest.mark.parametrize(
    ("new", "faults"),
    [
        ({"run": "a b= d= *c= *e=", "added": None}, []),
        ({}, ["lost run"]),
        ({"run": "a b="}, ["run() lost c"]),
        ({"run": "a b *c="}, ["run() needs b"]),
        ({"run": "a *b= *c="}, ["run() has its parameters in another order"]),
    ],
)
def test_a_break_is_told_from_an_addition(new, faults):
    assert surface.breaks({"run": "a b= *c="}, new) == faults
