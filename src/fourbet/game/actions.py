"""The three moves of limit poker, and the streets on which they are made."""

from enum import StrEnum

from fourbet.errors import MalformedError

STREETS = ("preflop", "flop", "turn", "river")
PREFLOP, FLOP, TURN, RIVER = range(len(STREETS))


class Action(StrEnum):
    """A move. Each equals its letter, so `"r" in view.legal` works."""

    FOLD = "f"
    CALL = "c"  # or check
    RAISE = "r"  # or bet


FOLD, CALL, RAISE = Action
ACTIONS = "".join(Action)  # the letters, in the order of every array that has an axis of actions
ACTION_NAMES = tuple(action.name.lower() for action in Action)  # as JSON spells them

_SPELLINGS = {
    **dict.fromkeys(("f", "fold"), FOLD),
    **dict.fromkeys(("c", "call", "check"), CALL),
    **dict.fromkeys(("r", "raise", "bet"), RAISE),
}


def parse_action(action: object) -> Action:
    """Read an Action, its letter or its name."""
    if type(action) is Action:
        return action
    if isinstance(action, str) and (known := _SPELLINGS.get(action.strip().lower())):
        return known
    raise MalformedError(
        f"{action!r} is not an action. Use f (fold), c (check or call) or r (bet or raise)."
    )
