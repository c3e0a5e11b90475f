"""What the commands that seat bots share: their options, and reports of faults."""

import dataclasses
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from fourbet.arena.tally import Tally
from fourbet.cli.options import POSITIVE
from fourbet.cli.output import counted, notices
from fourbet.game.rules import Rules

GameHandsOption = Annotated[
    int | None,
    Parameter(
        help="Hands in a game; bots start each with no memory. By default, up to 1,000.",
        validator=POSITIVE,
    ),
]
StackOption = Annotated[
    int | None,
    Parameter(
        help="Chips at the start of a game, which carry over. By default stacks are deep.",
        validator=POSITIVE,
    ),
]
RawOption = Annotated[
    bool, Parameter(negative=(), help="Independent deals, and no variance reduction.")
]
TimeLimitOption = Annotated[
    float | None,
    Parameter(help="Seconds for an action, in place of the rules' own.", validator=POSITIVE),
]
LogOption = Annotated[
    Path | None, Parameter(help="Write the hands to this file: .phhs for PHH, .log for ACPC.")
]


def with_time_limit(rules: Rules, seconds: float | None) -> Rules:
    return rules if seconds is None else dataclasses.replace(rules, time_limit=seconds)


def report_faults(name: str, tally: Tally) -> None:
    if tally.faults:
        counts = f"{counted(tally.timeouts, 'time-out')} and {counted(tally.errors, 'error')}"
        first = tally.faults[0]
        notices.print(f"{name} had {counts}. The first, {first.where}:", style="yellow")
        notices.print(first.detail)
