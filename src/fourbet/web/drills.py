"""The routes of the Drills page."""

import json
import secrets
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from fourbet.coaching.drills import DrillSpot
from fourbet.coaching.progress import Progress
from fourbet.coaching.topics import RULES, Topic, read_topic
from fourbet.errors import MalformedError
from fourbet.game.actions import parse_action
from fourbet.game.positions import position_names, short_position_names
from fourbet.room.scenes import show_script
from fourbet.room.scripts import script_of_view
from fourbet.web.database import Database, Schema
from fourbet.web.dependencies import Chosen, Stored
from fourbet.web.shell import page
from fourbet.web.visitors import Owner

SCHEMA = Schema(
    "drills",
    (
        """
        CREATE TABLE drill_progress (
            owner TEXT PRIMARY KEY,
            answered INTEGER NOT NULL,
            progress TEXT NOT NULL -- JSON
        );
        """,
    ),
)

Json = dict[str, Any]
ChosenTopic = Annotated[Topic, Depends(read_topic)]

router = APIRouter()


class DrillAnswer(BaseModel):
    answered: int  # before this one, so that none is counted twice
    question: DrillSpot
    action: str


@router.get("/drills")
def drills_page() -> HTMLResponse:
    return page("drills", "Drills", "Drills")


@router.get("/api/drills/next")
def next_spot(topic: ChosenTopic, owner: Owner, database: Stored, settings: Chosen) -> Json:
    progress = _load(database, owner)
    seed = secrets.randbits(64) if settings.seed is None else settings.seed
    question = progress.next_question(topic, seed)
    script = script_of_view(view := question.view(), progress.answered + 1)
    return _standing(progress) | {
        "title": topic.title,
        "seats": topic.seats,
        "positions": short_position_names(RULES, topic.seats),
        "position": position_names(RULES, topic.seats)[view.seat],
        "question": question,
        "is_back": question in progress.missed,
        "names": script.by_player(script.names),
        "hand": show_script(script),
    }


@router.post("/api/drills/answers")
def grade(answer: DrillAnswer, topic: ChosenTopic, owner: Owner, database: Stored) -> Json:
    if not topic.covers(answer.question.view()):
        raise MalformedError("That spot is not from this drill.")
    progress = _load(database, owner)
    verdict = progress.answer(topic, answer.question, parse_action(answer.action))
    with database.transaction() as connection:
        query = "SELECT coalesce(max(answered), 0) FROM drill_progress WHERE owner = ?"
        (stored,) = connection.execute(query, (owner,)).fetchone()
        if not stored == answer.answered == progress.answered - 1:
            raise HTTPException(409, "That spot was answered already, perhaps in another tab.")
        row = owner, progress.answered, json.dumps(progress.to_json())
        connection.execute("REPLACE INTO drill_progress VALUES (?, ?, ?)", row)
    return _standing(progress) | verdict


def _load(database: Database, owner: str) -> Progress:
    rows = database.rows("SELECT progress FROM drill_progress WHERE owner = ?", owner)
    return Progress.from_json(json.loads(rows[0][0])) if rows else Progress()


def _standing(progress: Progress) -> Json:
    scores = progress.to_json()["scores"]
    return {"answered": progress.answered, "scores": scores, "missed": len(progress.missed)}
