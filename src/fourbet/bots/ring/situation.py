"""Size up a turn: the simulated chance of winning, and the facts that the terms weigh."""

import functools
from typing import NamedTuple

from fourbet.cards.holes import hole_index
from fourbet.cards.notation import DECK, Cards
from fourbet.cards.ranking import Ranking
from fourbet.game.betting import button
from fourbet.game.view import View
from fourbet.odds.simulation import Pool, equity_against_ranges, pool_of
from fourbet.opponents.hand_ordering import hand_ordering
from fourbet.opponents.range_updates import STAYS, ObservedAction, weights_after
from fourbet.opponents.reading import Reader
from fourbet.opponents.tendencies import USUAL, TurnKind

_Observed = tuple[ObservedAction, ...]
_MIN_STAYING = 0.03


class Assessment(NamedTuple):
    street: int
    hole: Cards
    chance: float  # of winning a showdown against those who stay for the present price
    rivals: float  # how many are expected to stay
    pot: float  # in bets of this street, once they have
    to_call: float  # in bets of this street
    position: float  # among those still in, from −1 (first after the flop) to 1 (last)
    yet_to_act: int
    in_blind: bool
    has_acted: bool  # on this street
    raises: int  # bets and raises on this street
    earlier_raises: int  # by others, on earlier streets
    initiative: int  # 1 if the last raise was ours, −1 if its maker is yet to act, else 0
    all_fold: float  # the chance that a raise takes the pot at once
    bettors_aggression: float  # how often the last raiser raises in such a turn
    outs: int
    dice: float  # from 0 to 1, for plays that are made only sometimes

    @property
    def call_return(self) -> float:
        """What comes back for each chip of a call."""
        return self.chance * self.pot / self.to_call

    @property
    def raise_return(self) -> float:
        """What comes back for each chip of a raise, if every rival matches it."""
        return self.chance * (self.rivals + 1)


def size_up(view: View, reader: Reader, reads_ranges: bool, dice: float) -> Assessment:
    seat, bets, board = view.seat, view.bets, view.board
    price, most = max(bets), bets[seat] + view.stacks[seat]
    pot, all_fold, yet_to_act = float(view.pot + view.to_call), 1.0, 0
    opponents = [other for other, out in enumerate(view.folded) if not out and other != seat]
    ranges, staying = [], []
    for other in opponents:
        observed, stays = reader.observed[other], 1.0
        if view.stacks[other] and bets[other] < price:
            shares = reader.shares(other, reader.raises)
            observed += (ObservedAction(board, shares, STAYS),)
            stays = max(1 - shares.folds, _MIN_STAYING)
        pot += stays * (min(price, most) - bets[other])
        all_fold *= reader.shares(other, reader.raises + 1).folds if view.stacks[other] else 0
        yet_to_act += bets[other] < price or not reader.acted[other]
        ranges.append(observed if reads_ranges else ())
        staying.append(stays)
    order, bet = view.rules.showdown, view.rules.bets[view.street]
    hole = view.hole if board else _without_suits(view.hole)
    raiser = reader.raisers[-1] if reader.raisers else None
    earlier_raisers = reader.raisers[: len(reader.raisers) - reader.raises]
    return Assessment(
        view.street,
        hole,
        _chance(hole, board, tuple(ranges), tuple(staying), order),
        sum(staying),
        pot / bet,
        view.to_call / bet,
        _position(view, opponents),
        yet_to_act,
        seat < 2,
        reader.acted[seat],
        reader.raises,
        len(earlier_raisers) - earlier_raisers.count(seat),
        1 if raiser == seat else -int(raiser in opponents and not reader.acted[raiser]),
        all_fold,
        reader.observed[raiser][-1].shares.raises if raiser is not None and reader.raises else 0.0,
        int(hand_ordering(board, order).outs[hole_index(hole)]) if board else 0,
        dice,
    )


def dice_for(seed: int, hole: Cards, board: Cards) -> float:
    """From 0 to 1. By the cards, and not by earlier play, so duplicate games stay alike longer."""
    return hash((seed, hole, board)) % 1009 / 1009


@functools.cache
def warm_up(order: Ranking) -> None:
    """Load every kernel now, so that no decision waits for one."""
    observed = (ObservedAction(DECK[2:5], USUAL[TurnKind.BET], STAYS),)
    _chance(DECK[:2], DECK[2:5], (observed,), (1.0,), order)


def _position(view: View, opponents: list[int]) -> float:
    ahead = sum(other < view.seat for other in opponents) / len(opponents)
    return 1 - 2 * ahead if button(view.rules, len(view.bets)) == 0 else 2 * ahead - 1


def _without_suits(hole: Cards) -> Cards:
    """The one pair that stands for this starting hand, its higher card first."""
    low, high = sorted(hole)
    return DECK[high - high % 4], DECK[low - low % 4 + (low % 4 != high % 4)]


@functools.lru_cache(maxsize=2048)  # with many more, collecting garbage would stall a decision
def _chance(
    hole: Cards,
    board: Cards,
    ranges: tuple[_Observed, ...],
    staying: tuple[float, ...],
    order: Ranking,
) -> float:
    return equity_against_ranges(
        hole, board, [_pool(observed, order) for observed in ranges], staying, order
    )


@functools.lru_cache(maxsize=2048)
def _pool(observed: _Observed, order: Ranking) -> Pool:
    return pool_of(weights_after(observed, order))
