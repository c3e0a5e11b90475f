"""Pack a student's own bot and report as the course takes them, and try the zip before it stays."""

import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from fourbet.arena.games import introduce
from fourbet.bots.catalog import recipe_for
from fourbet.bots.hosting.entry import Entry
from fourbet.bots.hosting.faults import LoadError
from fourbet.bots.recipe import Recipe
from fourbet.bridges.course.checkup import Finding, examine
from fourbet.bridges.course.export import EXPORT, read_report, zipped
from fourbet.bridges.course.handin import inspect_hand_in
from fourbet.bridges.course.layout import COURSE_FOLDER
from fourbet.bridges.course.submission import Interpreters, Submission
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules
from fourbet.storage import Kind, replacing, require_writable

_ZIP_COMMENT = b"Packed by fourbet"
HAND_IN = Kind("hand-in", _ZIP_COMMENT + rb"\Z")
_CODE_ZIP = "code.zip"


class Packed(NamedTuple):
    files: list[str]
    entry: Entry
    pages: int | None
    breaches: list[str]  # of the hand-in rules
    faults: list[Finding]


def pack_hand_in(
    bot: Recipe,
    report: Path | None,
    out: Path,
    group: str | None,
    rules: Rules,
    python: Interpreters,
    seed: int,
) -> Packed:
    """A group gets the handout's form: the report beside the zipped code. Otherwise it is one zip.

    Nothing is written unless the same bot loads from the zip, and the report can be read.
    """
    if not isinstance(bot.factory, Submission):
        raise MalformedError(
            f"{bot.name} is not a course bot, with a declare_action(). fourbet starter writes one."
        )
    if bot.options:
        raise MalformedError(
            "The course cannot read a tuned file. Copy its values into your bot's PARAMETERS as "
            "the defaults, and pack the bot."
        )
    require_writable(out, HAND_IN)
    wanted = f"Group{group}Player.py" if group else "custom_player.py"
    beside = {report.name: read_report(report)} if report else {}
    code, file = _laid_out(bot.factory, wanted, set(beside.values()), in_folder=not group)
    archive = zipped(beside | ({_CODE_ZIP: zipped(code, b"")} if group else code), _ZIP_COMMENT)
    inner = f"{_CODE_ZIP}/" if group else ""
    with replacing(out, HAND_IN) as draft:
        draft.write_bytes(archive)
        judged = inspect_hand_in(draft)
        if report and judged.pages is None:
            raise MalformedError(f"{report} cannot be read as a PDF. Make it again.")
        packed, entry = _loaded(bot, draft, inner + file, rules, python)
        faults = examine(packed, rules, 0, seed).faults
    # Only the handout's form has rules for the zip's name, and needs a report.
    breaches = [each for each in judged.breaches if group or each.startswith(tuple(beside))]
    if PurePosixPath(file).name != wanted:
        breaches.append(f"The bot's file is not called {wanted}. Rename it, and its imports.")
    files = [*beside, *(inner + name for name in code)]
    return Packed(files, entry, judged.pages if report else None, breaches, faults)


def _laid_out(
    bot: Submission, wanted: str, reports: set[bytes], *, in_folder: bool
) -> tuple[dict[str, bytes], str]:
    """The files by their paths in the zip, and the bot's file, renamed if no code names it."""
    files = {
        PurePosixPath(name): content
        for name, content in bot.bundle.files.items()
        if content not in reports and not _is_earlier_hand_in(content)
    }
    sources = b"\n".join(content for path, content in files.items() if path.suffix == ".py")

    def is_named(word: str) -> bool:
        return bool(re.search(rb"\b%s\b" % re.escape(word.encode(errors="replace")), sources))

    entry = PurePosixPath(bot.file)
    if entry.with_name(wanted) not in files and not is_named(entry.stem):
        files[entry.with_name(wanted)] = files.pop(entry)
        entry = entry.with_name(wanted)
    home = bot.bundle.home.name if bot.bundle.home else ""
    if in_folder:
        folder = "" if entry.parent.name == COURSE_FOLDER else COURSE_FOLDER
    else:
        folder = home if home and is_named(home) else ""
    return {str(folder / path): content for path, content in files.items()}, str(folder / entry)


def _is_earlier_hand_in(content: bytes) -> bool:
    signatures = (HAND_IN.signature, EXPORT.signature)
    return content.startswith(b"PK") and any(re.search(s, content[-64:]) for s in signatures if s)


def _loaded(
    own: Recipe, archive: Path, file: str, rules: Rules, python: Interpreters
) -> tuple[Recipe, Entry]:
    """The bot that the course would find in the zip, if that is `own`, from `file`."""
    try:
        packed = recipe_for(archive, python)
        entry = introduce(packed, rules)
    except LoadError as error:
        cause = error.cause.replace(str(archive), archive.name)
        raise MalformedError(
            f"Nothing was written: from the zip, the bot cannot start. {cause}"
        ) from error
    assert entry and isinstance(own.factory, Submission)
    if entry.file != file or own.factory.class_name not in (None, entry.class_name):
        raise MalformedError(
            f"Nothing was written: from the zip, {entry.name} would play. "
            "Keep only your own bot, and have setup_ai() return it."
        )
    return packed, entry
