"""The tables of a subgame, street by street, and the recursion over them."""

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fourbet.solver.lanes import NARROW, Floats, aligned_zeros
from fourbet.solver.search.boards import Boards
from fourbet.solver.search.gadget import NO_GADGET, Gadget
from fourbet.solver.search.lines import Lines
from fourbet.solver.search.regrets import EVALUATE, UPDATE, Traversal
from fourbet.solver.search.traversal import (
    Between,
    Scratch,
    StreetArrays,
    Traverser,
    between_for,
    new_between,
    scratch_for,
    update_river,
    update_turn,
    walk_down,
    walk_rivers,
    walk_turn,
    walk_up,
)
from fourbet.workers import Workers

_FIRST_REGRET = 1e-10  # of every legal action, so that the first strategy is uniform
_CALIBRATION_MEMORY = 0.3


@dataclass(eq=False)
class StreetSolver:
    """Some lines on some sibling boards, with the streets that follow them."""

    boards: Boards
    lines: Lines
    regrets: list[Floats]  # by position: [block, board, row, sequence, lane]
    averages: list[Floats]  # the same, but without rows if no average is kept
    table_boards: NDArray[np.uint16]  # by board: its place in the tables
    rows: list[NDArray[np.uint16]]  # by position: [board, column]
    following: list["StreetSolver"]
    tremble: float = 0.0  # on this street; see `Stakes`

    def __post_init__(self) -> None:
        blocks, columns = self.lines.lanes // NARROW, self.boards.deals[0].columns
        self._corrections = aligned_zeros(2, blocks, columns * bool(self.boards.unbucketed), NARROW)
        self._calibrated_reach = np.zeros((2, self.lines.lanes), np.float32)

    def __iter__(self) -> Iterator["StreetSolver"]:
        yield self
        for later in self.following:
            yield from later

    def walk(
        self, traversal: Traversal, reach: Floats, values: Floats, workers: Workers | None = None
    ) -> None:
        """Add to `values` the traverser's, given the opponent's `reach`.

        Both are [column, lane], in the columns from which these boards are dealt.
        """
        street, scratch = self._street(traversal.mode), self._scratch
        if self.boards.is_river:
            walk_rivers(street, traversal, (0, len(self.boards.cards)), reach, values, scratch)
        elif self.following[0].boards.is_river and not workers:
            rivers = self.following[0]._street(traversal.mode)
            walk_turn(street, rivers, traversal, reach, values, between_for(*self._shape), scratch)
        else:
            between = self.down(traversal, reach)
            self._walk_following(traversal, between, workers)
            self.up(traversal, between, values)

    def update(
        self,
        schedule: Floats,
        reach: tuple[Floats, Floats],
        gadget: Gadget = NO_GADGET,
    ) -> None:
        """Run an iteration from these boards for each (discount, weight) in `schedule`."""
        spare = aligned_zeros(max(map(len, reach)), self.lines.lanes)
        street = self._street(UPDATE)
        if self.boards.is_river:
            update_river(street, schedule, reach, gadget, spare, self._scratch)
        elif self.following[0].boards.is_river:
            rivers = self.following[0]._street(UPDATE)
            update_turn(
                street, rivers, schedule, reach, spare, between_for(*self._shape), self._scratch
            )
        else:
            for (discount, weight), position in itertools.product(schedule.tolist(), range(2)):
                traversal = Traversal(position, UPDATE, discount, weight)
                self.walk(traversal, reach[1 - position], spare)

    def calibrate(self, position: int, reach: Floats) -> None:
        """Measure what the river buckets' values miss by ignoring card removal.

        The corrections are a running mean, weighted by the opposing reach that they were for.
        """
        traversal = Traversal(position, EVALUATE)
        if not self.boards.is_river:
            onward = self.down(traversal, reach).onward
            for later in self.following:
                later.calibrate(position, onward)
        elif self.boards.unbucketed:
            rough, fine = aligned_zeros(2, *reach.shape)
            self.walk(traversal, reach, rough)
            self.unbucketed.walk(traversal, reach, fine)
            lanes, total = self.lines.lanes, self._calibrated_reach[position]
            total[:] = total * _CALIBRATION_MEMORY + reach[:, :lanes].sum(axis=0)
            errors = (fine - rough)[:, :lanes] / np.maximum(total, 1e-9)
            self._corrections[position] += errors.reshape(len(errors), -1, NARROW).swapaxes(0, 1)

    def sequence_values(
        self, position: int, reach: Floats, workers: Workers | None = None
    ) -> Floats:
        """[column, sequence]: the counterfactual values on the first line of a single board."""
        traversal, count = Traversal(position, EVALUATE), self.boards.columns[position].counts[0]
        spare = aligned_zeros(self.boards.deals[position].columns, self.lines.lanes)
        if self.boards.is_river:
            self.walk(traversal, reach, spare)
            cfv = self._scratch.cfv.reshape(-1, NARROW)[: count * self.lines.sequences]
            return cfv[:, 0].reshape(count, -1).copy()
        between = self.down(traversal, reach)
        self._walk_following(traversal, between, workers)
        self.up(traversal, between, spare)
        return between.cfv[0, :count, :, 0]

    @functools.cached_property
    def unbucketed(self) -> "StreetSolver":
        """These rivers with card removal, playing the same tables."""
        rivers = self.boards.unbucketed
        return self._seen_as(rivers, list(range(len(rivers.cards)))) if rivers else self

    def down(self, traversal: Traversal, reach: Floats) -> Between:
        """The first half of `walk`, on a flop or turn."""
        between = new_between(*self._shape)
        walk_down(self._street(traversal.mode), traversal, reach, between, self._scratch)
        return between

    def up(self, traversal: Traversal, between: Between, values: Floats) -> None:
        walk_up(self._street(traversal.mode), traversal, between, values, self._scratch)

    def seen_as(self, boards: Boards) -> "StreetSolver":
        """The same tables, played on a finer abstraction of the same cards."""
        return self._seen_as(boards, [0])

    def _seen_as(self, boards: Boards, stored: list[int]) -> "StreetSolver":
        rows = [np.zeros(columns.twins.shape, np.uint16) for columns in boards.columns]
        for (board, place), position in itertools.product(enumerate(stored), range(2)):
            holes = boards.hands[board][position].holes
            rows[position][board, : len(holes)] = self.boards.hands[place][position].column_of[
                holes
            ]
        following = []
        for later in boards.following:
            places = [self.boards.next_board[cards[-1]] for cards in later.cards]
            if later.is_river:
                following.append(self.following[0]._seen_as(later, places))
            else:
                following.append(self.following[places[0]]._seen_as(later, [0]))
        places_ = np.array(stored, np.uint16)
        return StreetSolver(
            boards, self.lines, self.regrets, self.averages, places_, rows, following
        )

    def _walk_following(
        self, traversal: Traversal, between: Between, workers: Workers | None
    ) -> None:
        if workers:
            parts = [(later, part) for later in self.following for part in later._parts(workers)]
            job = functools.partial(_walk_part, traversal, between.onward)
            between.following[:] = sum(workers.map(job, parts))
        else:
            for later in self.following:
                later.walk(traversal, between.onward, between.following)

    def _parts(self, workers: Workers) -> list[tuple[int, int]]:
        """Ranges of these boards, for a worker each."""
        count = len(self.boards.cards)
        ends = np.linspace(0, count, min(workers.count, count) + 1).astype(int)
        return list(itertools.pairwise(ends.tolist()))

    @property
    def _scratch(self) -> Scratch:
        return scratch_for(self.lines.most_sequences)

    @functools.cached_property
    def _shape(self) -> tuple[Lines, int]:
        return self.lines, max(rows.shape[1] for rows in self.rows)

    def _street(self, mode: int) -> StreetArrays:
        """Only an update plays the current strategy, unless there is no average."""
        return self._streets[mode != UPDATE and self.averages[0].size > 0]

    @functools.cached_property
    def _streets(self) -> list[StreetArrays]:
        def player(tables: list[Floats], position: int) -> Traverser:
            columns, deal = self.boards.columns[position], self.boards.deals[position]
            table, averages = tables[position], self.averages[position]
            rows, corrections = self.rows[position], self._corrections[position]
            return Traverser(columns, deal, table, averages, self.table_boards, rows, corrections)

        stakes = self.lines.stakes._replace(tremble=float(self.tremble))
        return [
            StreetArrays(stakes, len(self.lines), (player(tables, 0), player(tables, 1)))
            for tables in (self.regrets, self.averages)
        ]


def new_street_solver(boards: Boards, lines: Lines, averaged_streets: int) -> StreetSolver:
    """Empty tables. Only the first `averaged_streets` keep an average strategy."""
    memory = aligned_zeros(table_size(boards, lines, averaged_streets))  # one piece pages faster

    def take(shape: tuple[int, ...]) -> Floats:
        nonlocal memory
        taken, memory = np.split(memory, [math.prod(shape)])
        return taken.reshape(shape)

    def build(boards: Boards, lines: Lines, averaged: int) -> StreetSolver:
        shapes = _table_shapes(boards, lines)
        regrets = [take(shape) for shape in shapes]
        averages = [
            take(shape) if averaged > 0 else take((*shape[:2], 0, 0, 0)) for shape in shapes
        ]
        for position, table in enumerate(regrets):
            table[:] = _FIRST_REGRET * legal_sequences(lines, position)[:, None, None]
        count = len(boards.cards)
        rows = [np.tile(np.arange(shape[2], dtype=np.uint16), (count, 1)) for shape in shapes]
        following = [build(later, lines.following, averaged - 1) for later in boards.following]
        table_boards = np.arange(count, dtype=np.uint16)
        return StreetSolver(boards, lines, regrets, averages, table_boards, rows, following)

    return build(boards, lines, averaged_streets)


def table_size(boards: Boards, lines: Lines, averaged_streets: int) -> int:
    """How many numbers the tables hold."""
    own = sum(map(math.prod, _table_shapes(boards, lines))) * (2 if averaged_streets > 0 else 1)
    later = (table_size(each, lines.following, averaged_streets - 1) for each in boards.following)
    return own + sum(later)


def _table_shapes(boards: Boards, lines: Lines) -> list[tuple[int, ...]]:
    blocks = lines.lanes // NARROW
    return [(blocks, *each.twins.shape, lines.sequences, NARROW) for each in boards.columns]


def legal_sequences(lines: Lines, position: int) -> Floats:
    """[block, sequence, lane]: 0 for the raises that a line forbids, and otherwise 1."""
    legal = np.ones((lines.sequences, lines.lanes), np.float32)
    legal[1::3] = lines.stakes.may_raise[position]
    return legal.reshape(lines.sequences, -1, NARROW).transpose(1, 0, 2)


def _walk_part(
    traversal: Traversal, reach: Floats, part: tuple[StreetSolver, tuple[int, int]]
) -> Floats:
    (solver, boards), values = part, aligned_zeros(*reach.shape)
    if solver.boards.is_river:
        walk_rivers(
            solver._street(traversal.mode), traversal, boards, reach, values, solver._scratch
        )
    else:
        solver.walk(traversal, reach, values)
    return values
