"""One decision of a solved spot, hand by hand."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLES, hole_index
from fourbet.cards.notation import Cards, CardsLike, format_cards, parse_cards, parse_hole
from fourbet.errors import MalformedError
from fourbet.game.actions import ACTION_NAMES
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats
from fourbet.solver.search.lines import Decision
from fourbet.solver.search.tables import by_action, path_probs
from fourbet.solver.solve.attempt import SolvedStreet
from fourbet.solver.solve.locks import PLAYERS
from fourbet.solver.solve.problem import Problem, unblocked


@dataclass(frozen=True, eq=False)
class SolvedNode:
    """A decision. Arrays are by the rows of `fourbet.cards.holes.HOLES`, with `first` first.

    A value is the chips that a hand expects to take from the pot, less what it has yet to put in.
    So a fold is worth 0. A value or an equity is NaN where the opponent can have no hand.
    """

    history: str
    board: str
    pot: float
    player: str  # who is to act: first or second
    actions: tuple[str, ...]  # those allowed, of fold, call and raise; a check is a call
    exploitability: float  # of the solve that gave this street, in chips
    in_range: NDArray[np.bool_]  # [player, hole]: whether the hand was in the spot's range
    reach: Floats  # [player, hole]: its weight there, times the probability of its play so far
    probs: Floats  # [hole, action], for the player to act
    action_values: Floats  # the same
    values: Floats  # [player, hole]
    equities: Floats  # [player, hole]
    weights: Floats  # [player, hole]: the reach, times that of the opposing hands that it allows

    def hand(self, hole: CardsLike, player: str | None = None) -> dict[str, Any]:
        """A hand's `reach`, `value` and `equity`, and for the player to act `mix` and `values`."""
        if player not in (None, *PLAYERS):
            raise MalformedError(f"The player is first or second, not {player!r}.")
        position, cards = PLAYERS.index(player or self.player), parse_hole(hole)
        require_in_range(self.in_range[position], cards, position, parse_cards(self.board))
        return self._hand(position, hole_index(cards))

    def as_json(self) -> dict[str, Any]:
        """All of it, with each player's mean `value` and `equity`, and the mean `mix`."""
        position = PLAYERS.index(self.player)
        return {
            "history": self.history,
            "board": self.board,
            "pot": self.pot,
            "player": self.player,
            "exploitability": self.exploitability,
            "mix": self._by_action([self.mean(position, each) for each in self.probs.T]),
            **{name: self._player(place) for place, name in enumerate(PLAYERS)},
        }

    def mean(self, position: int, by_hole: Floats) -> float:
        """Over a player's hands, as often as they are dealt and come here."""
        weights = self.weights[position].astype(float)
        return (
            float(np.nan_to_num(by_hole) @ weights / weights.sum()) if weights.any() else math.nan
        )

    def _player(self, position: int) -> dict[str, Any]:
        rows = np.flatnonzero(self.in_range[position])[::-1]
        return {
            "value": _number(self.mean(position, self.values[position])),
            "equity": _number(self.mean(position, self.equities[position])),
            "hands": {format_cards(HOLES[row][::-1]): self._hand(position, row) for row in rows},
        }

    def _hand(self, position: int, row: int) -> dict[str, Any]:
        hand: dict[str, Any] = {
            "reach": float(self.reach[position, row]),
            "value": _number(self.values[position, row]),
            "equity": _number(self.equities[position, row]),
        }
        if PLAYERS[position] == self.player:
            hand["mix"] = self._by_action(self.probs[row])
            hand["values"] = self._by_action(self.action_values[row])
        return hand

    def _by_action(self, numbers: Iterable[float]) -> dict[str, float | None]:
        named = zip(ACTION_NAMES, numbers, strict=True)
        return {action: _number(number) for action, number in named if action in self.actions}


def require_in_range(in_range: NDArray[np.bool_], hole: Cards, position: int, board: Board) -> None:
    if not in_range[hole_index(hole)]:
        raise MalformedError(
            f"{format_cards(hole)} is not in {PLAYERS[position]}'s range on {format_cards(board)}."
        )


def ranges_after(problem: Problem, solved: SolvedStreet, path: str) -> Floats:
    """[position, hole], after those actions on the problem's first street."""
    played = [path_probs(solved.probs[position], position, path) for position in range(2)]
    return np.asarray(problem.ranges * played)


def node_after(problem: Problem, solved: SolvedStreet, path: str, shares: Floats) -> SolvedNode:
    """`shares` are the board's `pot_shares`."""
    rules, decision, reach = (
        problem.rules,
        Decision.after(path),
        ranges_after(problem, solved, path),
    )
    in_range = np.asarray(solved.probs.any(axis=2))
    opposing = np.stack([unblocked(rules, reach[1 - position]) for position in range(2)])
    divisors = np.where(in_range & (opposing > 0), opposing, np.nan)
    half_pot = float(problem.lines.stakes.spent[0]) * rules.big_blind
    bets = [path[: last + 1].count("r") for last in (len(path) - 2, len(path) - 1)]
    spent = half_pot + rules.bets[problem.street] * np.roll(bets, decision.position)

    probs = by_action(solved.probs[decision.position], decision)
    action_cfv = by_action(solved.cfv[decision.position], decision)
    cfv = np.zeros_like(reach)
    cfv[decision.position] = (probs * action_cfv).sum(axis=1)
    cfv[1 - decision.position] = _waiting_cfv(solved, path)
    allowed = decision.bets > 0, True, path + "r" in problem.lines.decisions(0)
    action_values = action_cfv / divisors[decision.position, :, None] + spent[decision.position]
    action_values[:, 0] *= 0
    return SolvedNode(
        history=problem.history + path,
        board=format_cards(problem.board),
        pot=float(spent.sum()),
        player=PLAYERS[decision.position],
        actions=tuple(itertools.compress(ACTION_NAMES, allowed)),
        exploitability=solved.exploitability,
        in_range=in_range,
        reach=reach,
        probs=probs,
        action_values=np.where(allowed, action_values, np.nan).astype(np.float32),
        values=(cfv / divisors + spent[:, None]).astype(np.float32),
        equities=(reach[::-1] @ shares.T / divisors).astype(np.float32),
        weights=reach * opposing,
    )


def _waiting_cfv(solved: SolvedStreet, path: str) -> Floats:
    """For the player who is not to act: that of their last action, or else of their first ones."""
    if path:
        last = Decision.after(path[:-1])
        return solved.cfv[last.position, :, last.sequence(path[-1])]
    return np.asarray((solved.probs[1] * solved.cfv[1])[:, :5].sum(axis=1))


def _number(number: float) -> float | None:
    return None if math.isnan(number) else float(number)
