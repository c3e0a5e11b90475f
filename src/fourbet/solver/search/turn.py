"""The turn's search: every hand for itself, looking ahead to all 48 rivers in buckets."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT, holes_without
from fourbet.jit import inlined, lean_kernel
from fourbet.solver.abstraction.strength import moments_by_river
from fourbet.solver.blueprint import POLICIES, Blueprint
from fourbet.solver.deck import Board
from fourbet.solver.lanes import LANES, Floats, load, maximum, padded, spread, store
from fourbet.solver.search.forms import ROOT, sequence_form
from fourbet.solver.search.gadget import Gadget, enter, new_gadget, reconsider
from fourbet.solver.search.hands import Hands, face, new_hands
from fourbet.solver.search.passage import (
    COLUMNS,
    RIVERS,
    Passage,
    cross,
    cross_back,
    mean_strengths,
    new_passage,
)
from fourbet.solver.search.stage import (
    Stage,
    Step,
    flip,
    learning_step,
    new_stage,
    walk_down,
    walk_up,
)
from fourbet.solver.search.subgame import Subgame
from fourbet.solver.tree import betting_tree


class _Game(NamedTuple):
    turn: Stage
    rivers: Stage  # its lines follow the turn's closes
    hands: Hands
    passage: Passage
    gadget: Gadget
    by_sequence: Floats  # scratch space: [sequence, river column]


class Turn(Subgame):
    def __init__(
        self, blueprint: Blueprint, board: Board, line: int, seat: int, ranges: Floats
    ) -> None:
        """`ranges` is [seat, hole]. The strategy to replace is the blueprint's."""
        form, self.river_form = map(sequence_form, betting_tree(blueprint.rules)[2:])
        tree = form.street.tree
        self.river_lines = [place * tree.stride + line for place in range(len(tree.call_leaves))]
        self._river_cards = [card for card in range(52) if card not in board]
        hands = new_hands(np.flatnonzero(holes_without(board)))
        all_moments = moments_by_river(board, blueprint.rules.showdown)
        strengths = all_moments[self._river_cards, 0].take(hands.holes, axis=1).T.copy()
        columns = padded(len(hands.holes))
        self._game = game = _Game(
            new_stage(form.take([line]), columns),
            new_stage(self.river_form.take(self.river_lines), COLUMNS),
            hands,
            new_passage(board, hands, strengths),
            new_gadget(seat, ranges[:, hands.holes], columns),
            np.zeros((LANES, COLUMNS), np.float32),
        )
        super().__init__(form, line, hands, game.gadget, (game.turn, game.rivers))
        self._start_from(blueprint, board, strengths)

    def walk(self, step: Step) -> None:
        _walk(self._game, step)

    def iterate(self, first: int, stop: int) -> None:
        _iterate(self._game, first, stop)

    def buckets(self, card: int) -> NDArray[np.intp]:
        """By hole: its bucket if that card comes."""
        passage, buckets = self._game.passage, np.zeros(HOLE_COUNT, np.intp)
        columns = passage.columns[passage.kinds, self._river_cards.index(card)]
        buckets[self.hands.holes] = columns // RIVERS
        return buckets

    def river_plan(self, card: int, line: int) -> Floats:
        """[seat, sequence, bucket]: how the search expects that river to be played on that line."""
        plans: Floats = self._game.rivers.regrets[self.river_lines.index(line)]
        return plans[..., self._river_cards.index(card) :: RIVERS]

    def _start_from(self, blueprint: Blueprint, board: Board, strengths: NDArray[np.uint8]) -> None:
        game, abstraction = self._game, blueprint.abstraction
        texture, clusters = abstraction.buckets(board)
        rows, places = np.unique(self.form.rows[[self.line]], return_inverse=True)
        codes = blueprint.codes(2, texture)[rows].take(clusters[self.hands.holes], axis=1)
        _fill(places, self.form.actions, codes, POLICIES, game.turn.regrets)

        # Each bucket of the river plays as the blueprint's cluster that is nearest in strength.
        means = mean_strengths(game.passage, strengths)
        textures = abstraction.textures_after(board)[self._river_cards].tolist()
        clusters = np.abs(means[..., None] - abstraction.river_centres[textures, :, 0]).argmin(2)
        rows, places = np.unique(self.river_form.rows[self.river_lines], return_inverse=True)
        tables = np.stack([blueprint.codes(3, texture)[rows] for texture in textures], axis=1)
        codes = tables[:, np.arange(RIVERS), clusters].reshape(len(rows), COLUMNS).copy()
        _fill(places, self.river_form.actions, codes, POLICIES, game.rivers.regrets)


@lean_kernel
def _fill(
    rows: NDArray[np.intp],
    actions: NDArray[np.int32],
    codes: NDArray[np.uint8],
    probs: Floats,
    regrets: Floats,
) -> None:
    """Spell out the blueprint's `codes` [row, column] as a stage's regrets."""
    for line, seat, sequence in np.ndindex(rows.shape):
        action = actions[seat, sequence]
        for column, code in enumerate(codes[rows[line, seat, sequence]]):
            regrets[line, seat, sequence, column] = probs[code, action]


@lean_kernel
def _iterate(game: _Game, first: int, stop: int) -> None:
    for iteration in range(first, stop):
        for seat in range(2):
            _walk(game, learning_step(seat, iteration))


@lean_kernel
def _walk(game: _Game, step: Step) -> None:
    turn, hands, passage = game.turn, game.hands, game.passage
    enter(game.gadget, turn, step)
    walk_down(turn, 0, step)
    flip(turn.reach, hands.reach)
    face(hands)
    flip(hands.facing, turn.facing)
    cross(passage, hands)
    flip(passage.by_column, game.by_sequence)
    for call_leaf in range(len(game.rivers.regrets)):
        if turn.forms.stakes[0, call_leaf]:
            _walk_river(game, call_leaf, step)
    flip(game.by_sequence, passage.by_column)
    cross_back(passage, hands)
    flip(hands.edge, turn.edge)
    walk_up(turn, 0, step)
    reconsider(game.gadget, turn, step)


@lean_kernel
def _walk_river(game: _Game, call_leaf: int, step: Step) -> None:
    """Trade the other seat's reach on one river line for this seat's values, a unit of stake."""
    rivers, forms = game.rivers, game.turn.forms
    shared = game.by_sequence[forms.leaves[call_leaf, 1 - step.seat]]
    for column in range(0, COLUMNS, LANES):
        store(rivers.reach, (ROOT, column), maximum(load(shared, (column,)), 0.0))
    walk_down(rivers, call_leaf, step)
    _compare_buckets(rivers)
    walk_up(rivers, call_leaf, step)
    unit = 1 / forms.stakes[0, call_leaf]
    for column in range(0, COLUMNS, LANES):
        store(shared, (column,), load(rivers.cfv, (ROOT, column)) * unit)


@inlined
def _compare_buckets(rivers: Stage) -> None:
    for sequence in range(ROOT):
        for block in range(0, RIVERS, LANES):
            total = spread(0.0)
            for column in range(block, COLUMNS, RIVERS):
                total += load(rivers.reach, (sequence, column))
            edge = total
            for column in range(block, COLUMNS, RIVERS):
                level = load(rivers.reach, (sequence, column))
                store(rivers.facing, (sequence, column), total)
                store(rivers.edge, (sequence, column), edge - level)
                edge -= level + level
