"""`fourbet train blueprint`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from fourbet.cli.options import (
    POSITIVE,
    JsonOption,
    SchedulerOption,
    SeedOption,
    WorkersOption,
)
from fourbet.cli.output import print_json, progress_bar, results
from fourbet.game.rules import RULE_SETS


def train_blueprint(
    *,
    out: Path = Path("blueprint.safetensors"),
    rules: str | None = None,
    seats: str | None = None,
    preset: Literal["quick", "full"] | None = None,
    iterations: Annotated[int | None, Parameter(validator=POSITIVE)] = None,
    variant: str | None = None,
    seed: SeedOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Train a blueprint by self-play. Run it again to resume.

    Parameters
    ----------
    out
        Where the weights go. The checkpoint and the learning curve are kept beside them.
    rules
        The rule set: standard (the default), handout, nus, umass or an ACPC .game file.
    seats
        2 (the default), a size of table from 3 to 10, or a span of sizes such as 3-10.
    preset
        On two cores, quick (the default) takes about five minutes, and is small enough for
        `export`; full takes an hour, or two for larger tables.
    iterations
        How many to reach in all, in place of the preset's. A finished run can go on. At
        larger tables, an iteration is one traversal.
    """
    from fourbet.api import training
    from fourbet.training.blueprint.run import Run
    from fourbet.training.full_tables.run import TableRun

    with progress_bar("Training") as progress:
        run = training.train_blueprint(
            out,
            rules or None,
            seats=seats,
            preset=preset,
            iterations=iterations,
            variant=variant,
            seed=seed,
            workers=workers or "all",
            scheduler=scheduler,
            progress=progress,
        )
    if json:
        print_json(run)
        return
    seated = min(max(run.get("seats", [2])), 6)
    rival = "blueprint" if run["rules"] in RULE_SETS else "call"
    opponents = rival if seated == 2 else " ".join(["ring"] * (seated - 1))
    checkpoint = Run(out).checkpoint if seated == 2 else TableRun.checkpoint_of(out)
    results.print(
        f"Wrote {out} after {run['iterations']:,} iterations "
        f"({run['core_seconds'] / 60:,.1f} core-minutes, seed {run['seed']}).\n"
        f"Try it: fourbet match {out} {opponents} --rules {rules or run['rules']}\n"
        f"{checkpoint} is needed only to train further.",
        soft_wrap=True,
    )
