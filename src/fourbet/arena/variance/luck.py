"""Take the luck out of a heads-up game of hold'em."""

import functools
from collections.abc import Sequence

import numpy as np

from fourbet.arena.dealer import PlayedHand
from fourbet.arena.statistics import Doubles
from fourbet.arena.variance.aivat import Aivat
from fourbet.arena.variance.edges import sampled_edge
from fourbet.cards.holes import HOLE_COUNT, hole_index
from fourbet.game.rules import Rules
from fourbet.solver.deck import holdem
from fourbet.solver.strategy import Strategy


def without_luck(
    rules: Rules, hands: Sequence[PlayedHand], strategies: Sequence[Strategy | None], seed: int
) -> Doubles:
    """Chips, as [hand, player]. `strategies` has, by player, each one that is known."""
    deck = holdem(rules.showdown)
    by_small_blind = [Aivat(rules, deck, strategies), Aivat(rules, deck, strategies[::-1])]
    # Duplicates of a deal sample alike, so that their errors cancel where their play is the same.
    seeds = np.random.default_rng(seed).integers(2**62, size=len(hands)).tolist()
    chips = np.empty((len(hands), 2))
    for row, hand, sampling in zip(chips, hands, seeds, strict=True):
        edge = functools.partial(sampled_edge, order=rules.showdown, seed=sampling)
        held = [hole_index(hole) for hole in hand.holes]
        won = by_small_blind[hand.players[0]].result(held, hand.board, hand.history, edge)
        row[hand.players[0]], row[hand.players[1]] = won, -won
    return chips


def warm_up(rules: Rules) -> None:
    everything = np.ones(HOLE_COUNT, np.float32)
    sampled_edge(everything, everything, (), order=rules.showdown, seed=0)
