"""What players call the seats."""

from fourbet.game.betting import button
from fourbet.game.rules import Rules

_EARLY = (
    *("under the gun", "under the gun +1", "under the gun +2"),
    *("middle position", "middle position +1", "middle position +2"),
)
_LATE = ("lojack", "hijack", "cutoff")


def position_names(rules: Rules, seats: int) -> tuple[str, ...]:
    """By seat, counted from the small blind. Heads-up, one of the blinds is the button too."""
    names = ["small blind", "big blind"]
    if seats == 2:
        names[button(rules, seats)] += " and button"
        return tuple(names)
    between = seats - 3  # the seats after the big blind and before the button
    late = min(max(between - 1, 0), len(_LATE))
    return (*names, *_EARLY[: between - late], *_LATE[len(_LATE) - late :], "button")
