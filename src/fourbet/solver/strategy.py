"""How a heads-up bot gives its strategy for all hands at once."""

import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fourbet.cards.notation import DECK, Cards
from fourbet.errors import FourbetError, MalformedError

_TOLERANCE = 1e-3


class Grouped(NamedTuple):
    """A strategy in which hands play alike in groups. Fewer groups are faster to measure."""

    groups: NDArray[np.integer]  # [hand]: its group
    probabilities: NDArray[np.floating]  # [history, group, action]


@runtime_checkable
class Strategy(Protocol):
    """A bot whose deep-stacked heads-up play depends on the cards and this hand's betting alone.

    It may also promise `suit_symmetric = True`, if renaming the suits never changes its play,
    or `ignores_cards = True`. Either makes measuring it faster.
    """

    def strategy(self, board: Cards, histories: Sequence[str]) -> ArrayLike | Grouped:
        """The probabilities of fold, call and raise, as an array [history, hand, action].

        All the histories are on the street of `board`. Hands are in the order of HOLES; those
        that the board blocks are ignored. An axis of length one stands for all its entries.
        Any chance of a raise that is not allowed counts as a call.
        """


def ask(
    source: Strategy, board: Sequence[int], histories: Sequence[str], live: NDArray[np.bool_]
) -> Grouped:
    """Ask `source` for its strategy, check it for the `live` hands, and return it grouped."""
    try:
        answer = source.strategy(tuple(DECK[card] for card in board), histories)
    except FourbetError:
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise FourbetError(
            f"The bot's strategy() raised {error!r} "
            f"in {Path(place.filename).name}, line {place.lineno}."
        ) from error
    try:
        probs = np.asarray(
            answer.probabilities if isinstance(answer, Grouped) else answer, np.float32
        )
    except (TypeError, ValueError) as error:
        raise _refusal("something that is not an array of numbers") from error
    if probs.ndim != 3 or len(probs) not in (1, len(histories)) or probs.shape[2] != 3:
        raise _refusal(f"an array of shape {probs.shape}, not [history, hand, 3]")
    if isinstance(answer, Grouped):
        groups = np.asarray(answer.groups)
    elif probs.shape[1] == 1:
        groups = np.zeros(len(live), np.intp)
    else:
        groups = np.arange(probs.shape[1])
    if groups.shape != live.shape or groups.dtype.kind not in "iu":
        raise _refusal(f"entries for {groups.size} hands, not one for each of {len(live)}")
    used, renumbered = np.unique(groups[live], return_inverse=True)
    if used[0] < 0 or used[-1] >= probs.shape[1]:
        raise _refusal("a group that has no probabilities")
    probs = probs[:, used]
    totals = probs[..., 0] + probs[..., 1] + probs[..., 2]
    if not (probs.min() >= 0 and np.abs(totals - 1).max() <= _TOLERANCE):
        raise _refusal("probabilities that are negative or do not add up to 1")
    groups = np.zeros(len(live), np.intp)
    groups[live] = renumbered
    return Grouped(groups, np.broadcast_to(probs, (len(histories), len(used), 3)))


def _refusal(fault: str) -> MalformedError:
    return MalformedError(f"The bot's strategy() returned {fault}. See docs/exploitability.md.")
