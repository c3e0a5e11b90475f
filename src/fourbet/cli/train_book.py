"""`fourbet train book`."""

from pathlib import Path
from typing import Literal

from fourbet.cli.options import JsonOption, SchedulerOption, SeedOption, WorkersOption
from fourbet.cli.output import print_json, progress_bar, results


def train_book(
    *,
    out: Path = Path("book"),
    rules: str | None = None,
    preset: Literal["quick", "full"] | None = None,
    flops: int | None = None,
    seed: SeedOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Learn the play before the flop, and then solve every flop. Run it again to resume.

    Parameters
    ----------
    out
        The folder for the book.
    rules
        The rule set: standard (the default), handout, nus, umass or an ACPC .game file.
    preset
        Under standard, full takes about fifteen core-hours. The default, quick, is far coarser.
    flops
        Stop when the book has this many of the 1,755. A blueprint plays the others.
    """
    from fourbet.api import book

    with progress_bar("Training") as progress:
        run = book.train_book(
            out,
            rules or None,
            preset=preset,
            flops=flops,
            seed=seed,
            workers=workers or "all",
            scheduler=scheduler,
            progress=progress,
        )
    if json:
        print_json(run)
        return
    results.print(
        f"{out} has {run['flops']:,} of the 1,755 flops "
        f"({run['core_seconds'] / 60:,.1f} core-minutes, seed {run['seed']}).\n"
        f"Try it: fourbet match {out} blueprint --rules {rules or run['rules']}",
        soft_wrap=True,
    )
