"""`fourbet pack`"""

import re
from pathlib import Path

from fourbet.bots.catalog import recipe_for, split_class
from fourbet.bridges.course.feedback import word_finding
from fourbet.bridges.course.pack import Packed, pack_hand_in
from fourbet.cli.options import JsonOption, PythonOption, SeedOption, choose_seed, read_rules
from fourbet.cli.output import counted, print_json, results
from fourbet.errors import MalformedError
from fourbet.storage import require_apart

_MAX_LISTED = 12


def pack(
    bot: str,
    report: Path | None = None,
    /,
    *,
    group: str | None = None,
    out: Path | None = None,
    rules: str = "nus",
    python: PythonOption = None,
    seed: SeedOption = None,
    json: JsonOption = False,
) -> None:
    """Zip your own bot and report as the course takes them, and check the zip.

    Parameters
    ----------
    bot
        Your course bot: a folder, or a file, which brings the neighbours that it names.
    report
        Your report, as a PDF.
    group
        Your team's number N, as the course writes it, for the handout's PokerN.zip: the report
        and the zipped code. Without it, the zip holds the folder submission/.
    out
        The zip, or a folder for it. By default submission.zip, or PokerN.zip for a group.
    rules
        The rule set under which the bot is drilled: nus, umass or handout.
    """
    if group is not None and not re.fullmatch(r"[0-9]{1,6}", group):
        raise MalformedError(f"--group takes your team's number, such as 7 or 07, not {group!r}.")
    if group and not report:
        raise MalformedError("A group hands in its report too. Name the PDF after the bot.")
    if report and report.suffix.lower() != ".pdf":
        raise MalformedError(f"The report is a PDF, and {report} is not. fourbet report makes one.")
    if out is None or out.is_dir():
        out = (out or Path()) / (f"Poker{group}.zip" if group else "submission.zip")
    if out.suffix.lower() != ".zip":
        raise MalformedError(f"A hand-in is a zip. Give an --out that ends in .zip, not {out}.")
    require_apart(out, [split_class(bot)[0]])
    recipe, played = recipe_for(bot, python), read_rules(rules)
    packed = pack_hand_in(recipe, report, out, group, played, python, choose_seed(seed))
    if json:
        held = {"file": str(out), "bytes": out.stat().st_size, "holds": packed.files}
        found = {"breaches": packed.breaches, "findings": [f._asdict() for f in packed.faults]}
        print_json({**held, "entry": packed.entry.name, "pages": packed.pages, **found})
    else:
        _show(packed, out)


def _show(packed: Packed, out: Path) -> None:
    listed, rest = packed.files[:_MAX_LISTED], packed.files[_MAX_LISTED:]
    lines = [
        f"Wrote {out} ({out.stat().st_size / 1e6:.2f} MB): {', '.join(listed)}"
        + (f" and {len(rest):,} more." if rest else "."),
        f"From the zip, the bot is {packed.entry}.",
    ]
    if packed.pages:
        lines.append(f"The report has {counted(packed.pages, 'page')}.")
    troubles = [f"- {breach}" for breach in packed.breaches]
    troubles += [word_finding(fault).text for fault in packed.faults]
    lines.append("\nMend these before you hand it in:" if troubles else "\nNo faults found.")
    results.print("\n".join([*lines, *troubles]), soft_wrap=True)
