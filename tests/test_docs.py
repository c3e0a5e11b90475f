"""Every Python example in the README and the manual runs, and prints what it shows."""

import doctest
import re
import runpy
import shlex
from pathlib import Path

import pytest

from fourbet.cli.app import build_app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def named(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@named([page for page in PAGES if ">>>" in page.read_text("utf-8")])
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"(?m)^ *```.*$", "", page.read_text("utf-8"))  # a fence is not output
    examples = doctest.DocTestParser().get_doctest(
        text, {"__name__": "__main__"}, page.name, str(page), 0
    )
    failed, tried = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert tried and not failed


def test_every_command_in_a_code_block_is_one_that_fourbet_takes():
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    commands = re.findall(
        r"(?m)^(?:\$ )?fourbet ((?:train )?[a-z]+\b[^>&|\n]*)", _code_blocks(text)
    )
    assert len(commands) > 40
    for command in commands:
        words = shlex.split(command, comments=True)
        build_app().parse_args(words, exit_on_error=False, print_error=False)


def _code_blocks(text):
    return "\n".join(re.findall(r"(?ms)^```(?:sh|console)\n(.*?)^```", text))


@named(PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)(`+).*?\1", "", page.read_text("utf-8"))
    links = re.findall(r"\]\(([\w./-]+)[#)]", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_reference_is_what_the_docstrings_say():
    reference = runpy.run_path(str(ROOT / "docs" / "reference.py"))
    is_current = reference["PAGE"].read_text("utf-8") == reference["page"]()
    assert is_current, "Run `python docs/reference.py`, and commit docs/reference.md."


def test_the_manuals_game_is_played_saved_and_resumed(tmp_path, monkeypatch, capsys):
    text = (ROOT / "docs" / "python.md").read_text("utf-8")
    (game,) = re.findall(r"(?s)```python\n(from pathlib.*?)```", text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("secrets.randbits", lambda count: 1)

    def prompts(*typed):
        shown, answers = [], iter(typed)
        monkeypatch.setattr("builtins.input", lambda prompt: shown.append(prompt) or next(answers))
        exec(game, {})
        return shown

    first = prompts("shove", *"cccccccc", "q")
    assert first[0] == first[1] and prompts("q") == first[-1:]
    printed = capsys.readouterr().out
    assert "is not an action" in printed and "You: call" in printed and "Chips" in printed
