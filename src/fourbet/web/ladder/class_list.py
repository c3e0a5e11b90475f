"""Read the teams' names from a class list: pasted lines, or the CSV that a spreadsheet saves."""

import csv
import io
import re
from typing import NamedTuple

from fourbet.errors import MalformedError
from fourbet.text import decode
from fourbet.web.ladder.teams import folded, team_name

MAX_TEAMS = 1000
_DELIMITERS = "\t;,|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls files begin
_TITLE_ROWS = 20  # that may stand above the headings
# The best first: a list with a row for each student has a column of teams, and one of names.
_HEADINGS = [
    re.compile(pattern)
    for pattern in (
        r"(team|group)s? ?names?",
        r"(project )?(team|group)s?",
        r"(team|group) ?(id|no|number)",
        r"names?",
    )
]
_HOW_TO_MARK = "Put the heading Team above the teams' names, or paste that column alone."


class _Row(NamedTuple):
    line: int
    cells: list[str]


def team_names(content: bytes) -> list[str]:
    """Each team once, in the list's order, though it may have a row for each of its students."""
    if content.startswith(_WORKBOOKS):
        raise MalformedError("The class list is a workbook. Save it as CSV, or paste its cells.")
    try:
        text = decode(content)
    except MalformedError as error:
        raise MalformedError(f"Cannot read the class list: {error}. Save it as CSV.") from None
    readings = [_rows(text, delimiter) for delimiter in _DELIMITERS]
    names: dict[str, str] = {}
    headed = _headed_column(readings, text)
    for line, cell in _only_column(readings, text) if headed is None else headed:
        if "\n" in cell:
            raise MalformedError(
                f"The name {cell.splitlines()[0][:60]!r} runs over several lines of the list. "
                "Close its quotes, or take out the line break."
            )
        try:
            name = team_name(cell)
        except MalformedError as error:
            raise MalformedError(f"Line {line} of the list has {cell[:60]!r}. {error}") from None
        names.setdefault(folded(name), name)
    if not names:
        raise MalformedError("The class list names no team. Give one team a line.")
    if len(names) > MAX_TEAMS:
        raise MalformedError(f"A class list may name at most {MAX_TEAMS:,} teams.")
    return list(names.values())


def _headed_column(readings: list[list[_Row]], text: str) -> list[tuple[int, str]] | None:
    for heading in _HEADINGS:
        found = [
            (rows, place, column)
            for rows in readings
            for place, row in enumerate(rows[:_TITLE_ROWS])
            for column, cell in enumerate(row.cells)
            if heading.fullmatch(_plain(cell)) and _may_be_headings(rows, place)
        ]
        if found:
            # The true delimiter splits the headings into the most cells.
            rows, place, column = max(found, key=lambda at: len(at[0][at[1]].cells))
            return _cells_under(rows, place, column, text)
    return None


def _may_be_headings(rows: list[_Row], place: int) -> bool:
    """In a bare list, a team called Group is no heading, unless a gap sets it off from a title."""
    above = rows[:place]
    is_set_off = not above or rows[place].line > above[-1].line + 1
    return is_set_off or len(rows[place].cells) > 1


def _cells_under(rows: list[_Row], place: int, column: int, text: str) -> list[tuple[int, str]]:
    headings = rows[place]
    if len(headings.cells) == 1:
        rows = _whole_lines(text)
    elif headings.cells.count(headings.cells[column]) > 1:
        raise MalformedError(f"Two columns are headed {headings.cells[column]}. Rename one.")
    cells = []
    for row in rows:
        if row.line > headings.line and row.cells != headings.cells:
            if any(row.cells[len(headings.cells) :]) and column == len(headings.cells) - 1:
                raise MalformedError(
                    f"Line {row.line} of the list has more cells than there are headings. "
                    "Put quotes round a name that holds a comma."
                )
            cells += [(row.line, cell) for cell in row.cells[column : column + 1] if cell]
    return cells


def _only_column(readings: list[list[_Row]], text: str) -> list[tuple[int, str]]:
    """Without headings, only a list of one column is clear. A few of its names may hold commas."""
    for delimiter, rows in zip(_DELIMITERS, readings, strict=True):
        split = sum(len(row.cells) > 1 for row in rows)
        if split > (0 if delimiter == "\t" else len(rows) / 2):
            if len({at for row in rows for at, cell in enumerate(row.cells) if cell}) > 1:
                raise MalformedError(f"The class list has several columns. {_HOW_TO_MARK}")
            return [(row.line, "".join(row.cells)) for row in rows]
    return [(row.line, row.cells[0]) for row in _whole_lines(text)]


def _whole_lines(text: str) -> list[_Row]:
    return _rows(text, "\t")


def _rows(text: str, delimiter: str) -> list[_Row]:
    """The rows that are not blank."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [_Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise MalformedError(f"Cannot read the class list: {error}. Save it as CSV.") from None
    return [row for row in rows if "".join(row.cells).strip(_DELIMITERS)]


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))
