"""The order in which a best response goes through the hands on a last board."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import inlined, kernel
from fourbet.solver.abstraction.strength import sort_by_score

ANY_CARD = 52


class Sweep(NamedTuple):
    """The live hands of a board, weakest first, in *cells* of one strength and one group.

    A *slot* gathers the hands of a cell that hold one card. Each cell's first slot takes them all.
    `plan_sweeps` stacks the sweeps of several boards, each padded to the same size.
    """

    hands: NDArray[np.uint16]  # [place, 5]: the hand, its two cards, and their two slots
    cells: NDArray[np.uint16]  # [cell, 3]: its first place, first slot and group; then an end
    ties: NDArray[np.uint16]  # the first cell of each strength; then an end
    slot_cards: NDArray[np.uint8]
    sizes: NDArray[np.uint16]  # how many cells and ties there are


@inlined
def one_of(sweeps: Sweep, board: int) -> Sweep:
    hands, cells, ties, slot_cards, sizes = sweeps
    return Sweep(hands[board], cells[board], ties[board], slot_cards[board], sizes[board])


@kernel
def plan_sweeps(
    holes: NDArray[np.uint8],
    live: NDArray[np.bool_],
    scores: NDArray[np.uint16],
    groups: NDArray[np.uint16],
) -> Sweep:
    """All but `holes` are [board, hand]."""
    boards, hands = live.shape
    sweeps = Sweep(
        np.empty((boards, hands, 5), np.uint16),
        np.empty((boards, hands + 1, 3), np.uint16),
        np.empty((boards, hands + 1), np.uint16),
        np.empty((boards, 3 * hands), np.uint8),
        np.empty((boards, 2), np.uint16),
    )
    for board in range(boards):
        by_group = sort_by_score(groups[board])
        order = by_group[sort_by_score(scores[board][by_group])]
        _fill(one_of(sweeps, board), order[live[board][order]], holes, scores[board], groups[board])
    return sweeps


@kernel
def _fill(
    sweep: Sweep,
    order: NDArray[np.int32],
    holes: NDArray[np.uint8],
    scores: NDArray[np.uint16],
    groups: NDArray[np.uint16],
) -> None:
    hands, cells, ties, slot_cards, sizes = sweep
    slot_of = np.full(ANY_CARD, -1)
    cell = tie = slot = 0
    for place, hand in enumerate(order):
        stronger = place == 0 or scores[hand] != scores[order[place - 1]]
        if stronger:
            ties[tie] = cell
            tie += 1
        if stronger or groups[hand] != groups[order[place - 1]]:
            cells[cell, 0], cells[cell, 1], cells[cell, 2] = place, slot, groups[hand]
            slot_cards[slot] = ANY_CARD
            cell, slot = cell + 1, slot + 1
        hands[place, 0] = hand
        for which in range(2):
            card = holes[hand, which]
            if slot_of[card] < cells[cell - 1, 1]:
                slot_of[card], slot_cards[slot] = slot, card
                slot += 1
            hands[place, 1 + which], hands[place, 3 + which] = card, slot_of[card]
    cells[cell, 0], cells[cell, 1], ties[tie] = len(order), slot, cell
    sizes[0], sizes[1] = cell, tie
