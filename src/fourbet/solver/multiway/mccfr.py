"""External-sampling Monte Carlo CFR (Lanctot et al. 2009), with linear weights and pruning.

A traversal deals the cards, tries every action of one player, the traverser, and samples one for
each of the others. As in Brown and Sandholm 2019, later traversals count for more, and actions of
negative regret are often skipped. Such an action is never played, so no value depends on it. Here
it is tried the less often, the further its regret is below zero beside the sum of its swings.

Threads share the tables without locks: an update is seldom lost.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import inlined, lean_kernel
from fourbet.odds.dealing import next_bits
from fourbet.solver.lanes import Floats
from fourbet.solver.multiway.betting import (
    CALL,
    FOLD,
    MAX_RAISES,
    NOBODY,
    RAISE,
    PublicState,
    Stakes,
    advance,
    bet_of,
    faces_bet,
    first_state,
    may_raise,
)
from fourbet.solver.multiway.boards import Boards, deal_hands, pot_share
from fourbet.solver.multiway.tree import NO_DETAIL, Tree, descend

SWINGS = 3  # the column of the regrets that sums the sizes of their increments
VISITS_A_COUNT = 16  # one traversal in so many counts its visits

_AVERAGING_SHARE = 0.25  # of traversals
_MAX_BOOST = 8.0  # of the average's weight on a line that is seldom tried; more is only noise
_NOISE = 0.08  # of the swings: an action with that much negative regret is tried half the time
_MIN_TRIED = 0.02  # the share of visits in which even a hopeless action is tried
_MAX_DEPTH = 4 * (MAX_RAISES + 1)  # the traverser's decisions in one hand
_STATE_SIZE = len(PublicState._fields)
_INFOSET, _UNTRIED, _ACTION = range(_STATE_SIZE, _STATE_SIZE + 3)
_POLICY, _VALUE, _TRIED, _SURVIVAL = range(4)

Policy = tuple[float, float, float]


class Player(NamedTuple):
    """Plays by regret matching. A table of probabilities in place of regrets plays as it says."""

    tree: Tree
    regrets: Floats  # [infoset, action or SWINGS]


class Trembles(NamedTuple):
    """The traverser's opponents sometimes slip: from a fold or a raise to a call, or from a call
    to a raise. Each deal is played at one kind of table, which says how often."""

    shares: NDArray[np.float64]  # [kind]
    slips: NDArray[np.float64]  # [kind, before or after the flop, action]


class Batch(NamedTuple):
    boards: Boards
    seats: NDArray[np.int64]  # [board]
    traversals: int  # on each board
    weight: float  # of their regrets; the average strategy takes its square
    seed: np.uint64


class _Stack(NamedTuple):
    """The traverser's open decisions. Numba cannot cache a kernel that calls itself."""

    frames: NDArray[np.int64]  # [depth]: a PublicState, then _INFOSET, _UNTRIED and _ACTION
    actions: Floats  # [depth, _POLICY to _SURVIVAL, action]


def traverse(
    stakes: Stakes,
    learner: Player,
    opponents: Player,
    averages: Floats,
    visits: NDArray[np.int64],
    trembles: Trembles,
    batch: Batch,
) -> None:
    """Update the learner's regrets and `visits`, and the opponents' `averages` unless empty.

    In self-play the learner and the opponents are one Player.
    """
    stack = _Stack(
        np.zeros((_MAX_DEPTH, _ACTION + 1), np.int64), np.zeros((_MAX_DEPTH, 4, 3), np.float32)
    )
    hands = np.zeros(batch.seats.max(), np.int64)
    _traverse_all(stakes, learner, opponents, averages, visits, trembles, batch, hands, stack)


@inlined
def current_policy(regrets: Floats, infoset: np.uint64) -> Policy:
    """Regret matching. Before any action has regret, it calls."""
    zero = np.float32(0)
    fold, call = max(regrets[infoset, FOLD], zero), max(regrets[infoset, CALL], zero)
    bet = max(regrets[infoset, RAISE], zero)
    call += np.float32(fold + call + bet == 0)
    scale = np.float32(1) / (fold + call + bet)
    return fold * scale, call * scale, bet * scale  # type: ignore[return-value]


@inlined
def sample_action(policy: Policy, bits: np.uint64) -> int:
    """From the upper half of `bits`. An action of probability zero is never drawn."""
    fold, call, bet = policy
    draw = uniform(bits >> np.uint64(32)) * (float(fold) + float(call) + float(bet))
    return int(draw >= fold) + int(draw >= float(fold) + float(call))


@inlined
def uniform(bits: np.uint64) -> float:
    """A number from 0 up to 1, from the lower half of `bits`."""
    return float(np.uint32(bits)) / 2**32


@inlined
def locate(
    tree: Tree, stakes: Stakes, state: PublicState, boards: Boards, board: int, hand: int
) -> tuple[np.uint64, int, int]:
    """The actor's infoset, then its row and next detail."""
    street, number = np.uint64(state.street), np.uint64(board)
    row, detail = descend(tree, stakes, state, int(np.int64(boards.textures[number, street])))
    bucket = boards.buckets[number, street, np.uint64(hand)]
    return np.uint64(tree.starts[np.uint64(row)] + bucket), row, detail


@lean_kernel
def _traverse_all(
    stakes: Stakes,
    learner: Player,
    opponents: Player,
    averages: Floats,
    visits: NDArray[np.int64],
    trembles: Trembles,
    batch: Batch,
    all_hands: NDArray[np.int64],
    stack: _Stack,
) -> None:
    boards, random, regrets = batch.boards, batch.seed, learner.regrets
    for board in range(len(batch.seats)):
        hands, traverser = all_hands[: batch.seats[board]], 0
        for number in range(batch.traversals):
            traverser = traverser - 1 if traverser else len(hands) - 1
            if traverser == len(hands) - 1:
                random = deal_hands(boards, board, hands, random)
            random, bits = next_bits(random)
            averaging = uniform(bits) < _AVERAGING_SHARE and len(averages) > 0
            kind = _table_kind(trembles, uniform(bits >> np.uint64(32)))
            counting = (number + board) % VISITS_A_COUNT == 0
            # `survival` is the probability that pruning spares the line to `state`.
            state, depth, survival = first_state(stakes, len(hands)), -1, 1.0
            while True:
                while state.actor != traverser and state.actor != NOBODY:
                    hand = hands[state.actor]
                    infoset = locate(opponents.tree, stakes, state, boards, board, hand)[0]
                    policy = current_policy(opponents.regrets, infoset)
                    if averaging:
                        _add_to_average(averages, infoset, policy, batch.weight, survival)
                    random, bits = next_bits(random)
                    action = sample_action(policy, bits)
                    if uniform(bits) < trembles.slips[kind, min(state.street, 1), action]:
                        action = RAISE if action == CALL and may_raise(stakes, state) else CALL
                    state = advance(stakes, state, action)

                spent = state.stake + bet_of(stakes, state, traverser)
                if state.actor == traverser:
                    hand = hands[traverser]
                    infoset, row, detail = locate(learner.tree, stakes, state, boards, board, hand)
                    if counting and detail != NO_DETAIL:
                        visits[row, detail] += VISITS_A_COUNT
                    random, bits = next_bits(random)
                    depth += 1
                    _push(stack, depth, stakes, state, regrets, infoset, survival)
                    _choose_actions(stack, depth, stakes, state, regrets, uniform(bits))
                    stack.actions[depth, _VALUE, FOLD] = -spent
                else:
                    share = pot_share(boards, board, hands, state.live, traverser)
                    _record(stack, depth, share * state.pot - spent)

                while depth >= 0 and not stack.frames[depth, _UNTRIED]:
                    value = _update_regrets(stack, depth, regrets, batch.weight)
                    depth -= 1
                    _record(stack, depth, value)
                if depth < 0:
                    break
                action = CALL if stack.frames[depth, _UNTRIED] >> CALL & 1 else RAISE
                stack.frames[depth, _UNTRIED] ^= 1 << action
                stack.frames[depth, _ACTION] = action
                survival = stack.actions[depth, _SURVIVAL, action]
                state = advance(stakes, _state_at(stack, depth), action)


@inlined
def _table_kind(trembles: Trembles, draw: float) -> int:
    kind = 0
    while kind < len(trembles.shares) - 1 and draw >= trembles.shares[kind]:
        draw -= trembles.shares[kind]
        kind += 1
    return kind


@inlined
def _add_to_average(
    averages: Floats, infoset: np.uint64, policy: Policy, weight: float, survival: float
) -> None:
    """Dividing by the probability of getting here keeps the average from favouring the times
    when the traverser played this line, which are those when the answer to it was poor."""
    boost = min(1 / survival, _MAX_BOOST)
    for action in range(3):
        averages[infoset, action] += weight * weight * boost * policy[action]


@inlined
def _push(
    stack: _Stack,
    depth: int,
    stakes: Stakes,
    state: PublicState,
    regrets: Floats,
    infoset: np.uint64,
    survival: float,
) -> None:
    for field in range(_STATE_SIZE):
        stack.frames[depth, field] = state[field]
    stack.frames[depth, _INFOSET] = infoset
    policy = current_policy(regrets, infoset)
    for action in range(3):
        stack.actions[depth, _POLICY, action] = policy[action]
        stack.actions[depth, _SURVIVAL, action] = survival
    stack.actions[depth, _TRIED, FOLD] = faces_bet(stakes, state)  # a fold needs no walk


@inlined
def _choose_actions(
    stack: _Stack,
    depth: int,
    stakes: Stakes,
    state: PublicState,
    regrets: Floats,
    draw: float,
) -> None:
    """Decide whether to try the call and the raise."""
    infoset, untried = np.uint64(stack.frames[depth, _INFOSET]), 0
    bar = (_NOISE * regrets[infoset, SWINGS]) ** 2 + 1e-30
    for action in range(CALL, RAISE + 1):
        is_played = stack.actions[depth, _POLICY, action] > 0
        deficit = 0.0 if is_played else regrets[infoset, action]
        prob = max(bar / (bar + deficit**2), _MIN_TRIED)
        stack.actions[depth, _SURVIVAL, action] *= prob
        tries = (draw < prob) & ((action == CALL) | may_raise(stakes, state))
        stack.actions[depth, _TRIED, action] = tries
        untried |= int(tries) << action
    stack.frames[depth, _UNTRIED] = untried


@inlined
def _record(stack: _Stack, depth: int, value: float) -> None:
    """Note the value of the action that is being tried at that depth."""
    if depth >= 0:
        stack.actions[depth, _VALUE, stack.frames[depth, _ACTION]] = value


@inlined
def _update_regrets(stack: _Stack, depth: int, regrets: Floats, weight: float) -> float:
    """Close a decision whose chosen actions all have values, and return its own value."""
    infoset, actions = np.uint64(stack.frames[depth, _INFOSET]), stack.actions
    value = swings = 0.0
    for action in range(3):
        value += actions[depth, _POLICY, action] * actions[depth, _VALUE, action]
    for action in range(3):
        gain = actions[depth, _VALUE, action] - value
        regret = weight * actions[depth, _TRIED, action] * gain
        regrets[infoset, action] += regret
        # A fold is never pruned, and its regret would swamp the noise between the other two.
        swings += abs(regret) * (action != FOLD)
    regrets[infoset, SWINGS] += swings
    return value


@inlined
def _state_at(stack: _Stack, depth: int) -> PublicState:
    f = stack.frames[depth]
    return PublicState(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8], f[9], f[10], f[11])
