"""What each action is worth before the turn, by playing the hand out many times.

The blueprint plays them, but a resolver's book may take its place on the first street.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLDS, HOLES
from fourbet.cards.notation import DECK
from fourbet.odds.calculator import sampled_odds
from fourbet.odds.query import read_query
from fourbet.solver.abstraction.strength import moments_by_river
from fourbet.solver.blueprint import MIXES, STEPS, Blueprint
from fourbet.solver.deck import Board, holdem
from fourbet.solver.lanes import Floats
from fourbet.solver.search.resolver import Resolver
from fourbet.solver.tree import betting_tree, split_history
from fourbet.workers import InProcess

_PREFLOP_TURNS = 400  # sampled. From a flop, every turn is taken.
_PLAYOUTS = 24_000
_EQUITY_ERROR = 0.003


class _Turns(NamedTuple):
    """Some boards of four cards. Each field is by board."""

    textures: NDArray[np.intp]  # [street], before the river
    clusters: NDArray[np.uint8]  # [street, hole]
    river_textures: NDArray[np.uint16]  # [card]
    strengths: NDArray[np.uint8]  # [card, hole]; 0 where blocked


class _Deals(NamedTuple):
    """The last axis is by playout."""

    textures: NDArray[np.intp]  # [street]
    clusters: NDArray[np.uint8]  # [street, seat]
    holes: NDArray[np.intp]  # [seat]
    winner: NDArray[np.intp]  # of a showdown: 1 for seat 0, -1 for seat 1, 0 for a tie


def playout_values(
    blueprint: Blueprint,
    hole: int,
    board: Board,
    history: str,
    opposing: Floats,
    first_street: Resolver | None = None,
) -> NDArray[np.float64]:
    """By action, the big blinds that the seat to act expects to win in the whole hand.

    It holds `hole`, against hands weighted by `opposing`. A move that is not legal gets 0.
    """
    street, rng = betting_tree(blueprint.rules)[history.count("/")], np.random.default_rng(0)
    seat, row = street.seat(history), street.index[history]
    probs = opposing.astype(float) * ~HOLDS[[*HOLES[hole], *board]].any(axis=0)
    probs /= probs.sum()
    deals = _deal(blueprint, _turns(blueprint, board), (seat, hole), probs, rng)
    sign = -1 if seat else 1

    @functools.cache
    def policy(decision: str) -> Floats:
        groups, probs = (first_street or blueprint).strategy(board, [decision])
        return np.asarray(probs[0, groups])

    # The few boards that are played out may favour the hand. Many cheap showdowns say how much.
    luck = 0.0 if board else sign * deals.winner.mean() - _edge(blueprint, hole, probs)
    values = np.zeros(len(street.legal[row]))
    for action in np.flatnonzero(street.legal[row]).tolist():
        won = sign * _play_out(blueprint, deals, policy, history, action)
        slope = np.cov(won, sign * deals.winner)[0, 1] / deals.winner.var() if luck else 0.0
        values[action] = won.mean() - slope * luck
    return values


@functools.lru_cache(maxsize=4)
def _turns(blueprint: Blueprint, board: Board) -> _Turns:
    abstraction, rng = blueprint.abstraction, np.random.default_rng(0)
    deck = holdem(abstraction.order)
    turns = (
        [*deck.successors(board)] if board else [deck.draw(2, rng) for _ in range(_PREFLOP_TURNS)]
    )
    buckets = [[abstraction.buckets(turn[:size]) for size in (0, 3, 4)] for turn in turns]
    return _Turns(
        np.array([[texture for texture, _ in streets] for streets in buckets]),
        np.array([[clusters for _, clusters in streets] for streets in buckets]),
        np.array([abstraction.textures_after(turn) for turn in turns]),
        np.array([moments_by_river(turn, abstraction.order)[:, 0] for turn in turns]),
    )


def _deal(
    blueprint: Blueprint,
    turns: _Turns,
    own: tuple[int, int],
    probs: NDArray[np.float64],
    rng: np.random.Generator,
) -> _Deals:
    seat, hole = own
    holes = np.full((2, _PLAYOUTS), hole)
    holes[1 - seat] = rng.choice(len(probs), _PLAYOUTS, p=probs)
    turn, card = np.arange(_PLAYOUTS) % len(turns.textures), rng.integers(52, size=_PLAYOUTS)
    possible = turns.strengths[turn, card, holes].all(axis=0)
    turn, card, holes = turn[possible], card[possible], holes[:, possible]
    strengths = turns.strengths[turn, card, holes].astype(np.intp)
    textures = turns.river_textures[turn, card]
    levels = blueprint.abstraction.river_centres[textures, :, 0].astype(np.int16)
    clusters = np.abs(strengths.astype(np.int16)[..., None] - levels).argmin(axis=2)
    return _Deals(
        np.vstack([turns.textures[turn].T, textures]),
        np.stack([*(turns.clusters[turn, street, holes] for street in range(3)), clusters]),
        holes,
        np.sign(strengths[0] - strengths[1]),
    )


def _play_out(
    blueprint: Blueprint, deals: _Deals, policy: Callable[[str], Floats], history: str, action: int
) -> NDArray[np.float64]:
    """Seat 0's big blinds in each playout. Every action meets the same random numbers.

    `policy` gives [hole, action] after a history on the first street.
    """
    streets, first, rng = (
        betting_tree(blueprint.rules),
        history.count("/"),
        np.random.default_rng(1),
    )
    won, row = np.zeros(len(deals.winner)), streets[first].index[history]
    depth = 1 + max(len(path) for street in streets for path in street.paths)
    luck = STEPS * rng.random((len(streets), depth, len(won)), np.float32)
    going = np.arange(len(won))
    lines = np.full(len(won), streets[first].decision_lines[row])
    nodes = np.full(len(won), streets[first].children[streets[first].decision_nodes[row], action])
    for number in range(first, len(streets)):
        street, tree, table = streets[number], streets[number].tree, blueprint.table(number)
        for node in tree.decisions:
            here = np.flatnonzero(nodes == node)
            deal, seat = going[here], tree.actor[tree.first_child[node]]
            if not len(here):
                continue
            if number == first:
                by_hole = policy(split_history(history)[0] + street.paths[node])
                mixes = STEPS * by_hole[deals.holes[seat, deal]]
            else:
                rows, clusters = street.rows[node, lines[here]], deals.clusters[number, seat, deal]
                mixes = MIXES[table[deals.textures[number, deal], rows, clusters]]
            draws = luck[number, len(street.paths[node]), deal]
            nodes[here] = street.children[
                node, (draws >= mixes[:, 0]) + 1 * (draws > STEPS - mixes[:, 2])
            ]
        folded = np.isin(nodes, tree.folds)
        winners = np.where(folded, 2 * tree.actor[nodes] - 1, deals.winner[going])
        won[going] = winners * tree.stake[nodes, lines]
        lines = (np.searchsorted(tree.call_leaves, nodes) * tree.stride + lines)[~folded]
        going, nodes = going[~folded], np.zeros_like(lines)
    return won


def _edge(blueprint: Blueprint, hole: int, probs: NDArray[np.float64]) -> float:
    """Before the flop: the hand's chance to win a showdown, less its chance to lose one."""
    cards = [DECK[card] for card in HOLES[hole]]
    spot = read_query([cards, probs], (), (), None, blueprint.rules.showdown)
    return 2 * sampled_odds(spot, False, _EQUITY_ERROR, 0, InProcess(), None).players[0].equity - 1
