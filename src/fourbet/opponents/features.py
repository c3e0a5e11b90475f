"""One hand as anyone at the table sees it, turned into the opponent net's inputs."""

import copy
import math
from collections import Counter
from collections.abc import Sequence

from fourbet.cards.evaluator import made_by
from fourbet.cards.notation import Cards
from fourbet.cards.ranking import Ranking
from fourbet.game.actions import CALL, FOLD, RAISE, Action
from fourbet.game.betting import Betting, button
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.rules import Rules
from fourbet.game.view import Shown
from fourbet.opponents.profile import CALLED, CHECKED, FRESH, LED, RAISED, Context, Profile

CLASSIC_INPUTS = (
    *("players left", "bets to call", "an ace on the board", "a king on the board"),
    *("players yet to act", "the last action was a bet", "the last action was a raise"),
    "the previous player's bets to call",
)
_CHECK, _CALL, _BET, _RAISE = range(4)
_NOBODY = Profile()  # never told of any action


class FeatureEncoder:
    """Follows a hand. Each method takes the betting as it stands before the next action."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.profiles = profiles
        self._board: Cards = ()
        self._texture = _texture(())
        self._counts = [0.0] * (16 * len(profiles))  # by seat, street and kind of action
        self._roles: dict[tuple[int, int], int] = {}  # by seat and street
        self._raisers: list[int | None] = [None] * 4  # the last, by street
        self._raises = [0] * 4
        self._since_raise: list[Action] = []  # on this street
        self._street = 0
        self._previous = (0.0, 0.0, 0.0)  # was it a bet, was it a raise, and the bets it faced

    def branch(self) -> "FeatureEncoder":
        """A copy, in which actions can be tried."""
        other = copy.copy(self)
        for name in ("_counts", "_roles", "_raisers", "_raises", "_since_raise"):
            setattr(other, name, getattr(self, name).copy())
        return other

    def deal(self, board: Cards) -> None:
        if board != self._board:
            self._board, self._texture = board, _texture(board)

    def note(self, betting: Betting, action: Action) -> None:
        seat, street, price = _seat(betting), betting.street, _bets_to_call(betting)
        if street != self._street or action is RAISE:
            self._street, self._since_raise = street, []
        kind = None
        if action is RAISE:
            kind = _RAISE if price or not street else _BET
            self._roles[seat, street], self._raisers[street] = RAISED, seat
            self._raises[street] += 1
        else:
            self._since_raise.append(action)
        if action is CALL:
            kind, self._roles[seat, street] = (_CALL, CALLED) if price else (_CHECK, CHECKED)
        if kind is not None:
            self._counts[16 * seat + 4 * street + kind] = 1.0
        self._previous = (kind == _BET, kind == _RAISE, price)

    def finish(self, board: Cards, shown: Sequence[Shown], order: Ranking) -> None:
        for profile in self.profiles:
            profile.hands += 1
        for seat, _, ranks, made in shown if len(board) == BOARD_SIZES[-1] else ():
            bet = RAISED in (self._roles.get((seat, 2)), self._roles.get((seat, 3)))
            self.profiles[seat].note_shown(ranks, made, made_by(board, order), bet=bet)

    def spot(self, betting: Betting) -> Context:
        seat, street = _seat(betting), betting.street
        led = street > 0 and self._raisers[street - 1] == seat
        role = self._roles.get((seat, street), LED if led else FRESH)
        price = min(math.ceil(_bets_to_call(betting)), 2)
        return Context(street, price, role, int(betting.live == 2))

    def classic_inputs(self, betting: Betting) -> list[float]:
        """The CLASSIC_INPUTS."""
        ace, king = self._texture[:2]
        waiting = len(self._yet_to_act(betting))
        return [betting.live, _bets_to_call(betting), ace, king, waiting, *self._previous]

    def inputs(self, betting: Betting, spot: Context) -> dict[str, Sequence[float]]:
        """The inputs for the player to act, in groups that a person can name."""
        seat, waiting = _seat(betting), self._yet_to_act(betting)
        profile, raiser = self.profiles[seat], self._last_raiser()
        rival = _NOBODY if raiser in (None, seat) else self.profiles[raiser or 0]
        return {
            "the street": _one_hot(spot.street, 4),
            "the price, the pot and the cap": _stakes(betting, spot),
            "position and players left": _position(betting, len(waiting)),
            "their own actions in this hand": self._line(seat, spot),
            "others' actions in this hand": self._others(betting, waiting),
            "the board": self._texture,
            "their tendencies in such spots": profile.in_spot(spot),
            "their tendencies overall": [*profile.overall(), profile.familiarity()],
            "their tendencies lately": profile.lately(),
            "what they have shown down": profile.shown(),
            "the last raiser's tendencies": [*rival.overall(), *rival.shown()[3:]],
            "the tendencies of those yet to act": self._table(waiting),
        }

    def _yet_to_act(self, betting: Betting) -> list[int]:
        """The others who will get a turn on this street even if nobody raises."""
        price, street, bets = max(betting.bets), betting.street, betting.bets
        return [
            seat
            for seat, folded in enumerate(betting.folded)
            if not folded
            and seat != betting.seat
            and betting.stacks[seat]
            and (bets[seat] < price or (seat, street) not in self._roles)
        ]

    def _last_raiser(self) -> int | None:
        return next((seat for seat in reversed(self._raisers) if seat is not None), None)

    def _line(self, seat: int, spot: Context) -> list[float]:
        """Their checks, calls, bets and raises: before the flop, and on the last three streets."""
        own = [0.0] * 12 + self._counts[16 * seat + 4 : 16 * seat + 4 * spot.street + 4]
        return [*_one_hot(spot.role, 5), *self._counts[16 * seat : 16 * seat + 4], *own[-12:]]

    def _others(self, betting: Betting, waiting: Sequence[int]) -> list[float]:
        street, seat = betting.street, betting.seat
        since = self._since_raise if street == self._street else []
        raiser = self._raisers[street]
        leader = self._raisers[street - 1] if street else None
        raises = [0, 0, *self._raises[: street + 1]][-3:]
        return [
            *(min(count, 4) for count in (*raises, self._raises[0])),
            raises[1] == 0,
            raises[2] == 0,
            since.count(CALL),
            since.count(FOLD),
            self._previous[0] or self._previous[1],
            leader in waiting,
            leader is not None and self._roles.get((leader, street)) == CHECKED,
            raiser is not None and raiser == leader,
            raiser is not None and self._counts[16 * raiser + 4 * street + _CHECK],
            raiser is not None and raiser == self._raisers[0],
            self._raisers[0] == seat,
            self._last_raiser() == seat,
        ]

    def _table(self, seats: Sequence[int]) -> list[float]:
        leanings = [self.profiles[seat].overall() for seat in seats] or [_NOBODY.overall()]
        return [sum(column) / len(leanings) for column in zip(*leanings, strict=True)]


def input_widths() -> dict[str, int]:
    """The size of each group of inputs, in order."""
    watch, betting = FeatureEncoder([_NOBODY] * 2), Betting(Rules())
    return {name: len(group) for name, group in watch.inputs(betting, watch.spot(betting)).items()}


def _seat(betting: Betting) -> int:
    assert betting.seat is not None
    return betting.seat


def _bets_to_call(betting: Betting) -> float:
    return betting.to_call / betting.rules.bets[betting.street]


def _one_hot(index: int, size: int) -> list[float]:
    return [0.0] * index + [1.0] + [0.0] * (size - index - 1)


def _stakes(betting: Betting, spot: Context) -> list[float]:
    bet, pot, price = betting.rules.bets[spot.street], betting.pot, betting.to_call
    seat = _seat(betting)
    return [
        *_one_hot(spot.bets_to_call, 3),
        min(price / bet, 4),
        price / (pot + price),
        math.log(min(pot / bet, 50)),
        min(betting.spent[seat] / bet, 10),
        min(betting.bets[seat] / bet, 4),
        min(betting.stacks[seat] / bet, 5),
        RAISE in betting.legal_actions(),
    ]


def _position(betting: Betting, waiting: int) -> list[float]:
    seat, seats, live = _seat(betting), len(betting.folded), betting.live
    to_button = (button(betting.rules, seats) - seat) % seats
    behind = sum(not betting.folded[(seat + step + 1) % seats] for step in range(to_button))
    return [
        *_one_hot(min(live, 5) - 2, 4),
        *_one_hot(min(waiting, 3), 4),
        *_one_hot(min(seat, 2), 3),
        live,
        waiting,
        seats,
        2 / seats,
        behind / (live - 1),
        behind == 0,
        behind == live - 1,
        to_button == 0,
    ]


def _texture(board: Cards) -> list[float]:
    """Starts with whether there is an ace, and whether there is a king."""
    ranks, suits = [card.rank for card in board], Counter(card.suit for card in board)
    repeats = sorted(Counter(ranks).values(), reverse=True) or [0]
    suited, connected = max(suits.values(), default=0), _connected(ranks)
    ordered = sorted(ranks, reverse=True) or [8, 8]
    is_late = len(board) > 3
    return [
        14 in ranks,
        13 in ranks,
        ordered[0] - 8,
        ordered[1] - 8,
        sum(rank >= 10 for rank in ranks),
        repeats[0] == 2,
        repeats[0] > 2 or repeats[:2] == [2, 2],
        *_one_hot(max(min(suited, 4), 1) - 1, 4),
        connected == 3,
        connected > 3,
        # What the turn or river card changed.
        is_late and ranks[-1] - 8,
        is_late and ranks[-1] > max(ranks[:-1]),
        is_late and ranks[-1] in ranks[:-1],
        is_late and suits[board[-1].suit] >= 3,
        is_late and connected > max(_connected(ranks[:-1]), 2),
    ]


def _connected(ranks: Sequence[int]) -> int:
    """The most cards that fit in one straight."""
    held = sum(1 << rank for rank in {*ranks}) | (14 in ranks) << 1
    return max((held >> low & 0b11111).bit_count() for low in range(1, 11))
