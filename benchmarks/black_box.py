"""How close the lower bound for a black box comes to the truth, at the default number of hands."""

import functools

import numpy as np

import fourbet
from benchmarks.figures import Figure
from fourbet.bots.baselines import CardAgnostic
from fourbet.cards.holes import HOLES, hole_index
from fourbet.game.actions import CALL, RAISE
from fourbet.game.tree import node_at
from fourbet.opponents.hand_ordering import LEVELS, hand_ordering
from fourbet.solver.strategy import Grouped

HANDS, SEED = 20_000, 2027
BOARDS = 40  # sampled from preflop, which overstates the truth and so understates each share


class CallsOrRaises(CardAgnostic):
    @staticmethod
    def choices(legal, to_call):
        return legal[1:] if RAISE in legal else (CALL,)


class Thresholds:
    """Folds its weakest hands to a bet, calls with the middling ones, and raises the rest."""

    suit_symmetric = True
    LINES = (0.3, 0.7)

    def __init__(self, rules):
        self._rules = rules

    def groups(self, board):
        return np.searchsorted(self.LINES, hand_ordering(tuple(board), "poker").levels / LEVELS)

    def act(self, view):
        group = self.groups(view.board)[hole_index(view.hole)]
        return view.legal[min(max(group, not view.to_call), len(view.legal) - 1)]

    def strategy(self, board, histories):
        return Grouped(self.groups(board), _play_by_group(self._rules, tuple(histories)))


@functools.lru_cache(maxsize=16)
def _play_by_group(rules, histories):
    is_free = [not node_at(rules, history).betting.to_call for history in histories]
    return np.eye(3, dtype=np.float32)[[[int(free), 1, 2] for free in is_free]]


class LooseThresholds(Thresholds):
    LINES = (0.08, 0.35)


class BetsPairs(Thresholds):
    """Never folds, and raises with a pair or better that its own cards make."""

    def groups(self, board):
        ranks = HOLES // 4
        hits = np.isin(ranks, [card // 4 for card in board]).any(axis=1)
        return 1 + (hits | (ranks[:, 0] == ranks[:, 1]))


KNOWN = {
    "always fold": ("fold", 750),
    "always call": ("call", 1163.476),
    "always raise": ("raise", 3697.693),
    "call or raise": (CallsOrRaises, 2406.551),
    "uniform": ("random", 3466.322),
}


def measure():
    for name, (bot, truth) in KNOWN.items():
        yield from compare(name, bot, truth, share=95)
    for bot in (Thresholds, LooseThresholds, BetsPairs):
        truth = fourbet.exploit(bot, street="preflop", boards=BOARDS, seed=SEED, workers="all")
        yield from compare(bot.__name__, bot, truth.mbb_per_hand, share=80)
    yield from compare("blueprint", "blueprint", 95.376, share=None)


def compare(name, bot, truth, share):
    found = fourbet.exploit(bot, hands=HANDS, seed=SEED, workers="all")
    what = f"{name}: {found.mbb_per_hand:,.0f} ± {found.ci95:,.0f} of {truth:,.0f}"
    yield Figure(what, 100 * found.mbb_per_hand / truth, "%", at_least=share)
    low = round(100 * (found.mbb_per_hand - found.ci95) / truth, 6)
    yield Figure("  the interval's low end", low, "%", at_most=100)
    yield Figure("  its cost", found.core_seconds / 60, "core-min")
