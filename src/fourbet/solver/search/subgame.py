"""A subgame: a board, some lines into its street, both ranges, and the iterations on them."""

import functools
from collections.abc import Callable

import numpy as np

from fourbet.cards.holes import HOLES, holes_without
from fourbet.cards.ranking import Ranking
from fourbet.solver.deck import Board, holdem
from fourbet.solver.lanes import Floats, aligned_zeros
from fourbet.solver.search.boards import Boards, CardAbstraction, classes_dealt, new_boards
from fourbet.solver.search.gadget import NO_GADGET
from fourbet.solver.search.lines import Decision, Lines
from fourbet.solver.search.regrets import Traversal
from fourbet.solver.search.street import new_street_solver
from fourbet.solver.search.tables import as_probs, by_action, by_line
from fourbet.workers import Workers

# Early iterations count for little: in the regrets, and still less in the average.
_ALPHA, _GAMMA = 1.5, 4.0
_FORCED = 1e15  # a regret that no iteration can outweigh
MERGED = CardAbstraction(exact_cards=0)


class Subgame:
    def __init__(
        self,
        boards: Boards,
        lines: Lines,
        reach: tuple[Floats, Floats],
        *,
        averaged_streets: int = 1,
        tremble: float = 0.0,
    ) -> None:
        """`reach` is [position][column, lane]."""
        self.boards, self.lines, self.reach = boards, lines, reach
        self.solver = new_street_solver(boards, lines, averaged_streets)
        self.solver.tremble = tremble
        self.gadget = NO_GADGET
        self.iterations = 0

    def take_regrets(self, other: "Subgame") -> None:
        """Start from those of a subgame on the same boards, on each street whose bets match."""
        for own, theirs in zip(self.solver, other.solver, strict=True):
            if np.array_equal(own.lines.stakes.may_raise, theirs.lines.stakes.may_raise):
                for table, start in zip(own.regrets, theirs.regrets, strict=True):
                    table += start

    def force(self, path: str) -> None:
        """Make every hand take those first actions, so that the subgame in effect begins later."""
        for place, action in enumerate(path):
            earlier = Decision.after(path[:place])
            self.solver.regrets[earlier.position][:, :, :, earlier.sequence(action)] = _FORCED

    def iterate(self, count: int) -> None:
        self.solver.update(schedule(self.iterations, count), self.reach, self.gadget)
        self.iterations += count

    def solve(
        self, iterations: int, batch: int, out_of_time: Callable[[], bool] = lambda: False
    ) -> None:
        """Between batches of iterations, look at the clock and calibrate any river buckets.

        The first batch runs whatever the time.
        """
        while self.iterations < iterations and not (self.iterations and out_of_time()):
            for position in range(2 * (self.iterations > 0)):
                self.solver.calibrate(position, self.reach[1 - position])
            self.iterate(min(batch, iterations - self.iterations))

    def values(self, position: int, mode: int, workers: Workers | None = None) -> Floats:
        """[column, lane]: the counterfactual values at the root."""
        values = aligned_zeros(*self.reach[position].shape)
        self.solver.walk(Traversal(position, mode), self.reach[1 - position], values, workers)
        return values

    def action_values(
        self, decision: Decision, root: Floats, opposing: Floats, ranking: Ranking
    ) -> Floats:
        """[hole, action]: the big blinds that the player to act expects to win in the whole hand.

        The opponent's reach is `root` [column, lane] at first, and `opposing` [hole, 1] by now.
        """
        cfv = by_action(self.solver.sequence_values(decision.position, root), decision)
        by_hand = cfv[self.boards.hands[0][decision.position].column_of]
        return np.asarray(by_hand / np.maximum(holdem(ranking).unblocked_reach(opposing), 1e-30))

    def mean_reach(self, position: int) -> Floats:
        """[column, lane]: the reach at the root, with the hands that any gadget has let follow."""
        if position != self.gadget.opponent or not self.iterations:
            return self.reach[position]
        weight = schedule(0, self.iterations)[:, 1].sum()
        reach = aligned_zeros(*self.reach[position].shape)
        reach[:] = by_line(self.solver.averages[position][:, 0])[:, :2].sum(axis=1) / weight
        return reach

    def probs(self, position: int, rarest: float = 0.0) -> Floats:
        """[column, sequence, line]: the average strategy on the first street."""
        table = by_line(self.solver.averages[position][:, 0])
        return as_probs(table[:, :, : len(self.lines)], rarest)


def schedule(done: int, count: int) -> Floats:
    """For each of the next iterations, the regrets' discount and the average's weight."""
    steps = np.arange(done + 1.0, done + count + 1)
    return np.column_stack([steps**_ALPHA / (steps**_ALPHA + 1), steps**_GAMMA]).astype(np.float32)


@functools.lru_cache(maxsize=64)
def shared_boards(board: Board, ranking: Ranking, abstraction: CardAbstraction) -> Boards:
    """A turn or a river for every hand, which searches of different lines can share."""
    return new_boards(board, ranking, abstraction)


def merged_reach(
    boards: Boards, ranges: Floats, floors: tuple[float, float]
) -> tuple[Floats, Floats]:
    """Turn `ranges` [position, hole, line], as they were before the last card, into reach.

    Cards of one class give the same reach, so a search plays them alike.
    """
    board = boards.cards[0]
    possible = holes_without(board[:-1] if len(board) > 3 else board).astype(np.float32)
    if len(board) > 3:
        possible *= classes_dealt(board[:-1], MERGED).survival(HOLES, board[-1])
    return scaled_reach(boards, ranges * possible[:, None], floors)


def scaled_reach(
    boards: Boards, ranges: Floats, floors: tuple[float, float]
) -> tuple[Floats, Floats]:
    """Scale each line's range to a sum of one, and add its floor's weight of a uniform range."""
    hands = boards.hands[0][0]
    uniform = 1 / hands.shares[:, 2:]

    def scaled(position: int) -> Floats:
        reach = hands.merge(ranges[position])
        reach /= np.maximum(reach.sum(axis=0, dtype=float), 1e-30).astype(np.float32)
        reach[:, : ranges.shape[2]] += floors[position] * uniform / uniform.sum()
        return reach

    return scaled(0), scaled(1)


def by_hole(boards: Boards, position: int, reach: Floats) -> Floats:
    """Share each column's `reach` [column, line] among its hands."""
    hands = boards.hands[0][position]
    present = holes_without(boards.cards[0]) & (hands.column_of >= 0)
    return np.asarray((reach * hands.shares[:, 2:])[hands.column_of] * present[:, None])
