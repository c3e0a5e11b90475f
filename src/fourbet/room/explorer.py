"""How an agent or a solved spot plays every hand, after any line of betting."""

import functools
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.blueprint import BlueprintBot
from fourbet.bots.catalog import recipe_for
from fourbet.bots.champion import Champion
from fourbet.bots.mixing import stated_mixes
from fourbet.bots.spot import view_of
from fourbet.cards.grid import cell_sums
from fourbet.cards.holes import HOLES, STARTING_HAND, holes_without
from fourbet.cards.notation import DECK, Cards, format_cards, parse_cards
from fourbet.cards.ranges import STARTING_HAND_NAMES
from fourbet.errors import MalformedError
from fourbet.game.actions import ACTIONS, FOLD, RAISE, STREETS, Action
from fourbet.game.betting import DEEP_STACK, Betting, replay, require_table_size
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.positions import position_names, short_position_names
from fourbet.game.rules import Rules
from fourbet.room.offers import labels, offer
from fourbet.solver.deck import Board
from fourbet.solver.solve.solution import Solution
from fourbet.solver.strategy import Strategy

AGENTS = ("champion", "blueprint")

Doubles = NDArray[np.float64]


def explore(agent: str, rules: Rules, history: str, board: str, seats: int = 2) -> dict[str, Any]:
    """The line so far and, if someone is to act and the board is long enough, their play."""
    if agent not in AGENTS:
        raise MalformedError(f"Cannot explore {agent!r}. Choose from {', '.join(AGENTS)}.")
    require_table_size(rules, seats)
    start = Betting(rules, [DEEP_STACK] * seats)
    cards, end = parse_cards(board), replay(start.copy(), history)
    if len(cards) > BOARD_SIZES[-1]:
        raise MalformedError(f"A board has at most five cards, not {len(cards)}.")
    line = _line(start, end)
    found = _decision(line, end, cards, _describe) | {"positions": _positions(rules, seats)}
    if end.seat is None or len(cards) < BOARD_SIZES[end.street]:
        return found | {"play": None}

    def mixes(spot: Betting) -> Doubles:
        return _mixes(agent, rules, seats, cards[: BOARD_SIZES[spot.street]], spot.history)

    live = holes_without(cards[: BOARD_SIZES[end.street]])
    reach = live.astype(np.float64)
    for spot, move in line:
        if spot.seat == end.seat:
            reach *= mixes(spot)[:, ACTIONS.index(move)]
    return found | {"play": _play(mixes(end), reach, live, reach)}


def explore_solution(solution: Solution, history: str, cards: str) -> dict[str, Any]:
    """The same, where a `seat` is a position and each hand has its `value` and `equity` too."""
    problem = solution.problem
    start, end, board = (
        problem.betting_after(""),
        problem.betting_after(history),
        problem.board_with(cards),
    )

    def describe(spot: Betting) -> dict[str, Any]:
        return _describe(spot) | {
            "history": problem.history_of(spot),
            "seat": None if spot.seat is None else int(spot.seat != start.seat),
            "pot": spot.pot - start.pot + problem.pot,
        }

    found = _decision(_line(start, end), end, board, describe)
    if end.seat is None or len(board) < BOARD_SIZES[end.street]:
        return found | {"play": None}
    node, position = solution.node(history, cards), found["seat"]
    arrays = node.probs.astype(float), node.reach[position].astype(float)
    play = _play(*arrays, node.in_range[position], node.weights[position].astype(float))
    for cell in play["cells"].values():
        for hand in cell["hands"]:
            figures = node.hand(hand["cards"])
            hand |= {"value": figures["value"], "equity": figures["equity"]}
    return found | {"play": play}


def _line(start: Betting, end: Betting) -> list[tuple[Betting, Action]]:
    line = []
    for move in end.history.removeprefix(start.history).replace("/", ""):
        line.append((start, Action(move)))
        start = start.after(move)
    return line


def _decision(
    line: list[tuple[Betting, Action]],
    end: Betting,
    board: Board,
    describe: Callable[[Betting], dict[str, Any]],
) -> dict[str, Any]:
    return describe(end) | {
        "line": [describe(spot) | {"label": offer(spot, move).label} for spot, move in line],
        "board": [format_cards([card]) for card in board],
        "cards_needed": BOARD_SIZES[end.street],
        "labels": labels(end),
    }


def _describe(spot: Betting) -> dict[str, Any]:
    street = STREETS[spot.street]
    return {"history": spot.history, "street": street, "seat": spot.seat, "pot": spot.pot}


def _positions(rules: Rules, seats: int) -> list[dict[str, str]]:
    """By seat. `folded_to` is the history at which that seat is first to enter the pot."""
    names = (name.partition(" and ")[0] for name in position_names(rules, seats))
    positions = [
        {"name": ("" if name.startswith(("under", "middle")) else "the ") + name, "short": short}
        for name, short in zip(names, short_position_names(rules, seats), strict=True)
    ]
    for folds in range(seats - 1 if seats > 2 else 0):
        positions[(2 + folds) % seats]["folded_to"] = FOLD * folds
    return positions


@functools.lru_cache(maxsize=512)
def _mixes(agent: str, rules: Rules, seats: int, board: Cards, history: str) -> Doubles:
    """[hand, action]"""
    if seats > 2:
        hole = [card for card in DECK if card not in board][:2]  # any will do
        bot = cast(Champion | BlueprintBot, recipe_for(agent).build(rules, 0))
        return bot.policy(view_of(rules, hole, board, history, seats)).astype(np.float64)
    strategy = cast(Strategy, recipe_for(agent).build(rules, 0))
    may_raise = RAISE in replay(Betting(rules), history).legal_actions()
    mixes = stated_mixes(strategy, board, history, holes_without(board), may_raise=may_raise)
    return mixes.astype(np.float64)


def _play(
    mixes: Doubles, reach: Doubles, live: NDArray[np.bool_], weights: Doubles
) -> dict[str, Any]:
    """A hand's `reach` is how often it comes this way. A cell's mix is averaged by it, and the
    whole range's by `weights`, which may allow for the opponent's cards too.
    """
    sizes, reached = cell_sums(live), cell_sums(reach)
    played = np.column_stack([cell_sums(reach * probs) for probs in mixes.T])
    cells: dict[str, Any] = {
        name: {"reach": reached[cell] / size, "mix": _shares(played[cell]), "hands": []}
        for cell, (name, size) in enumerate(zip(STARTING_HAND_NAMES, sizes, strict=True))
        if size
    }
    for hole in np.flatnonzero(live)[::-1]:
        hand = {"cards": format_cards(HOLES[hole][::-1]), "reach": round(reach[hole], 4)}
        cell = cells[STARTING_HAND_NAMES[STARTING_HAND[hole]]]
        cell["hands"].append(hand | {"mix": _shares(mixes[hole])})
    return {"mix": _shares(weights @ mixes), "combinations": reach.sum(), "cells": cells}


def _shares(amounts: Doubles) -> dict[str, float] | None:
    if not (total := amounts.sum()):
        return None
    return {
        action.name.lower(): round(amount / total, 4)
        for action, amount in zip(Action, amounts.tolist(), strict=True)
    }
