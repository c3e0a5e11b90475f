"""Put a checkup into words, for `check` and for the feedback that a tournament gives each team."""

import textwrap
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from fourbet.arena.pairings import key_of
from fourbet.bots.recipe import Recipe
from fourbet.bridges.course.checkup import Checkup, Finding, examine
from fourbet.game.rules import Rules
from fourbet.storage import Format
from fourbet.workers import Progress, Workers

CHECKUP = Format("checkup", 1, is_cache=True)


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False


def word_checkup(found: Checkup) -> Iterator[Paragraph]:
    yield Paragraph("\nFaults" if found.faults else "\nNo faults found.", True)
    yield from map(word_finding, found.faults)
    if not found.is_complete:
        yield Paragraph("\nThe check stopped early. Mend that, and run it again.")
    elif found.leaks:
        yield Paragraph("\nWhere it loses most to the blueprint", True)
    elif found.met_blueprint:
        yield Paragraph(
            "\nNo kind of spot loses clearly to the blueprint. More hands may find one."
        )
    yield from map(word_finding, found.leaks)


def word_finding(finding: Finding) -> Paragraph:
    example = finding.example and f"Example: {finding.example}."
    details = textwrap.indent("\n".join(filter(None, (example, finding.detail))), "  ")
    return Paragraph(f"- {finding.summary}\n{details}".rstrip())


def examine_all(
    bots: Sequence[Recipe],
    rules: Rules,
    hands: int,
    seed: int,
    folder: Path,
    workers: Workers,
    progress: Progress,
) -> dict[str, Checkup]:
    """Each bot's checkup, by name. Those that `folder` holds are not played again."""
    paths = {
        bot.name: folder / f"{key_of(bot, rules, hands, seed, version('fourbet'))}.json"
        for bot in bots
    }
    found = {name: _load(path) for name, path in paths.items() if path.exists()}
    waiting = [bot for bot in bots if bot.name not in found]
    jobs = ((bot, rules, hands, seed) for bot in waiting)
    for bot, checkup in zip(waiting, workers.map(_examine, jobs), strict=True):
        found[bot.name] = checkup
        progress(len(found), len(bots))
        if checkup.hands:  # a bot that did not load is tried again
            CHECKUP.save_json(paths[bot.name], checkup._asdict())
    return found


def _examine(job: tuple[Recipe, Rules, int, int]) -> Checkup:
    return examine(*job)


def _load(path: Path) -> Checkup:
    content = CHECKUP.load_json(path)
    for key in ("faults", "leaks"):
        content[key] = [Finding(*each) for each in content[key]]
    return Checkup(**content)
