"""What each action is worth at a full table: the blueprint plays the hand out many times.

The opponents' hands are drawn from their ranges. Every action meets the same cards and the same
random numbers, so the differences between the values are closer than the values themselves.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import inlined, lean_kernel
from fourbet.odds.dealing import below, next_bits
from fourbet.solver.blueprint import POLICIES, Codes
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats
from fourbet.solver.multiway.betting import (
    CALL,
    NOBODY,
    RAISE,
    PublicState,
    Stakes,
    advance,
    bet_of,
    may_raise,
)
from fourbet.solver.multiway.blueprint import TableBlueprint
from fourbet.solver.multiway.boards import BoardBatch, pot_share
from fourbet.solver.multiway.lines import Line
from fourbet.solver.multiway.runouts import runouts
from fourbet.solver.multiway.sampling import locate, sample_action
from fourbet.solver.multiway.tree import Tree

_DEALS = 32_768
_GROUPS = 64  # of deals, whose spread gives the error
_POOL = 16_384  # hands that stand for a range
_DEALT_TOGETHER = 3  # opponents; see `_deal`
_MAX_REDRAWS = 100

Ints = NDArray[np.int64]
Doubles = NDArray[np.float64]


class ActionValues(NamedTuple):
    """By action, in big blinds more than a fold."""

    means: Doubles
    errors: Doubles  # the half-widths of 95% intervals, for the sampling alone


class _Strategy(NamedTuple):
    tree: Tree
    codes: Codes
    policies: Floats


def action_values(
    blueprint: TableBlueprint, line: Line, board: Board, hole: int, ranges: Floats
) -> ActionValues:
    """For the player to act, who holds `hole`. `ranges` is [seat, hand], and sums to 1 by seat."""
    state, rng = line.state, np.random.default_rng(0)
    by_seat = ranges[np.arange(state.seats) - (state.seats - line.seats)].astype(float)
    live = [seat for seat in range(state.seats) if state.live >> seat & 1 and seat != state.actor]
    opponents = np.array(sorted(live, key=lambda seat: -by_seat[seat].max()), np.int64)
    places = (np.arange(_POOL) + rng.random()) / _POOL
    pools = np.array([np.searchsorted(each.cumsum() / each.sum(), places) for each in by_seat])
    hands, sums = np.full(state.seats, hole), np.zeros((_GROUPS, 3))
    strategy = _Strategy(blueprint.tree, blueprint.codes, POLICIES)
    boards, seed = runouts(blueprint.abstraction, board), rng.integers(2**64, dtype=np.uint64)
    stride = 1 if len(board) < 4 else len(boards.cards)  # from the turn, every river is taken
    _play_all(line.stakes, strategy, state, boards, opponents, pools, hands, seed, stride, sums)
    deals, won = sums[:, :1], sums * [0, 1, 1] / line.stakes.big_blind
    means = won.sum(axis=0) / max(deals.sum(), 1)
    spread = np.sqrt(np.square(won - means * deals).sum(axis=0)) / max(deals.sum(), 1)
    return ActionValues(means, 2 * spread)


@lean_kernel
def _play_all(
    stakes: Stakes,
    strategy: _Strategy,
    state: PublicState,
    boards: BoardBatch,
    opponents: Ints,
    pools: Ints,
    hands: Ints,
    random: np.uint64,
    stride: int,
    sums: Doubles,
) -> None:
    """Add to `sums` [group] the number of deals, and then the chips won by a call and a raise."""
    for number in range(_DEALS):
        board, group = number % len(boards.cards), number // stride % _GROUPS
        random, bits = next_bits(random)
        if _deal(boards, board, state.actor, opponents, pools, hands, bits):
            random, bits = next_bits(random)
            sums[group, 0] += 1
            for action in range(CALL, RAISE + may_raise(stakes, state)):
                sums[group, action] += _play(
                    stakes, strategy, state, action, boards, board, hands, bits
                )


@inlined
def _deal(
    boards: BoardBatch,
    board: int,
    own: int,
    opponents: Ints,
    pools: Ints,
    hands: Ints,
    random: np.uint64,
) -> bool:
    """Draw the opponents' hands, and say whether the deal stands.

    A clash with one of the narrowest ranges voids the deal, so card removal is exact for them. The
    other players draw again, or hardly any deal at a full table would stand.
    """
    if boards.cards[board] & boards.holes[hands[own]]:
        return False
    used = boards.cards[board] | boards.holes[hands[own]]
    for place in range(len(opponents)):
        seat, draws = opponents[place], 1 if place < _DEALT_TOGETHER else _MAX_REDRAWS
        hands[seat] = hands[own]
        while draws and used & boards.holes[hands[seat]]:
            random, bits = next_bits(random)
            hands[seat], draws = pools[seat, below(bits, _POOL)], draws - 1
        if used & boards.holes[hands[seat]]:
            return False
        used |= boards.holes[hands[seat]]
    return True


@inlined
def _play(
    stakes: Stakes,
    strategy: _Strategy,
    start: PublicState,
    action: int,
    boards: BoardBatch,
    board: int,
    hands: Ints,
    random: np.uint64,
) -> float:
    """What the player to act takes from the pot after that action, less what they add to it."""
    own, state = start.actor, advance(stakes, start, action)
    spent = state.stake + bet_of(stakes, state, own)
    while state.actor != NOBODY and state.live >> own & 1:
        infoset = locate(strategy.tree, stakes, state, boards, board, hands[state.actor])
        code, policies = strategy.codes[infoset], strategy.policies
        bits = next_bits(random + np.uint64(256 * state.street + 16 * state.actor + state.raises))[
            1
        ]
        policy = policies[code, 0], policies[code, 1], policies[code, 2]
        state = advance(stakes, state, sample_action(policy, bits))
        if state.live >> own & 1:
            spent = state.stake + bet_of(stakes, state, own)
    share = pot_share(boards, board, hands, state.live, own) if state.live >> own & 1 else 0.0
    return share * state.pot - (spent - start.stake - bet_of(stakes, start, own))
