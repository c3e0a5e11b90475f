"""What `fourbet tournament` says of each team: the roll call, and the teams' own feedback."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from fourbet.arena.hand_log import distinct
from fourbet.arena.pairings import Record
from fourbet.arena.standings import Standing
from fourbet.bots.hosting.faults import LoadError
from fourbet.bots.hosting.sandbox import require_sandbox
from fourbet.bridges.course.checkup import Checkup, Finding, failed_checkup
from fourbet.bridges.course.feedback import word_checkup, word_finding
from fourbet.bridges.course.handin import HandIn, inspect_hand_in
from fourbet.bridges.course.roll_call import RollEntry, call_team
from fourbet.bridges.course.roster import TEAMS_FILE, list_entrants
from fourbet.bridges.course.submission import find_pythons
from fourbet.cli.output import (
    counted,
    format_csv,
    plus_minus,
    print_json,
    progress_bar,
    results,
    signed,
)
from fourbet.game.rules import Rules
from fourbet.storage import Format, Kind, write_text
from fourbet.text import printable

ROLL_CALL = Format("roll call", 1)

_FEEDBACK = Kind("team's feedback", rb"\A(?:\xef\xbb\xbf)?Feedback for ")
_MAX_FAULTS = 3  # in a team's feedback


def call_teams(
    bots: Sequence[str], rules: Rules, python: list[str] | None, out: Path, *, sandbox: bool
) -> list[RollEntry]:
    """Every entrant, under a name of its own."""
    entrants = list_entrants(bots, out)
    rulings = [entrant.ruling.python for entrant in entrants if entrant.ruling.python]
    for interpreter in dict.fromkeys([None, *find_pythons([*(python or ()), *rulings])]):
        for secret in (
            {out, *(each.path.parent for each in entrants if each.path)} if sandbox else ()
        ):
            require_sandbox(secret, interpreter)
    names = distinct([entrant.name for entrant in entrants])
    teams = []
    with progress_bar("Roll call") as progress:
        for entrant, name in zip(entrants, names, strict=True):
            teams.append(call_team(entrant._replace(name=name), rules, python, sandbox=sandbox))
            progress(len(teams), len(entrants))
    return teams


def for_teacher(failure: LoadError) -> str:
    """A team in a folder has no path on the command line to which a class could be added."""
    if failure.is_ambiguous:
        return f"{failure.cause} Or name its entry in {TEAMS_FILE}."
    return str(failure)


def show_roll_call(teams: Sequence[RollEntry], rules: Rules, *, csv: bool, json: bool) -> None:
    rows = [_roll_call_row(team, rules) for team in teams]
    if json:
        print_json(ROLL_CALL.label() | {"rules": rules.name, "teams": rows})
    elif csv:
        cells = ([" ".join(v) if isinstance(v, list) else v for v in row.values()] for row in rows)
        print(format_csv([*[list(row) for row in rows[:1]], *cells]), end="")
    else:
        for team, row in zip(teams, rows, strict=True):
            results.print(team.name, style="bold" if row["loads"] else "bold red", soft_wrap=True)
            for label, text in _roll_call_lines(row):
                results.print(f"  {label:9}{text}", soft_wrap=True)
        loading = sum(row["loads"] for row in rows)
        results.print(f"\n{loading} of {counted(len(rows), 'team')} can play. Nothing was played.")


def write_feedback(
    folder: Path,
    teams: Sequence[RollEntry],
    rules: Rules,
    rows: Sequence[Standing],
    unit: str,
    records: Sequence[Record],
    checkups: Mapping[str, Checkup],
) -> None:
    """A text file for each team, which names no other team."""
    stems = (re.sub(r"[^\w .()-]", "_", team.path.name if team.path else "") for team in teams)
    for team, stem in zip(teams, distinct([stem[:200] for stem in stems]), strict=True):
        lines = [f"Feedback for {team.name}", ""]
        if team.failure:
            lines += ["Its bot could not be loaded, so it has no score."]
        else:
            lines += [f"{team.entry or 'Its bot'} played.", _placing(team, rows, unit)]
        if team.missing:
            lines += [f"It imports what is not installed here: {', '.join(team.missing)}."]
        if rules.name in ("nus", "handout") and (breaches := _hand_in(team, rules).breaches):
            lines += ["\nThe hand-in", *(f"- {breach}" for breach in breaches)]
        lines += _tournament_faults(team, records)
        checkup = failed_checkup(team.failure) if team.failure else checkups[team.name]
        if checkup.hands:
            lines += [f"\nWhat `fourbet check` found in {counted(checkup.hands, 'hand')}"]
        lines += (paragraph.text for paragraph in word_checkup(checkup))
        text = printable("\n".join(lines), keep="\n\t")
        write_text(folder / f"{stem}.txt", _FEEDBACK, text + "\n")


def _hand_in(team: RollEntry, rules: Rules) -> HandIn:
    """UMass takes the code alone, so it has none of the handout's rules."""
    return inspect_hand_in(team.path) if team.path and rules.name != "umass" else HandIn([])


def _roll_call_row(team: RollEntry, rules: Rules) -> dict[str, Any]:
    hand_in = _hand_in(team, rules)
    return {
        "name": team.name,
        "loads": team.failure is None,
        **team.to_json(),
        "failure": team.failure and for_teacher(team.failure),
        "report": hand_in.report,
        "pages": hand_in.pages,
        "breaches": hand_in.breaches,
    }


def _roll_call_lines(row: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if row["entry"]:
        yield "entry", row["entry"]
        yield "python", f"{row['python_version']}, at {row['python']}"
    if row["failure"]:
        yield "fails", row["failure"]
    if row["missing"]:
        yield "missing", ", ".join(row["missing"])
    if row["pages"] is not None:
        yield "report", f"{row['report']}, {counted(row['pages'], 'page')}"
    yield from (("breach", breach) for breach in row["breaches"])


def _placing(team: RollEntry, rows: Sequence[Standing], unit: str) -> str:
    row = next(row for row in rows if row.name == team.name)
    score = f"{signed(row.score.mean)} {plus_minus(row.score.ci95)} {unit}"
    return f"It ranks {row.rank} of {len(rows)}{', in a tie' * row.tied}, with {score}."


def _tournament_faults(team: RollEntry, records: Sequence[Record]) -> Iterator[str]:
    own = [bot for record in records for bot in record["bots"] if bot["name"] == team.name]
    faults = {fault["detail"]: fault for bot in own for fault in bot["faults"]}
    if faults:
        timeouts, errors = (sum(bot[key] for bot in own) for key in ("timeouts", "errors"))
        counts = f"{counted(timeouts, 'time-out')} and {counted(errors, 'error')}"
        yield f"\nIn the tournament it had {counts}, such as"
    for fault in list(faults.values())[:_MAX_FAULTS]:
        summary = "It ran out of time." if fault["kind"] == "timeout" else "It failed."
        yield word_finding(Finding(fault["kind"], summary, fault["where"], fault["detail"])).text
