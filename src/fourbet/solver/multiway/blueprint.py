"""A trained strategy for full tables: its play for all hands at once, and its file."""

import dataclasses
import functools
import io
import lzma
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT, holes_without
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.actions import STREETS
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.rules import RULE_SETS, Rules, rules_from_json, rules_to_json, same_heads_up_game
from fourbet.solver.blueprint import POLICIES, SHIPPED, Codes, quantise
from fourbet.solver.lanes import Floats
from fourbet.solver.multiway.betting import CALL, FOLD, NOBODY, PublicState, Stakes
from fourbet.solver.multiway.buckets import TableAbstraction
from fourbet.solver.multiway.lines import Line, is_wild, limped_pot
from fourbet.solver.multiway.tree import Tree, find_row, infosets_of
from fourbet.storage import Format, Kind

FORMAT = Format("full-table blueprint", 1)
SHIPPED_PATH = SHIPPED / "blueprint-tables.safetensors"

# Rarer actions are mostly the noise of sampling, and the strategy is stronger without them.
_MIN_PROB = 0.1
_MIN_LIKELIHOOD = 0.01  # of any action, so that one which the blueprint never takes leaves a range


@dataclasses.dataclass(frozen=True, eq=False)
class TableBlueprint:
    """Boards are cards in the order of the deal, and hands are in the order of HOLES."""

    rules: Rules
    max_seats: int
    abstraction: TableAbstraction
    tree: Tree
    codes: Codes  # [infoset]: the row of POLICIES
    record: Mapping[str, Any]  # how it was trained

    def policy(self, line: Line, board: Sequence[int]) -> Floats:
        """[hand, action] for the player to act. Ignore the hands that the board blocks."""
        by_bucket, buckets = self.bucketed_policy(line, board)
        return by_bucket.take(buckets, axis=0)

    def bucketed_policy(self, line: Line, board: Sequence[int]) -> tuple[Floats, NDArray[np.uint8]]:
        """The same as [bucket, action], and each hand's bucket."""
        state = line.state
        if line.seats > self.max_seats:
            raise FourbetError(
                f"This blueprint was trained for at most {self.max_seats} seats, not {line.seats}. "
                f"Train one with --seats 3-{line.seats}."
            )
        if state.actor == NOBODY:
            raise MalformedError("The hand is over. Give the history up to a decision.")
        if len(board) != BOARD_SIZES[state.street]:
            raise MalformedError(
                f"The {STREETS[state.street]} betting has a board of "
                f"{BOARD_SIZES[state.street]} cards, not {len(board)}."
            )
        texture, buckets = self.abstraction.buckets(tuple(board))
        policy = self._trained_policy(line.stakes, state, texture)
        if state.raises and is_wild(line):  # it folds no more than it would in a limped pot
            limped = self._trained_policy(line.stakes, limped_pot(line), texture)
            spared = np.maximum(policy[:, FOLD] - limped[:, FOLD], 0)
            policy[:, FOLD] -= spared
            policy[:, CALL] += spared
        return policy, buckets

    def _trained_policy(self, stakes: Stakes, state: PublicState, texture: int) -> Floats:
        row = find_row(self.tree, stakes, state, texture)
        return np.asarray(POLICIES.take(self.codes[infosets_of(self.tree, row)], axis=0))

    def ranges(
        self, line: Line, board: Sequence[int], blocked: Sequence[int] | None = None
    ) -> Floats:
        """[seat, hand]: how likely each seat is to hold each hand, given its own actions.

        Hands that hold a `blocked` card, by default one of the board, are left out. What the other
        seats may hold is not taken out.
        """
        live = holes_without(board if blocked is None else blocked)
        weights = np.tile(live.astype(np.float32), (line.seats, 1))
        for seat, state, action in line.decisions:
            policy = self.policy(line._replace(state=state), board[: BOARD_SIZES[state.street]])
            weights[seat] *= np.maximum(policy[:, action], _MIN_LIKELIHOOD)
            weights[seat] *= HOLE_COUNT / (weights[seat].sum() or 1)  # lest a long line underflow
        totals = weights.sum(axis=1, keepdims=True)
        return np.asarray(weights / np.where(totals > 0, totals, 1), np.float32)

    def save(self, path: Path) -> None:
        arrays = {"codes": self.codes, **self.tree._asdict(), **self.abstraction.arrays()}
        content = {
            "rules": rules_to_json(self.rules),
            "max_seats": self.max_seats,
            "training": self.record,
        }
        FORMAT.save_arrays(path, content, {name: _pack(each) for name, each in arrays.items()})


def encode(policy: Floats) -> Codes:
    """[infoset, action] as it is stored and played: without its rare actions, in twentieths."""
    kept = np.where(policy < _MIN_PROB, 0, policy)
    kept /= kept.sum(axis=1, keepdims=True)
    return quantise(kept)


def is_for_tables(weights: Path) -> bool:
    return weights.is_file() and Kind.of(weights) == Kind(FORMAT.kind)


def load_table_blueprint(rules: Rules, path: Path | None = None) -> TableBlueprint:
    """The blueprint at `path`, or the shipped one, provided that it plays these rules."""
    if path is None and not same_heads_up_game(RULE_SETS["standard"], rules):
        raise FourbetError(
            f"No blueprint is shipped for more than two seats under the {rules.name} rules. "
            "Make one with `fourbet train blueprint --seats`."
        )
    path = path or SHIPPED_PATH
    blueprint = _load(path, path.stat().st_mtime_ns if path.exists() else 0)
    if not same_heads_up_game(blueprint.rules, rules):
        raise FourbetError(
            f"{path} was trained for the {blueprint.rules.name} rules, not {rules.name}. "
            f"Pass --rules {blueprint.rules.name}, or train another."
        )
    return blueprint


@functools.lru_cache(maxsize=4)
def _load(path: Path, modified: int) -> TableBlueprint:
    content, packed = FORMAT.load_arrays(path)
    arrays = {
        name: np.load(io.BytesIO(lzma.decompress(each.data))) for name, each in packed.items()
    }
    tree, codes = Tree(*map(arrays.pop, Tree._fields)), arrays.pop("codes")
    rules, cards = rules_from_json(content["rules"]), TableAbstraction(**arrays)
    return TableBlueprint(rules, content["max_seats"], cards, tree, codes, content["training"])


def _pack(array: NDArray[Any]) -> NDArray[np.uint8]:
    np.save(plain := io.BytesIO(), array)
    return np.frombuffer(lzma.compress(plain.getbuffer()), np.uint8)
