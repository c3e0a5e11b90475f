"""The app: its parts, put together behind the guards."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

import anyio
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from fourbet.errors import FourbetError
from fourbet.web import drills, five_card, solves, study, table_store, tables
from fourbet.web.database import Database
from fourbet.web.guards import Guards
from fourbet.web.ladder import routes as ladder
from fourbet.web.ladder import teacher_routes
from fourbet.web.ladder.schema import SCHEMA as LADDER_SCHEMA
from fourbet.web.reviews import routes as reviews
from fourbet.web.reviews.store import SCHEMA as REVIEW_SCHEMA
from fourbet.web.settings import Settings
from fourbet.web.shell import page

_ROUTERS = (
    tables.router,
    study.router,
    solves.router,
    reviews.router,
    drills.router,
    five_card.router,
    ladder.router,
    teacher_routes.router,
)
_SCHEMAS = (table_store.SCHEMA, five_card.SCHEMA, LADDER_SCHEMA, REVIEW_SCHEMA, drills.SCHEMA)


def create_app(settings: Settings) -> FastAPI:
    """Open the database, and build the app, which closes it when it stops."""
    database = Database(settings.database, _SCHEMAS)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with closing(database):
            yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)  # its documentation loads from outside
    app.state.settings, app.state.database = settings, database
    app.state.slow_work = anyio.CapacityLimiter(1)
    for router in _ROUTERS:
        app.include_router(router)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in (FourbetError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    uploads = (ladder.UPLOAD_PATH, teacher_routes.CLASS_LIST_PATH, reviews.UPLOAD_PATH)
    app.add_middleware(Guards, settings=settings, uploads=uploads)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    """Every refusal is `{"error": one line}`, but for a page that does not exist."""
    if isinstance(error, HTTPException):
        if error.status_code == 404 and not request.url.path.startswith(("/api/", "/static/")):
            return page("missing", "Not found", status=404)
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        field = [step for step in fault["loc"] if isinstance(step, str)][-1]
        return JSONResponse({"error": f"Cannot read {field}: {fault['msg']}."}, 400)
    return JSONResponse({"error": str(error)}, 400)
