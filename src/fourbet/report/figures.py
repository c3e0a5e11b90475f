"""Figures saved to a file. They need the extra `reports`, and no display."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fourbet.errors import MalformedError
from fourbet.extras import needs_extra
from fourbet.storage import Kind, replacing, require_writable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PLOT = Kind("plot", rb"Matplotlib v")

_KINDS = (".png", ".svg", ".pdf")


def check_plot(path: Path) -> None:
    """Refuse a plot that cannot be made, before the work that it would show."""
    if path.suffix.lower() not in _KINDS or path.is_dir():
        raise MalformedError(f"Cannot draw in {path}. Name a .png, .svg or .pdf file.")
    require_writable(path, PLOT)
    with needs_extra("reports", "A plot"):
        import matplotlib  # noqa: F401


@contextmanager
def drawing(
    path: Path, size: tuple[float, float] = (8, 4.5), style: Any = None
) -> Iterator["Figure"]:
    """Yield a figure of `size` inches, which is saved when the block ends."""
    check_plot(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(style):
        figure = Figure(figsize=size, dpi=150, layout="constrained")
        yield figure
        with replacing(path, PLOT) as draft:
            figure.savefig(draft, format=path.suffix[1:].lower())
