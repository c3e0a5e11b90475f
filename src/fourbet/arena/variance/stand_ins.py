"""Stand-ins: a crude model of how anyone plays, quick enough to finish a hand many times over.

A stand-in looks only at the class of its hand, the street, the bets so far and its role. It starts
as the blueprint plays on average, and learns from the decisions of its player.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from fourbet.arena.statistics import Doubles
from fourbet.cards.holes import HOLE_COUNT, HOLES, holes_without
from fourbet.cards.ranges import starting_percentiles
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.rules import RULE_SETS
from fourbet.jit import inlined, kernel
from fourbet.odds.dealing import card_mask
from fourbet.solver.multiway.betting import (
    NOBODY,
    PublicState,
    advance,
    aggressor_on,
    count_of,
    first_state,
    has_acted,
    stakes_of,
)
from fourbet.solver.multiway.blueprint import load_table_blueprint
from fourbet.solver.multiway.lines import Line

KINDS, GRADES = 8, 3  # a hand's class is its kind, and then its grade within that kind
AIR, OVERCARD, DRAW, WEAK_PAIR, SECOND_PAIR, TOP_PAIR, TWO_PAIR, MONSTER = range(KINDS)
BET_LEVELS = 3  # no bet, one, and more
ROLES = 6
SHAPE = (4, BET_LEVELS, ROLES, KINDS * GRADES, 3)  # street, bets so far, role, class, action

_SAMPLE_HANDS, _SAMPLE_SEATS = 600, 6  # of the blueprint's self-play
_EXPLORING = (0, 0.2, 0.1)  # added to its mean policy there, so that rare lines come up
_PREFLOP_EDGES = (0, 0.025, 0.06, 0.12, 0.2, 0.3, 0.45, 0.65, 1)  # shares of hands that are better
_SUIT = 0x1FFF
_QUEEN, _KING, _ACE = 1 << 10, 1 << 11, 1 << 12


@functools.cache
def typical_play() -> Doubles:
    """The shipped blueprint's probabilities in the mean over its ranges, in SHAPE."""
    blueprint = load_table_blueprint(rules := RULE_SETS["standard"])
    rng, stakes, counts = np.random.default_rng(0), stakes_of(rules), np.zeros(SHAPE)
    for _ in range(_SAMPLE_HANDS):
        cards, ranges = rng.permutation(52)[:5].tolist(), np.ones((_SAMPLE_SEATS, HOLE_COUNT))
        state = first_state(stakes, _SAMPLE_SEATS)
        while state.actor != NOBODY:
            board = cards[: BOARD_SIZES[state.street]]
            policy = blueprint.policy(Line(stakes, _SAMPLE_SEATS, (), state), board)
            held = ranges[state.actor] * holes_without(board)
            weights = policy * (held / held.sum())[:, None]
            _count_all(counts, state, np.array(board, np.int64), preflop_classes(), HOLES, weights)
            mix = weights.sum(axis=0)
            mix += _EXPLORING * (mix > 0)
            action = int(rng.choice(len(mix), p=mix / mix.sum()))
            ranges[state.actor] *= policy[:, action] + 0.01
            state = advance(stakes, state, action)
    # A cell that never came up follows the same class in the other roles.
    return _shares(counts + 0.01 * _shares(counts.sum(axis=2, keepdims=True) + 1e-3))


def _shares(weights: Doubles) -> Doubles:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


@kernel
def _count_all(
    counts: Doubles,
    state: PublicState,
    board: NDArray[np.int64],
    preflop: NDArray[np.int64],
    holes: NDArray[np.uint8],
    weights: Doubles,
) -> None:
    shown = 0
    for card in board:
        shown |= card_set(card)
    for hand in range(HOLE_COUNT):
        street, level, role, held = cell_of(state, preflop, holes[hand, 0], holes[hand, 1], shown)
        for action in range(3):
            counts[street, level, role, held, action] += weights[hand, action]


@inlined
def cell_of(
    state: PublicState, preflop: NDArray[np.int64], first: int, second: int, board: int
) -> tuple[int, int, int, int]:
    """Where in SHAPE the actor's decision falls, given two hole cards and the board as a set."""
    if state.street == 0:
        held = int(preflop[first, second])
    else:
        held = _postflop_class(card_set(first) | card_set(second), board, state.street < 3)
    return state.street, min(state.raises, BET_LEVELS - 1), _role_of(state), held


@inlined
def card_set(card: int) -> int:
    return int(np.int64(card_mask(card)))


@inlined
def _role_of(state: PublicState) -> int:
    """Before the flop, the actor's position. After it, who has the lead, and if it is multiway."""
    actor = state.actor
    if state.street == 0:
        if has_acted(state, actor):
            return 0
        return 1 + actor if actor < 2 else 3 + min((state.seats - actor) // 2, 2)
    leader = aggressor_on(state, state.street - 1)
    defers = leader >= 0 and (state.raises > 0 or state.pending >> leader & 1 == 1)
    lead = 0 if leader == actor else 1 if defers else 2
    return lead + 3 * (count_of(state.live) > 2)


@functools.cache
def preflop_classes() -> NDArray[np.int64]:
    """[card, card]"""
    edges = np.interp(np.arange(1, KINDS * GRADES) / GRADES, range(KINDS + 1), _PREFLOP_EDGES)
    classes = np.zeros((52, 52), np.int64)
    by_hand = len(edges) - np.searchsorted(edges, starting_percentiles())
    classes[HOLES[:, 0], HOLES[:, 1]] = classes[HOLES[:, 1], HOLES[:, 0]] = by_hand
    return classes


@inlined
def _postflop_class(hole: int, board: int, has_cards_to_come: bool) -> int:
    """Cards are sets, as in Tables.masks. Only what the hole cards add to the board counts."""
    held, shown = _ranks(hole), _ranks(board)
    suited = on_board = 0
    for shift in range(0, 64, 16):
        suited = max(suited, _BITS[(hole | board) >> shift & _SUIT] * (hole >> shift & _SUIT != 0))
        on_board = max(on_board, _BITS[board >> shift & _SUIT])
    outs = _STRAIGHT_OUTS[held | shown] - _STRAIGHT_OUTS[shown]
    is_pocket_pair, hits = _BITS[held] == 1, held & shown
    is_scary = on_board >= 4 or _STRAIGHT_OUTS[shown] >= 2
    if suited >= 5 or outs > 2:
        return GRADES * MONSTER + 2 - is_scary
    if hits & _paired_ranks(board) or (is_pocket_pair and hits):
        return GRADES * MONSTER + 2 * (not is_scary)
    draws = has_cards_to_come and (suited == 4 or outs == 2)
    pair = held if is_pocket_pair else hits
    higher = _BITS[shown & -pair & ~pair]
    grade = 0 if is_scary else 1 + (draws or held & ~shown >= _KING or is_pocket_pair)
    if _BITS[hits] == 2:
        return GRADES * TWO_PAIR + grade
    if pair and higher <= 1:
        return int(GRADES * (TOP_PAIR - higher) + grade)
    if draws:
        return GRADES * DRAW + (suited == 4) + (held > shown)
    if pair:
        return GRADES * WEAK_PAIR + grade
    has_gutshot = has_cards_to_come and outs == 1
    if held >= _ACE:
        return GRADES * OVERCARD + 1 + (has_gutshot or _paired_ranks(board) != 0)
    if held > shown:
        return GRADES * OVERCARD + 2 * has_gutshot
    return GRADES * AIR + (2 if has_gutshot else held >= _QUEEN)


@inlined
def _ranks(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & _SUIT


@inlined
def _paired_ranks(cards: int) -> int:
    low, high = cards | cards >> 16, cards & cards >> 16
    return (high | high >> 32 | low & low >> 32) & _SUIT


def _straight_outs() -> NDArray[np.int8]:
    """By set of ranks: how many ranks would make a straight, up to 2, or 5 if there is one."""
    ranks = np.arange(_SUIT + 1)
    runs = [31 << low for low in range(9)] + [_ACE | 15]
    made = np.any([ranks & run == run for run in runs], axis=0)
    outs = np.sum([made[ranks | 1 << rank] for rank in range(13)], axis=0)
    return np.where(made, 5, np.minimum(outs, 2)).astype(np.int8)


_BITS = np.array([ranks.bit_count() for ranks in range(_SUIT + 1)], np.int8)
_STRAIGHT_OUTS = _straight_outs()
