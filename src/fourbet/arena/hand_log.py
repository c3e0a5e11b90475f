"""Write the hands of a match to a file as they are played."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from fourbet.arena.dealer import PlayedHand
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules
from fourbet.histories.replay import played_hand
from fourbet.histories.writing import open_live_log


def distinct(names: Sequence[str]) -> list[str]:
    """Number the repeats: call, call#2."""
    taken: list[str] = []
    for name in names:
        numbered = (f"{name}#{number}" for number in itertools.count(2))
        taken.append(next(each for each in itertools.chain([name], numbered) if each not in taken))
    return taken


@contextmanager
def hand_log(
    path: Path | None, rules: Rules, names: Sequence[str], seed: int
) -> Iterator[Callable[[PlayedHand], None] | None]:
    """Yield a function that writes a hand to `path`, if there is one."""
    if path is None:
        yield None
        return
    if not rules.is_holdem:
        raise MalformedError(f"A hand history holds hold'em, not {rules.name}. Leave out the log.")
    numbers = itertools.count()
    with open_live_log(path) as write:
        yield lambda hand: write(
            played_hand(
                rules,
                [names[player] for player in hand.players],
                hand.stacks,
                hand.holes,
                hand.board,
                hand.history,
                number=next(numbers),
                match=f"seed {seed}",
            )
        )
