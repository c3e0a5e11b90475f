"""What players call the seats."""

import re

from fourbet.errors import MalformedError
from fourbet.game.betting import button
from fourbet.game.rules import Rules

_EARLY = (
    *("under the gun", "under the gun +1", "under the gun +2"),
    *("middle position", "middle position +1", "middle position +2"),
)
_LATE = ("lojack", "hijack", "cutoff")
_SHORT = {
    **{"small blind": "SB", "big blind": "BB", "under the gun": "UTG", "middle position": "MP"},
    **{"lojack": "LJ", "hijack": "HJ", "cutoff": "CO", "button": "BTN"},
}


def position_names(rules: Rules, seats: int) -> tuple[str, ...]:
    """By seat, counted from the small blind. Heads-up, one of the blinds is the button too."""
    names = ["small blind", "big blind"]
    if seats == 2:
        names[button(rules, seats)] += " and button"
        return tuple(names)
    between = seats - 3  # the seats after the big blind and before the button
    late = min(max(between - 1, 0), len(_LATE))
    return (*names, *_EARLY[: between - late], *_LATE[len(_LATE) - late :], "button")


def short_position_names(rules: Rules, seats: int) -> tuple[str, ...]:
    """The same as trackers abbreviate them, such as BTN and UTG+1."""
    parts = (
        name.removesuffix(" and button").partition(" +") for name in position_names(rules, seats)
    )
    return tuple(_SHORT[name] + plus.strip() + count for name, plus, count in parts)


def parse_position(typed: str, rules: Rules, seats: int) -> int:
    """The seat with that name, in full or abbreviated."""

    def plain(name: str) -> str:
        return re.sub(r"[\s_-]", "", name.casefold())

    short = short_position_names(rules, seats)
    known = {"btn": button(rules, seats), "button": button(rules, seats)}
    for seat, name in enumerate(position_names(rules, seats)):
        known |= dict.fromkeys(map(plain, (name, name.partition(" and ")[0], short[seat])), seat)
    if plain(typed) not in known:
        raise MalformedError(
            f"A table of {seats} has no position {typed!r}. Choose from {', '.join(short)}."
        )
    return known[plain(typed)]
