"""Play the `actions` of a PHH hand, and keep track of which cards are known and shown."""

import itertools
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from fourbet.cards.evaluator import evaluate
from fourbet.cards.notation import Card, Cards, parse_cards
from fourbet.errors import MalformedError
from fourbet.game.actions import CALL, FOLD, RAISE
from fourbet.game.betting import DEEP_STACK
from fourbet.game.hand import BOARD_SIZES
from fourbet.histories.phh_writer import NOT_DECIDED
from fourbet.histories.record import Deal, Origin
from fourbet.histories.replay import Replay

MAX_AMOUNT = 10**15

_ACTIONS = {"f": FOLD, "cc": CALL, "cbr": RAISE}


class DealtCards:
    """The cards so far. They may come one at a time, and any of them may be unknown."""

    def __init__(self, names: Sequence[str]) -> None:
        self.board: list[Card | None] = []
        self._names = names
        self._holes: list[list[Card | None]] = [[] for _ in names]
        self._partly_shown: dict[int, Cards] = {}
        self._mucked: set[int] = set()

    def give(self, seat: int, text: str) -> None:
        self._holes[seat] += _cards(text)
        self._check(seat)

    def show(self, seat: int, text: str) -> None:
        held = _known(self._holes[seat])
        shown = held if text == "-" else _known(_cards(text))
        self._holes[seat] = [*dict.fromkeys([*held, *shown])]
        self._check(seat)
        self._partly_shown.pop(seat, None)
        if len(shown) < 2:
            self._partly_shown[seat] = shown

    def muck(self, seat: int) -> None:
        self._mucked.add(seat)

    def deal(self, replay: Replay, *, has_result: bool) -> Deal:
        """A player who keeps a card hidden gives up the pot, unless what they show is enough."""
        known = list(itertools.takewhile(lambda card: card is not None, self.board))
        board = _known(known[: max(size for size in BOARD_SIZES if size <= len(known))])
        holes = [cards if len(cards) == 2 else () for cards in map(_known, self._holes)]
        live = {seat for seat, out in enumerate(replay.betting.folded) if not out} - self._mucked
        hiding, mucked = live & {*self._partly_shown}, {*self._mucked}
        if hiding and len(live) > 1 and len(board) == BOARD_SIZES[-1]:
            shown = [evaluate(holes[seat] + board) for seat in live - hiding if holes[seat]]
            for seat in hiding:
                if shown and evaluate(self._partly_shown[seat] + board) < max(shown):
                    mucked |= {seat} if holes[seat] else set()
                elif has_result:
                    holes[seat] = ()
                else:
                    raise MalformedError(
                        f"{self._names[seat]} may win without showing both cards, "
                        "and no result is given"
                    )
        return Deal(tuple(holes), board, frozenset(mucked))

    def _check(self, seat: int) -> None:
        if len(self._holes[seat]) > 2:
            raise MalformedError(f"{self._names[seat]} does not hold one pair of hole cards")


def play_actions(replay: Replay, actions: Sequence[str], order: Sequence[int]) -> DealtCards:
    """`order` is our seat for each of PHH's players."""
    seats = {f"p{place}": seat for place, seat in enumerate(order, start=1)}
    dealt = DealtCards(replay.seating.players)
    for action in actions:
        text, _, comment = action.partition("#")
        match text.split():
            case ["d", "db", cards]:
                dealt.board += _cards(cards)
            case ["d", "dh", player, cards] if player in seats:
                dealt.give(seats[player], cards)
            case [player, "sm", cards] if player in seats:
                dealt.show(seats[player], cards)
            case [player, "sm"] if player in seats:
                dealt.muck(seats[player])
            case [player, "f" | "cc" as verb] | [player, "cbr" as verb, _] if player in seats:
                decided = comment.strip() != NOT_DECIDED
                _act(replay, seats[player], verb, text.split()[2:], decided=decided)
            case []:
                pass
            case _:
                raise MalformedError(f"{action[:40]!r} is not an action of hold'em")
    return dealt


def to_chips(amount: Any, origin: Origin) -> int:
    """An unknown stack is written as infinite."""
    if isinstance(amount, str | bool):
        raise TypeError(amount)
    if amount == Decimal("inf"):
        return int(DEEP_STACK * 10**origin.places)
    if not -MAX_AMOUNT < amount < MAX_AMOUNT:
        raise MalformedError(f"an amount is over the limit of {MAX_AMOUNT:,}")
    return round(Decimal(amount).scaleb(origin.places))


def _cards(text: str) -> list[Card | None]:
    if "?" not in text:
        return [*parse_cards(text)]
    pairs = [text[start : start + 2] for start in range(0, len(text), 2)]
    return [None if "?" in pair else parse_cards(pair)[0] for pair in pairs]


def _known(cards: Sequence[Card | None]) -> Cards:
    return tuple(card for card in cards if card is not None)


def _act(replay: Replay, seat: int, verb: str, amount: Sequence[str], *, decided: bool) -> None:
    betting, names = replay.betting, replay.seating.players
    if betting.seat is None and verb == "cc" and betting.live > 1:
        return  # a check at opponents who are all-in
    if betting.seat is not None and seat != betting.seat:
        raise MalformedError(f"{names[seat]} acts when it is {names[betting.seat]}'s turn")
    before, stated = betting.bets[seat], None
    if amount:
        stated = to_chips(Decimal(amount[0].replace(",", "")), replay.origin) - before
    paid = replay.play(_ACTIONS[verb], stated=stated, decided=decided)
    if stated not in (None, paid):
        due = replay.origin.money(before + paid)
        raise MalformedError(f"{names[seat]} raises to {amount[0]} where the limit is {due}")
