"""A final's ranking, for its page and for the teacher's spreadsheet."""

from collections.abc import Iterator
from datetime import UTC, datetime

from fourbet.arena.standings import best_first, standings
from fourbet.web.database import Database
from fourbet.web.ladder import finals
from fourbet.web.ladder.finals import Final, Finalist, Json
from fourbet.web.ladder.teams import Team

_COLUMNS = ("rank", "tied", "team", "bot", "mbb_per_hand", "ci95", "timeouts", "errors")


def summary(final: Final) -> Json:
    pairings = len(final.pairings)
    return {
        "id": final.id,
        "state": final.state,
        "started": final.started,
        "rules": final.rules.name,
        "hands": final.hands,
        "entrants": len(final.entrants),
        "pairings": pairings,
        "played": pairings - len(final.unplayed),
    }


def table(database: Database, final: Final) -> Json:
    """The `standings` of a finished final, best first, and the teams `left_out` of them."""
    ranked = _ranked(database, final) if final.state == "finished" and final.pairings else []
    left_out = [
        {**_named(entry), "cause": entry.exclusion or "no other bot started"}
        for entry in final.entries
        if entry.exclusion or not final.pairings
    ]
    return {"standings": ranked, "left_out": left_out}


def own_row(database: Database, final: Final, team: Team) -> Json | None:
    """The team's row of the table, once it has one, with its bot's faults."""
    found = table(database, final)
    for row in (*found["standings"], *found["left_out"]):
        if row["team"] == team.name:
            # The opponents come best first, which would give the ranking away.
            against = sorted(row.get("against", ()), key=lambda score: score["team"])
            return {**row, "against": against, "faults": finals.faults_of(database, final, team)}
    return None


def sheet(found: Json) -> Iterator[list[object]]:
    """The rows of a `table`, one for every team. A team that was left out has no score."""
    names = [row["team"] for row in found["standings"]]
    yield [*_COLUMNS, "uploaded", "left_out", *(f"against {name}" for name in names)]
    for row in (*found["standings"], *found["left_out"]):
        against = {score["team"]: score["mbb_per_hand"] for score in row.get("against", ())}
        uploaded = row["submitted"] and datetime.fromtimestamp(row["submitted"], UTC)
        yield [
            *map(row.get, _COLUMNS),
            uploaded and uploaded.isoformat(timespec="seconds"),
            row.get("cause"),
            *map(against.get, names),
        ]


def _ranked(database: Database, final: Final) -> list[Json]:
    entrants = {entry.team.name: entry for entry in final.entrants}
    scores = finals.scores(database, final)
    records = [
        {
            "bots": [
                {"name": entry.team.name, **score}
                for entry, score in zip((a, b), scores[a.team.id, b.team.id], strict=True)
            ]
        }
        for a, b in final.pairings
    ]
    rows = best_first(standings(list(entrants), records, by_chips=False))
    return [
        {
            "rank": row.rank,
            "tied": row.tied,
            **_named(entrants[row.name]),
            **_in_mbb(row.score.to_json()),
            "timeouts": row.timeouts,
            "errors": row.errors,
            "against": [
                {"team": other.name, **_in_mbb(row.against[other.name].to_json())}
                for other in rows
                if other is not row
            ],
        }
        for row in rows
    ]


def _named(entry: Finalist) -> Json:
    return {
        "team": entry.team.name,
        "bot": entry.bot,
        "match": entry.match,
        "submitted": entry.submitted,
    }


def _in_mbb(score: Json) -> Json:
    return {"mbb_per_hand": score["score"], "ci95": score["ci95"]}
