"""What players call the situation of a decision, such as a steal or a continuation bet."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from fourbet.game.actions import CALL, FOLD, PREFLOP, RAISE, Action
from fourbet.game.betting import DEEP_STACK, Betting, button
from fourbet.game.rules import Rules
from fourbet.game.view import View


class Situation(Enum):
    """Each value finishes the sentence "You fold ..."."""

    UNOPENED = "when nobody has entered"
    STEAL = "when you could steal the blinds"
    LIMPED = "after a limp"
    FACING_STEAL = "against a steal"
    FACING_OPEN = "against a raise"
    FACING_THREE_BET = "against a re-raise"
    UNBET = "when nobody has bet"
    CONTINUATION = "when you led the last street"
    FACING_CONTINUATION = "against a continuation bet"
    FACING_BET = "against a bet"
    FACING_RAISE = "against a raise of a bet"


PREFLOP_SITUATIONS = frozenset(list(Situation)[: list(Situation).index(Situation.UNBET)])
POSTFLOP_STANCES = ("out of position", "in position")


class Play(NamedTuple):
    seat: int
    street: int
    action: Action


def situation_of(seats: int, earlier: Sequence[Play], seat: int, street: int) -> Situation:
    """That of `seat`, which is to act on `street` after the `earlier` plays of the hand."""
    here = [play for play in earlier if play.street == street]
    raisers = [play.seat for play in here if play.action is RAISE]
    if street == PREFLOP:
        return _before_flop(seats, here, raisers, seat)
    led = [play.seat for play in earlier if play.street == street - 1 and play.action is RAISE]
    if not raisers:
        return Situation.CONTINUATION if led[-1:] == [seat] else Situation.UNBET
    if len(raisers) > 1:
        return Situation.FACING_RAISE
    return Situation.FACING_CONTINUATION if led[-1:] == raisers else Situation.FACING_BET


def stance_of(rules: Rules, seats: int, earlier: Sequence[Play], seat: int, street: int) -> str:
    """The player's position, in few enough kinds that each is met often."""
    if street == PREFLOP:
        if seat < 2:
            return f"in the {('small', 'big')[seat]} blind" + " heads-up" * (seats == 2)
        return "in late position" if seat >= seats - 2 else "in early or middle position"
    folded = {play.seat for play in earlier if play.action is FOLD}
    last = button(rules, seats) if seats == 2 else max(set(range(seats)) - folded)
    return POSTFLOP_STANCES[seat == last]


def _before_flop(seats: int, plays: list[Play], raisers: list[int], seat: int) -> Situation:
    def could_steal(who: int) -> bool:
        """From the cutoff, the button or the small blind."""
        return seats > 2 and (who == 0 or who >= max(seats - 2, 2))

    has_callers = any(play.action is CALL for play in plays)
    if not raisers:
        if has_callers:
            return Situation.LIMPED
        return Situation.STEAL if could_steal(seat) else Situation.UNOPENED
    if len(raisers) > 1:
        return Situation.FACING_THREE_BET
    is_steal = seat < 2 and could_steal(raisers[0]) and not has_callers
    return Situation.FACING_STEAL if is_steal else Situation.FACING_OPEN


def occasion_of(view: View) -> tuple[str, Situation]:
    """The stance and the situation of the player to act, in a hand with deep stacks."""
    seats, earlier = len(view.stacks), []
    betting = Betting(view.rules, [DEEP_STACK] * seats)
    for letter in view.history.replace("/", ""):
        assert betting.seat is not None
        earlier.append(Play(betting.seat, betting.street, Action(letter)))
        betting.act(letter)
    spot = seats, earlier, view.seat, view.street
    return stance_of(view.rules, *spot), situation_of(*spot)
