"""Take the luck of the cards out of hands at three seats and more (after White and Bowling 2009).

Cards are taken to be dealt as late as possible: a player's just before their first action, and the
board street by street. Before and after each deal, stand-ins finish the hand many times, with the
cards so far and random others. The change in each seat's mean result is that deal's luck. It
averages zero whoever is playing, since the real cards are one more random draw. So the stand-ins
decide how narrow an interval is, but cannot bias it.

A bot whose strategy is known holds other, imaginary cards in each rollout, and the luck of its own
draws from that strategy is taken out in the same way as that of the cards.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.arena.dealer import PlayedHand, Table, deals
from fourbet.arena.statistics import Doubles
from fourbet.arena.variance.imaginary import Imagined, Ints, imagine
from fourbet.arena.variance.stand_ins import card_set, cell_of, preflop_classes, typical_play
from fourbet.bots.baselines import Caller
from fourbet.bots.protocol import Bot
from fourbet.cards.tables import Tables, hole_score, load_tables
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules
from fourbet.jit import inlined, lean_kernel
from fourbet.odds.dealing import card_mask, key_and_mask, next_bits, unused_card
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

_ROLLOUTS = 192
_PRIOR = 5.0  # decisions' worth of typical play, from which a player's stand-in starts

_BOARD_SIZES = (0, 3, 4, 5)


class _Model(NamedTuple):
    tables: Tables
    preflop_classes: Ints
    players: Ints  # by seat
    counts: Doubles  # [player, *SHAPE]: the prior, and the decisions of earlier hands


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
    """Chips, as [hand, player], for deep-stacked hands between black boxes."""
    unknown = [None] * len(hands[0].players)
    rollouts = Rollouts(rules, len(unknown), seed)
    return np.array([rollouts.correct(hand, unknown) for hand in hands])


class Rollouts:
    """Corrects the hands of one game in their order, so stand-ins learn only from earlier ones."""

    def __init__(self, rules: Rules, seats: int, seed: int) -> None:
        self._rules, self._stakes = rules, stakes_of(rules)
        # Duplicates of a deal sample alike, so their errors cancel where their play is the same.
        self._rng = np.random.default_rng(seed)
        counts = np.stack([_PRIOR * typical_play()] * seats)
        tables, players = load_tables(rules.showdown), np.arange(seats)
        self._model = _Model(tables, preflop_classes(), players, counts)
        self._has_played = np.zeros(seats, np.bool_)
        self._scratch = _Scratch(*(np.zeros(shape, np.int64) for shape in ((seats, 2), 5, seats)))

    def correct(self, hand: PlayedHand, known: Sequence[Bot | None]) -> Doubles:
        """Chips by player. `known` has each bot that kept to its strategy, and None for others."""
        rules, players = self._rules, list(hand.players)
        redealing, sampling = self._rng.integers(2**62, size=2, dtype=np.uint64)
        imagined = imagine(rules, hand, [known[each] for each in players], _ROLLOUTS, redealing)
        self._model.players[:], luck = players, np.zeros(len(players))
        _add_luck(self._model, self._stakes, imagined, sampling, self._scratch, luck)
        # A player who has only ever folded has no luck, whatever a stand-in would have.
        has_played = self._has_played[players]
        kept = np.where(has_played, luck, 0)
        kept -= has_played * kept.sum() / max(has_played.sum(), 1)
        _learn(self._model, self._stakes, imagined, self._has_played)
        return np.asarray(hand.net - kept)[np.argsort(players)]


@lean_kernel
def _add_luck(
    model: _Model,
    stakes: Stakes,
    hand: Imagined,
    seed: np.uint64,
    scratch: _Scratch,
    luck: Doubles,
) -> None:
    """Add one hand's luck to `luck` [seat]."""
    board, holes, surprises = hand.board, hand.holes, hand.surprises
    state, dealt, face_up, weight = first_state(stakes, len(luck)), 0, 0, 1 / len(holes)
    for number in range(len(hand.moves)):
        move, actor, now_face_up = hand.moves[number], state.actor, _BOARD_SIZES[state.street]
        now_dealt = dealt | 1 << actor
        for deal in range(len(holes)):
            random = next_bits(seed + np.uint64(deal))[1]
            if now_dealt != dealt or now_face_up != face_up:
                for sign in (-1, 1):
                    known = (now_dealt, now_face_up) if sign > 0 else (dealt, face_up)
                    _deal_rest(holes[deal], board, known[0], known[1], random, scratch)
                    _roll_out(model, stakes, state, random, scratch, luck, sign * weight)
            for action in range(RAISE + 1):
                surprise = weight * surprises[number, deal, action]
                if surprise != 0:
                    after = advance(stakes, state, action)
                    luck[actor] -= surprise * (after.pot - state.pot)
                    _deal_rest(holes[deal], board, now_dealt, now_face_up, random, scratch)
                    _roll_out(model, stakes, after, random, scratch, luck, surprise)
        state, dealt, face_up = advance(stakes, state, move), now_dealt, now_face_up
    # At a showdown, it was luck that the real cards were held and not the imaginary ones.
    for deal in range(len(holes)):
        _deal_rest(holes[deal], board, dealt, face_up, seed, scratch)
        _share_pot(model.tables, state, scratch, luck, (deal == 0) - weight)


@lean_kernel
def _learn(model: _Model, stakes: Stakes, hand: Imagined, has_played: NDArray[np.bool_]) -> None:
    """Count the hand's real decisions, and mark each player who did more than fold."""
    state, holes = first_state(stakes, len(has_played)), hand.holes[0]
    for move in hand.moves:
        actor, player, shown = state.actor, model.players[state.actor], 0
        for place in range(_BOARD_SIZES[state.street]):
            shown |= card_set(hand.board[place])
        street, level, role, held = cell_of(
            state, model.preflop_classes, holes[actor, 0], holes[actor, 1], shown
        )
        model.counts[player, street, level, role, held, move] += 1
        has_played[player] |= move != FOLD
        state = advance(stakes, state, move)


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
    random, shown, visible = next_bits(random)[0], 0, 0
    while state.actor != NOBODY:
        actor = state.actor
        while visible < _BOARD_SIZES[state.street]:
            shown |= card_set(scratch.board[visible])
            visible += 1
        street, level, role, held = cell_of(
            state, model.preflop_classes, scratch.holes[actor, 0], scratch.holes[actor, 1], shown
        )
        counts = model.counts[model.players[actor], street, level, role, held]
        bits = next_bits(random + np.uint64(256 * state.street + 16 * actor + state.raises))[1]
        draw = np.uint32(bits) / 2**32 * (counts[FOLD] + counts[CALL] + counts[RAISE])
        action = CALL
        if draw < counts[FOLD]:
            action = FOLD if faces_bet(stakes, state) else CALL
        elif draw > counts[FOLD] + counts[CALL]:
            action = RAISE if may_raise(stakes, state) else CALL
        after = advance(stakes, state, action)
        results[actor] -= weight * (after.pot - state.pot)
        state = after
    _share_pot(model.tables, state, scratch, results, weight)


@inlined
def _share_pot(
    tables: Tables, state: PublicState, scratch: _Scratch, results: Doubles, weight: float
) -> None:
    key, mask = key_and_mask(tables, scratch.board)
    seats, best, winners = len(results), 0, 0
    for seat in range(seats):
        score = state.live >> seat & 1
        if score and state.live != 1 << seat:
            score = hole_score(tables, key, mask, scratch.holes[seat, 0], scratch.holes[seat, 1])
        scratch.scores[seat], best = score, max(best, score)
    for seat in range(seats):
        winners += scratch.scores[seat] == best
    for seat in range(seats):
        results[seat] += weight * state.pot * (scratch.scores[seat] == best) / winners
