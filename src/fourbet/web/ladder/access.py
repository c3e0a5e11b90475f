"""Who is asking, and what they have sent. A token comes as `Authorization: Bearer TOKEN`."""

import secrets
from typing import Annotated

from fastapi import Depends, Header, HTTPException, Path, Request

from fourbet.web.dependencies import Stored
from fourbet.web.ladder import finals, teams
from fourbet.web.ladder.teams import Team
from fourbet.web.ladder.umpire import Umpire

MAX_ID = 2**63 - 1
Id = Annotated[int, Path(ge=0, le=MAX_ID)]


def _token(authorization: Annotated[str, Header()] = "") -> str:
    return authorization.strip().rpartition(" ")[2]


Token = Annotated[str, Depends(_token)]


def is_teacher(request: Request, token: str) -> bool:
    teachers = request.app.state.settings.teacher_token
    return secrets.compare_digest(teams.hashed(token), teams.hashed(teachers))


def require_teacher(request: Request, token: Token) -> None:
    if not is_teacher(request, token):
        raise _unknown("That needs the teacher's token, which fourbet serve prints as it starts.")


def require_team(database: Stored, token: Token) -> Team:
    if team := teams.team_with(database, token):
        return team
    raise _unknown("That is not a team's token. Your teacher can give you a new one.")


def _unknown(message: str) -> HTTPException:
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


async def _umpire(request: Request) -> Umpire:
    umpire: Umpire = request.app.state.umpire
    return umpire


def _final(database: Stored, number: Id) -> finals.Final:
    if number not in finals.final_numbers(database):
        raise HTTPException(404, f"There is no final {number}.")
    return finals.load(database, number)


SignedInTeam = Annotated[Team, Depends(require_team)]
TheFinal = Annotated[finals.Final, Depends(_final)]
TheUmpire = Annotated[Umpire, Depends(_umpire)]
