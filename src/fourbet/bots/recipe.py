"""A description of a bot, from which any process can build a fresh one for each game."""

import contextlib
import dataclasses
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.source import Source
from fourbet.bots.protocol import Bot, promises
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules

Factory = Callable[..., Bot]

_BLUEPRINT = "fourbet.bots.blueprint:BlueprintBot"
SMALL_GAME_BLUEPRINT = "fourbet.bots.small_games:small_game_blueprint"


@dataclass(frozen=True)
class Recipe:
    """A bot's name, class and constructor arguments. It can be pickled.

    `factory` is a class, a `module:Class` to import when needed, or a user's source.
    An option that is a Bundle reaches the constructor as a path on the machine that builds it.
    """

    name: str
    factory: Factory | str | Source
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_built_in(self) -> bool:
        """Whether the bot's code is fourbet's own, and so can be trusted."""
        return isinstance(self.factory, str)

    def with_options(self, **options: Any) -> "Recipe":
        return dataclasses.replace(self, options={**self.options, **options})

    def own_parts(self) -> str:
        """Text that changes with a user's code, files or options. Empty for a plain built-in."""
        parts = [
            f"{name}={value.digest if isinstance(value, Bundle) else repr(value)}"
            for name, value in sorted(self.options.items())
        ]
        if isinstance(self.factory, Source):
            parts += [self.factory.bundle.digest, self.factory.file, str(self.factory.class_name)]
        elif not isinstance(self.factory, str):
            parts.append(getattr(self.factory, "__qualname__", ""))
            with contextlib.suppress(OSError, TypeError):  # it was typed at a prompt, say
                parts.append(inspect.getsource(self.factory))
        return " ".join(parts)

    def load(self) -> Factory:
        """The bot's class. A user's code is imported into this process."""
        if isinstance(self.factory, Source):
            return self.factory.load()
        if isinstance(self.factory, str):
            imported: Factory = pkgutil.resolve_name(self.factory)
            return imported
        return self.factory

    def build(self, rules: Rules, seed: int) -> Bot:
        """A fresh bot in this process, given `rules` and `seed` if it takes them."""
        factory = self.load() if rules.is_holdem else self._load_for_small_game(rules)
        taken = inspect.signature(factory).parameters
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values())
        if not takes_any and (unwanted := self.options.keys() - taken.keys()):
            raise MalformedError(f"The constructor of {self.name} takes no `{min(unwanted)}`.")
        arguments = {
            name: value
            for name, value in {"rules": rules, "seed": seed}.items()
            if takes_any or name in taken
        }
        for name, value in self.options.items():
            arguments[name] = value.path() if isinstance(value, Bundle) else value
        return factory(**arguments)

    def _load_for_small_game(self, rules: Rules) -> Factory:
        if self.factory == _BLUEPRINT and not self.options:
            return dataclasses.replace(self, factory=SMALL_GAME_BLUEPRINT).load()
        if isinstance(self.factory, str):
            can_play = self.factory == SMALL_GAME_BLUEPRINT or promises(self.load()).ignores_cards
        else:
            can_play = not getattr(self.factory, "needs_holdem", False)
        if not can_play:
            raise MalformedError(
                f"{self.name} plays hold'em only, not {rules.name}. Seat fold, call, raise, "
                "random, a blueprint for that game, or a bot of your own with act(view)."
            )
        return self.load()
