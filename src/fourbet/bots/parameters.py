"""Numbers that a bot lets `fourbet tune` learn, and the file that holds the result.

A bot declares them as a class attribute, `PARAMETERS = {name: (default, low, high)}`, and takes
their values as the keyword `parameters`.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from fourbet.errors import MalformedError
from fourbet.storage import Format


def _check_edited(tuned: Mapping[str, Any]) -> None:
    """People try out a value by editing a tuned file."""
    values = tuned["parameters"]
    if not isinstance(tuned["bot"], str) or not isinstance(values, dict):
        raise ValueError("it does not name a bot and its parameters")
    for name, value in values.items():
        if type(value) not in (int, float) or not abs(value) < 1e300:
            raise ValueError(f"the parameter {name} is not a number")


# Holds `bot` (a built-in name, or a path from the file's own folder) and `parameters`.
TUNED = Format("tuned bot", 1, check_edited=_check_edited)

Values = dict[str, float]


class Parameter(NamedTuple):
    default: float
    low: float
    high: float
    meaning: str = ""

    def clip(self, value: float) -> float:
        return min(max(value, self.low), self.high)


Space = dict[str, Parameter]


def read_space(declared: object, bot: str) -> Space:
    """Check the `PARAMETERS` that `bot` declares."""
    if not isinstance(declared, Mapping) or not declared:
        raise MalformedError(
            f"{bot} declares no parameters. Give its class "
            "PARAMETERS = {'name': (default, low, high)}, and a `parameters` keyword."
        )
    for name, entry in declared.items():
        if not isinstance(name, str) or not _is_range(entry):
            raise MalformedError(
                f"{bot} declares the parameter {name!r} as {entry!r}. "
                "Write (default, low, high), with the default from low to high."
            )
    return {name: Parameter(*entry) for name, entry in declared.items()}


def read_styles(declared: object, space: Space, bot: str) -> dict[str, Values]:
    """Check the `STYLES` that `bot` declares: shifts of its parameters, which give characters."""
    if isinstance(declared, Mapping) and all(
        isinstance(shifts, Mapping)
        and all(name in space and isinstance(by, int | float) for name, by in shifts.items())
        for shifts in declared.values()
    ):
        return {style: dict(shifts) for style, shifts in declared.items()}
    raise MalformedError(
        f"Cannot read the STYLES of {bot}. Write {{'timid': {{'name': -10}}}}, "
        "with names from its PARAMETERS."
    )


def filled(space: Space, values: Mapping[str, float] | None = None) -> Values:
    """A value for each parameter, in its range: from `values` if it is there, else the default."""
    values = values or {}
    return {name: entry.clip(values.get(name, entry.default)) for name, entry in space.items()}


def shifted(space: Space, values: Values, shifts: Mapping[str, float]) -> Values:
    """`values` with `shifts` added, as far as the ranges allow."""
    return filled(space, {name: value + shifts.get(name, 0) for name, value in values.items()})


def _is_range(entry: object) -> bool:
    if not isinstance(entry, tuple | list) or len(entry) not in (3, 4):
        return False
    if not all(isinstance(number, int | float) and math.isfinite(number) for number in entry[:3]):
        return False
    default, low, high = entry[:3]
    return bool(low <= default <= high and low < high)
