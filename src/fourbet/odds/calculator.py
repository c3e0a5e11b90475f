"""The calculator's checked functions: win, tie and equity; strength and potential."""

import functools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLES
from fourbet.cards.notation import CardsLike
from fourbet.cards.ranking import Category
from fourbet.errors import MalformedError
from fourbet.game.gamedef import RulesLike, as_holdem
from fourbet.odds.enumeration import Deals, enumerate_boards, plan_enumeration
from fourbet.odds.precision import require_error, sample_to_error
from fourbet.odds.query import Query, RangeLike, read_query
from fourbet.odds.sampling import CANNOT_BE_DEALT, Sampler
from fourbet.odds.showdowns import BREAKDOWN, EQUITY, OUTCOMES, TIE, TIES, WEIGHT, WIN
from fourbet.odds.strength import HandStrength, strength_and_potential
from fourbet.workers import Progress, Workers, open_workers

DEFAULT_ERROR = 0.0002
ENUMERATION_SECONDS = 2.0
_DEFAULT_MAX_BATCHES = 600
_ROUNDING_NOISE = 1e-14


@dataclass(frozen=True)
class CategoryOdds:
    """One final category. The five outcomes are fractions of all deals, and add up to `made`."""

    category: str
    made: float
    beats_lower: float
    wins_within: float
    ties: float
    loses_within: float
    loses_to_higher: float
    share_of_wins: float
    share_of_losses: float


@dataclass(frozen=True)
class PlayerOdds:
    name: str
    combinations: int  # how many combos the range has after card removal
    equity: float  # the mean share of the pot
    ci95: float  # half the width of equity's interval; 0 if exact
    win: float  # how often the player takes the whole pot
    tie: float  # how often the player splits the pot
    breakdown: tuple[CategoryOdds, ...]  # from high card up, if asked for


@dataclass(frozen=True)
class Odds:
    exact: bool
    samples: int  # 0 if exact
    players: tuple[PlayerOdds, ...]


def calculate(
    *hands: RangeLike,
    board: CardsLike = (),
    dead: CardsLike = (),
    players: int | None = None,
    breakdown: bool = False,
    rules: RulesLike | None = None,
    error: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Odds:
    """The chances of each hand or range, with random hands in the other seats of `players`.

    Exact if that is quick; otherwise sampled until each equity is within `error`, at 95%.
    """
    require_error(error)
    query = read_query(hands, board, dead, players, as_holdem(rules or "standard").showdown)
    jobs = plan_enumeration(query, ENUMERATION_SECONDS)
    with open_workers(workers, threads=True) as pool:
        if jobs is not None:
            return exact_odds(query, jobs, breakdown, pool)
        return sampled_odds(query, breakdown, error, seed, pool, progress)


def hand_strength(
    hole: CardsLike,
    board: CardsLike,
    against: RangeLike = "random",
    *,
    dead: CardsLike = (),
    cards_ahead: int = 1,
    rules: RulesLike | None = None,
) -> HandStrength:
    """Exact strength against one range, and potential over one or two more cards."""
    query = read_query([hole, against], board, dead, 2, as_holdem(rules or "standard").showdown)
    if query.sizes[0] > 1:
        raise MalformedError(f"Strength is of one hand, such as AdQc, not of {query.names[0]}.")
    if len(query.board) < 3:
        raise MalformedError("Strength and potential need a board of three to five cards.")
    if cards_ahead not in (0, 1, 2):
        raise MalformedError(f"Potential looks at most two cards ahead, not {cards_ahead}.")
    cards = HOLES[query.weights[0].argmax()].tolist()
    return strength_and_potential(
        cards,
        query.board,
        query.weights[1],
        cards_ahead=cards_ahead,
        order=query.order,
        dead=query.dead,
    )


def exact_odds(query: Query, jobs: list[Deals], breakdown: bool, workers: Workers) -> Odds:
    parts = list(workers.map(functools.partial(enumerate_boards, query, breakdown), jobs))
    totals = np.sum(parts, axis=0)
    return Odds(True, 0, _players(query, totals, np.zeros(len(query.names))))


def sampled_odds(
    query: Query,
    breakdown: bool,
    error: float | None,
    seed: int | None,
    workers: Workers,
    progress: Progress | None = None,
) -> Odds:
    sampler = Sampler(query, breakdown)
    max_batches = _DEFAULT_MAX_BATCHES if error is None else math.inf
    sampled = sample_to_error(sampler, error or DEFAULT_ERROR, max_batches, seed, workers, progress)
    return Odds(False, sampled.batches * sampler.deals, _players(query, *sampled[:2]))


def _players(
    query: Query, totals: NDArray[np.float64], ci95: NDArray[np.float64]
) -> tuple[PlayerOdds, ...]:
    if not totals.any():
        raise MalformedError(CANNOT_BE_DEALT)
    fractions = totals / totals[:, [WEIGHT]]
    fractions = np.where(fractions < _ROUNDING_NOISE, 0, fractions.clip(max=1))
    return tuple(
        PlayerOdds(name, size, row[EQUITY], error, row[WIN], row[TIE], _breakdown(row[BREAKDOWN:]))
        for name, size, row, error in zip(
            query.names, query.sizes, fractions.tolist(), ci95.tolist(), strict=True
        )
    )


def _breakdown(fractions: list[float]) -> tuple[CategoryOdds, ...]:
    rows = np.reshape(fractions, (-1, len(OUTCOMES)))
    wins, losses = rows[:, :TIES].sum(axis=1), rows[:, TIES + 1 :].sum(axis=1)
    table = np.column_stack(
        [rows.sum(axis=1), rows, wins / (wins.sum() or 1), losses / (losses.sum() or 1)]
    )
    return tuple(CategoryOdds(str(Category(at)), *row) for at, row in enumerate(table.tolist()))
