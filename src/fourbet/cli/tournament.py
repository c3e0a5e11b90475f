"""`fourbet tournament`"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from fourbet.arena.match import MatchConfig
from fourbet.arena.pairings import Record
from fourbet.arena.schedule import GAME_HANDS
from fourbet.arena.standings import STANDINGS, Score, Standing, best_first, standings
from fourbet.arena.tournament import play_tournament, remembered_seed
from fourbet.bridges.course.checkup import CHECK_HANDS, Checkup
from fourbet.bridges.course.feedback import examine_all
from fourbet.bridges.course.formats import FORMATS
from fourbet.bridges.course.roll_call import RollEntry
from fourbet.cli.options import (
    POSITIVE,
    CsvOption,
    Flag,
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
from fourbet.cli.teams import call_teams, for_teacher, show_roll_call, write_feedback
from fourbet.errors import MalformedError
from fourbet.game.rules import RULE_SETS, Rules, same_heads_up_game
from fourbet.storage import Kind, require_writable, write_text
from fourbet.workers import Workers, open_workers

_CELL_WIDTH, _NAME_WIDTH = 9, 26
_MAX_NAMED = 5  # of the teams left out, in a refusal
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
    roll_call: Flag = False,
    sandbox: Flag = False,
    feedback: bool = True,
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
    roll_call
        Play nothing. List each team's entry, interpreter, missing libraries and hand-in faults.
    sandbox
        Run the bots in the ladder's sandbox, which needs Linux and bubblewrap.
    feedback
        Check each team's bot, and write what was found in a file for that team.
    """
    require_one_form(csv, json)
    played = with_time_limit(_rules(rules, course), time_limit)
    if course:
        game_hands, stack = game_hands or FORMATS[course].game_hands, stack or FORMATS[course].stack
    if roll_call:
        teams = call_teams(bots, played, python, out, sandbox=sandbox)
        show_roll_call(teams, played, csv=csv, json=json)
        return
    seed = choose_seed(remembered_seed(out) if seed is None else seed)
    config = MatchConfig(played, hands, seed, game_hands, stack, raw)
    STANDINGS.require_writable(out / "standings.json")
    require_writable(out / "standings.csv", _SHEET)
    teams = call_teams(bots, played, python, out, sandbox=sandbox)
    authors = [team for team in teams if feedback and team.path]
    unit = "mbb per hand" if stack is None else "chips a game"
    with open_workers(workers, scheduler) as pool:
        records = _play(teams, config, out, pool)
        _report_faults(records)
        ranked = [team.name for team in teams if not team.failure]
        rows = standings(ranked, records, by_chips=stack is not None)
        summary = _summary(rows, teams, config, unit, records)
        sheet = format_csv(_sheet(best_first(rows), teams))
        write_text(out / "standings.json", Kind(STANDINGS.kind), format_json(summary) + "\n")
        write_text(out / "standings.csv", _SHEET, sheet)
        checkups = _check(authors, config, out, pool)
    write_feedback(out / "feedback", authors, played, rows, unit, records, checkups)
    if json:
        print_json(summary)
    elif csv:
        print(sheet, end="")
    else:
        results.print(f"Up to {hands:,} hands a pairing: {played.name} rules, seed {seed}.\n")
        _show_ranking(best_first(rows), unit, config)
        _show_cross_table(best_first(rows), unit)
        _show_entries(teams)
        saved = (
            "standings.csv, standings.json and feedback/"
            if authors
            else "standings.csv and standings.json"
        )
        results.print(f"\nSaved in {out}: {saved}.", soft_wrap=True)
    if (json or csv) and _lacks_intervals(rows):
        notices.print(_too_few_games(config), style="yellow")


def _play(
    teams: Sequence[RollEntry], config: MatchConfig, out: Path, pool: Workers
) -> list[Record]:
    """Play the teams that load. One that later fails to start is given its `failure`."""
    _require_two(teams, teams)
    bots = [team.recipe for team in teams if team.recipe and not team.failure]
    with progress_bar("Pairings") as progress:
        records, absent = play_tournament(bots, config, out, pool, progress)
    dropped = [team for team in teams if team.name in absent]
    for team in dropped:
        team.failure = absent[team.name]
    _require_two(teams, dropped)
    return records


def _require_two(teams: Sequence[RollEntry], to_report: Sequence[RollEntry]) -> None:
    failures = [f"{team.path}: {for_teacher(team.failure)}" for team in to_report if team.failure]
    if (count := sum(not team.failure for team in teams)) < 2:
        advice = " ".join(f"Left out {each}" for each in failures[:_MAX_NAMED])
        raise MalformedError(
            f"A tournament needs two bots or more, not {count}. "
            + (advice or "Name them, or their folder.")
        )
    for failure in failures:
        notices.print(f"Left out {failure}", style="yellow")


def _check(
    teams: Sequence[RollEntry], config: MatchConfig, out: Path, pool: Workers
) -> dict[str, Checkup]:
    rules = config.rules
    has_blueprint = any(same_heads_up_game(rules, named) for named in RULE_SETS.values())
    hands = min(config.hands, CHECK_HANDS) if has_blueprint else 0
    bots = [team.recipe for team in teams if team.recipe and not team.failure]
    with progress_bar("Feedback") as progress:
        return examine_all(bots, rules, hands, config.seed, out / "checkups", pool, progress)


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


def _summary(
    rows: Sequence[Standing],
    teams: Sequence[RollEntry],
    config: MatchConfig,
    unit: str,
    records: Sequence[Record],
) -> dict[str, Any]:
    loaded = {team.name: team.to_json() for team in teams}
    return STANDINGS.label() | {
        "rules": config.rules.name,
        "seed": config.seed,
        "unit": unit,
        "bots": [row.to_json() | loaded[row.name] for row in rows],
        "left_out": {str(team.path): for_teacher(team.failure) for team in teams if team.failure},
        "pairings": records,
    }


def _sheet(rows: Sequence[Standing], teams: Sequence[RollEntry]) -> Iterator[list[object]]:
    entries = {team.name: team.entry for team in teams}
    versus = [f"{part} against {row.name}" for row in rows for part in ("score", "ci95")]
    yield ["rank", "tied", "bot", "score", "ci95", "timeouts", "errors", *versus, "entry", "python"]
    for row in rows:
        cells = [
            cell
            for other in rows
            for cell in (("", "") if other is row else row.against[other.name].to_json().values())
        ]
        score = row.score.to_json().values()
        played = (entry.name, entry.version) if (entry := entries[row.name]) else ("", "")
        yield [row.rank, row.tied, row.name, *score, row.timeouts, row.errors, *cells, *played]


def _lacks_intervals(rows: Sequence[Standing]) -> bool:
    return not all(math.isfinite(row.score.ci95) for row in rows)


def _too_few_games(config: MatchConfig) -> str:
    """An interval needs two independent results: rounds of games, or else deals."""
    length = (config.game_hands or GAME_HANDS) if config.stack else 1
    enough = 2 * length * (1 if config.raw else 2)
    return (
        "Too few games were played to give an interval, so the bots cannot be ranked. "
        f"Play more --hands: at least {enough:,}."
    )


def _show_ranking(rows: Sequence[Standing], unit: str, config: MatchConfig) -> None:
    ranking = new_table("rank  bot", unit, "95%", "time-outs", "errors")
    for row in rows:
        rank = f"{row.rank}{'=' if row.tied else ''}"
        figures = (signed(row.score.mean), plus_minus(row.score.ci95))
        ranking.add_row(f"{rank:4}  {row.name}", *figures, f"{row.timeouts:,}", f"{row.errors:,}")
    results.print(ranking)
    if _lacks_intervals(rows):
        results.print(_too_few_games(config), soft_wrap=True)
    elif any(row.tied for row in rows):
        results.print("Bots marked = are too close to call. More --hands may part them.")


def _show_entries(teams: Sequence[RollEntry]) -> None:
    played = [f"{team.name}: {team.entry}" for team in teams if team.entry and not team.failure]
    unscored = [f"{team.name}: {for_teacher(team.failure)}" for team in teams if team.failure]
    for heading, lines in (("What played", played), ("Left out, with no score", unscored)):
        if lines:
            results.print(f"\n{heading}", style="bold")
            results.print("\n".join(lines), soft_wrap=True)


def _show_cross_table(rows: Sequence[Standing], unit: str) -> None:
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
