"""The routes of the Review page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from fourbet.errors import MalformedError
from fourbet.room.reviews import agents_statistics, list_hand, replay_hand, report_on
from fourbet.web.bodies import file_in
from fourbet.web.reviews.clerk import MAX_HANDS, Clerk
from fourbet.web.reviews.store import ReviewStore
from fourbet.web.shell import page
from fourbet.web.tables import Tables, history_of
from fourbet.web.visitors import Owner

UPLOAD_PATH = "/api/review/files"
MAX_FILE_BYTES = 25 * 2**20

_MAX_WAITING_BYTES = 4 * MAX_FILE_BYTES
_MAX_IMPORTS, _MAX_NAME_LENGTH, _HANDS_LISTED = 2000, 120, 30

Json = dict[str, Any]


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.clerk = Clerk(ReviewStore(app.state.database))
    with closing(app.state.clerk):
        yield


async def _clerk(request: Request) -> Clerk:
    clerk: Clerk = request.app.state.clerk
    return clerk


router = APIRouter(lifespan=_lifespan)
TheClerk = Annotated[Clerk, Depends(_clerk)]
Id = Annotated[int, Path(ge=1, lt=2**63)]


@router.get("/review")
def review_page() -> HTMLResponse:
    return page("review", "Review", "Review")


@router.get("/review/hand")
def hand_page() -> HTMLResponse:
    return page("review_hand", "A hand", "Review")


@router.get("/api/review")
def overview(clerk: TheClerk, owner: Owner, player: str | None = None) -> Json:
    """The imports and the players. Asking about a `player` has their hands priced."""
    failure = None if player is None else clerk.failures.pop((owner, player), None)
    players = clerk.store.players(owner)
    if not failure and any(it["name"] == player and it["priced"] < it["hands"] for it in players):
        clerk.want(owner, str(player))
    return {
        "imports": clerk.store.imports(owner),
        "players": players,
        "failure": failure,
        "limits": {"file_bytes": MAX_FILE_BYTES, "hands": MAX_HANDS},
    }


@router.post(UPLOAD_PATH, status_code=204)
async def import_file(request: Request, name: str, clerk: TheClerk, owner: Owner) -> None:
    """The body is the file itself."""
    file = await file_in(request, "A file", MAX_FILE_BYTES)
    await run_in_threadpool(_accept, clerk, owner, name, file)


@router.post("/api/review/tables/{table}", status_code=204)
def import_table(table: str, tables: Tables, clerk: TheClerk, owner: Owner) -> None:
    stored = tables.store.table(table)
    if not (text := "".join(history_of(tables, stored))):
        raise MalformedError("No hand has ended at that table yet.")
    _accept(clerk, owner, f"Table: {', '.join(stored.setup.names)}", text.encode())


@router.delete("/api/review/imports/{number}", status_code=204)
def delete_import(number: Id, clerk: TheClerk, owner: Owner) -> None:
    clerk.store.remove_import(owner, number)


@router.get("/api/review/report")
def report(player: str, clerk: TheClerk, owner: Owner) -> Json:
    """The costs and the leaks are of the hands that have been priced so far."""
    seats = clerk.store.seats(owner, player)
    return report_on(player, ((it.hand, it.record, it.seat, it.priced) for it in seats))


@router.get("/api/review/agent")
def agent(seats: Annotated[int, Query(ge=2)]) -> Json:
    return agents_statistics(seats)


@router.get("/api/review/hands")
def hands(
    player: str,
    clerk: TheClerk,
    owner: Owner,
    dearest: bool = False,
    skip: Annotated[int, Query(ge=0, le=MAX_HANDS)] = 0,
) -> list[Json]:
    seats = clerk.store.listed(owner, player, dearest=dearest, skip=skip, count=_HANDS_LISTED)
    return [list_hand(it.record, it.seat) | {"id": it.hand, "cost": it.cost} for it in seats]


@router.get("/api/review/hands/{number}")
def replay(number: Id, player: str, clerk: TheClerk, owner: Owner) -> Json:
    found = clerk.store.seat(owner, player, number)
    return replay_hand(found.record, found.seat)


def _accept(clerk: Clerk, owner: str, name: str, file: bytes) -> None:
    if len(clerk.store.imports(owner)) >= _MAX_IMPORTS:
        raise HTTPException(413, f"At most {_MAX_IMPORTS:,} imports are kept. Zip your files.")
    if clerk.store.waiting_bytes(owner) > _MAX_WAITING_BYTES:
        raise HTTPException(429, "Your earlier files are still being read. Try again soon.")
    clerk.add_import(owner, name[:_MAX_NAME_LENGTH], file)
