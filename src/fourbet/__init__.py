"""Play, train and measure limit Texas hold'em bots.

Each name is imported when it is first used, so `import fourbet` itself loads almost nothing.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fourbet.api.advice import advise
    from fourbet.api.book import train_book
    from fourbet.api.exploitability import exploit
    from fourbet.api.reviews import review
    from fourbet.api.solving import open_solution, solve
    from fourbet.api.training import train_blueprint
    from fourbet.arena.dealer import Deal, Table
    from fourbet.arena.match import play_match
    from fourbet.bots.loading import load_bot
    from fourbet.bots.protocol import Bot
    from fourbet.cards.notation import Card
    from fourbet.errors import FourbetError, IllegalActionError, MalformedError
    from fourbet.game.actions import Action
    from fourbet.game.hand import Hand
    from fourbet.game.rules import Rules
    from fourbet.game.view import (
        ActionTaken,
        GameStarted,
        HandEnded,
        HandStarted,
        Showdown,
        StreetDealt,
        View,
    )
    from fourbet.histories.reading import read_hands
    from fourbet.solver.cfr.study import CFR, Infoset
    from fourbet.solver.cfr.variant import CFRVariant
    from fourbet.solver.solve.nodes import SolvedNode
    from fourbet.solver.solve.solution import Solution

    __version__: str

_HOMES = {
    "api.advice": "advise",
    "api.book": "train_book",
    "api.exploitability": "exploit",
    "api.reviews": "review",
    "api.solving": "open_solution solve",
    "api.training": "train_blueprint",
    "arena.dealer": "Deal Table",
    "arena.match": "play_match",
    "bots.loading": "load_bot",
    "bots.protocol": "Bot",
    "cards.notation": "Card",
    "errors": "FourbetError IllegalActionError MalformedError",
    "game.actions": "Action",
    "game.hand": "Hand",
    "game.rules": "Rules",
    "game.view": "ActionTaken GameStarted HandEnded HandStarted Showdown StreetDealt View",
    "histories.reading": "read_hands",
    "solver.solve.nodes": "SolvedNode",
    "solver.solve.solution": "Solution",
    "solver.cfr.study": "CFR Infoset",
    "solver.cfr.variant": "CFRVariant",
}

__all__ = [
    "CFR",
    "Action",
    "ActionTaken",
    "Bot",
    "CFRVariant",
    "Card",
    "Deal",
    "FourbetError",
    "GameStarted",
    "Hand",
    "HandEnded",
    "HandStarted",
    "IllegalActionError",
    "Infoset",
    "MalformedError",
    "Rules",
    "Showdown",
    "Solution",
    "SolvedNode",
    "StreetDealt",
    "Table",
    "View",
    "advise",
    "exploit",
    "load_bot",
    "open_solution",
    "play_match",
    "read_hands",
    "review",
    "solve",
    "train_blueprint",
    "train_book",
]


def _load(name: str) -> object:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("fourbet")
    for home, names in _HOMES.items():
        if name in names.split():
            globals()[name] = getattr(importlib.import_module(f"fourbet.{home}"), name)
            return globals()[name]
    if name in ("bots", "cards", "errors", "game"):
        # Programs reach into these after a bare `import fourbet`, as in fourbet.game.view.Event.
        for eager in ("Bot", "Hand"):
            _load(eager)
        return globals()[name]
    raise AttributeError(f"module 'fourbet' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, "__version__"})


if not TYPE_CHECKING:  # or a type checker would let any name pass
    __getattr__ = _load
