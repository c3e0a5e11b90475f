"""The open lines of many traversals, stored field by field so that they all move at once.

One line alone waits at every step: for the tables, which are far larger than the cache, and for
branches that the processor guessed wrong. A loop over many lines overlaps those waits, and LLVM
turns the betting's arithmetic into vector instructions. For that it must see that no two fields
overlap, so a frontier is one flat array in which each field starts at a constant.
"""

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import inlined, lean_kernel
from fourbet.jit.intrinsics import prefer_wide_vectors
from fourbet.solver.multiway.betting import PublicState, Stakes, advance
from fourbet.solver.multiway.features import describe, pack

CAPACITY = 2**15 + 72  # lines; a power of two would put every field in the same sets of the cache

Frontier = NDArray[np.int64]

_STARTS = range(0, 19 * CAPACITY, CAPACITY)
_SEATS, STREET, ACTOR, _LIVE, _PENDING, _RAISES = _STARTS[:6]  # those of a PublicState
_MATCHED, _POT, _STAKE, _AGGRESSOR, _OPENER, _PAST = _STARTS[6:12]
TRAVERSER, TRAVERSAL = _STARTS[12:14]  # the traverser's seat, and the traversal's number
BRANCH = _STARTS[14]  # the traverser's last action, which the line's value goes to
ACTION, ROW, DETAILS, INFOSET = _STARTS[15:]  # these are worked out again at each step


def new_frontier() -> Frontier:
    return np.empty(_STARTS.stop, np.int64)


@inlined
def read(frontier: Frontier, field: int, line: int) -> int:
    return frontier[np.uint64(field + line)]  # type: ignore[no-any-return]


@inlined
def write(frontier: Frontier, field: int, line: int, value: int) -> None:
    frontier[np.uint64(field + line)] = value


@inlined
def state_of(frontier: Frontier, line: int) -> PublicState:
    return PublicState(
        read(frontier, _SEATS, line),
        read(frontier, STREET, line),
        read(frontier, ACTOR, line),
        read(frontier, _LIVE, line),
        read(frontier, _PENDING, line),
        read(frontier, _RAISES, line),
        read(frontier, _MATCHED, line),
        read(frontier, _POT, line),
        read(frontier, _STAKE, line),
        read(frontier, _AGGRESSOR, line),
        read(frontier, _OPENER, line),
        read(frontier, _PAST, line),
    )


@inlined
def set_state(frontier: Frontier, line: int, state: PublicState) -> None:
    write(frontier, _SEATS, line, state.seats)
    write(frontier, STREET, line, state.street)
    write(frontier, ACTOR, line, state.actor)
    write(frontier, _LIVE, line, state.live)
    write(frontier, _PENDING, line, state.pending)
    write(frontier, _RAISES, line, state.raises)
    write(frontier, _MATCHED, line, state.matched)
    write(frontier, _POT, line, state.pot)
    write(frontier, _STAKE, line, state.stake)
    write(frontier, _AGGRESSOR, line, state.aggressor)
    write(frontier, _OPENER, line, state.opener)
    write(frontier, _PAST, line, state.past)


@inlined
def copy_line(frontier: Frontier, source: int, target: int) -> None:
    for field in range(0, ACTION, CAPACITY):
        write(frontier, field, target, read(frontier, field, source))


@lean_kernel
def describe_all(frontier: Frontier, count: int, stakes: Stakes, textures: int) -> None:
    """Set each line's ROW to its root, and its DETAILS. `textures` has a byte for each street."""
    prefer_wide_vectors()
    for line in range(count):
        state = state_of(frontier, line)
        root, details = describe(stakes, state, textures >> 8 * state.street & 255)
        write(frontier, ROW, line, root)
        write(frontier, DETAILS, line, pack(details))


@lean_kernel
def advance_all(frontier: Frontier, count: int, stakes: Stakes) -> None:
    """Play each line's ACTION."""
    prefer_wide_vectors()
    for line in range(count):
        action = read(frontier, ACTION, line)
        set_state(frontier, line, advance(stakes, state_of(frontier, line), action))
