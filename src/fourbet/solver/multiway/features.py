"""The betting abstraction: what a player knows of the public state, the most telling part first.

A state is described by a root and five details. `tree.py` tells states apart by as many of the
details as training has had the visits to learn. Positions count back from the button, so one
strategy serves every size of table. Stored weights depend on every number here.
"""

import numpy as np

from fourbet.jit import inlined
from fourbet.solver.multiway.betting import (
    MAX_RAISES,
    MAX_SEATS,
    PublicState,
    Stakes,
    aggressor_on,
    count_of,
    has_acted,
    on_street,
    raises_matched,
    raises_on,
)

ROOT_SHAPE = (4, MAX_RAISES + 1, 2 * MAX_SEATS)  # street, raises so far, and the actor's place
DETAIL_COUNT, DETAIL_BITS = 5, 5
DETAIL_VALUES = 1 << DETAIL_BITS  # each detail is a number below this
NO_DETAILS = 1  # what is left of packed details when all have been used

Details = tuple[int, int, int, int, int]

_SMALL_BLIND, _BIG_BLIND, _BUTTON = range(3)  # then the cutoff, the hijack and so on
# By position: the small blind; the button; the cutoff and hijack; and all who open tighter.
_OPENER_CLASSES = 0x4444433241  # a digit each, from the right
_POT_SIZES = np.array([6, 9, 12, 16, 22, 30, 42])  # in half-bets: where the next class begins


@inlined
def describe(stakes: Stakes, state: PublicState, texture: int) -> tuple[int, Details]:
    """The root and the details. States with one root have the same legal actions."""
    if state.street == 0:
        place, details = _before_flop(stakes, state)
    else:
        place, details = _after_flop(stakes, state, texture)
    return (state.street * ROOT_SHAPE[1] + state.raises) * ROOT_SHAPE[2] + place, details


@inlined
def pack(details: Details) -> int:
    """The details as one number, with the first in its lowest bits."""
    first, second, third, fourth, fifth = details
    return first | second << 5 | third << 10 | fourth << 15 | fifth << 20 | NO_DETAILS << 25


@inlined
def _before_flop(stakes: Stakes, state: PublicState) -> tuple[int, Details]:
    actor = state.actor
    owed = min(state.raises - raises_matched(state, actor), 3)
    already_in = min(count_of(state.live & ~state.pending), 7)
    return 2 * _position(state, actor) + has_acted(state, actor), (
        4 * already_in + owed,
        _position(state, state.opener) + 1,
        _position(state, state.aggressor) + 1,
        count_of(state.pending),
        _pot_class(stakes, state),
    )


@inlined
def _after_flop(stakes: Stakes, state: PublicState, texture: int) -> tuple[int, Details]:
    actor, players, to_act = state.actor, count_of(state.live), count_of(state.pending) - 1
    faces_two_bets = state.raises - raises_matched(state, actor) > 1
    place = 4 * min(players - 2, 2) + 2 * faces_two_bets + (to_act == 0)
    initiative = _initiative(state)
    pot = 4 * _pot_class(stakes, state) + min(raises_on(state, state.street - 1), 3)
    if players == 2:
        return place, (initiative, pot, _preflop_line(state), texture, _heads_up_line(state))
    crowd = 8 * min(players - 3, 3) + 2 * min(to_act, 3) + (raises_on(state, 0) > 0)
    return place, (initiative, pot, crowd, texture, _preflop_line(state))


@inlined
def _initiative(state: PublicState) -> int:
    """Who led the last street, whether they lead this one, and where the actor stands."""
    actor, leader = state.actor, aggressor_on(state, state.street - 1)
    still_in = state.live << 1 >> leader + 1 & 1 != 0  # the shift allows for NOBODY
    who = still_in * (1 + (leader != actor) + (leader > actor))
    leads_again = still_in & (leader == state.aggressor)
    in_position = state.live >> actor == 1
    return 8 * who + 4 * leads_again + 2 * in_position + has_acted(state, actor)


@inlined
def _preflop_line(state: PublicState) -> int:
    """What says most about the ranges: where the pot was opened, and the actor's part in it."""
    raises = raises_on(state, 0)
    opener = (_OPENER_CLASSES >> 4 * max(_position(state, state.opener), 0) & 15) * (raises > 0)
    role = (aggressor_on(state, 0) != state.actor) * (1 + (state.actor == _BIG_BLIND))
    return 6 * opener + 2 * role + (raises > 1)


@inlined
def _heads_up_line(state: PublicState) -> int:
    """The opener's very seat, and the betting two streets ago."""
    street = max(state.street - 2, 0)
    raises = raises_on(state, street)
    if street == 0:
        earlier = int(raises > 2)
    else:
        earlier = 2 * min(raises, 2) - (aggressor_on(state, street) == state.actor)
    return 6 * earlier + min(max(_position(state, state.opener) - _BUTTON, 0), 5)


@inlined
def _position(state: PublicState, seat: int) -> int:
    return seat if seat <= _BIG_BLIND else min(_BUTTON + state.seats - 1 - seat, MAX_SEATS - 1)


@inlined
def _pot_class(stakes: Stakes, state: PublicState) -> int:
    bet, reached = on_street(stakes.bets, state.street), 0
    for index in range(len(_POT_SIZES)):
        reached += 2 * state.pot >= _POT_SIZES[index] * bet
    return reached
