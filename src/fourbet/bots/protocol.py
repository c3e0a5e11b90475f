"""What a bot is. Only `act` is required; the other protocols are abilities that it may add.

One more, `Strategy`, is in `solver/strategy.py`, since the solver's own tables have it too.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from fourbet.game.actions import Action
from fourbet.game.view import Event, View

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from fourbet.solver.search.resolver import Resolver


@runtime_checkable
class Bot(Protocol):
    """A player. It is built anew for each game, with `rules` and `seed` if it takes them."""

    def act(self, view: View) -> Action | str:
        """Choose one of `view.legal`."""


@runtime_checkable
class Observer(Protocol):
    """A bot that follows the game between its turns."""

    def observe(self, event: Event) -> None:
        """Hear of something that this seat may see."""


@runtime_checkable
class Explainer(Protocol):
    """A bot that gives its reasons, for the browser's Mind panel."""

    def explain(self) -> Mapping[str, Any]:
        """The reasons for the last decision, as data that JSON can hold."""


@runtime_checkable
class Mixer(Protocol):
    """A built-in bot that draws its action from probabilities which depend on the view alone."""

    def mix(self, view: View) -> tuple[float, float, float]:
        """The probabilities of fold, call and raise, were the stacks deep."""


@runtime_checkable
class TableStrategy(Protocol):
    """A built-in bot that can say how it would play any cards, at three seats and more."""

    def policy(self, view: View) -> "NDArray[np.floating]":
        """Its `mix` for every hand that the player to act might hold, as [hand, action]."""


@runtime_checkable
class Preparer(Protocol):
    """A bot whose needs depend on the size of the table."""

    def prepare_for_seats(self, seats: int) -> None:
        """Load and compile before the clock runs, or refuse the table with a FourbetError."""


@runtime_checkable
class Closer(Protocol):
    """A bot that holds a process or a file."""

    def close(self) -> None:
        """Let go of what the bot holds. Its game is over."""


@runtime_checkable
class Searcher(Protocol):
    """A bot that re-solves subgames, and can show its work."""

    resolver: "Resolver"

    def analyse(self, view: View) -> dict[str, Any]:
        """The `mix` at a decision, each action's value in `values`, and the opponent's `range`."""


class Promises(NamedTuple):
    """What a bot may say of itself, each by an attribute of that name that is True."""

    ignores_cards: bool  # its strategy depends on the betting alone
    keeps_time: bool  # it raises TimeoutError itself, so the referee need not hold it to the limit
    searches: bool  # its decisions are slow, and it learns nothing from making them


def promises(bot: object) -> Promises:
    """The promises of a bot, or of its class."""
    return Promises(*(bool(getattr(bot, name, False)) for name in Promises._fields))
