"""The routes of the odds calculator and the strategy explorer."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np
from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from fourbet.cards.grid import cell_weights, format_range, painted
from fourbet.cards.holes import HOLE_COUNT, HOLES, holes_without
from fourbet.cards.notation import DECK, Cards, parse_cards
from fourbet.cards.ranges import parse_range
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules, require_holdem
from fourbet.odds import calculate
from fourbet.odds.query import read_query
from fourbet.room.explorer import explore
from fourbet.web.dependencies import Chosen, Slowly
from fourbet.web.shell import page

_ERROR = 0.001  # the page shows tenths of a percent

router = APIRouter()


class OddsRequest(BaseModel):
    hands: list[str] = Field(min_length=2)
    board: str = ""
    dead: str = ""


class Painting(BaseModel):
    text: str
    hands: list[str] = []
    weight: float = Field(1, ge=0, le=1)
    known: str = ""  # cards seen elsewhere


@router.get("/odds")
def odds_page() -> HTMLResponse:
    return page("odds", "Odds", "Odds")


@router.get("/strategy")
def strategy_page() -> HTMLResponse:
    return page("strategy", "Strategy", "Strategy")


@router.post("/api/odds")
async def odds(asked: OddsRequest, settings: Chosen, slowly: Slowly) -> Response:
    def work_out() -> dict[str, Any]:
        how: dict[str, Any] = {"breakdown": True, "error": _ERROR, "seed": settings.seed}
        found = calculate(*asked.hands, board=asked.board, dead=asked.dead, workers=1, **how)
        return dataclasses.asdict(found)

    return await slowly(work_out)


@router.post("/api/odds/fields")
def read_fields(asked: OddsRequest) -> dict[str, Any]:
    """Each field of a question by itself: the cards that it names, or why it cannot be read."""
    return {
        "hands": [_reading(_only_hole, hand) for hand in asked.hands],
        "board": _reading(lambda text: read_query([], text, (), 2, "poker").board, asked.board),
        "dead": _reading(parse_cards, asked.dead),
    }


@router.post("/api/range")
def range_on_grid(asked: Painting) -> dict[str, Any]:
    """A range's cells. If some `hands` are painted with `weight` first, its text is made anew."""
    text = asked.text
    weights = parse_range(text) if text.strip() else np.zeros(HOLE_COUNT)
    if asked.hands:
        weights = painted(weights, asked.hands, asked.weight)
        text = format_range(weights)
    possible = holes_without(parse_cards(asked.known))
    return {
        "text": text,
        "cells": cell_weights(weights),
        "share": weights.mean(),
        "combinations": int(np.count_nonzero(weights[possible])),
        "possible": int(possible.sum()),
    }


@router.get("/api/strategy")
async def strategy(
    slowly: Slowly,
    history: str = "",
    board: str = "",
    agent: str = "champion",
    rules: str = "standard",
    seats: int = 2,
) -> Response:
    played = require_holdem(Rules.named(rules))
    return await slowly(lambda: explore(agent, played, history, board, seats))


def _reading(read: Callable[[str], Cards], text: str) -> dict[str, Any]:
    try:
        return {"cards": list(map(repr, read(text))), "error": None}
    except MalformedError as error:
        return {"cards": [], "error": str(error)}


def _only_hole(text: str) -> Cards:
    """The cards of a range that is one hand, and otherwise none."""
    holes = HOLES[parse_range(text) > 0]
    return tuple(DECK[card] for card in holes[0]) if len(holes) == 1 else ()
