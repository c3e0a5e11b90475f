"""Play two strategies of one card abstraction against each other, at millions of hands a second."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import inlined, lean_kernel
from fourbet.odds.dealing import next_bits
from fourbet.solver.multiway.betting import NOBODY, Stakes, advance, bet_of, first_state
from fourbet.solver.multiway.boards import BoardBatch, BoardSource, deal_hands, pot_share
from fourbet.solver.multiway.sampling import (
    Batch,
    RegretPlayer,
    current_policy,
    locate,
    sample_action,
)
from fourbet.solver.multiway.solver import draw_batch

_HANDS_AT_ONCE = 200_000


def lone_winnings(
    stakes: Stakes,
    lone: RegretPlayer,
    field: RegretPlayer,
    source: BoardSource,
    seats: Sequence[int],
    hands: int,
    seed: int,
) -> tuple[float, float]:
    """What `lone` wins among copies of `field`, in mbb per hand, and a 95% interval's half-width.

    Each hand is played again with `field` in that seat too and the same draws. That result, which
    averages zero over the seats, is subtracted, so only hands that they play differently count.
    """
    by_board = []
    for start in range(0, hands, _HANDS_AT_ONCE):
        batch = draw_batch(source, seats, range(start, min(start + _HANDS_AT_ONCE, hands)), seed)
        by_board.append(np.zeros(len(batch.seats)))
        _play_all(stakes, lone, field, batch, np.zeros(max(seats), np.int64), by_board[-1])
    mbb = np.concatenate(by_board) * 1000 / stakes.big_blind
    return float(mbb.mean()), float(1.96 * mbb.std() / np.sqrt(max(len(mbb) - 1, 1)))


@lean_kernel
def _play_all(
    stakes: Stakes,
    lone: RegretPlayer,
    field: RegretPlayer,
    batch: Batch,
    all_hands: NDArray[np.int64],
    gains: NDArray[np.float64],
) -> None:
    random = batch.seed
    for board in range(len(gains)):
        hands = all_hands[: batch.seats[board]]
        deals = max(batch.traversals // len(hands), 1)
        for _ in range(deals):
            random, draws = next_bits(deal_hands(batch.boards, board, hands, random))
            for seat in range(len(hands)):
                for sign in (1, -1):
                    player = lone if sign > 0 else field
                    chips = _play(stakes, player, field, seat, batch.boards, board, hands, draws)
                    gains[board] += sign * chips / (deals * len(hands))


@inlined
def _play(
    stakes: Stakes,
    lone: RegretPlayer,
    field: RegretPlayer,
    seat: int,
    boards: BoardBatch,
    board: int,
    hands: NDArray[np.int64],
    random: np.uint64,
) -> float:
    """The chips that `lone` wins in that seat."""
    state = first_state(stakes, len(hands))
    while state.actor != NOBODY:
        player = lone if state.actor == seat else field
        infoset = locate(player.tree, stakes, state, boards, board, hands[state.actor])
        random, bits = next_bits(random)
        after = advance(stakes, state, sample_action(current_policy(player.regrets, infoset), bits))
        if not after.live >> seat & 1:
            return -float(state.stake + bet_of(stakes, state, seat))
        state = after
    won = state.pot * pot_share(boards, board, hands, state.live, seat)
    return won - state.stake - bet_of(stakes, state, seat)
