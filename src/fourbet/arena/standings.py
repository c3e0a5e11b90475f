"""The ranking of a round robin, in which bots that the evidence cannot tell apart are tied."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fourbet.arena.pairings import Record
from fourbet.storage import Format

STANDINGS = Format("tournament result", 1)


class Score(NamedTuple):
    mean: float
    ci95: float  # infinite where there is no interval

    def to_json(self) -> dict[str, float | None]:
        return {"score": self.mean, "ci95": self.ci95 if math.isfinite(self.ci95) else None}


@dataclass
class Standing:
    name: str
    against: dict[str, Score]
    timeouts: int = 0
    errors: int = 0
    rank: int = 1  # one more than the number of bots that are clearly better
    tied: bool = False

    @property
    def score(self) -> Score:
        """The mean over its opponents."""
        means, widths = zip(*self.against.values(), strict=True)
        return Score(math.fsum(means) / len(means), math.hypot(*widths) / len(widths))

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "rank": self.rank,
            "tied": self.tied,
            **self.score.to_json(),
            "timeouts": self.timeouts,
            "errors": self.errors,
            "against": {name: score.to_json() for name, score in self.against.items()},
        }


def standings(names: Sequence[str], records: Sequence[Record], *, by_chips: bool) -> list[Standing]:
    """In the order of `names`. Scores are chips per game, or else mbb per hand."""
    mean, width = ("chips_per_game", "chips_ci95") if by_chips else ("mbb_per_hand", "ci95")
    table = {name: Standing(name, {}) for name in names}
    for record in records:
        for bot, other in (record["bots"], record["bots"][::-1]):
            row = table[bot["name"]]
            ci95 = math.inf if bot[width] is None else bot[width]
            row.against[other["name"]] = Score(bot[mean], ci95)
            row.timeouts += bot["timeouts"]
            row.errors += bot["errors"]
    _rank(list(table.values()))
    return list(table.values())


def best_first(rows: Sequence[Standing]) -> list[Standing]:
    return sorted(rows, key=lambda row: (row.rank, -row.score.mean))


def _rank(rows: list[Standing]) -> None:
    scores = {row.name: row.score for row in rows}

    def is_clearly_better(first: Standing, second: Standing) -> bool:
        own, other = scores[first.name], scores[second.name]
        # Their own pairing moves both scores, in opposite directions.
        shared = math.sqrt(2) * first.against[second.name].ci95 / len(first.against)
        return own.mean - other.mean > math.hypot(own.ci95, other.ci95, shared)

    for row in rows:
        row.rank = 1 + sum(is_clearly_better(other, row) for other in rows if other is not row)
    ranks = [row.rank for row in rows]
    for row in rows:
        row.tied = ranks.count(row.rank) > 1
