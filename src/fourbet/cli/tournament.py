"""`fourbet tournament`"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from fourbet.arena.match import Terms
from fourbet.arena.standings import STANDINGS, Score, Standing, best_first, standings
from fourbet.arena.tournament import Record, play_tournament, remembered_seed
from fourbet.bridges.course.formats import FORMATS
from fourbet.cli.entrants import find_entrants
from fourbet.cli.options import (
    POSITIVE,
    CsvOption,
    JsonOption,
    PythonOption,
    SchedulerOption,
    SeedOption,
    WorkersOption,
    choose_seed,
    read_rules,
    require_one_form,
)
from fourbet.cli.output import (
    format_csv,
    format_json,
    new_table,
    notices,
    plus_minus,
    print_json,
    progress_bar,
    results,
    signed,
)
from fourbet.cli.seating import (
    GameHandsOption,
    RawOption,
    StackOption,
    TimeLimitOption,
    with_time_limit,
)
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules
from fourbet.storage import Kind, require_writable, write_text
from fourbet.workers import open_workers

_CELL_WIDTH, _NAME_WIDTH = 9, 26
_SHEET = Kind("table of standings", rb"\A(?:\xef\xbb\xbf)?rank[,;]tied[,;]")


def tournament(
    *bots: Annotated[str, Parameter(name="BOT")],
    rules: str | None = None,
    course: Literal["nus", "umass", "handout"] | None = None,
    hands: Annotated[int, Parameter(validator=POSITIVE)] = 10_000,
    game_hands: GameHandsOption = None,
    stack: StackOption = None,
    raw: RawOption = False,
    time_limit: TimeLimitOption = None,
    out: Path = Path("tournament-results"),
    python: PythonOption = None,
    seed: SeedOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    csv: CsvOption = False,
    json: JsonOption = False,
) -> None:
    """Play a round robin, and rank the bots. Run it again to resume.

    Parameters
    ----------
    bots
        The bots, or a folder of them.
    rules
        The rule set: standard (the default), handout, nus, umass or an ACPC .game file.
    course
        Play that course's tournament: its rules, blinds, stacks and game length.
    hands
        Hands in each pairing.
    out
        The folder that keeps finished pairings, the seed, and the standings as CSV and JSON.
    """
    require_one_form(csv, json)
    played = with_time_limit(_rules(rules, course), time_limit)
    if course:
        game_hands, stack = game_hands or FORMATS[course].game_hands, stack or FORMATS[course].stack
    seed = choose_seed(remembered_seed(out) if seed is None else seed)
    terms = Terms(played, hands, seed, game_hands, stack, raw)
    entrants, left_out = find_entrants(bots, played, python, out)
    STANDINGS.require_writable(out / "standings.json")
    require_writable(out / "standings.csv", _SHEET)
    with open_workers(workers, scheduler) as pool, progress_bar("Pairings") as progress:
        records = play_tournament(entrants, terms, out, pool, progress)
    _report_faults(records)
    rows = standings([bot.name for bot in entrants], records, by_chips=stack is not None)
    unit = "mbb a hand" if stack is None else "chips a game"
    summary = STANDINGS.label() | {
        "rules": played.name,
        "seed": seed,
        "unit": unit,
        "bots": [row.to_json() for row in rows],
        "left_out": left_out,
        "pairings": records,
    }
    sheet = format_csv(_sheet(best_first(rows)))
    write_text(out / "standings.json", Kind(STANDINGS.kind), format_json(summary) + "\n")
    write_text(out / "standings.csv", _SHEET, sheet)
    if json:
        print_json(summary)
    elif csv:
        print(sheet, end="")
    else:
        results.print(f"Up to {hands:,} hands a pairing: {played.name} rules, seed {seed}.\n")
        _show(best_first(rows), unit)
        results.print(f"\nSaved in {out}: standings.csv and standings.json.", soft_wrap=True)


def _rules(rules: str | None, course: str | None) -> Rules:
    if course is None:
        return read_rules(rules or "standard")
    if rules not in (None, course):
        raise MalformedError(f"--course {course} has its own rules. Leave out --rules.")
    return Rules.named(course, small_blind=FORMATS[course].small_blind)


def _report_faults(records: Sequence[Record]) -> None:
    """One line for each bot that had any, so that its rank is not taken for its skill."""
    faults = {bot["name"]: bot["faults"] for r in records for bot in r["bots"] if bot["faults"]}
    for name, (fault, *_) in faults.items():
        lines = fault["detail"].strip().splitlines()
        gist = " ".join(dict.fromkeys(lines[:1] + lines[-1:]))
        notices.print(f"{name} had faults, such as: {gist}", style="yellow")


def _sheet(rows: Sequence[Standing]) -> Iterator[list[object]]:
    versus = [f"{part} against {row.name}" for row in rows for part in ("score", "ci95")]
    yield ["rank", "tied", "bot", "score", "ci95", "timeouts", "errors", *versus]
    for row in rows:
        cells = [
            cell
            for other in rows
            for cell in (("", "") if other is row else row.against[other.name].to_json().values())
        ]
        score = row.score.to_json().values()
        yield [row.rank, row.tied, row.name, *score, row.timeouts, row.errors, *cells]


def _show(rows: Sequence[Standing], unit: str) -> None:
    ranking = new_table("rank  bot", unit, "95%", "time-outs", "errors")
    for row in rows:
        rank = f"{row.rank}{'=' if row.tied else ''}"
        figures = (signed(row.score.mean), plus_minus(row.score.ci95))
        ranking.add_row(f"{rank:4}  {row.name}", *figures, f"{row.timeouts:,}", f"{row.errors:,}")
    results.print(ranking)
    if not all(math.isfinite(row.score.ci95) for row in rows):
        results.print("Too few games were played to give an interval. Play more --hands.")
    elif any(row.tied for row in rows):
        results.print("Bots marked = are too close to call. More --hands may part them.")
    results.print(f"\nWhat each row won from each column, in {unit}:\n")
    step = max((results.width - _NAME_WIDTH) // _CELL_WIDTH, 1)
    for start in range(0, len(rows), step):
        columns = rows[start : start + step]
        table = new_table("", *(_letter(start + place) for place in range(len(columns))))
        for place, row in enumerate(rows):
            cells = (_cell(row.against.get(column.name)) for column in columns)
            table.add_row(f"{_letter(place)}  {row.name}", *cells)
        results.print(table)


def _cell(score: Score | None) -> str:
    return "" if score is None else f"{signed(score.mean)}\n{plus_minus(score.ci95)}"


def _letter(place: int) -> str:
    """A to Z, then AA, as in a spreadsheet."""
    earlier, last = divmod(place, 26)
    return (_letter(earlier - 1) if earlier else "") + chr(ord("A") + last)
