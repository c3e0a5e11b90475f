"""External-sampling Monte Carlo CFR (Lanctot et al. 2009), with linear weights and pruning.

A traversal deals the cards, tries every action of one player, the traverser, and samples one for
each of the others. As in Brown and Sandholm 2019, later traversals count for more, and actions of
negative regret are often skipped. Such an action is never played, so no value depends on it. Here
it is tried the less often, the further its regret is below zero beside the sum of its swings.

Traversals go in waves. All the lines of a wave take one action at a time, on a `Frontier`, and the
traversers' decisions are listed as they arise. When every line has ended, one pass back through
that list gives each decision its value and updates its regrets.

Threads share the tables without locks: an update is seldom lost.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.jit import inlined, lean_kernel
from fourbet.jit.intrinsics import prefetch
from fourbet.odds.dealing import next_bits
from fourbet.solver.lanes import Floats
from fourbet.solver.multiway.betting import (
    CALL,
    FOLD,
    MAX_SEATS,
    NOBODY,
    RAISE,
    Stakes,
    bet_of,
    faces_bet,
    first_state,
    may_raise,
)
from fourbet.solver.multiway.boards import deal_hands, pot_share
from fourbet.solver.multiway.features import DETAIL_COUNT, NO_DETAILS
from fourbet.solver.multiway.frontier import (
    ACTION,
    ACTOR,
    BRANCH,
    CAPACITY,
    DETAILS,
    INFOSET,
    ROW,
    STREET,
    TRAVERSAL,
    TRAVERSER,
    Frontier,
    advance_all,
    copy_line,
    describe_all,
    new_frontier,
    read,
    set_state,
    state_of,
    write,
)
from fourbet.solver.multiway.sampling import (
    Batch,
    RegretPlayer,
    current_policy,
    sample_action,
    uniform,
)
from fourbet.solver.multiway.tree import descend, next_detail

SWINGS = 3  # the column of the regrets that sums the sizes of their increments
WAVES_A_COUNT = 16  # one wave in so many counts its visits

_WAVE = 125  # traversals
_MAX_DECISIONS = 4 * CAPACITY
_AVERAGING_SHARE = 0.25  # of waves
_MAX_BOOST = 8.0  # of the average's weight on a line that is seldom tried; more is only noise
_MIN_TRIED = 0.02  # the share of visits in which even a hopeless action is tried
_POLICY, _VALUE, _TRIED, _SURVIVAL = range(4)
_NO_BRANCH = 0  # decision 0 takes the values of lines on which the traverser never acted


class Trembles(NamedTuple):
    """The traverser's opponents sometimes slip: from a fold or a raise to a call, or from a call
    to a raise. Each deal is played at one kind of table, which says how often."""

    shares: NDArray[np.float64]  # [kind]
    slips: NDArray[np.float64]  # [kind, before or after the flop, action]


class Matchup(NamedTuple):
    """What is trained, and against whom. In self-play the learner and the opponents are one."""

    stakes: Stakes
    learner: RegretPlayer
    opponents: RegretPlayer  # on the learner's tree
    averages: Floats  # the opponents' [infoset, action], or empty
    visits: NDArray[np.int64]  # the learner's [row, detail]
    trembles: Trembles
    noise: float  # of the swings: an action with that much negative regret is tried half the time


class _Wave(NamedTuple):
    """A branch is one action of one of the traversers' decisions: 4 * decision + action."""

    frontier: Frontier
    hands: NDArray[np.int64]  # [traversal, seat]
    kinds: NDArray[np.int64]  # [traversal]: of table
    chosen: NDArray[np.int64]  # a list of lines
    policies: Floats  # [line, action]
    infosets: NDArray[np.uint64]  # [decision]
    parents: NDArray[np.int64]  # [decision]: the branch that led to it
    branches: Floats  # [_POLICY to _SURVIVAL, branch]


def traverse(game: Matchup, batch: Batch) -> None:
    """Update the learner's regrets and visits, and the opponents' averages."""
    wave = _Wave(
        new_frontier(),
        np.zeros((_WAVE, MAX_SEATS), np.int64),
        np.zeros(_WAVE, np.int64),
        np.empty(CAPACITY, np.int64),
        np.empty((CAPACITY, 4), np.float32),
        np.empty(_MAX_DECISIONS, np.uint64),
        np.empty(_MAX_DECISIONS, np.int64),
        np.empty((4, 4 * _MAX_DECISIONS + 80), np.float32),
    )
    wave.branches[_SURVIVAL, _NO_BRANCH] = 1
    _traverse_all(game, batch, wave)


@lean_kernel
def _traverse_all(game: Matchup, batch: Batch, wave: _Wave) -> None:
    random = batch.seed
    for board in range(len(batch.seats)):
        left, size = batch.traversals, _WAVE
        while left:
            size = min(size, left)
            random = _deal(game, batch, board, wave, size, random)
            random, decisions = _play_out(game, batch, board, wave, size, random)
            if decisions:
                _update_regrets(wave, decisions, game.learner.regrets, batch.weight)
                left -= size
            else:
                size //= 2  # one traversal always fits: it has at most 8 lines a street


@lean_kernel
def _deal(
    game: Matchup, batch: Batch, board: int, wave: _Wave, size: int, random: np.uint64
) -> np.uint64:
    """Open a line for each traversal. The seats take turns, and share a deal."""
    seats, frontier = batch.seats[board], wave.frontier
    random, bits = next_bits(random)
    traverser = int(uniform(bits) * seats)
    for line in range(size):
        traverser = traverser - 1 if traverser else seats - 1
        if line == 0 or traverser == 0:
            random = deal_hands(batch.boards, board, wave.hands[line, :seats], random)
        else:
            for seat in range(seats):
                wave.hands[line, seat] = wave.hands[line - 1, seat]
        random, bits = next_bits(random)
        wave.kinds[line] = _table_kind(game.trembles, uniform(bits))
        set_state(frontier, line, first_state(game.stakes, seats))
        write(frontier, TRAVERSER, line, traverser)
        write(frontier, TRAVERSAL, line, line)
        write(frontier, BRANCH, line, _NO_BRANCH)
    return random


@inlined
def _table_kind(trembles: Trembles, draw: float) -> int:
    kind = 0
    while kind < len(trembles.shares) - 1 and draw >= trembles.shares[kind]:
        draw -= trembles.shares[kind]
        kind += 1
    return kind


@lean_kernel
def _play_out(
    game: Matchup, batch: Batch, board: int, wave: _Wave, count: int, random: np.uint64
) -> tuple[np.uint64, int]:
    """Play every line to its end. Return how many decisions are listed, or 0 if they overflow."""
    random, bits = next_bits(random)
    averaging = uniform(bits) < _AVERAGING_SHARE and len(game.averages) > 0
    counting = uniform(bits >> np.uint64(32)) * WAVES_A_COUNT < 1
    textures, decisions = 0, 1
    for street in range(4):
        textures |= int(np.int64(batch.boards.textures[board, street])) << 8 * street
    while count:
        if 2 * count > CAPACITY or decisions + count > _MAX_DECISIONS:
            return random, 0
        describe_all(wave.frontier, count, game.stakes, textures)
        _find_policies(game, batch, board, wave, count)
        if averaging:
            _add_to_averages(game.averages, wave, count, batch.weight)
        random, turns = _sample_actions(game, wave, count, random)
        if counting:
            _count_visits(game.visits, wave, turns)
        random, count = _branch(game, wave, count, turns, decisions, random)
        decisions += turns
        advance_all(wave.frontier, count, game.stakes)
        count = _close_lines(game.stakes, batch, board, wave, count)
    return random, decisions


@lean_kernel
def _find_policies(game: Matchup, batch: Batch, board: int, wave: _Wave, count: int) -> None:
    """Each line's INFOSET, and the opponents' policy there. No branch stalls the loads."""
    frontier, tree, buckets = wave.frontier, game.learner.tree, batch.boards.buckets[board]
    for _ in range(DETAIL_COUNT):
        for line in range(count):
            row, details = descend(tree, read(frontier, ROW, line), read(frontier, DETAILS, line))
            write(frontier, ROW, line, row)
            write(frontier, DETAILS, line, details)
    for line in range(count):
        traversal, actor = read(frontier, TRAVERSAL, line), read(frontier, ACTOR, line)
        hand = wave.hands[np.uint64(traversal), np.uint64(actor)]
        bucket = buckets[np.uint64(read(frontier, STREET, line)), np.uint64(hand)]
        infoset = tree.starts[np.uint64(read(frontier, ROW, line))] + bucket
        write(frontier, INFOSET, line, infoset)
        prefetch(game.opponents.regrets, infoset)
    for line in range(count):
        policy = current_policy(game.opponents.regrets, np.uint64(read(frontier, INFOSET, line)))
        for action in range(3):
            wave.policies[line, action] = policy[action]


@lean_kernel
def _add_to_averages(averages: Floats, wave: _Wave, count: int, weight: float) -> None:
    """Dividing by the probability that pruning spared the line keeps the average from favouring
    the times when the traverser played it, which are those when the answer to it was poor."""
    frontier = wave.frontier
    for line in range(count):
        prefetch(averages, read(frontier, INFOSET, line))
    for line in range(count):
        is_opponent = read(frontier, ACTOR, line) != read(frontier, TRAVERSER, line)
        survival = wave.branches[_SURVIVAL, np.uint64(read(frontier, BRANCH, line))]
        scale = weight * weight * min(1 / survival, _MAX_BOOST) * is_opponent
        infoset = np.uint64(read(frontier, INFOSET, line))
        for action in range(3):
            averages[infoset, action] += scale * wave.policies[line, action]


@lean_kernel
def _sample_actions(
    game: Matchup, wave: _Wave, count: int, random: np.uint64
) -> tuple[np.uint64, int]:
    """Draw an ACTION on every line. List those on which it is the traverser's turn instead."""
    frontier, policies, turns = wave.frontier, wave.policies, 0
    for line in range(count):
        random, bits = next_bits(random)
        action = sample_action((policies[line, 0], policies[line, 1], policies[line, 2]), bits)
        kind = wave.kinds[np.uint64(read(frontier, TRAVERSAL, line))]
        postflop = read(frontier, STREET, line) > 0
        if uniform(bits) < game.trembles.slips[np.uint64(kind), int(postflop), np.uint64(action)]:
            raises = action == CALL and may_raise(game.stakes, state_of(frontier, line))
            action = RAISE if raises else CALL
        write(frontier, ACTION, line, action)
        wave.chosen[np.uint64(turns)] = line
        turns += read(frontier, ACTOR, line) == read(frontier, TRAVERSER, line)
    return random, turns


@lean_kernel
def _count_visits(visits: NDArray[np.int64], wave: _Wave, turns: int) -> None:
    for line in wave.chosen[:turns]:
        row, details = read(wave.frontier, ROW, line), read(wave.frontier, DETAILS, line)
        if details != NO_DETAILS:
            visits[row, next_detail(details)] += WAVES_A_COUNT


@lean_kernel
def _branch(
    game: Matchup, wave: _Wave, count: int, turns: int, decisions: int, random: np.uint64
) -> tuple[np.uint64, int]:
    """List the traversers' decisions, and open a line for each action that is tried.

    A fold needs no line, since its value is known. A line with nothing to try takes it, and ends.
    """
    frontier, branches, regrets = wave.frontier, wave.branches, game.learner.regrets
    for turn in range(turns):
        line, decision = wave.chosen[turn], np.uint64(decisions + turn)
        state, first = state_of(frontier, line), 4 * (decisions + turn)
        infoset, parent = np.uint64(read(frontier, INFOSET, line)), read(frontier, BRANCH, line)
        wave.infosets[decision], wave.parents[decision] = infoset, parent
        policy, survival = current_policy(regrets, infoset), branches[_SURVIVAL, np.uint64(parent)]
        random, bits = next_bits(random)
        bar = (game.noise * regrets[infoset, SWINGS]) ** 2 + 1e-30
        call = max(bar / (bar + (regrets[infoset, CALL] * (policy[CALL] == 0)) ** 2), _MIN_TRIED)
        bet = max(bar / (bar + (regrets[infoset, RAISE] * (policy[RAISE] == 0)) ** 2), _MIN_TRIED)
        calls = uniform(bits) < call
        raises = (uniform(bits) < bet) & may_raise(game.stakes, state)
        tried, probs = (faces_bet(game.stakes, state), calls, raises), (1.0, call, bet)
        for action in range(3):
            branch = np.uint64(first + action)
            branches[_POLICY, branch] = policy[action]
            branches[_VALUE, branch] = -state.stake - bet_of(game.stakes, state, state.actor)
            branches[_TRIED, branch] = tried[action]
            branches[_SURVIVAL, branch] = survival * probs[action]
        action = calls + 2 * (raises & ~calls)
        write(frontier, ACTION, line, action)
        write(frontier, BRANCH, line, first + action)
        copy_line(frontier, line, count)
        write(frontier, ACTION, count, RAISE)
        write(frontier, BRANCH, count, first + RAISE)
        count += calls & raises
    return random, count


@lean_kernel
def _close_lines(stakes: Stakes, batch: Batch, board: int, wave: _Wave, count: int) -> int:
    """Value the lines that have ended, and fill their places from the end of the frontier."""
    frontier, ended = wave.frontier, 0
    for line in range(count):
        state = state_of(frontier, line)
        wave.chosen[np.uint64(ended)] = line
        ended += (state.actor == NOBODY) | (state.live >> read(frontier, TRAVERSER, line) & 1 == 0)
    for index in range(ended - 1, -1, -1):
        line = wave.chosen[np.uint64(index)]
        state, seat = state_of(frontier, line), read(frontier, TRAVERSER, line)
        if state.live >> seat & 1:
            hands = wave.hands[np.uint64(read(frontier, TRAVERSAL, line))]
            won = state.pot * pot_share(batch.boards, board, hands, state.live, seat)
            spent = state.stake + bet_of(stakes, state, seat)
            wave.branches[_VALUE, np.uint64(read(frontier, BRANCH, line))] = won - spent
        count -= 1
        copy_line(frontier, count, line)
    return count


@lean_kernel
def _update_regrets(wave: _Wave, decisions: int, regrets: Floats, weight: float) -> None:
    """A decision is listed after the one that led to it, so the last have all their values."""
    branches = wave.branches
    for decision in range(decisions - 1, 0, -1):
        infoset, value, swings = wave.infosets[np.uint64(decision)], np.float32(0), np.float32(0)
        for action in range(3):
            branch = np.uint64(4 * decision + action)
            value += branches[_POLICY, branch] * branches[_VALUE, branch]
        for action in range(3):
            branch = np.uint64(4 * decision + action)
            regret = (
                np.float32(weight) * branches[_TRIED, branch] * (branches[_VALUE, branch] - value)
            )
            regrets[infoset, action] += regret
            # A fold is never pruned, and its regret would swamp the noise between the other two.
            if action != FOLD:
                swings += abs(regret)
        regrets[infoset, SWINGS] += swings
        branches[_VALUE, np.uint64(wave.parents[np.uint64(decision)])] = value
