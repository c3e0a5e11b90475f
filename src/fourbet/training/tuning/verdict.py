"""Whether a run learned anything: its result plays its start, on deals that chose nothing."""

from typing import Literal, NamedTuple

from fourbet.bots.parameters import Values
from fourbet.training.tuning.curve import gain_of
from fourbet.training.tuning.method import Method, Play


class Verdict(NamedTuple):
    """What the result won from the starting values. `ci95` is None if there is no interval."""

    outcome: Literal["better", "undecided", "worse", "unchanged"]
    mbb_per_hand: float
    ci95: float | None
    hands: int


def judge(result: Values, method: Method, play: Play, hands: int, seed: int) -> Verdict:
    """`better` and `worse` need the whole 95% interval on their side of zero."""
    if result == method.task.start:
        return Verdict("unchanged", 0.0, 0.0, 0)
    gain, ci95, hands = gain_of(result, method, play, hands, seed)
    if ci95 is None or abs(gain) <= ci95:
        return Verdict("undecided", gain, ci95, hands)
    return Verdict("better" if gain > 0 else "worse", gain, ci95, hands)
