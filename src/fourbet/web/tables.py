"""The routes of the lobby and the tables."""

import hashlib
import secrets
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, closing
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Path, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, StreamingResponse
from pydantic import BaseModel, Field

from fourbet.room import coach
from fourbet.room.export import as_phh
from fourbet.room.log import HandLog
from fourbet.room.scenes import show_hand, show_result
from fourbet.room.setup import RULES_OFFERED, Roster, new_setup
from fourbet.web.dependencies import Chosen, Slowly
from fourbet.web.open_tables import OpenTables, describe
from fourbet.web.shell import page
from fourbet.web.table_store import STALE, StoredTable, TableStore
from fourbet.web.visitors import Visitor, new_visitor, remember

_MAX_HANDS = 2**31


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.tables = OpenTables(TableStore(app.state.database), Roster(app.state.settings.bots))
    with closing(app.state.tables):
        yield


async def _tables(request: Request) -> OpenTables:
    tables: OpenTables = request.app.state.tables
    return tables


router = APIRouter(lifespan=_lifespan)
Tables = Annotated[OpenTables, Depends(_tables)]
HandNumber = Annotated[int, Path(ge=1, le=_MAX_HANDS)]


class NewTable(BaseModel):
    bots: list[str]
    watching: bool = False
    rules: str = "standard"
    big_blinds: int = Field(100, ge=5, le=10_000)


class MoveRequest(BaseModel):
    revision: int
    move: str


@router.get("/")
def lobby_page() -> HTMLResponse:
    return page("lobby", "Limit hold'em", "Table")


@router.get("/table/{table}")
def table_page(table: str, tables: Tables) -> HTMLResponse:
    tables.store.table(table)
    return page("table", "Table", "Table")


@router.get("/api/tables")
def lobby(tables: Tables, settings: Chosen, visitor: Visitor = "") -> dict[str, Any]:
    """On a server that others can reach, a browser is shown only the tables that it opened."""
    listed = tables.store.tables(visitor if settings.is_shared else None)
    return {
        "bots": tables.roster.listing(),
        "rules": [
            {"name": name, "seats": rules.max_seats, "blinds": [rules.small_blind, rules.big_blind]}
            for name, rules in RULES_OFFERED.items()
        ],
        "tables": [
            describe(table.id, table.setup)
            | {"hands": log.hands_finished, "winnings": log.by_player(log.winnings_so_far)}
            for table, log in listed
        ],
    }


@router.post("/api/tables")
def open_table(
    asked: NewTable, tables: Tables, settings: Chosen, visitor: Visitor = ""
) -> Response:
    seed = secrets.token_bytes(16)
    if settings.seed is not None:
        seed = hashlib.sha256(f"{settings.seed} {tables.store.count()}".encode()).digest()
    setup = new_setup(tables.roster, **asked.model_dump(), seed=int.from_bytes(seed))
    visitor = visitor or new_visitor()
    response = JSONResponse(tables.open(visitor, setup), 201)
    remember(visitor, response)
    return response


@router.post("/api/tables/check", status_code=204)
def check_new_table(asked: NewTable, tables: Tables) -> None:
    """Refuse a table as opening it would. Only building a user's bot shows what it can play."""
    new_setup(tables.roster, **asked.model_dump(), seed=0)


@router.get("/api/tables/{table}")
def state(table: str, tables: Tables) -> Response:
    return JSONResponse(tables.state(table))


@router.delete("/api/tables/{table}", status_code=204)
def delete(table: str, tables: Tables) -> None:
    tables.remove(table)


@router.post("/api/tables/{table}/moves")
def move(table: str, asked: MoveRequest, tables: Tables) -> Response:
    return JSONResponse(tables.move(table, asked.revision, asked.move))


@router.get("/api/tables/{table}/hint")
async def hint(table: str, revision: int, tables: Tables, slowly: Slowly) -> Response:
    def advise() -> dict[str, Any]:
        stored = tables.store.table(table)
        if stored.revision != revision:
            raise HTTPException(409, STALE)
        return coach.hint(stored.setup, tables.store.hand(table, stored.hand))

    return await slowly(advise)


@router.get("/api/tables/{table}/hands")
def results(table: str, tables: Tables, after: int = 0) -> Response:
    stored = tables.store.table(table)
    return JSONResponse(
        [show_result(stored.setup, log) for log in _finished(tables, stored, after)]
    )


@router.get("/api/tables/{table}/hands.phhs")
def download_all(table: str, tables: Tables) -> Response:
    stored = tables.store.table(table)
    return _download(history_of(tables, stored), f"fourbet-{_short_name(stored)}.phhs")


@router.get("/api/tables/{table}/hands/{number}.phh")
def download(table: str, number: HandNumber, tables: Tables) -> Response:
    stored, log = tables.store.table(table), tables.store.hand(table, number)
    if not log.is_over:
        raise HTTPException(409, f"Hand {number} is not over yet.")
    return _download([_phh(stored, log)], f"fourbet-{_short_name(stored)}-{number}.phh")


@router.get("/api/tables/{table}/hands/{number}")
def past_hand(table: str, number: HandNumber, tables: Tables) -> Response:
    return JSONResponse(
        show_hand(tables.store.table(table).setup, tables.store.hand(table, number))
    )


@router.get("/api/tables/{table}/hands/{number}/review")
async def review(table: str, number: HandNumber, tables: Tables, slowly: Slowly) -> Response:
    def judge() -> Any:
        store = tables.store
        if (verdicts := store.review(table, number)) is None:
            verdicts = coach.review(store.table(table).setup, store.hand(table, number))
            store.keep_review(table, number, verdicts)
        return verdicts

    return await slowly(judge)


def history_of(tables: OpenTables, table: StoredTable) -> Iterable[str]:
    """The table's finished hands, as the parts of one PHH file."""
    return (f"[{log.number}]\n{_phh(table, log)}\n" for log in _finished(tables, table))


def _finished(tables: OpenTables, table: StoredTable, after: int = 0) -> Iterable[HandLog]:
    return (log for log in tables.store.hands(table.id, after + 1, table.hand) if log.is_over)


def _phh(table: StoredTable, log: HandLog) -> str:
    return as_phh(table.setup, log, _short_name(table))


def _short_name(table: StoredTable) -> str:
    """Enough to tell files apart, and too little to sit down at the table with."""
    return table.id[:5]


def _download(parts: Iterable[str], name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(parts, headers=headers, media_type="text/plain")
