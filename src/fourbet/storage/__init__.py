"""The files that fourbet writes: the rule for replacing one, and its own stored formats."""

from fourbet.storage.formats import Arrays, Format, Stored
from fourbet.storage.writing import (
    Kind,
    replacing,
    require_apart,
    require_writable,
    set_aside,
    write_text,
)

__all__ = [
    "Arrays",
    "Format",
    "Kind",
    "Stored",
    "replacing",
    "require_apart",
    "require_writable",
    "set_aside",
    "write_text",
]
