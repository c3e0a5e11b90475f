"""All that the solver knows of cards, so that small games run the same code as hold'em."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.batch import score_holes
from fourbet.cards.holes import HOLES, hole_index
from fourbet.cards.notation import DECK, Cards
from fourbet.cards.ranking import Ranking
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules
from fourbet.game.showdown import score_hand
from fourbet.jit import kernel
from fourbet.solver.lanes import Floats

Board = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Deck:
    """The cards of one game, numbered from 0. `faces` and `numbers` translate a short deck."""

    size: int
    holes: NDArray[np.uint8]  # [hand, 2]; a one-card hand is paired with a dummy of its own
    board_sizes: tuple[int, ...]  # by street; the first is 0
    score: Callable[[Board], NDArray[np.uint16]]  # by hand, on a whole board; the higher wins
    hole_size: int = 2
    cards: Cards = DECK  # by number

    def faces(self, numbers: Iterable[int]) -> Cards:
        return tuple([self.cards[number] for number in numbers])

    def numbers(self, cards: Iterable[int]) -> Board:
        return tuple(cards if self.size == len(DECK) else map(self.cards.index, cards))

    def hand(self, hole: Cards) -> int:
        """The row of `holes` that holds these cards."""
        return hole_index(self.numbers(hole)) if self.hole_size == 2 else self.numbers(hole)[0]

    @functools.cached_property
    def holds(self) -> Floats:
        """[card, hand]: 1 where the hand holds the card."""
        cards = np.arange(self.holes.max() + 1)
        return np.array(np.equal(cards[:, None, None], self.holes).any(axis=2), np.float32)

    def live(self, board: Board) -> NDArray[np.bool_]:
        """Which hands the board does not block."""
        return np.logical_not(self.holds[list(board)].any(axis=0))

    def street(self, board: Board) -> int:
        return self.board_sizes.index(len(board))

    def successors(self, board: Board) -> Iterator[Board]:
        """The next street's boards."""
        rest = [card for card in range(self.size) if card not in board]
        count = self.board_sizes[self.street(board) + 1] - len(board)
        return (board + deal for deal in itertools.combinations(rest, count))

    def boards(self, street: int) -> Iterator[Board]:
        """Every board of that street."""
        if street == 0:
            return iter([()])
        return itertools.chain.from_iterable(map(self.successors, self.boards(street - 1)))

    def deals_into(self, street: int) -> int:
        """The ways to deal that street's cards once both hands and the earlier cards are known."""
        before, after = self.board_sizes[street - 1 : street + 1]
        return math.comb(self.size - 2 * self.hole_size - before, after - before)

    def matchups(self, street: int) -> int:
        """The ways to deal both hands around a board of that street."""
        rest = self.size - self.board_sizes[street]
        return math.comb(rest, self.hole_size) * math.comb(rest - self.hole_size, self.hole_size)

    def draw(self, street: int, rng: np.random.Generator) -> Board:
        """A random board of that street."""
        return tuple(rng.permutation(self.size)[: self.board_sizes[street]].tolist())

    def unblocked_reach(self, reach: Floats) -> Floats:
        """For each hand, the sum of `reach` [hand, ...] over the hands that it does not block."""
        rows = np.ascontiguousarray(reach, np.float32).reshape(len(reach), -1)
        return _unblocked_reach(self.holes, len(self.holds), rows).reshape(reach.shape)


@kernel
def _unblocked_reach(holes: NDArray[np.uint8], cards: int, reach: Floats) -> Floats:
    columns = reach.shape[1]
    by_card, total = np.zeros((cards, columns), np.float32), np.zeros(columns, np.float32)
    for hand in range(len(holes)):
        for sums in (total, by_card[holes[hand, 0]], by_card[holes[hand, 1]]):
            for column in range(columns):
                sums[column] += reach[hand, column]
    unblocked_reach = np.empty_like(reach)
    for hand in range(len(holes)):
        first, second = by_card[holes[hand, 0]], by_card[holes[hand, 1]]
        for column in range(columns):
            # The hand itself is taken out with both its cards.
            blocked = first[column] + second[column] - reach[hand, column]
            unblocked_reach[hand, column] = total[column] - blocked
    return unblocked_reach


@functools.cache
def holdem(ranking: Ranking) -> Deck:
    return Deck(52, HOLES, (0, 3, 4, 5), functools.partial(score_holes, order=ranking))


@functools.cache
def deck_for(rules: Rules) -> Deck:
    if rules.is_holdem:
        return holdem(rules.showdown)
    cards, size = rules.deck, len(rules.deck)
    if rules.hole_cards == 2:
        holes = HOLES[: math.comb(size, 2)]
    elif 2 * size <= len(DECK):  # the kernels have room for 52 cards, dummies included
        holes = np.arange(2 * size, dtype=np.uint8).reshape(2, size).T.copy()
    else:
        raise MalformedError("With one hole card, the solver takes a deck of at most 26 cards.")
    held = [[cards[card] for card in hole[: rules.hole_cards]] for hole in holes.tolist()]
    if rules.hole_cards == 2 and rules.board_sizes[-1] >= 3:
        score = functools.partial(_score_by_kernel, cards, np.array(list(map(hole_index, held))))
    else:
        score = functools.partial(_score_one_by_one, cards, tuple(map(tuple, held)))
    return Deck(size, holes, rules.board_sizes, score, rules.hole_cards, cards)


def _score_by_kernel(cards: Cards, rows: NDArray[np.intp], board: Board) -> NDArray[np.uint16]:
    return score_holes([cards[card] for card in board])[rows]


@functools.lru_cache(maxsize=4096)
def _score_one_by_one(cards: Cards, holes: tuple[Cards, ...], board: Board) -> NDArray[np.uint16]:
    face_up = {cards[card] for card in board}
    scores = [
        score_hand(hole, tuple(face_up), "poker") if face_up.isdisjoint(hole) else -1
        for hole in holes
    ]
    return np.unique([-1, *scores], return_inverse=True)[1][1:].astype(np.uint16)
