"""The cards of a subgame: its boards from the first to the rivers, and the columns on each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.batch import score_holes
from fourbet.cards.holes import HOLE_COUNT, HOLES
from fourbet.cards.ranking import Ranking
from fourbet.solver.deck import Board
from fourbet.solver.search.dealing import ChanceNode, Entries, new_deal
from fourbet.solver.search.hands import (
    ALL_SUITS,
    CardClasses,
    Columns,
    Hands,
    Indices,
    card_classes,
    flush_suits,
    new_hands,
    stack_columns,
)
from fourbet.solver.search.river_buckets import bucket_rivers

Possible = tuple[NDArray[np.bool_], NDArray[np.bool_]]  # by position, and then by row of HOLES
EVERY_HAND: Possible = (np.ones(HOLE_COUNT, np.bool_),) * 2


class CardAbstraction(NamedTuple):
    """How much of the cards a subgame sees."""

    exact_cards: int = 5  # on longer boards, the suits that cannot make a flush are merged
    river_buckets: int = 0  # if any, the rivers after a turn have that many, and no card removal


@dataclass(eq=False)
class Boards:
    """One flop, one turn, or all the rivers after a turn, with all that follows."""

    cards: list[Board]
    hands: list[tuple[Hands, Hands]]  # by board and position
    deals: tuple[
        ChanceNode, ChanceNode
    ]  # from the earlier board's columns, or else from this one's own
    unbucketed: "Boards | None" = None  # of rivers in buckets: the same with card removal
    following: list["Boards"] = field(default_factory=list)
    next_board: dict[int, int] = field(default_factory=dict)  # by card: its turn, or its river

    def __post_init__(self) -> None:
        first, second = zip(*self.hands, strict=True)
        own = stack_columns(first, second)
        alike = all(hands[0] is hands[1] for hands in self.hands)
        self.columns: tuple[Columns, Columns] = own, own if alike else stack_columns(second, first)

    @property
    def is_river(self) -> bool:
        return len(self.cards[0]) == 5


def new_boards(
    board: Board, ranking: Ranking, abstraction: CardAbstraction, possible: Possible = EVERY_HAND
) -> Boards:
    classes = classes_on(board, abstraction)
    scores = score_holes(board, ranking) if len(board) == 5 else None
    first = new_hands(classes, possible[0], scores)
    second = first if possible[1] is possible[0] else new_hands(classes, possible[1], scores)
    root = Boards([board], [(first, second)], (_identity(first), _identity(second)))
    _grow(root, ranking, abstraction)
    return root


def classes_on(board: Board, abstraction: CardAbstraction) -> CardClasses:
    """A river keeps the turn's classes, since a missed flush draw blocks others like it."""
    exact = len(board) <= abstraction.exact_cards
    return card_classes(board, ALL_SUITS if exact else flush_suits(board[:4]))


def classes_dealt(board: Board, abstraction: CardAbstraction) -> CardClasses:
    """The classes of the next card. One card of each is dealt, and stands for them all."""
    exact = len(board) < abstraction.exact_cards
    return card_classes(board, ALL_SUITS if exact else flush_suits(board))


def _grow(parent: Boards, ranking: Ranking, abstraction: CardAbstraction) -> None:
    if parent.is_river:
        return
    board, (earlier,) = parent.cards[0], parent.hands
    dealt = classes_dealt(board, abstraction)
    deck = [card for card in range(52) if card not in board]
    cards = list({dealt.of_card[card]: card for card in reversed(deck)}.values())[::-1]
    places = {dealt.of_card[card]: place for place, card in enumerate(cards)}
    parent.next_board = {
        card: places[kind] for card, kind in enumerate(dealt.of_card) if kind in places
    }
    probs = [dealt.sizes[dealt.of_card[card]] / (len(deck) - 4) for card in cards]
    boards = [(*board, card) for card in cards]
    if len(board) == 3:
        for turn, prob in zip(boards, probs, strict=True):
            parent.following.append(_deal(earlier, dealt, [turn], [prob], ranking, abstraction))
            _grow(parent.following[-1], ranking, abstraction)
    else:
        rivers = _deal(earlier, dealt, boards, probs, ranking, abstraction)
        if abstraction.river_buckets:
            rivers = _in_buckets(rivers, earlier[0], dealt, ranking, abstraction.river_buckets)
        parent.following.append(rivers)


def _deal(
    earlier: tuple[Hands, Hands],
    dealt: CardClasses,
    boards: list[Board],
    probs: Sequence[float],
    ranking: Ranking,
    abstraction: CardAbstraction,
) -> Boards:
    classes = [classes_on(board, abstraction) for board in boards]
    scores = [score_holes(board, ranking) if len(board) == 5 else None for board in boards]

    def follow(before: Hands) -> tuple[list[Hands], ChanceNode]:
        possible = before.column_of >= 0
        later = [
            new_hands(each, possible, score) for each, score in zip(classes, scores, strict=True)
        ]
        entries: list[Entries] = []
        for board, after in zip(boards, later, strict=True):
            survival = dealt.survival(HOLES[before.holes], board[-1])
            sources = np.flatnonzero(survival > 0)
            entries.append((sources, after.column_of[before.holes[sources]], survival[sources]))
        return later, new_deal(entries, probs, len(before.holes))

    first = follow(earlier[0])
    second = first if earlier[1] is earlier[0] else follow(earlier[1])
    return Boards(boards, list(zip(first[0], second[0], strict=True)), (first[1], second[1]))


def _in_buckets(
    rivers: Boards, turn: Hands, dealt: CardClasses, ranking: Ranking, count: int
) -> Boards:
    """Both players must have every hand, and so the same columns."""
    scores = np.array([score_holes(board, ranking) for board in rivers.cards])
    cards = [board[-1] for board in rivers.cards]
    buckets, deal = bucket_rivers(turn, dealt, cards, scores, rivers.deals[0].probs.tolist(), count)
    holes: Indices = np.zeros(count, np.intp)
    no_cards, no_shares = np.zeros((count, 2), np.intp), np.zeros((count, 3), np.float32)
    bucketed = [
        Hands(of_hole, holes, no_cards, no_shares, np.arange(count, dtype=np.uint16))
        for of_hole in np.where(turn.column_of >= 0, buckets[:, turn.column_of].astype(np.intp), -1)
    ]
    return Boards(rivers.cards, [(hands, hands) for hands in bucketed], (deal, deal), rivers)


def _identity(hands: Hands) -> ChanceNode:
    columns = np.arange(len(hands.holes))
    return new_deal([(columns, columns, np.ones(len(columns), np.float32))], [1.0], len(columns))
