"""One hand of limit hold'em, whatever format it came from."""

import functools
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple, TypeVar

from fourbet.cards.notation import Cards
from fourbet.game.actions import Action
from fourbet.game.betting import Betting
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.rules import MAX_SEATS, Rules
from fourbet.histories.extended import Extended
from fourbet.histories.sites.dialects import DIALECTS

CHIPS = "chips"
B = TypeVar("B", bound=Betting)

_SITES = {dialect.site for dialect in DIALECTS}


class Origin(NamedTuple):
    """Where a hand was played, and for what."""

    site: str
    number: str
    table: str = ""
    time: datetime | None = None  # as the site wrote it, in whichever zone
    currency: str = CHIPS
    places: int = 0  # a chip is 10 ** -places of the currency

    def money(self, chips: float) -> Decimal:
        return Decimal(str(chips)).scaleb(-self.places)


class _Seating(NamedTuple):
    rules: Rules
    players: tuple[str, ...]
    stacks: tuple[int, ...]
    blinds: tuple[int, ...]  # live posts, in full even where the stack is shorter
    dead: tuple[int, ...]  # antes and dead blinds
    anonymous: frozenset[int] = frozenset()  # seats whose name is only a position


class Seating(Extended, _Seating):
    """The table before the deal. Tuples are by seat, counted from the small blind."""

    trims_antes: bool = False  # a player short of the ante wins only that much of each other ante

    @property
    def has_usual_blinds(self) -> bool:
        return self.blinds == usual_blinds(self.rules, len(self.players))

    def betting(self, kind: type[B]) -> B:
        blinds = None if self.has_usual_blinds else self.blinds
        return kind(self.rules, self.stacks, blinds, self.dead if any(self.dead) else None)


class Move(NamedTuple):
    seat: int
    street: int
    action: Action
    chips: int  # added to the pot
    decided: bool  # False where the player had left, and the table acted for them


class Deal(NamedTuple):
    holes: tuple[Cards, ...]  # by seat, and empty where unknown
    board: Cards
    mucked: frozenset[int] = frozenset()  # seats that gave up at the showdown


class _HandRecord(NamedTuple):
    origin: Origin
    seating: Seating
    deal: Deal
    moves: tuple[Move, ...]
    history: str
    net: tuple[float, ...]  # after rake; whole, but for ACPC's evenly split pots


class HandRecord(Extended, _HandRecord):
    """A hand that has been replayed and found sound. Amounts are in chips: see `Origin.money`."""

    cash_outs: tuple[int, ...] = ()  # what selling an all-in hand to the site added to each `net`

    @property
    def pot_net(self) -> tuple[float, ...]:
        """What each seat would have won if nobody had cashed out."""
        gains = self.cash_outs or (0,) * len(self.net)
        return tuple(won - gain for won, gain in zip(self.net, gains, strict=True))

    @property
    def board_is_known(self) -> bool:
        """Whether the file gives the board cards that the players saw. PHH may leave them out."""
        street = len(BOARD_SIZES) - 1 if len(self.contenders) > 1 else last_street(self.moves)
        return len(self.deal.board) >= BOARD_SIZES[street]

    @property
    def contenders(self) -> list[int]:
        """The seats at the showdown that did not give up."""
        return [seat for seat in self.showdown if seat not in self.deal.mucked]

    @property
    def showdown(self) -> list[int]:
        """The seats that reached a showdown, if there was one."""
        folded = {move.seat for move in self.moves if move.action is Action.FOLD}
        left = [seat for seat in range(len(self.net)) if seat not in folded]
        return left if len(left) > 1 else []

    @property
    def shown(self) -> list[int]:
        """The seats whose cards the whole table saw."""
        deal = self.deal
        return [seat for seat in self.showdown if deal.holes[seat] and seat not in deal.mucked]

    @property
    def identity(self) -> str:
        """The same for two accounts of one hand, even from different seats at a site."""
        origin, seating, deal = self.origin, self.seating, self.deal
        play = (origin[:3], self.history, bytes(deal.board))
        if origin.site in _SITES and origin.number:  # only a site's numbers are unique
            return repr((*play, () if seating.anonymous else seating.players))
        amounts = (*seating.rules.bets, *(() if origin.number else seating.stacks))
        stakes = (origin.currency, *(origin.money(chips).normalize() for chips in amounts))
        return repr((*play, origin.time, seating.players, stakes, *map(bytes, deal.holes)))


class Skipped(NamedTuple):
    """A hand of another game."""

    identity: str


class Rejected(NamedTuple):
    """A hand that cannot be read or replayed."""

    file: str
    line: int
    reason: str
    identity: str


Entry = HandRecord | Skipped | Rejected


def last_street(moves: Sequence[Move]) -> int:
    """The last street on which a player decided anything."""
    return next((move.street for move in reversed(moves) if move.decided), 0)


def usual_blinds(rules: Rules, seats: int) -> tuple[int, ...]:
    return (rules.small_blind, rules.big_blind, *[0] * (seats - 2))


@functools.lru_cache(maxsize=256)
def house_rules(
    blinds: Sequence[int], bets: Sequence[int], *, small_blind_first: bool, cap: int = 4
) -> Rules:
    """A card room's game: `cap` bets a street, the big blind among them, and no cap heads-up."""
    small_bet, big_bet = bets
    return Rules(
        small_blind=blinds[0],
        big_blind=blinds[1],
        bets=(small_bet, small_bet, big_bet, big_bet),
        max_raises=(cap - 1, cap, cap, cap),
        max_seats=MAX_SEATS,
        uncapped_heads_up=True,
        small_blind_first=small_blind_first,
    )
