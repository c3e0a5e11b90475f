"""What a tuning method is given, and what it must do."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from fourbet.arena.results import BotResult
from fourbet.bots.parameters import Space, Values
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules

METHODS = {
    "q": "fourbet.training.tuning.pool:QPool",
    "vote": "fourbet.training.tuning.vote:Vote",
    "perturb": "fourbet.training.tuning.perturb:Perturb",
    "cma": "fourbet.training.tuning.evolution:Cma",
}

State = dict[str, Any]  # all that a method remembers between rounds, as JSON


class Trial(NamedTuple):
    """A duplicate match. Trials with the same seed and number of seats get the same deals."""

    players: tuple[Values | str, ...]  # configurations of the bot, or other bots by name
    hands: int
    seed: int
    is_one_game: bool = False  # so the seats never rotate, and the players have time to adapt


Play = Callable[[Sequence[Trial]], list[list[BotResult]]]  # by trial, then by player


@dataclass(frozen=True)
class Task:
    space: Space
    start: Values
    rules: Rules
    hands: int  # to spend on a round
    against: tuple[str, ...] = ()  # other bots that the user wants at the tables
    seats: int | None = None  # the most at a table; by default, all that the rules allow
    styles: Mapping[str, Values] = field(default_factory=dict)  # shifts that give other characters
    earlier: Mapping[str, Any] = field(default_factory=dict)  # the run that `start` is from
    added: tuple[str, ...] = ()  # the parameters that it lacked


class Method(ABC):
    """A method holds nothing but its task, so that a run resumes exactly from a saved state."""

    seats = 2  # at its largest table, where the learning curve is measured

    def __init__(self, task: Task) -> None:
        self.task = task

    @abstractmethod
    def begin(self, rng: np.random.Generator) -> State:
        """The state before the first round."""

    @abstractmethod
    def step(self, state: State, play: Play, rng: np.random.Generator) -> State:
        """Play one round, and return the state after it."""

    @abstractmethod
    def best(self, state: State) -> Values:
        """The configuration to keep, if the run ends here."""

    def warnings(self, state: State) -> list[str]:
        """What the user should know about the result."""
        best = self.best(state)
        return [
            f"{name} ended at {best[name]:g}, the edge of its range. Try a wider one."
            for name, parameter in self.task.space.items()
            if best[name] in (parameter.low, parameter.high)
        ]


def method_named(name: str, task: Task) -> Method:
    if name not in METHODS:
        raise MalformedError(f"Unknown method {name!r}. Choose from {', '.join(METHODS)}.")
    method: Method = pkgutil.resolve_name(METHODS[name])(task)
    return method


def draw_seed(rng: np.random.Generator) -> int:
    """A seed for fresh deals."""
    return int(rng.integers(2**62))
