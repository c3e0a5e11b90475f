"""Read the game definitions (.game files) of the Annual Computer Poker Competition."""

import logging
import os
import re
from pathlib import Path
from typing import NamedTuple

from fourbet.errors import MalformedError
from fourbet.game.rules import MAX_SEATS, RULE_SETS, Rules
from fourbet.text import read_text

MAX_BYTES = 2**16

_HOLDEM = {
    "numRounds": [4],
    "numSuits": [4],
    "numRanks": [13],
    "numHoleCards": [2],
    "numBoardCards": [0, 3, 1, 1],
}
_NAMES = (*_HOLDEM, "numPlayers", "blind", "raiseSize", "firstPlayer", "maxRaises", "stack")
_SPELLINGS = {name.lower(): name for name in _NAMES}
_DEFAULTS = {"firstPlayer": [1] * 4, "maxRaises": [255] * 4}
_SETTING = re.compile(r"([a-z]+)[\s=]+(\d{1,10}(?:\s+\d{1,10})*)", re.IGNORECASE)

RulesLike = Rules | str | os.PathLike[str]
Settings = dict[str, list[int]]


class GameDefinition(NamedTuple):
    """Rules, and how an ACPC dealer seats players under them."""

    rules: Rules
    seats: int | None = None  # a named rule set leaves this to the dealer
    small_blind: int | None = None  # the dealer's position, from 0, of our seat 0

    def seat_at(self, position: int, seats: int) -> int:
        """Our seat for a dealer's position. By custom the big blind is first heads-up."""
        customary = 1 if seats == 2 else 0
        return (position - (customary if self.small_blind is None else self.small_blind)) % seats


def find_game(name_or_path: str) -> GameDefinition:
    path = Path(name_or_path)
    if name_or_path not in RULE_SETS and (path.suffix or path.is_file()):
        return read_game(path)
    return GameDefinition(Rules.named(name_or_path))


def as_rules(rules: RulesLike) -> Rules:
    """The rules that an argument stands for: a Rules, a rule set's name or a .game file."""
    if isinstance(rules, Rules):
        return rules
    if not isinstance(rules, str | os.PathLike):
        raise MalformedError(
            f"Give rules as a Rules, a name such as 'standard' or a .game file, not {rules!r}."
        )
    return find_game(os.fspath(rules)).rules


def read_game(path: Path) -> GameDefinition:
    """Read a definition of limit hold'em with two blinds and deep stacks."""
    text = read_text(path, MAX_BYTES)
    try:
        return _define(path.stem, _settings(text, path))
    except MalformedError as error:
        raise MalformedError(f"{path}: {error}") from None


def _settings(text: str, path: Path) -> Settings:
    """As the dealer does, this passes over unknown lines, and fills short lists with defaults."""
    settings, unknown = dict(_DEFAULTS), []
    for number, line in enumerate(text.splitlines(), start=1):
        line = " ".join(line.partition("#")[0].split())
        lowered = line.lower()
        if lowered.startswith("end gamedef"):
            break
        if re.match("no.?limit", lowered):
            raise MalformedError("This game is no-limit, and fourbet plays only limit.")
        if lowered.startswith(tuple(_SPELLINGS)):
            setting = _SETTING.fullmatch(line)
            if not setting or setting[1].lower() not in _SPELLINGS:
                raise MalformedError(
                    f"Cannot read line {number}, {line[:40]!r}. An ACPC game has lines such as "
                    "'raiseSize = 10 10 20 20'."
                )
            name, numbers = _SPELLINGS[setting[1].lower()], list(map(int, setting[2].split()))
            settings[name] = numbers + settings.get(name, [])[len(numbers) :]
        elif line and not lowered.startswith(("gamedef", "limit")):
            unknown.append(f"line {number}, {line[:40]!r}")
    if settings == _DEFAULTS:
        raise MalformedError("It holds no settings. Give the file that the dealer reads.")
    if unknown:
        logging.getLogger("fourbet").warning(
            "%s: as the dealer would, fourbet ignores %s.", path, " and ".join(unknown[:5])
        )
    return settings


def _define(name: str, settings: Settings) -> GameDefinition:
    for key, needed in _HOLDEM.items():
        if settings.get(key, [])[: len(needed)] != needed:
            numbers = " ".join(map(str, needed))
            raise MalformedError(f"fourbet plays only hold'em, which has '{key} = {numbers}'.")
    (seats,) = _numbers(settings, "numPlayers", 1)
    if not 2 <= seats <= MAX_SEATS:
        raise MalformedError(f"numPlayers is from 2 to {MAX_SEATS}, not {seats}.")
    blinds = _numbers(settings, "blind", seats)
    preflop, *later = (position - 1 for position in _numbers(settings, "firstPlayer", 4))
    small = (preflop - 2) % seats
    small_blind, big_blind, *others = blinds[small:] + blinds[:small]
    openers = ([0] * 3, [1] * 3) if seats == 2 else ([small] * 3,)
    if (
        preflop not in range(seats)
        or any(others)
        or small_blind > big_blind
        or later not in openers
    ):
        raise MalformedError(
            "blind and firstPlayer do not fit hold'em, in which play starts after the two blinds, "
            "and on later rounds always from one blind (the small one, unless heads-up)."
        )
    rules = Rules(
        name=name,
        small_blind=small_blind,
        big_blind=big_blind,
        bets=tuple(_numbers(settings, "raiseSize", 4)),
        max_raises=tuple(_numbers(settings, "maxRaises", 4)),
        max_seats=seats,
        small_blind_first=seats == 2 and later[0] == small,
    )
    most = big_blind + sum(map(int.__mul__, rules.bets, rules.max_raises))
    if min(settings.get("stack", [most])[:seats]) < most:
        raise MalformedError(f"Only deep stacks are read. Remove 'stack', or raise it to {most}.")
    return GameDefinition(rules, seats, small)


def _numbers(settings: Settings, key: str, count: int) -> list[int]:
    """The dealer reads as many as it needs, and no more."""
    numbers = settings.get(key, [])[:count]
    if len(numbers) < count:
        raise MalformedError(f"'{key}' has {len(numbers)} numbers. Give it {count}.")
    return numbers
