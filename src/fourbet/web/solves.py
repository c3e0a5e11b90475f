"""The routes of the Solve page. Solves run one at a time, and the latest are kept in memory."""

import secrets
import tempfile
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from fourbet.game.rules import Rules
from fourbet.room.explorer import explore_solution
from fourbet.solver.solve.converging import Goal, Run, Status
from fourbet.solver.solve.problem import read_problem
from fourbet.solver.solve.solution import Solution, solve_to_goal
from fourbet.web.dependencies import Slowly
from fourbet.web.shell import page
from fourbet.workers import core_count

_GIGABYTES = 4.0
_KEPT, _MAX_WAITING = 20, 4


class SolveRequest(BaseModel):
    first: str
    second: str
    board: str
    pot: float
    accuracy: float = 0.5
    rules: str = "standard"
    locks: list[str] = []


class Job:
    def __init__(self, spot: SolveRequest, queue: ThreadPoolExecutor) -> None:
        self._status: Status | None = None
        self._is_cancelled = False
        problem = read_problem(
            spot.first, spot.second, spot.board, spot.pot, Rules.named(spot.rules)
        )
        # One core is left for the tables.
        goal = Goal(spot.accuracy, _GIGABYTES, max(core_count() - 1, 1), self._hear)
        self.future: Future[Solution] = queue.submit(
            solve_to_goal, Run(problem.with_locks(spot.locks), goal)
        )

    def cancel(self) -> None:
        """A solve that has begun keeps its answer so far."""
        self._is_cancelled = True
        self.future.cancel()

    def describe(self) -> dict[str, Any]:
        if self.future.cancelled():
            return {"state": "cancelled"}
        if not self.future.done():
            progress = self._status._asdict() if self._status else {}
            return {"state": "solving" if self.future.running() else "waiting", **progress}
        if isinstance(self.future.exception(), MemoryError):
            raise HTTPException(507, "The server ran out of memory. Narrow the ranges.")
        return {"state": "solved", **self.future.result().summary()}

    def solution(self) -> Solution:
        if self.describe()["state"] != "solved":
            raise HTTPException(409, "This solve has no answer yet.")
        return self.future.result()

    def _hear(self, status: Status) -> None:
        self._status = status
        if self._is_cancelled:
            raise KeyboardInterrupt


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.solves = {}
    with ThreadPoolExecutor(1) as app.state.solve_queue:
        yield
        for job in app.state.solves.values():
            job.cancel()


async def _job(solve: str, request: Request) -> Job:
    jobs: dict[str, Job] = request.app.state.solves
    if solve not in jobs:
        raise HTTPException(404, "The server no longer has that solve. Solve the spot again.")
    return jobs[solve]


router = APIRouter(lifespan=_lifespan)
Found = Annotated[Job, Depends(_job)]


@router.get("/solve")
def solve_page() -> HTMLResponse:
    return page("solve", "Solve", "Solve")


@router.post("/api/solves")
async def start(spot: SolveRequest, request: Request, slowly: Slowly) -> Response:
    jobs: dict[str, Job] = request.app.state.solves

    def queue() -> dict[str, str]:
        finished = [name for name, job in jobs.items() if job.future.done()]
        if len(jobs) - len(finished) > _MAX_WAITING:
            raise HTTPException(429, "The server has too many solves waiting. Try again soon.")
        jobs[name := secrets.token_urlsafe(12)] = Job(spot, request.app.state.solve_queue)
        for old in finished[:-_KEPT]:
            del jobs[old]
        return {"id": name}

    return await slowly(queue)


@router.get("/api/solves/{solve}")
def progress(job: Found) -> dict[str, Any]:
    return job.describe()


@router.post("/api/solves/{solve}/cancel", status_code=204)
def cancel(job: Found) -> None:
    job.cancel()


@router.get("/api/solves/{solve}/node")
async def node(job: Found, slowly: Slowly, history: str = "", cards: str = "") -> Response:
    return await slowly(lambda: explore_solution(job.solution(), history, cards))


@router.get("/api/solves/{solve}/file")
def download(job: Found) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        job.solution().save(saved := Path(folder, "spot.solve"))
        headers = {"Content-Disposition": f'attachment; filename="{saved.name}"'}
        return Response(saved.read_bytes(), headers=headers, media_type="application/octet-stream")
