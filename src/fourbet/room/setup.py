"""Who sits at a table, and by which rules."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fourbet.arena.match import check_table
from fourbet.bots.catalog import BUILT_IN, is_heads_up_only, recipe_for
from fourbet.bots.recipe import Recipe
from fourbet.errors import MalformedError
from fourbet.game.rules import RULE_SETS, Rules, rules_from_json, rules_to_json

PERSON = 0  # their number among the players
# A showdown here turns the cards face up, suits and all.
RULES_OFFERED = {name: rules for name, rules in RULE_SETS.items() if not rules.showdown_hides_suits}


class Roster:
    """The bots that may be seated. They are chosen by name, never by a path."""

    def __init__(self, guests: Iterable[Recipe] = ()) -> None:
        self._recipes = {bot.name: bot for bot in (*map(recipe_for, BUILT_IN), *guests)}

    def __getitem__(self, name: str) -> Recipe:
        if name not in self._recipes:
            raise MalformedError(
                f"There is no bot {name!r} here. Choose another, or start fourbet serve with it."
            )
        return self._recipes[name]

    def listing(self) -> list[dict[str, Any]]:
        return [
            {"name": name, "heads_up": is_heads_up_only(bot)} for name, bot in self._recipes.items()
        ]


@dataclass(frozen=True)
class Setup:
    """Players are numbered in the order of play: the person, if there is one, then the bots."""

    rules: Rules
    bots: tuple[str, ...]
    watching: bool
    stack: int  # that a player sits down with, and buys back up to when down to a big blind
    seed: int

    @property
    def bot_by_player(self) -> dict[int, str]:
        return dict(enumerate(self.bots, start=0 if self.watching else PERSON + 1))

    @property
    def names(self) -> list[str]:
        """By player. A bot that sits more than once is numbered."""
        names, seen = [] if self.watching else ["You"], Counter[str]()
        for bot in self.bots:
            seen[bot] += 1
            names.append(f"{bot} #{seen[bot]}" if self.bots.count(bot) > 1 else bot)
        return names

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self) | {"rules": rules_to_json(self.rules)}

    @staticmethod
    def from_json(fields: Mapping[str, Any]) -> "Setup":
        rules, bots = rules_from_json(fields["rules"]), tuple(fields["bots"])
        return Setup(rules, bots, fields["watching"], fields["stack"], fields["seed"])


def new_setup(
    roster: Roster, rules: str, bots: Sequence[str], *, watching: bool, big_blinds: int, seed: int
) -> Setup:
    """A table that can be played, with stacks of so many `big_blinds`."""
    if rules not in RULES_OFFERED:
        raise MalformedError(f"No table plays {rules!r}. Choose from {', '.join(RULES_OFFERED)}.")
    played = RULES_OFFERED[rules]
    setup = Setup(played, tuple(bots), watching, big_blinds * played.big_blind, seed)
    check_table([roster[bot] for bot in bots], played, seats=len(setup.names))
    return setup
