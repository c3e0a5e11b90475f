"""How each player in some hands played and fared."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from fourbet.errors import MalformedError
from fourbet.game.actions import CALL, FLOP, FOLD, PREFLOP, RAISE
from fourbet.game.positions import position_names
from fourbet.game.rules import MAX_SEATS, Rules
from fourbet.game.situations import Play, Situation, situation_of
from fourbet.histories.record import HandRecord

KINDS = ("fold", "check", "call", "bet", "raise")
SPLITS = ("position", "seats")

# What trackers count: the street, the situations that give the occasion, and the action.
_HABITS = {
    "three_bet": (PREFLOP, (Situation.FACING_OPEN, Situation.FACING_STEAL), RAISE),
    "steal": (PREFLOP, (Situation.STEAL,), RAISE),
    "fold_to_steal": (PREFLOP, (Situation.FACING_STEAL,), FOLD),
    "continuation_bet": (FLOP, (Situation.CONTINUATION,), RAISE),
    "fold_to_continuation_bet": (FLOP, (Situation.FACING_CONTINUATION,), FOLD),
}
TRACKED = (*_HABITS, "went_to_showdown", "won_at_showdown")
_ORDER = {
    name: (seat - 2) % MAX_SEATS for seat, name in enumerate(position_names(Rules(), MAX_SEATS))
}


class _Split(NamedTuple):
    seats: int
    order: int  # of the position, before the flop
    position: str


@dataclass
class _Totals:
    hands: int = 0
    net: Decimal = Decimal()
    bets: float = 0.0  # small bets won
    squares: float = 0.0
    entered: int = 0  # hands in which they chose to put in chips before the flop
    raised: int = 0
    actions: Counter[str] = field(default_factory=Counter)
    after_flop: Counter[str] = field(default_factory=Counter)
    occasions: Counter[str] = field(default_factory=Counter)  # by the names in TRACKED
    taken: Counter[str] = field(default_factory=Counter)

    def track(self, name: str, is_taken: bool) -> None:
        self.occasions[name] += 1
        self.taken[name] += is_taken


def player_statistics(hands: Iterable[HandRecord], by: Sequence[str] = ()) -> list[dict[str, Any]]:
    """A row for each name and currency, the busiest first. Shares are fractions.

    `by` splits each row further, by "position", by "seats" or by both.
    """
    if unknown := set(by) - set(SPLITS):
        raise MalformedError(f"Cannot split by {min(unknown)!r}. Choose from {', '.join(SPLITS)}.")
    players: defaultdict[tuple[str, str, bool], defaultdict[_Split, _Totals]] = defaultdict(
        lambda: defaultdict(_Totals)
    )
    for hand in hands:
        seating, currency = hand.seating, hand.origin.currency
        seats = [
            players[name, currency, seat in seating.anonymous][_split(hand, seat, by)]
            for seat, name in enumerate(seating.players)
        ]
        _add(hand, seats)
        _track(hand, seats)
    busiest = sorted(
        players, key=lambda key: (-sum(each.hands for each in players[key].values()), key)
    )
    return [
        _row(*key, totals) | {name: getattr(split, name) for name in by}
        for key in busiest
        for split, totals in sorted(players[key].items())
    ]


def _split(hand: HandRecord, seat: int, by: Sequence[str]) -> _Split:
    seats = len(hand.net)
    position = position_names(hand.seating.rules, seats)[seat] if "position" in by else ""
    return _Split(seats * ("seats" in by), _ORDER.get(position, len(_ORDER)), position)


def _track(hand: HandRecord, seats: list[_Totals]) -> None:
    earlier: list[Play] = []
    for seat, street, action, _, decided in hand.moves:
        if decided and street <= FLOP:
            situation = situation_of(len(seats), earlier, seat, street)
            for name, (on, situations, counted) in _HABITS.items():
                if on == street and situation in situations:
                    seats[seat].track(name, action is counted)
        earlier.append(Play(seat, street, action))
    saw_flop = set(range(len(seats))) - {
        play.seat for play in earlier if play[1:] == (PREFLOP, FOLD)
    }
    showdown = hand.showdown
    for seat in saw_flop if len(saw_flop) > 1 else ():
        seats[seat].track("went_to_showdown", seat in showdown)
    for seat in showdown:
        seats[seat].track("won_at_showdown", hand.pot_net[seat] >= 0)


def _add(hand: HandRecord, seats: list[_Totals]) -> None:
    entered, raised, bet_on = set(), set(), 0
    for seat, street, action, chips, decided in hand.moves:
        if action is RAISE:
            kind, bet_on = "raise" if street == bet_on else "bet", street
        else:
            kind = "fold" if action is FOLD else "call" if chips else "check"
        if not decided:
            continue
        seats[seat].actions[kind] += 1
        if street:
            seats[seat].after_flop[kind] += 1
        elif chips:
            entered.add(seat)
            raised |= set() if action is CALL else {seat}
    for seat, (totals, chips_won) in enumerate(zip(seats, hand.net, strict=True)):
        bets = chips_won / hand.seating.rules.bets[0]
        totals.hands += 1
        totals.net += hand.origin.money(chips_won)
        totals.bets += bets
        totals.squares += bets * bets
        totals.entered += seat in entered
        totals.raised += seat in raised


def _row(name: str, currency: str, anonymous: bool, totals: _Totals) -> dict[str, Any]:
    hands, late, actions = totals.hands, totals.after_flop, totals.actions.total()
    return {
        "name": name,
        "anonymous": anonymous,
        "hands": hands,
        "net": int(totals.net) if totals.net % 1 == 0 else float(totals.net),
        "currency": currency,
        "small_bets_per_hand": totals.bets / hands,
        "standard_error": _standard_error(totals),
        "vpip": totals.entered / hands,
        "preflop_raise": totals.raised / hands,
        "aggression": (late["bet"] + late["raise"]) / late["call"] if late["call"] else None,
        **{kind: totals.actions[kind] / actions if actions else None for kind in KINDS},
        **{
            name: totals.taken[name] / totals.occasions[name] if totals.occasions[name] else None
            for name in TRACKED
        },
    }


def _standard_error(totals: _Totals) -> float | None:
    hands = totals.hands
    if hands < 2:
        return None
    variance = max(totals.squares - totals.bets**2 / hands, 0) / (hands - 1)
    return math.sqrt(variance / hands)
