"""Read the game definitions (.game files) of the Annual Computer Poker Competition."""

import logging
import os
import re
from pathlib import Path
from typing import NamedTuple

from fourbet.errors import MalformedError
from fourbet.game.rules import MAX_SEATS, NAMED, Rules, require_holdem
from fourbet.text import read_text

MAX_BYTES = 2**16

_CARDS = ("numRounds", "numSuits", "numRanks", "numHoleCards", "numBoardCards")
_NAMES = (*_CARDS, "numPlayers", "blind", "raiseSize", "firstPlayer", "maxRaises", "stack")
_SPELLINGS = {name.lower(): name for name in _NAMES}
_DEFAULTS = {"firstPlayer": [1] * 4, "maxRaises": [255] * 4, "numBoardCards": [0] * 4}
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
    if name_or_path not in NAMED and (path.suffix or path.is_file()):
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


def as_holdem(rules: RulesLike) -> Rules:
    """`as_rules`, for the tools that cannot take a small game."""
    return require_holdem(as_rules(rules))


def read_game(path: Path) -> GameDefinition:
    """Read a definition of a limit game with deep stacks, and two blinds or equal antes."""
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
    (rounds,) = _numbers(settings, "numRounds", 1)
    if not 1 <= rounds <= 4:
        raise MalformedError(f"numRounds is from 1 to 4, not {rounds}.")
    (seats,) = _numbers(settings, "numPlayers", 1)
    if not 2 <= seats <= MAX_SEATS:
        raise MalformedError(f"numPlayers is from 2 to {MAX_SEATS}, not {seats}.")
    blinds = _numbers(settings, "blind", seats)
    preflop, *later = (position - 1 for position in _numbers(settings, "firstPlayer", rounds))
    antes = seats > 2 and len(set(blinds)) == 1
    small = (preflop if antes else preflop - 2) % seats
    small_blind, big_blind, *others = blinds[small:] + blinds[:small]
    openers = [[seat] * (rounds - 1) for seat in ((0, 1) if seats == 2 else (small,))]
    if (
        preflop not in range(seats)
        or (any(others) and not antes)
        or small_blind > big_blind
        or later not in openers
    ):
        raise MalformedError(
            "blind and firstPlayer do not fit hold'em, in which play starts after the two blinds, "
            "and on later rounds always from one blind (the small one, unless heads-up). "
            "With equal antes in place of blinds, one player starts every round."
        )
    rules = Rules(
        name=name,
        small_blind=small_blind,
        big_blind=big_blind,
        bets=tuple(_numbers(settings, "raiseSize", rounds)),
        max_raises=tuple(_numbers(settings, "maxRaises", rounds)),
        max_seats=seats,
        small_blind_first=seats == 2 and all(seat == small for seat in later),
        ranks=_numbers(settings, "numRanks", 1)[0],
        suits=_numbers(settings, "numSuits", 1)[0],
        hole_cards=_numbers(settings, "numHoleCards", 1)[0],
        board_cards=tuple(_numbers(settings, "numBoardCards", rounds)),
        antes=antes,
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
