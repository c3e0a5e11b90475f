"""What the commands that seat bots share: their options, names, logs and reports of faults."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from fourbet.arena.dealer import PlayedHand
from fourbet.arena.tally import Tally
from fourbet.cli.options import POSITIVE
from fourbet.cli.output import counted, notices
from fourbet.game.rules import Rules
from fourbet.histories.replay import played_hand
from fourbet.histories.writing import open_live_log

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


def distinct(names: Sequence[str]) -> list[str]:
    """Number the repeats: call, call#2."""
    taken: list[str] = []
    for name in names:
        numbered = (f"{name}#{number}" for number in itertools.count(2))
        taken.append(next(each for each in itertools.chain([name], numbered) if each not in taken))
    return taken


@contextmanager
def hand_log(
    path: Path | None, rules: Rules, names: Sequence[str], seed: int
) -> Iterator[Callable[[PlayedHand], None] | None]:
    """Yield a function that writes a hand to `path`, if there is one."""
    if path is None:
        yield None
        return
    numbers = itertools.count()
    with open_live_log(path) as write:
        yield lambda hand: write(
            played_hand(
                rules,
                [names[player] for player in hand.players],
                hand.stacks,
                hand.holes,
                hand.board,
                hand.history,
                number=next(numbers),
                match=f"seed {seed}",
            )
        )


def report_faults(name: str, tally: Tally) -> None:
    if tally.faults:
        counts = f"{counted(tally.timeouts, 'time-out')} and {counted(tally.errors, 'error')}"
        first = tally.faults[0]
        notices.print(f"{name} had {counts}. The first, {first.where}:", style="yellow")
        notices.print(first.detail)
