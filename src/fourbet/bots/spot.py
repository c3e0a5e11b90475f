"""One spot, given by its cards and its history."""

from fourbet.arguments import whole_number
from fourbet.cards.notation import CardsLike, parse_cards, parse_hole, require_distinct
from fourbet.errors import IllegalActionError, MalformedError
from fourbet.game.actions import STREETS
from fourbet.game.betting import DEEP_STACK, Betting, replay, require_table_size
from fourbet.game.hand import BOARD_SIZES, dealt_hand
from fourbet.game.rules import Rules
from fourbet.game.view import View


def view_of(
    rules: Rules, hole: CardsLike, board: CardsLike = (), history: str = "", seats: int = 2
) -> View:
    """What the player to act sees, with deep stacks."""
    own, face_up = parse_hole(hole), parse_cards(board)
    require_distinct(own + face_up)
    require_table_size(rules, whole_number("seats", seats, 2))
    try:
        betting = replay(Betting(rules, [DEEP_STACK] * seats), history)
    except IllegalActionError as error:
        raise IllegalActionError(f"{error} {_at(seats)}") from error
    if betting.seat is None:
        raise MalformedError(
            f"The hand is over after '{betting.history}'. Give the history up to the decision. "
            + _at(seats)
        )
    if len(face_up) != (needed := BOARD_SIZES[betting.street]):
        where = "before the flop" if betting.street == 0 else f"on the {STREETS[betting.street]}"
        raise MalformedError(
            f"The history '{betting.history}' ends {where}, where the board has {needed} cards, "
            f"not {len(face_up)}. Change the board or the history."
        )
    return dealt_hand(betting, [own] * seats, face_up).view()


def _at(seats: int) -> str:
    return f"That is with {seats} seats; --seats sets the size of the table."
