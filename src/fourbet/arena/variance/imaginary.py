"""Imaginary observations, as in AIVAT: the other cards that would have played a hand the same way.

Where a bot's strategy is known, a hand's result can be averaged over all the cards that it might
have held, each as likely as it makes that bot's actions. The mean stays the same, since nobody
else's play depended on those cards.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.arena.dealer import PlayedHand
from fourbet.arena.statistics import Doubles
from fourbet.bots.mixing import playable
from fourbet.bots.protocol import Bot, TableStrategy, promises
from fourbet.cards.holes import HOLE_COUNT, HOLES, hole_index, holes_without
from fourbet.game.actions import ACTIONS
from fourbet.game.betting import Betting
from fourbet.game.hand import dealt_hand
from fourbet.game.rules import Rules
from fourbet.jit import lean_kernel
from fourbet.odds.dealing import next_bits
from fourbet.solver.multiway.boards import HOLE_SETS

Ints = NDArray[np.int64]

_PURE_MIXES = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
_ATTEMPTS = 8  # to draw two cards that no other seat holds


class Imagined(NamedTuple):
    """One hand's board and betting, with many deals that fit them. The real deal comes first."""

    board: Ints
    moves: Ints
    holes: Ints  # [deal, seat, 2]
    surprises: Doubles  # [move, deal, action]: 1 if taken, less its probability; 0 if not known


def is_known(bot: Bot) -> bool:
    return isinstance(bot, TableStrategy) or promises(bot).ignores_cards


def imagine(
    rules: Rules, played: PlayedHand, known: Sequence[Bot | None], deals: int, seed: np.uint64
) -> Imagined:
    """`known` is by seat. A black box is None there, and keeps its real cards in every deal."""
    moves = np.array([ACTIONS.index(move) for move in played.history.replace("/", "")])
    hands = np.tile([hole_index(hole) for hole in played.holes], (deals, 1))
    surprises = np.zeros((len(moves), deals, len(ACTIONS)))
    if seats := [seat for seat, bot in enumerate(known) if bot is not None]:
        policies = _policies(rules, played, known)
        likelihoods = np.tile(holes_without(played.board).astype(float), (len(known), 1))
        for number, (seat, policy) in policies.items():
            likelihoods[seat] *= policy[:, moves[number]]
        _redeal(hands, np.array(seats), likelihoods.cumsum(axis=1), HOLE_SETS, seed)
        for number, (seat, policy) in policies.items():
            surprises[number] = _PURE_MIXES[moves[number]] - policy[hands[:, seat]]
    board = np.array(played.board, np.int64)
    return Imagined(board, moves, HOLES[hands].astype(np.int64), surprises)


def _policies(
    rules: Rules, played: PlayedHand, known: Sequence[Bot | None]
) -> dict[int, tuple[int, Doubles]]:
    """By the number of each move whose policy is known: the seat, and [hand, action]."""
    hand = dealt_hand(Betting(rules, played.stacks), played.holes, played.board)
    policies: dict[int, tuple[int, Doubles]] = {}
    for number, move in enumerate(played.history.replace("/", "")):
        view = hand.view()
        if isinstance(bot := known[view.seat], TableStrategy):
            as_played = np.array([playable(mix, view) for mix in _PURE_MIXES])
            policies[number] = view.seat, bot.policy(view) @ as_played
        hand.act(move)
    return policies


@lean_kernel
def _redeal(
    hands: Ints, seats: Ints, cumulative: Doubles, hole_sets: NDArray[np.uint64], random: np.uint64
) -> None:
    """Gibbs sampling, seat by seat. The real deal is a fair draw, so every later one is too."""
    used = np.uint64(0)
    for hand in hands[0]:
        used |= hole_sets[hand]
    for deal in range(1, len(hands)):
        for seat in seats:
            held = hands[deal - 1, seat]
            used &= ~hole_sets[held]
            for _ in range(_ATTEMPTS):
                random, bits = next_bits(random)
                target = (np.uint32(bits) + 0.5) / 2**32 * cumulative[seat, HOLE_COUNT - 1]
                hand = np.searchsorted(cumulative[seat], target)
                if not used & hole_sets[hand]:
                    held = hand
                    break
            hands[deal, seat] = held
            used |= hole_sets[held]
