"""What a drill is about: a size of table, and perhaps a seat, a street or a leak."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from fourbet.errors import MalformedError
from fourbet.game.actions import PREFLOP, STREETS
from fourbet.game.betting import require_table_size
from fourbet.game.positions import parse_position, position_names
from fourbet.game.rules import RULE_SETS
from fourbet.game.situations import (
    POSTFLOP_STANCES,
    PREFLOP_SITUATIONS,
    Situation,
    occasion_of,
    stance_of,
)
from fourbet.game.view import View

RULES = RULE_SETS["standard"]


class Topic(NamedTuple):
    """A field that is None allows any. Only a leak has a stance and a situation."""

    seats: int
    seat: int | None = None
    street: int | None = None
    stance: str | None = None
    situation: Situation | None = None

    @property
    def leak_key(self) -> str:
        """What `--leak` takes, such as `6:flop:out-of-position:facing-bet`."""
        assert self.street is not None
        parts = [str(self.seats), STREETS[self.street]]
        parts += [self.stance, self.situation.name] if self.stance and self.situation else []
        return ":".join(parts).lower().replace(" ", "-").replace("_", "-")

    @property
    def title(self) -> str:
        parts = [
            "Heads-up" if self.seats == 2 else f"{self.seats} seats",
            None if self.seat is None else position_names(RULES, self.seats)[self.seat],
            None if self.street is None else STREETS[self.street],
            self.stance and self.stance.removesuffix(" heads-up"),
            self.situation and self.situation.value,
        ]
        return ", ".join(filter(None, parts))

    def covers(self, view: View) -> bool:
        return (
            len(view.stacks) == self.seats
            and self.seat in (None, view.seat)
            and self.street in (None, view.street)
            and (not self.situation or occasion_of(view) == (self.stance, self.situation))
        )


def read_topic(
    seats: int | None = None,
    position: str | None = None,
    street: str | None = None,
    leak: str | None = None,
) -> Topic:
    """From the options of `fourbet drill`. The table has six seats unless they say otherwise."""
    if leak:
        if seats or position or street:
            raise MalformedError("A leak has its own table, position and street. Give it alone.")
        return _read_leak(leak)
    seats = 6 if seats is None else seats
    require_table_size(RULES, seats)
    name = street and street.strip().lower().replace("-", "")
    if name and name not in STREETS:
        raise MalformedError(f"There is no street {street!r}. Choose from {', '.join(STREETS)}.")
    seat = parse_position(position, RULES, seats) if position else None
    return Topic(seats, seat, STREETS.index(name) if name else None)


def _leak_topics() -> Iterator[Topic]:
    for seats, street in itertools.product(range(2, RULES.max_seats + 1), range(len(STREETS))):
        yield Topic(seats, None, street)
        preflop = {stance_of(RULES, seats, [], seat, PREFLOP) for seat in range(seats)}
        for stance, situation in itertools.product(
            POSTFLOP_STANCES if street else preflop, Situation
        ):
            if (situation in PREFLOP_SITUATIONS) == (street == PREFLOP):
                yield Topic(seats, None, street, stance, situation)


def _read_leak(key: str) -> Topic:
    for topic in _leak_topics():
        if topic.leak_key == key.strip().lower():
            return topic
    raise MalformedError(f"{key!r} names no leak. Copy one that `fourbet review` prints.")
