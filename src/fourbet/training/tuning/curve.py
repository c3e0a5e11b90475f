"""The learning curve: what the best configuration so far wins from the starting one."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from fourbet.bots.parameters import Values
from fourbet.storage import Kind, write_text
from fourbet.text import format_csv
from fourbet.training.tuning.method import Method, Play, Trial

CURVE_TABLE = Kind("learning curve", rb"\A(?:\xef\xbb\xbf)?round[,;]hands[,;]")
CURVE_SHARE = 0.15  # of a round's hands, played on top of them to measure it


class CurvePoint(NamedTuple):
    round: int
    hands: int  # spent on learning so far
    mbb_per_hand: float
    ci95: float | None
    parameters: Values


def gain_of(
    best: Values, method: Method, play: Play, min_hands: float, seed: int
) -> tuple[float, float | None, int]:
    """What `best` wins at a table of the starting configuration, the 95% interval and the hands."""
    task, seats = method.task, method.seats
    hands = seats * max(math.ceil(min_hands / seats), 2)
    ((result, *_),) = play([Trial((best, *[task.start] * (seats - 1)), hands, seed)])
    return result.mbb_per_hand, result.ci95 if math.isfinite(result.ci95) else None, hands


def write_curve(path: Path, names: Sequence[str], curve: Iterable[CurvePoint]) -> None:
    rows = ([*point[:-1], *map(point.parameters.get, names)] for point in curve)
    write_text(path, CURVE_TABLE, format_csv([[*CurvePoint._fields[:-1], *names], *rows]))
