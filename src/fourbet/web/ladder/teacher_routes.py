"""The routes that need the teacher's token."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import AwareDatetime

from fourbet.text import format_csv
from fourbet.web.bodies import file_in
from fourbet.web.dependencies import Chosen, Stored
from fourbet.web.ladder import challenges, final_table, finals, standings, teams
from fourbet.web.ladder.access import Id, TheFinal, TheUmpire, require_teacher
from fourbet.web.ladder.class_list import team_names
from fourbet.web.ladder.standings import Json
from fourbet.web.ladder.teams import Team

router = APIRouter(prefix="/api/ladder", dependencies=[Depends(require_teacher)])
CLASS_LIST_PATH = f"{router.prefix}/class-list"
_MAX_CLASS_LIST_BYTES = 2**20
_MAX_FINAL_HANDS = 1_000_000


def _team(database: Stored, number: Id) -> Team:
    if team := teams.team_numbered(database, number):
        return team
    raise HTTPException(404, f"There is no team {number}.")


TheTeam = Annotated[Team, Depends(_team)]


@router.post("/teams", status_code=201)
def add_team(database: Stored, name: Annotated[str, Body(embed=True)]) -> Json:
    return _with_token(*teams.add_team(database, name))


@router.post("/class-list")
async def add_class(request: Request, database: Stored, preview: bool = False) -> Response:
    """The body is the list itself. Teams that are there already keep their tokens."""
    content = await file_in(request, "A class list", _MAX_CLASS_LIST_BYTES)

    def answer() -> Response:
        names = team_names(content)
        if not preview:
            return _tokens(request, teams.add_teams(database, names))
        taken = {teams.folded(team.name) for team in teams.all_teams(database)}
        new = [name for name in names if teams.folded(name) not in taken]
        return JSONResponse({"new": new, "existing": [name for name in names if name not in new]})

    return await run_in_threadpool(answer)


@router.post("/tokens")
def replace_all_tokens(request: Request, database: Stored) -> Response:
    return _tokens(request, teams.replace_tokens(database, teams.all_teams(database)))


@router.post("/teams/{number}/token")
def replace_token(database: Stored, team: TheTeam) -> Json:
    return _with_token(*teams.replace_tokens(database, [team])[0])


@router.patch("/teams/{number}")
def change_team(
    database: Stored,
    umpire: TheUmpire,
    team: TheTeam,
    name: Annotated[str | None, Body()] = None,
    state: Annotated[Literal["active", "suspended"] | None, Body()] = None,
) -> Json:
    if name is None and state is None:
        raise HTTPException(400, "Nothing was changed. Send a name or a state.")
    with database.transaction() as connection:
        if name is not None:
            teams.rename(connection, team, name)
        if state:
            teams.set_state(connection, team, state)
        if state == "suspended":
            challenges.cancel_matches_of(connection, team)
    umpire.wake()  # a final may lack the pairings of a team that is reinstated
    return _team(database, team.id)._asdict()


@router.delete("/teams/{number}", status_code=204)
def remove_team(database: Stored, team: TheTeam) -> None:
    with database.transaction() as connection:
        challenges.cancel_matches_of(connection, team)
        teams.remove(connection, team)


@router.post("/matches/{number}/cancel")
def cancel_match(database: Stored, number: Id) -> Json:
    was_cancelled = challenges.cancel(database, number)
    if not (match := standings.match(database, number, None)):
        raise HTTPException(404, f"There is no match {number}.")
    if not was_cancelled and match["state"] != "cancelled":
        raise HTTPException(
            409, f"Match {number} is over. To take the flag from a team, suspend the team."
        )
    return match


@router.put("/deadline")
def set_deadline(database: Stored, closes: Annotated[AwareDatetime, Body(embed=True)]) -> Json:
    challenges.set_deadline(database, closes.timestamp())
    return {"deadline": closes.timestamp()}


@router.delete("/deadline", status_code=204)
def lift_deadline(database: Stored) -> None:
    challenges.set_deadline(database, None)


@router.post("/finals", status_code=201)
def start_final(
    database: Stored,
    settings: Chosen,
    umpire: TheUmpire,
    hands: Annotated[
        int | None, Body(embed=True, ge=20, le=_MAX_FINAL_HANDS, multiple_of=2)
    ] = None,
) -> Json:
    if refusal := umpire.refusal():
        raise HTTPException(503, refusal)
    number = finals.start(database, settings.ladder_rules, hands or settings.ladder_hands)
    umpire.wake()
    return final_table.summary(finals.load(database, number))


@router.post("/finals/{number}/cancel")
def cancel_final(database: Stored, final: TheFinal) -> Json:
    if final.state == "finished":
        raise HTTPException(409, f"Final {final.id} is over. Start another if you need one.")
    finals.cancel(database, final.id)
    return final_table.summary(finals.load(database, final.id))


@router.get("/finals/{number}/standings.csv")
def final_standings(database: Stored, final: TheFinal) -> Response:
    if final.state != "finished":
        raise HTTPException(409, f"Final {final.id} is {final.state}, so it has no table.")
    return _spreadsheet(format_csv(final_table.sheet(final_table.table(database, final))))


def _with_token(team: Team, token: str) -> Json:
    return {**team._asdict(), "token": token}


def _tokens(request: Request, issued: list[tuple[Team, str]]) -> Response:
    """A CSV. A client that asks for JSON gets the teams, with that CSV's text beside them."""
    # Behind a proxy, only the browser knows whether the address begins with https.
    site = request.headers.get("origin") or str(request.base_url).rstrip("/")
    rows = [(team.name, token, f"{site}/ladder#token={token}") for team, token in issued]
    text = format_csv([("team", "token", "link"), *rows])
    if request.headers.get("accept") == "application/json":
        return JSONResponse({"teams": [_with_token(*each) for each in issued], "csv": text})
    return _spreadsheet(text)


def _spreadsheet(text: str) -> Response:
    """Without a byte order mark, Excel misreads names with accents."""
    return Response(text.encode("utf-8-sig"), media_type="text/csv")
