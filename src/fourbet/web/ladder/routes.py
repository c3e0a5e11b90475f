"""The ladder's pages, and the routes for everyone and for teams."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Annotated

from fastapi import APIRouter, FastAPI, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from fourbet.errors import MissingExtraError
from fourbet.web.bodies import file_in
from fourbet.web.database import Database
from fourbet.web.dependencies import Chosen, Stored
from fourbet.web.ladder import challenges, final_table, finals, standings, teams
from fourbet.web.ladder.access import (
    MAX_ID,
    Id,
    SignedInTeam,
    TheFinal,
    TheUmpire,
    Token,
    is_teacher,
    require_team,
)
from fourbet.web.ladder.standings import Json
from fourbet.web.ladder.umpire import Umpire
from fourbet.web.ladder.uploads import MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, Upload
from fourbet.web.shell import page

UPLOAD_PATH = "/api/ladder/uploads"
Before = Annotated[int | None, Query(ge=0, le=MAX_ID)]


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with closing(Umpire(app.state.database, app.state.settings)) as app.state.umpire:
        yield


router = APIRouter(lifespan=_lifespan)


@router.get("/ladder")
def ladder_page() -> HTMLResponse:
    return page("ladder", "Ladder", "Ladder")


@router.get("/ladder/matches/{number:int}")
def match_page(number: int) -> HTMLResponse:
    return page("ladder_match", f"Match {number}", "Ladder")


@router.get("/ladder/finals/{number:int}")
def final_page(number: int) -> HTMLResponse:
    return page("ladder_final", f"Final {number}", "Ladder")


@router.get("/api/ladder")
def overview(database: Stored, settings: Chosen, umpire: TheUmpire) -> Json:
    # In this order, a match that ends meanwhile is listed twice rather than not at all.
    queue = [_with_progress(match, umpire, database) for match in standings.queue(database)]
    closes, numbers = challenges.deadline(database), finals.final_numbers(database)
    return {
        "queue": sorted(queue, key=lambda match: match["state"] != "playing"),
        "matches": standings.results(database, None),
        "reigns": standings.reigns(database),
        "terms": {
            "rules": settings.ladder_rules.name,
            "hands": settings.ladder_hands,
            "seconds_an_action": settings.ladder_rules.time_limit,
            "uploads_a_day": settings.uploads_a_day,
            "upload_bytes": MAX_UPLOAD_BYTES,
            "unpacked_bytes": MAX_UNPACKED_BYTES,
        },
        "deadline": closes,
        "closed": challenges.has_passed(closes, time.time()),
        "final": final_table.summary(finals.load(database, numbers[-1])) if numbers else None,
        "sandboxed": not umpire.missing_sandbox(),
        "refusal": umpire.refusal(),
    }


@router.get("/api/ladder/matches")
def older_matches(database: Stored, before: Before = None) -> list[Json]:
    return standings.results(database, before)


@router.get("/api/ladder/matches/{number}")
def one_match(database: Stored, umpire: TheUmpire, token: Token, number: Id) -> Json:
    if match := standings.match(database, number, teams.team_with(database, token)):
        return _with_progress(match, umpire, database)
    raise HTTPException(404, f"There is no match {number}.")


@router.get("/api/ladder/finals/{number}")
def one_final(
    request: Request, database: Stored, umpire: TheUmpire, token: Token, final: TheFinal
) -> Json:
    """The table may decide marks: the teacher sees all of it, and a team only its own row."""
    found = final_table.summary(final)
    if is_teacher(request, token):
        return {**found, **final_table.table(database, final), "held_up": umpire.is_held_up}
    if team := teams.team_with(database, token):
        return {**found, "own": final_table.own_row(database, final, team)}
    return found


@router.get("/api/ladder/me")
def me(request: Request, database: Stored, settings: Chosen, token: Token) -> Json:
    if is_teacher(request, token):
        return {"role": "teacher", "teams": [team._asdict() for team in teams.all_teams(database)]}
    team = require_team(database, token)
    return {
        "role": "team",
        **team._asdict(),
        "uploads_left": max(settings.uploads_a_day - challenges.uploads_today(database, team), 0),
        "refusal": challenges.why_closed(team.state, challenges.deadline(database), time.time()),
        "latest": standings.latest_upload(database, team),
    }


@router.get("/api/ladder/me/matches")
def own_matches(database: Stored, team: SignedInTeam, before: Before = None) -> list[Json]:
    return standings.results(database, before, team)


@router.post(UPLOAD_PATH, status_code=201)
async def upload(
    request: Request,
    database: Stored,
    settings: Chosen,
    umpire: TheUmpire,
    team: SignedInTeam,
    name: str,
) -> Json:
    """The body is the file itself. It is in time if its last byte is."""
    upload = Upload(name, await file_in(request, "An upload", MAX_UPLOAD_BYTES))
    received = time.time()

    def accept() -> int:
        if refusal := umpire.refusal():
            raise HTTPException(503, refusal)
        try:
            umpire.read(upload)  # what holds no bot is refused now, and costs no turn
            return challenges.accept(database, team, upload, received, settings.uploads_a_day)
        except MissingExtraError as error:
            raise HTTPException(
                503, f"The server lacks something. Tell your teacher: {error}"
            ) from None
        except challenges.UploadsClosedError as error:
            raise HTTPException(403, str(error)) from None
        except challenges.TooManyUploadsError as error:
            raise HTTPException(429, str(error)) from None

    number = await run_in_threadpool(accept)
    umpire.wake()
    return {"match": number}


def _with_progress(match: Json, umpire: Umpire, database: Database) -> Json:
    number, share = umpire.playing or (None, 0)
    if match["id"] == number and match["state"] == "queued":
        return {
            **match,
            "state": "playing",
            "progress": share,
            "holder": standings.holder(database),
        }
    return match
