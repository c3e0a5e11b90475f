"""`fourbet export`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from fourbet.bridges.course.export import EXPORT, write_submission
from fourbet.cli.options import JsonOption
from fourbet.cli.output import notices, print_json, results
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules, require_holdem
from fourbet.solver.blueprint import load_blueprint
from fourbet.storage import require_apart, require_writable


def export(
    *,
    rules: str | None = None,
    out: Path | None = None,
    blueprint: Path | None = None,
    adapt: bool = True,
    group: Annotated[int | None, Parameter(validator=validators.Number(gte=0))] = None,
    report: Path | None = None,
    json: JsonOption = False,
) -> None:
    """Write the agent as a submission for the course.

    Parameters
    ----------
    rules
        The course's engine: nus or umass.
    out
        The zip, or a folder for it. By default submission.zip, or PokerN.zip for a group.
    blueprint
        A blueprint that you trained, in place of the shipped one.
    adapt
        Learn the opponent in play. Some courses forbid that.
    group
        Your group's number N, to write GroupNPlayer.py.
    report
        A report to put in the zip.
    """
    if rules not in ("nus", "umass"):
        raise MalformedError("An export is for a course's engine. Give --rules nus or umass.")
    if out is None or out.is_dir():
        out = (out or Path()) / ("submission.zip" if group is None else f"Poker{group}.zip")
        require_writable(out, EXPORT)  # it may be the team's own work
    if out.suffix.lower() != ".zip":
        raise MalformedError(f"A submission is a zip. Give an --out that ends in .zip, not {out}.")
    require_apart(out, filter(None, (report, blueprint)))
    trained = load_blueprint(require_holdem(Rules.named(rules)), blueprint)
    files = write_submission(out, trained, adapt=adapt, group=group, report=report)
    if group is not None and report is None:
        notices.print("The zip holds no report. Add one with --report.")
    size = out.stat().st_size
    if json:
        print_json({"file": str(out), "rules": rules, "bytes": size, "holds": files})
    else:
        results.print(f"Wrote {out} ({size / 1e6:.1f} MB): {', '.join(files)}.", soft_wrap=True)
