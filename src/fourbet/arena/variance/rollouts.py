"""Take the luck of the cards out of hands at three seats and more (after White and Bowling 2009).

Cards are taken to be dealt as late as possible: a player's just before their first action, and the
board street by street. Before and after each deal, stand-ins finish the hand many times, with the
cards so far and random others. The change in each seat's mean result is that deal's luck. It
averages zero whoever is playing, since the real cards are one more random draw. So the stand-ins
decide how narrow an interval is, but cannot bias it.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.arena.dealer import PlayedHand, Table, deals
from fourbet.arena.statistics import Doubles
from fourbet.arena.variance.stand_ins import (
    BET_LEVELS,
    postflop_class,
    preflop_classes,
    typical_play,
)
from fourbet.bots.baselines import Caller
from fourbet.cards.evaluator import EMPTY_KEY
from fourbet.cards.tables import Tables, hole_score, load_tables
from fourbet.errors import MalformedError
from fourbet.game.actions import ACTIONS
from fourbet.game.rules import Rules
from fourbet.jit import inlined, lean_kernel
from fourbet.odds.dealing import card_mask, next_bits, unused_card
from fourbet.solver.multiway.betting import (
    CALL,
    FOLD,
    NOBODY,
    RAISE,
    PublicState,
    Stakes,
    advance,
    faces_bet,
    first_state,
    may_raise,
    stakes_of,
)

_ROLLOUTS = 128
_PRIOR = 10.0  # decisions' worth of typical play, from which a player's stand-in starts

_BOARD_SIZES = (0, 3, 4, 5)
Ints = NDArray[np.int64]


class _Model(NamedTuple):
    tables: Tables
    preflop_classes: Ints
    habits: Doubles  # [seat, street, bets so far, class, action]: probabilities


class _Scratch(NamedTuple):
    holes: Ints  # [seat, 2]
    board: Ints
    scores: Ints  # [seat]


def can_roll_out(rules: Rules) -> bool:
    try:
        return stakes_of(rules).streets == len(_BOARD_SIZES) and not rules.course_all_ins
    except MalformedError:
        return False


def warm_up(rules: Rules) -> None:
    table = Table(rules, [Caller(rules) for _ in range(3)], 1)
    without_card_luck(rules, list(table.play(itertools.islice(deals(0, 3), 1))), 0)


def without_card_luck(rules: Rules, hands: Sequence[PlayedHand], seed: int) -> Doubles:
    """Chips, as [hand, player], for deep-stacked hands."""
    stakes, seats = stakes_of(rules), len(hands[0].players)
    counts = np.stack([_PRIOR * typical_play()] * seats)
    scratch = _Scratch(
        np.zeros((seats, 2), np.int64), np.zeros(5, np.int64), np.zeros(seats, np.int64)
    )
    # Duplicates of a deal sample alike, so that their errors cancel where their play is the same.
    seeds = np.random.default_rng(seed).integers(2**62, size=len(hands), dtype=np.uint64)
    chips, has_played = np.empty((len(hands), seats)), np.zeros(seats, np.bool_)
    for row, hand, sampling in zip(chips, hands, seeds, strict=True):
        players, luck = list(hand.players), np.zeros(seats)
        seen = counts[players]
        model = _Model(
            load_tables(rules.showdown), preflop_classes(), seen / seen.sum(-1, keepdims=True)
        )
        moves = np.array([ACTIONS.index(move) for move in hand.history.replace("/", "")])
        holes, board = np.array(hand.holes, np.int64), np.array(hand.board, np.int64)
        _add_luck(model, stakes, holes, board, moves, _ROLLOUTS, sampling, scratch, luck, seen)
        # A player who has only ever folded has no luck, whatever a stand-in would have.
        kept = np.where(has_played[players], luck, 0)
        kept -= has_played[players] * kept.sum() / max(has_played.sum(), 1)
        has_played[players] |= (seen - counts[players])[..., CALL:].any(axis=(1, 2, 3, 4))
        counts[players], row[players] = seen, hand.net - kept
    return chips


@lean_kernel
def _add_luck(
    model: _Model,
    stakes: Stakes,
    holes: Ints,
    board: Ints,
    moves: Ints,
    rollouts: int,
    seed: np.uint64,
    scratch: _Scratch,
    luck: Doubles,
    counts: Doubles,
) -> None:
    """Add one hand's luck to `luck` [seat], and its decisions to `counts`."""
    state, dealt, face_up = first_state(stakes, len(holes)), 0, 0
    for move in moves:
        actor, now_face_up = state.actor, _BOARD_SIZES[state.street]
        now_dealt = dealt | 1 << actor
        if now_dealt != dealt or now_face_up != face_up:
            for rollout in range(rollouts):
                random = next_bits(seed + np.uint64(rollout))[1]
                for sign in (-1, 1):
                    known = (now_dealt, now_face_up) if sign > 0 else (dealt, face_up)
                    _deal_rest(holes, board, known[0], known[1], random, scratch)
                    _roll_out(model, stakes, state, random, scratch, luck, sign / rollouts)
            dealt, face_up = now_dealt, now_face_up
        shown = 0
        for place in range(face_up):
            shown |= _card_set(board[place])
        held = _class_of(model, holes[actor, 0], holes[actor, 1], shown, state.street)
        counts[actor, state.street, min(state.raises, BET_LEVELS - 1), held, move] += 1
        state = advance(stakes, state, move)


@inlined
def _class_of(model: _Model, first: int, second: int, board: int, street: int) -> int:
    if street == 0:
        return int(model.preflop_classes[first, second])
    return postflop_class(_card_set(first) | _card_set(second), board, street < 3)


@inlined
def _deal_rest(
    holes: Ints, board: Ints, dealt: int, face_up: int, random: np.uint64, scratch: _Scratch
) -> None:
    """Keep the cards of the `dealt` seats and those `face_up`, and draw all the others."""
    used = np.uint64(0)
    for seat in range(len(holes)):
        if dealt >> seat & 1:
            used |= card_mask(holes[seat, 0]) | card_mask(holes[seat, 1])
    for place in range(face_up):
        used |= card_mask(board[place])
    cards = next_bits(random)[1]
    for place in range(4, -1, -1):
        if place < face_up:
            scratch.board[place] = board[place]
        else:
            cards, stream = next_bits(cards)
            scratch.board[place] = card = unused_card(stream, used)[1]
            used |= card_mask(card)
    for step in range(len(holes)):
        seat = (1 - step) % len(holes)
        for place in range(2):
            if dealt >> seat & 1:
                scratch.holes[seat, place] = holes[seat, place]
            else:
                cards, stream = next_bits(cards)
                scratch.holes[seat, place] = card = unused_card(stream, used)[1]
                used |= card_mask(card)


@inlined
def _roll_out(
    model: _Model,
    stakes: Stakes,
    state: PublicState,
    random: np.uint64,
    scratch: _Scratch,
    results: Doubles,
    weight: float,
) -> None:
    """Finish the hand with the cards in `scratch`, and add each seat's chips from here on."""
    random, seats = next_bits(random)[0], len(results)
    shown, key, visible = 0, np.uint64(EMPTY_KEY), 0
    while state.actor != NOBODY:
        actor = state.actor
        while visible < _BOARD_SIZES[state.street]:
            shown |= _card_set(scratch.board[visible])
            key += model.tables.keys[scratch.board[visible]]
            visible += 1
        held = _class_of(
            model, scratch.holes[actor, 0], scratch.holes[actor, 1], shown, state.street
        )
        level = min(state.raises, BET_LEVELS - 1)
        bits = next_bits(random + np.uint64(256 * state.street + 16 * actor + state.raises))[1]
        draw = np.uint32(bits) / 2**32
        action = CALL
        if draw < model.habits[actor, state.street, level, held, FOLD]:
            action = FOLD if faces_bet(stakes, state) else CALL
        elif 1 - draw < model.habits[actor, state.street, level, held, RAISE]:
            action = RAISE if may_raise(stakes, state) else CALL
        after = advance(stakes, state, action)
        results[actor] -= weight * (after.pot - state.pot)
        state = after
    best = winners = 0
    for seat in range(seats):
        score = state.live >> seat & 1
        if score and state.live != 1 << seat:
            score = hole_score(
                model.tables, key, np.uint64(shown), scratch.holes[seat, 0], scratch.holes[seat, 1]
            )
        scratch.scores[seat], best = score, max(best, score)
    for seat in range(seats):
        winners += scratch.scores[seat] == best
    for seat in range(seats):
        results[seat] += weight * state.pot * (scratch.scores[seat] == best) / winners


@inlined
def _card_set(card: int) -> int:
    return int(np.int64(card_mask(card)))
