"""Results go to standard output, progress to standard error."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from fourbet.text import format_csv as format_csv
from fourbet.text import printable

if TYPE_CHECKING:  # every command prints, but not every one needs workers
    from fourbet.workers import Progress


class _PlainConsole(Console):
    """Names and faults come from users' files, so no string is read as markup or control codes."""

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(printable(text, keep="\n\t"), **options)

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


results = _PlainConsole(markup=False, highlight=False, emoji=False)
notices = _PlainConsole(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)


def print_json(result: Mapping[str, Any]) -> None:
    print(format_json(result))


def format_json(result: Mapping[str, Any]) -> str:
    return json.dumps(result, indent=2, allow_nan=False)


@contextmanager
def progress_bar(label: str) -> Iterator["Progress"]:
    """Yield a function that takes the work done and the total. Only a terminal shows the bar."""
    columns = (*progress.Progress.get_default_columns(), progress.TimeElapsedColumn())
    with progress.Progress(
        *columns, console=notices, transient=True, disable=not notices.is_terminal
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def new_table(label: str, *figures: str) -> Table:
    """A column of names, then columns of figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(label, overflow="fold")
    for figure in figures:
        table.add_column(figure, justify="right", no_wrap=True)
    return table


def signed(number: float) -> str:
    return f"{round(number):+,}" if round(number) else "0"


def plus_minus(half_width: float) -> str:
    return f"± {half_width:,.0f}" if math.isfinite(half_width) else "± ∞"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
