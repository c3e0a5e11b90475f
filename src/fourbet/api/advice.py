"""`fourbet.advise`"""

from typing import Any

from fourbet.bots import advice
from fourbet.bots.catalog import BotLike, recipe_for
from fourbet.bots.spot import view_of
from fourbet.cards.notation import CardsLike
from fourbet.errors import MalformedError
from fourbet.game.gamedef import RulesLike, as_holdem


def advise(
    hole: CardsLike,
    board: CardsLike = "",
    history: str = "",
    *,
    seats: int = 2,
    rules: RulesLike = "standard",
    bot: BotLike = "champion",
    think_ms: float | None = None,
) -> dict[str, Any]:
    """Ask a bot about one deep-stacked decision, as `fourbet advise` does.

    `hole` is the cards of the player to act, and `history` the betting so far, such as `rc/r`.
    The answer's `mix` gives the probabilities of `fold`, `call` and `raise`. From `champion` it
    also holds each action's `values` in big blinds, and the opponent's `range`. At more `seats` it
    adds the values' `errors`, and the `ranges` of all who are still in, by position.
    """
    if not isinstance(history, str):
        raise MalformedError(f"Give history as text, such as 'rc/r', not {history!r}.")
    view = view_of(as_holdem(rules), hole, board, history, seats)
    return advice.advise(view, recipe_for(bot, think_ms=think_ms))
