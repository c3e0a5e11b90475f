"""Reviewing one player's hands, on many cores."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from fourbet.coaching.pricing import PricedHand, price_hand
from fourbet.errors import MalformedError
from fourbet.histories.record import HandRecord
from fourbet.workers import Workers

_HANDS_A_JOB = 10
_NAMES_LISTED = 12


@dataclass
class Census:
    """Who played in some hands."""

    hands: Counter[str] = field(default_factory=Counter)
    heroes: set[str] = field(default_factory=set)

    def add(self, record: HandRecord) -> None:
        self.hands.update(list(dict.fromkeys(record.seating.players)))
        if hero := hero_of(record):
            self.heroes.add(hero)

    def choose(self, player: str | None) -> str:
        """`player` as the hands spell it, or else the one whose files these are."""
        if player is None and len(self.heroes) == 1:
            return min(self.heroes)
        alike = [
            name for name in self.hands if player and name.casefold() == player.strip().casefold()
        ]
        if player is not None and player in self.hands:
            return player
        if len(alike) == 1:
            return alike[0]
        if not self.hands:
            raise MalformedError("There is no hand of limit hold'em to review in those files.")
        ranked = sorted(self.hands, key=lambda name: (name not in self.heroes, -self.hands[name]))
        names = ", ".join(f"{name} ({self.hands[name]:,})" for name in ranked[:_NAMES_LISTED])
        more = f", and {len(ranked) - _NAMES_LISTED:,} more" * (len(ranked) > _NAMES_LISTED)
        cause = "Choose a --player" if player is None else f"Nobody is called {player!r}"
        raise MalformedError(f"{cause}. The names, with their hands, are {names}{more}.")


def hero_of(record: HandRecord) -> str | None:
    """The player whose account of the hand this is: only their cards are known, unshown."""
    known = [seat for seat, hole in enumerate(record.deal.holes) if hole]
    return record.seating.players[known[0]] if len(known) == 1 and not record.showdown else None


def census_of(records: Iterable[HandRecord]) -> Census:
    census = Census()
    for record in records:
        census.add(record)
    return census


def price_hands(
    records: Iterable[HandRecord], player: str, workers: Workers
) -> Iterator[PricedHand]:
    """Those in which `player` sat, in order."""
    own = (record for record in records if player in record.seating.players)
    jobs = iter(lambda: list(itertools.islice(own, _HANDS_A_JOB)), [])
    return itertools.chain.from_iterable(workers.map(functools.partial(_price, player), jobs))


def _price(player: str, records: list[HandRecord]) -> list[PricedHand]:
    return [price_hand(record, record.seating.players.index(player)) for record in records]
