"""From a real hand to the blueprint's public states, which know only deep stacks and two blinds.

A player who is all-in is taken to call at every later turn. A missing small blind is taken to be
one more seat, which folds. A newcomer who posted a blind answers a raise as the big blind would.
"""

import functools
from typing import NamedTuple

from fourbet.errors import MalformedError
from fourbet.game.actions import ACTIONS
from fourbet.game.betting import DEEP_STACK, Betting, replay
from fourbet.game.rules import Rules
from fourbet.game.view import View
from fourbet.solver.multiway.betting import (
    CALL,
    FOLD,
    NOBODY,
    RAISE,
    PublicState,
    Stakes,
    advance,
    count_of,
    first_state,
    has_acted,
    raises_on,
    stakes_of,
)

_BIG_BLIND = 1


class TableDecision(NamedTuple):
    seat: int  # at the real table
    state: PublicState
    action: int  # 0 to fold, 1 to call, 2 to raise


class Line(NamedTuple):
    """A hand's betting so far."""

    stakes: Stakes
    seats: int
    decisions: tuple[TableDecision, ...]
    state: PublicState  # that of the player to act, with the real pot
    extra: int = 0  # in that pot, beyond what the decisions' states count


def line_after(rules: Rules, seats: int, history: str) -> Line:
    """The line of an ACPC history with deep stacks. The hand may be over."""
    betting = replay(Betting(rules, [DEEP_STACK] * seats), history)
    stakes, decisions = stakes_of(rules), []
    state = first_state(stakes, seats)
    for action in map(ACTIONS.index, betting.history.replace("/", "")):
        decisions.append(TableDecision(state.actor, state, action))
        state = advance(stakes, state, action)
    return Line(stakes, seats, tuple(decisions), state)


def line_of(view: View) -> Line:
    """The line that led to a view, whatever the stacks and the blinds."""
    all_in = tuple(not chips for chips in view.stacks)
    line = _trace(stakes_of(view.rules), view.history, view.seat, view.folded, all_in)
    state = line.state._replace(pot=view.pot)
    posted = view.bets[view.seat] >= view.rules.big_blind and not has_acted(state, state.actor)
    if posted and state.street == 0 and state.raises > 0:
        state = state._replace(actor=_BIG_BLIND)
    return line._replace(state=state, extra=view.pot - line.state.pot)


def is_wild(line: Line) -> bool:
    """Whether the pot was capped before the flop and has four players, or three who go on raising.

    Self-play gets there only with the very best hands. Real players who do mostly hold far less.
    """
    state = line.state
    if state.street == 0 or raises_on(state, 0) < max(line.stakes.max_raises[0], 2):
        return False
    flop_bets = state.raises if state.street == 1 else raises_on(state, 1)
    return state.live.bit_count() >= (3 if flop_bets >= 3 else 4)


def limped_pot(line: Line) -> PublicState:
    """As many players limp and check to the same street, where the last of them faces one bet."""
    stakes, street = line.stakes, line.state.street
    state = first_state(stakes, line.state.live.bit_count())
    while state.street < street:
        state = advance(stakes, state, CALL)
    state = advance(stakes, state, RAISE)
    while count_of(state.pending) > 1:
        state = advance(stakes, state, CALL)
    return state


@functools.lru_cache(maxsize=2**14)
def _trace(
    stakes: Stakes, history: str, to_act: int, folded: tuple[bool, ...], all_in: tuple[bool, ...]
) -> Line:
    """A view says neither who posted nor when a seat went all-in, so we search for what fits."""
    seats = len(folded)
    moves = [
        (street, ACTIONS.index(move))
        for street, letters in enumerate(history.split("/"))
        for move in letters
    ]
    live = sum(1 << seat for seat in range(seats) if not folded[seat])

    @functools.cache
    def follow(state: PublicState, played: int, stopped: int) -> Line | None:
        """The rest of the line. `stopped` holds the seats that are all-in by now."""
        extra = state.seats - seats
        seat = state.actor - extra
        if state.actor == NOBODY:
            return None
        if seat < 0 or stopped >> seat & 1:
            return follow(advance(stakes, state, FOLD if seat < 0 else CALL), played, stopped)
        if played < len(moves):
            street, action = moves[played]
            fits = street == state.street and (action != FOLD or folded[seat])
            if fits and (rest := follow(advance(stakes, state, action), played + 1, stopped)):
                return rest._replace(
                    decisions=(TableDecision(seat, state, action), *rest.decisions)
                )
        elif (seat, state.street, state.live >> extra) == (to_act, history.count("/"), live):
            return Line(stakes, seats, (), state)
        return follow(state, played, stopped | 1 << seat) if all_in[seat] else None

    usual = first_state(stakes, seats)
    openings = [usual, first_state(stakes, seats + 1)]
    for opening in openings + [usual._replace(actor=seat) for seat in range(seats)]:
        if line := follow(opening, 0, 0):
            return line
    raise MalformedError(
        f"No hand at {seats} seats gives seat {to_act} a turn after '{history}'. "
        "Take the view from a Hand."
    )
