"""Deep-stacked betting as a few integers, for kernels: a full table's tree is too large to list.

The tests play it against the rules engine, move for move.
"""

from typing import NamedTuple

from fourbet.errors import MalformedError
from fourbet.game.rules import Rules
from fourbet.jit import inlined
from fourbet.jit.intrinsics import popcount

FOLD, CALL, RAISE = range(3)
NOBODY = -1
MIN_SEATS, MAX_SEATS = 3, 10
MAX_RAISES = 4


class Stakes(NamedTuple):
    small_blind: int
    big_blind: int
    other_posts: int  # by each other seat: nothing in hold'em, and the ante in Kuhn poker
    streets: int
    bets: tuple[int, ...]  # always four, so that kernels are compiled once
    max_raises: tuple[int, ...]


class PublicState(NamedTuple):
    """The betting so far. Seats count from the small blind, and sets of them are bit masks."""

    seats: int
    street: int
    actor: int  # NOBODY once the hand is over
    live: int  # the seats that have not folded
    pending: int  # the seats that have yet to act since the last raise
    raises: int  # on this street
    matched: int  # four bits a seat: 0 until it acts on this street, then 1 + the raises matched
    pot: int
    stake: int  # what each live seat put in on earlier streets
    aggressor: int  # the last to raise on this street
    opener: int  # the first to raise before the flop or, failing that, the first to call
    past: int  # a byte for each finished street: see `raises_on` and `aggressor_on`


def stakes_of(rules: Rules) -> Stakes:
    if (
        rules.uncapped_heads_up
        or rules.raises_per_hand is not None
        or max(rules.max_raises) > MAX_RAISES
    ):
        raise MalformedError(
            f"A blueprint for full tables needs a plain cap of at most {MAX_RAISES} bets a street, "
            f"which the {rules.name} rules lack. Use --rules standard."
        )
    unused = 4 - len(rules.bets)
    bets, caps = rules.bets + (1,) * unused, rules.max_raises + (0,) * unused
    return Stakes(rules.small_blind, rules.big_blind, 0, len(rules.bets), bets, caps)


@inlined
def first_state(stakes: Stakes, seats: int) -> PublicState:
    everyone = (1 << seats) - 1
    pot = stakes.small_blind + stakes.big_blind + (seats - 2) * stakes.other_posts
    return PublicState(seats, 0, 2 % seats, everyone, everyone, 0, 0, pot, 0, NOBODY, NOBODY, 0)


@inlined
def advance(stakes: Stakes, state: PublicState, action: int) -> PublicState:
    """The state after the actor plays `action`."""
    seats, street, actor, live, pending, raises, matched, pot, stake, aggressor, opener, past = (
        state
    )
    if action == FOLD:
        live &= ~(1 << actor)
    else:
        if street == 0 and raises == 0 and (action == RAISE or opener == NOBODY):
            opener = actor
        if action == RAISE:
            # Only short all-ins take a real hand past the cap.
            raises, aggressor, pending = min(raises + 1, MAX_RAISES), actor, live
        pot += _price(stakes, street, raises) - bet_of(stakes, state, actor)
        matched = matched & ~(15 << 4 * actor) | (raises + 1) << 4 * actor
    pending &= ~(1 << actor)
    if live & (live - 1) == 0 or (pending == 0 and street == stakes.streets - 1):
        actor = NOBODY
    elif pending:
        later = pending >> actor << actor
        actor = first_of(later if later else pending)
    else:
        stake += _price(stakes, street, raises)
        past |= (raises << 4 | aggressor + 1) << 8 * street
        street, actor, pending = street + 1, first_of(live), live
        raises, matched, aggressor = 0, 0, NOBODY
    return PublicState(
        seats, street, actor, live, pending, raises, matched, pot, stake, aggressor, opener, past
    )


@inlined
def bet_of(stakes: Stakes, state: PublicState, seat: int) -> int:
    """The chips that a seat has put in on this street."""
    if has_acted(state, seat):
        return _price(stakes, state.street, raises_matched(state, seat))
    if state.street > 0:
        return 0
    if seat > 1:
        return stakes.other_posts
    return stakes.big_blind if seat == 1 else stakes.small_blind


@inlined
def faces_bet(stakes: Stakes, state: PublicState) -> bool:
    return bet_of(stakes, state, state.actor) < _price(stakes, state.street, state.raises)


@inlined
def may_raise(stakes: Stakes, state: PublicState) -> bool:
    return state.raises < on_street(stakes.max_raises, state.street)


@inlined
def has_acted(state: PublicState, seat: int) -> bool:
    return state.matched >> 4 * seat & 15 != 0


@inlined
def raises_matched(state: PublicState, seat: int) -> int:
    return max((state.matched >> 4 * seat & 15) - 1, 0)


@inlined
def raises_on(state: PublicState, street: int) -> int:
    """The bets and raises of a finished street."""
    return state.past >> 8 * street + 4 & 15


@inlined
def aggressor_on(state: PublicState, street: int) -> int:
    """The last to raise on a finished street."""
    return (state.past >> 8 * street & 15) - 1


@inlined
def count_of(seats: int) -> int:
    return popcount(seats)  # type: ignore[no-any-return]


@inlined
def first_of(seats: int) -> int:
    return count_of((seats & -seats) - 1)


@inlined
def on_street(values: tuple[int, ...], street: int) -> int:
    """`values[street]`, without the jump that would keep a loop from being vectorised."""
    early, late = (values[1], values[3]) if street & 1 else (values[0], values[2])
    return late if street & 2 else early


@inlined
def _price(stakes: Stakes, street: int, raises: int) -> int:
    return (stakes.big_blind if street == 0 else 0) + raises * on_street(stakes.bets, street)
