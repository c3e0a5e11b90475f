"""What a hand has shown of the opponent."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.bots.shark.bands import bands_on
from fourbet.bots.shark.curves import RAISES, STAYS
from fourbet.bots.shark.model import Answer
from fourbet.bots.shark.spots import DecisionPoint, Spots
from fourbet.cards.evaluator import made_by
from fourbet.cards.holes import HOLES, hole_index, holes_without
from fourbet.cards.notation import DECK, Cards
from fourbet.cards.ranking import Ranking
from fourbet.game.betting import Betting
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.rules import Rules
from fourbet.game.view import Shown


class ObservedDecision(NamedTuple):
    """One of the opponent's decisions."""

    history: str
    spot: DecisionPoint
    board: Cards
    action: str
    could_raise: bool


def decisions_in(
    spots: Spots, rules: Rules, stacks: Sequence[int], history: str, board: Cards, seat: int
) -> Iterator[ObservedDecision]:
    """That seat's decisions, but for those that a short stack made unlike the tree's."""
    betting = Betting(rules, stacks)
    for action in history.replace("/", ""):
        spot = spots.by_history.get(betting.history)
        if spot and spot.seat == betting.seat == seat:
            is_short = betting.stacks[seat] < betting.to_raise or 0 in betting.stacks
            # Under the course's rules, its fold may have been a raise that it could not pay.
            if betting.stacks[seat] and not betting.raise_would_fold:
                shown = board[: BOARD_SIZES[spot.street]]
                yield ObservedDecision(
                    betting.history, spot, shown, action, spot.may_raise and not is_short
                )
        betting.act(action)


def answers_in(decisions: Sequence[ObservedDecision], order: Ranking) -> list[Answer]:
    answers = []
    for _, spot, board, action, could_raise in decisions:
        bands = bands_on(board, order)
        answers.append(Answer(STAYS, spot.kind, action != "f", bands))
        if could_raise and action != "f":
            answers.append(Answer(RAISES, spot.kind, action == "r", bands))
    return answers


def possible_hands(
    hole: Cards, board: Cards, shown: Shown | None, order: Ranking
) -> NDArray[np.bool_]:
    """The hands that the opponent may hold, given ours and whatever a showdown told of its own."""
    possible = holes_without(hole + board)
    if shown is None:
        return possible
    if shown.hole:
        return np.asarray(np.arange(len(HOLES)) == hole_index(shown.hole))
    possible &= (HOLES[:, ::-1] // 4 + 2 == shown.ranks).all(axis=1)
    for hand in np.flatnonzero(possible):
        cards = tuple(DECK[card] for card in HOLES[hand])
        possible[hand] = made_by(cards + board, order) == shown.made
    return possible
