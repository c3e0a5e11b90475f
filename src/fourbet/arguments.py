"""Checks on the arguments of public functions, so that a wrong one raises a FourbetError."""

import math
import numbers
import os
import secrets
from pathlib import Path

from fourbet.errors import MalformedError

PathLike = str | os.PathLike[str]


def whole_number(name: str, value: object, minimum: int | None = None) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise MalformedError(f"Give {name} as a whole number, not {value!r}.")
    if minimum is not None and int(value) < minimum:
        raise MalformedError(f"Give {name} as {minimum} or more, not {value}.")
    return int(value)


def positive_number(name: str, value: object) -> float:
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Real)
        or not 0 < float(value) < math.inf
    ):
        raise MalformedError(f"Give {name} as a number above 0, not {value!r}.")
    return float(value)


def as_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise MalformedError(f"Give {name} as a path, not {value!r}.")
    return Path(os.path.expanduser(value))  # noqa: PTH111 (Path's raises for an unknown user)


def require_callable(name: str, value: object) -> None:
    """For an optional callback."""
    if value is not None and not callable(value):
        raise MalformedError(f"Give {name} as a function, not {value!r}.")


def choose_seed(seed: object, minimum: int | None = None) -> int:
    """`seed`, or a new one for None."""
    return secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, minimum)
