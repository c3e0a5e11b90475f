"""What a match found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fourbet.arena.games import GameResult
from fourbet.arena.statistics import Doubles, Estimate, Sample, estimate
from fourbet.arena.tally import Tally
from fourbet.game.actions import CALL, FOLD, RAISE
from fourbet.game.rules import Rules
from fourbet.storage import Format

RESULT = Format("match result", 1)

Round = Sequence[GameResult]


@dataclass(frozen=True)
class BotResult:
    """How one bot did in a match."""

    name: str
    mbb_per_hand: float
    ci95: float  # the interval's half-width; infinite after a single deal
    chips: int  # as they fell, luck included
    tally: Tally
    strategy_known: bool  # it stated its strategy, and kept to it in every game

    @property
    def is_decided(self) -> bool:
        """Whether the interval leaves out zero."""
        return abs(self.mbb_per_hand) > self.ci95

    def to_json(self) -> dict[str, Any]:
        tally = self.tally
        return {
            "name": self.name,
            "mbb_per_hand": self.mbb_per_hand,
            "ci95": self.ci95 if math.isfinite(self.ci95) else None,
            "chips": self.chips,
            "strategy_known": self.strategy_known,
            "fold": tally.share(FOLD),
            "call": tally.share(CALL),
            "raise": tally.share(RAISE),
            "mean_ms": tally.mean_ms,
            "p99_ms": tally.quantile_ms(0.99),
            "timeouts": tally.timeouts,
            "errors": tally.errors,
            "faults": [fault._asdict() for fault in tally.faults],
        }


@dataclass(frozen=True)
class Side:
    """How a bot did over all the seats that it was given: the mean of those players."""

    name: str
    players: list[int]  # places among the match's `bots`
    mbb_per_hand: float
    ci95: float

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"ci95": self.ci95 if math.isfinite(self.ci95) else None}


@dataclass(frozen=True)
class MatchResult:
    """What `play_match` returns. `bots` are in the order given, and `to_json()` is --json."""

    rules: Rules
    seed: int
    method: str  # of reducing variance: raw, duplicate, aivat or rollouts
    bots: list[BotResult]
    rounds: list[Round]
    sides: list[Side] = field(default_factory=list)  # one for each different bot

    @property
    def games(self) -> int:
        return sum(map(len, self.rounds))

    @property
    def hands(self) -> int:
        return sum(len(game.net) for games in self.rounds for game in games)

    def to_json(self) -> dict[str, Any]:
        return RESULT.label() | {
            "rules": self.rules.name,
            "seed": self.seed,
            "method": self.method,
            "hands": self.hands,
            "games": self.games,
            "bots": [bot.to_json() for bot in self.bots],
            "sides": [side.to_json() for side in self.sides],
        }


def sample_of(games: Round, players: int | list[int], rules: Rules) -> Sample:
    """A player's mbb, or the mean of several players', summed over the duplicates of each deal."""
    totals: Doubles = np.zeros(max(len(game.net) for game in games))
    hands = np.zeros_like(totals)
    for game in games:
        totals[: len(game.net)] += game.corrected[:, np.atleast_1d(players)].mean(axis=1)
        hands[: len(game.net)] += 1
    # Where all the luck cancels, rounding errors must not be left to decide the match.
    return Sample((totals * 1000 / rules.big_blind).round(3) + 0.0, hands)


def estimate_of(rounds: Sequence[Round], players: int | list[int], rules: Rules) -> Estimate:
    memoryless = all(all(game.known) for games in rounds for game in games)
    return estimate([sample_of(games, players, rules) for games in rounds], memoryless=memoryless)


def sum_up(
    name: str, rounds: Sequence[Round], player: int, rules: Rules, alpha: float
) -> BotResult:
    tally, chips = Tally(), 0
    for games in rounds:
        for game in games:
            tally.add(game.tallies[player])
            chips += int(game.net[:, player].sum())
    found = estimate_of(rounds, player, rules)
    known = all(game.known[player] for games in rounds for game in games)
    return BotResult(name, found.mean, found.half_width(alpha), chips, tally, known)


def chips_a_game(rounds: Sequence[Round], player: int) -> Estimate:
    chips = [sum(game.net[:, player].sum() for game in games) for games in rounds]
    counts = [len(games) for games in rounds]
    return estimate([Sample(np.array(chips), np.array(counts, float))], memoryless=True)
