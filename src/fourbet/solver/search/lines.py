"""One street's betting after the flop, for several lines at once.

A *line* is one way to reach the street, and each line has its own lane in the kernels' vectors.
The player who acts first after the flop has *position* 0. Chips are in big blinds.

Every limit street has the same tree, so the kernels need no tree to walk. A player has one
decision with no bet made, and one against each number of bets up to the cap. The actions at those
decisions are the player's *sequences*:

    bets made      0            1                  2                  ...   cap
    sequence       0      1     2     3     4      5     6     7
    action         check  bet   fold  call  raise  fold  call  raise        fold  call
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fourbet.game.actions import ACTIONS, RAISE
from fourbet.game.betting import Betting
from fourbet.game.rules import Rules
from fourbet.game.tree import node_at
from fourbet.solver.lanes import NARROW, Floats, aligned_zeros, padded

CHECK, BET = 0, 1


class StreetStakes(NamedTuple):
    """What the kernels need of some lines."""

    spent: Floats  # [lane]: half the pot as the street begins
    bets: tuple[float, ...]  # what 0, 1, ... bets cost. The length compiles the cap into a kernel.
    may_raise: Floats  # [position, bets made, lane]: 1 where the rules allow a bet or raise
    tremble: float = 0.0  # how likely the traverser thinks each action to be, at least


class Decision(NamedTuple):
    position: int
    bets: int  # made so far on this street

    @classmethod
    def after(cls, path: str) -> "Decision":
        """The decision that follows those actions on a street."""
        return cls(len(path) % 2, path.count("r"))

    def sequence(self, action: str) -> int:
        return 3 * self.bets + ACTIONS.index(action) - 1


@dataclass(frozen=True, eq=False)
class Lines:
    starts: Sequence[Betting | None]  # by lane, as the street begins; None if the rules bar it
    extra: float = 0.0  # in the pot, besides what the betting put there

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def lanes(self) -> int:
        return padded(len(self), NARROW)

    @functools.cached_property
    def cap(self) -> int:
        """The most bets that the street ever has, so that one compiled kernel serves all lines."""
        example = next(start for start in self.starts if start)
        return _max_bets(example.rules, example.street)

    @property
    def sequences(self) -> int:
        return 3 * self.cap + 1

    @functools.cached_property
    def most_sequences(self) -> int:
        """On this street or a later one."""
        is_last = all(start is None or start.street == 3 for start in self.starts)
        return max(self.sequences, 0 if is_last else self.following.most_sequences)

    @property
    def call_paths(self) -> list[str]:
        """The ways to end the street with both players in: two checks, and then each call."""
        calls = [path_to(Decision(who, bets)) for bets in range(1, self.cap + 1) for who in (0, 1)]
        return [path + "c" for path in ("c", *calls)]

    def decisions(self, lane: int) -> list[str]:
        """The paths after which a player acts, on that line."""
        return [path for path in self._states[lane] if path in ("", "c") or path.endswith("r")]

    @functools.cached_property
    def stakes(self) -> StreetStakes:
        example = next(start for start in self.starts if start)
        big_blind, bet = example.rules.big_blind, example.rules.bets[example.street]
        spent, may_raise = aligned_zeros(self.lanes), aligned_zeros(2, self.cap, self.lanes)
        for lane, states in enumerate(self._states):
            if states:
                spent[lane] = (states[""].pot / big_blind + self.extra) / 2
            for path in states:
                if path.endswith("r"):
                    may_raise[(*Decision.after(path[:-1]), lane)] = 1
        bets = tuple(np.float32(count * bet / big_blind) for count in range(self.cap + 1))
        return StreetStakes(spent, bets, may_raise)  # type: ignore[arg-type]

    @functools.cached_property
    def following(self) -> "Lines":
        """The next street's lines, by this street's call path and then by its lane."""
        starts = [states.get(path) for path in self.call_paths for states in self._states]
        return Lines(starts, self.extra)

    @functools.cached_property
    def _states(self) -> list[dict[str, Betting]]:
        """[lane][path], leaving out the folds."""
        return [_explore(start) if start else {} for start in self.starts]


@functools.lru_cache(maxsize=1024)
def lines_after(rules: Rules, *histories: str) -> Lines:
    """The lines that those histories, such as `rc/crc/`, lead into with deep stacks."""
    return Lines([node_at(rules, history).betting for history in histories])


def path_to(decision: Decision) -> str:
    """The one way to reach a decision: the players raise in turn, perhaps after a check."""
    return "c" * ((decision.position + decision.bets) % 2) + "r" * decision.bets


def checked_to(rules: Rules, street: int) -> Betting:
    """The start of a street before which nobody has raised."""
    betting = Betting(rules)
    while betting.street < street:
        betting.act("c")
    return betting


@functools.cache
def _max_bets(rules: Rules, street: int) -> int:
    return max(1, *(path.count("r") for path in _explore(checked_to(rules, street))))


def _explore(start: Betting) -> dict[str, Betting]:
    states, paths = {"": start}, [""]
    for path in paths:
        betting = states[path]
        if betting.street == start.street and betting.seat is not None:
            for action in "cr" if RAISE in betting.legal_actions() else "c":
                states[path + action] = betting.after(action)
                paths.append(path + action)
    return states
