"""A bot's explanation of a decision, as the person may read it.

An exact explanation gives the cards away: a range has gaps where the bot's own cards block it, a
strength to three figures belongs to one hand, and ring has a term for suited cards. So a hand that
was never shown gets a rough explanation, which tells how strong it was but not what it was. Only
keys known to be harmless go into that one, since a user's bot may put anything in its own.
"""

import math
import re
from collections.abc import Mapping
from typing import Any

from fourbet.room.log import Thought

Json = dict[str, Any]

_PUBLIC = (
    *("failed", "read", "search", "range_of"),
    *("street", "plan", "action", "threshold", "barred", "forecasts", "sets", "counts", "log"),
)
_CHANCES = ("strength", "potential", "chance")
_PRIVATE_INPUTS = {"rank", "strength", "potential", "equity", "lead", "value", "dice"}  # fuzzy's
_CARD_TERMS = {  # ring's
    *("suited_cards", "connected_cards", "pocket_pairs", "high_cards"),
    *("implied_odds", "semi_bluffs"),
}
_STORED_RANK = re.compile(r"in the top [\d.]+%, where")  # fuzzy's reason, in older databases


def show_thought(thought: Thought, stake: float, *, cards_shown: bool) -> Thought:
    """`stake` is the big blinds that the bot had in the pot before it decided."""
    if not isinstance(thought, dict):
        return None
    try:
        thought = _counted_from_folding(thought, stake)
        return thought if cards_shown else _rough(thought)
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
        return None  # a user's bot has put something else under one of our keys


def _counted_from_folding(thought: Json, stake: float) -> Json:
    """Only lookahead counts its values from the start of the hand, and only it has `terms`."""
    if not (thought.get("terms") and thought.get("values")):
        return thought
    return thought | {
        "values": {action: value + stake for action, value in thought["values"].items()},
        "terms": {action: parts | {"stake": stake} for action, parts in thought["terms"].items()},
    }


def _rough(thought: Json) -> Json:
    rough = {key: thought[key] for key in _PUBLIC if key in thought} | {"rough": True}
    rough |= {key: min(_middle_of_tenth(thought[key]), 0.95) for key in _CHANCES if key in thought}
    rough |= {key: _rough_return(thought[key]) for key in ("call", "raise") if key in thought}
    if "public_range" in thought:
        rough["range"] = thought["public_range"]
    for key, digits in (("mix", 2), ("values", 1), ("scores", 2)):
        if key in thought:
            rough[key] = _rounded(thought[key], digits)
    if "terms" in thought:
        rough["terms"] = {action: _rounded(parts, 1) for action, parts in thought["terms"].items()}
    if "plan" in thought:
        rough["reason"] = _STORED_RANK.sub("that it never showed, where", thought["reason"])
        rough["rules"] = [rule | {"degree": round(rule["degree"], 2)} for rule in thought["rules"]]
        rough["inputs"] = {
            name: _middle_of_tenth(value) if name in _PRIVATE_INPUTS else value
            for name, value in thought["inputs"].items()
        }
    return rough


def _rough_return(account: Json) -> Json:
    """ring's return on a chip, with the terms that name its cards moved into the plain return."""
    terms = _rounded(
        {name: added for name, added in account["terms"].items() if name not in _CARD_TERMS}, 2
    )
    adjusted = _middle_of_tenth(account["adjusted"])
    return {"return": adjusted - sum(terms.values()), "terms": terms, "adjusted": adjusted}


def _middle_of_tenth(value: float) -> float:
    """Unlike rounding, this never moves a figure onto a threshold such as 1, or across it."""
    return round((math.ceil(10 * value) - 0.5) / 10, 2) if value else 0.0


def _rounded(figures: Mapping[str, float], digits: int) -> dict[str, float]:
    return {name: round(value, digits) for name, value in figures.items()}
