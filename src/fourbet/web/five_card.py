"""Five-card showdown in the browser. A game's id is its key, and only its player has it."""

import json
import secrets
import sqlite3
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException
from fastapi.responses import HTMLResponse

from fourbet.bots.five_card import find_bettor
from fourbet.cards.evaluator import TOP_SCORE, evaluate, hand_name
from fourbet.cards.notation import Cards
from fourbet.game.five_card import MONEY, FiveCard, Side
from fourbet.web.database import Schema
from fourbet.web.dependencies import Stored
from fourbet.web.shell import page

MAX_MONEY = 1_000_000
HANDS_KEPT = 8
SCHEMA = Schema(
    "five-card",
    (
        """
        CREATE TABLE five_card_games (
            id TEXT PRIMARY KEY,
            bot TEXT NOT NULL,
            seed INTEGER NOT NULL,
            person_money INTEGER NOT NULL,
            bot_money INTEGER NOT NULL,
            played INTEGER NOT NULL,
            recent TEXT NOT NULL  -- JSON: the last few hands, the latest first
        );
        """,
    ),
)
_GAME = "SELECT * FROM five_card_games WHERE id = ?"
_SAVE = "REPLACE INTO five_card_games VALUES (?, ?, ?, ?, ?, ?, ?)"

Json = dict[str, Any]
router = APIRouter()


@router.get("/five-card")
def five_card_page() -> HTMLResponse:
    return page("five_card", "Five-card showdown", "Five-card")


@router.post("/api/five-card", status_code=201)
def start(
    database: Stored,
    bot: Annotated[str, Body()] = "formula",
    money: Annotated[int, Body(ge=1, le=MAX_MONEY, strict=True)] = MONEY,
) -> Json:
    find_bettor(bot)
    key, game = secrets.token_urlsafe(16), FiveCard(secrets.randbits(63), money, money)
    with database.transaction() as connection:
        connection.execute(_SAVE, (key, bot, *game, "[]"))
    return _shown(key, bot, game, [])


@router.get("/api/five-card/{key}")
def resume(database: Stored, key: str) -> Json:
    return _shown(key, *_read(database.rows(_GAME, key)))


@router.post("/api/five-card/{key}/bets")
def place_bet(
    database: Stored,
    key: str,
    hand: Annotated[int, Body()],
    bet: Annotated[int, Body(strict=True)],
) -> Json:
    """`hand` is the number of the hand that was seen, so that a bet cannot be placed twice."""
    with database.transaction() as connection:
        bot, game, recent = _read(connection.execute(_GAME, (key,)).fetchall())
        if hand != game.played + 1:
            raise HTTPException(409, f"Hand {hand} is not the one in play.")
        ended, game = game.bet(bet, find_bettor(bot))
        latest = {"hand": hand, "you": _side(ended.person), "bot": _side(ended.bot)}
        recent = [{**latest, "won": ended.won}, *recent][:HANDS_KEPT]
        connection.execute(_SAVE, (key, bot, *game, json.dumps(recent)))
    return _shown(key, bot, game, recent)


def _read(rows: list[sqlite3.Row]) -> tuple[str, FiveCard, list[Json]]:
    if not rows:
        raise HTTPException(404, "There is no such game. Start another.")
    (row,) = rows
    game = FiveCard(*(row[field] for field in FiveCard._fields))
    return row["bot"], game, json.loads(row["recent"])


def _shown(key: str, bot: str, game: FiveCard, recent: list[Json]) -> Json:
    return {
        "id": key,
        "bot": bot,
        "hand": game.played + 1,
        "money": {"you": game.person_money, "bot": game.bot_money},
        "you": None if game.is_over else _hand(game.cards),
        "top_score": TOP_SCORE,
        "recent": recent,
    }


def _side(side: Side) -> Json:
    return {**_hand(side.cards), "bet": side.bet}


def _hand(cards: Cards) -> Json:
    return {"cards": list(map(repr, cards)), "name": hand_name(cards), "score": evaluate(cards)}
