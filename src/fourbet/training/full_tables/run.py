"""A training run from start to finish: it resumes, checkpoints and logs a learning curve."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fourbet.errors import FourbetError, MalformedError
from fourbet.game.actions import STREETS
from fourbet.game.rules import Rules, require_holdem, rules_to_json
from fourbet.solver.blueprint import POLICIES
from fourbet.solver.multiway.betting import MAX_SEATS, MIN_SEATS, stakes_of
from fourbet.solver.multiway.blueprint import FORMAT, encode
from fourbet.solver.multiway.boards import HoldemBoards
from fourbet.solver.multiway.buckets import BUCKETS, learn_buckets
from fourbet.solver.multiway.playouts import lone_winnings
from fourbet.solver.multiway.sampling import RegretPlayer
from fourbet.solver.multiway.solver import RegretTables
from fourbet.storage import Format
from fourbet.training.checkpointing import train_with_checkpoints
from fourbet.training.full_tables.rounds import train_round
from fourbet.training.full_tables.state import CHECKPOINT, TableState, load_state
from fourbet.workers import Progress, Workers

CURVE = Format("full-table learning curve", 1)
TRAVERSALS = {"quick": 200_000_000, "full": 2**32}  # by preset

_FIRST_POINT = 2**20  # of the curve, which has another each time that the traversals double
_MAX_CURVE_HANDS, _TRAVERSALS_A_CURVE_HAND = 10_000_000, 32

_log = logging.getLogger("fourbet")


def read_seats(seats: int | str) -> list[int]:
    """The sizes of table in a number such as 6, or in a span such as '3-10'."""
    span = re.fullmatch(r"\s*(\d\d?)\s*(?:[-–]\s*(\d\d?)\s*)?", str(seats))
    if not span or not MIN_SEATS <= int(span[1]) <= int(span[2] or span[1]) <= MAX_SEATS:
        raise MalformedError(
            f"Cannot train for {seats!r} seats. Give 2, a number from {MIN_SEATS} to {MAX_SEATS}, "
            f"or a span such as {MIN_SEATS}-{MAX_SEATS}."
        )
    return list(range(int(span[1]), int(span[2] or span[1]) + 1))


def write_seats(seats: list[int]) -> str:
    return f"{seats[0]}-{seats[-1]}" if len(seats) > 1 else str(seats[0])


def is_table_run(weights: Path) -> bool:
    """Whether a run for full tables has been started at these weights."""
    return TableRun.checkpoint_of(weights).exists()


@dataclass(frozen=True)
class TableRun:
    """The files of a run, which sit beside its weights."""

    weights: Path

    def __post_init__(self) -> None:
        FORMAT.require_writable(self.weights)
        CURVE.require_writable(self.curve)

    @staticmethod
    def checkpoint_of(weights: Path) -> Path:
        return weights.with_suffix(".tables.checkpoint")

    @property
    def checkpoint(self) -> Path:
        return self.checkpoint_of(self.weights)

    @property
    def curve(self) -> Path:
        return self.weights.with_suffix(".curve.json")

    def resume(
        self, rules: Rules | None, seats: list[int] | None, seed: int | None
    ) -> TableState | None:
        """The run so far, if there is one. The settings that are given must be its own."""
        if not self.checkpoint.exists():
            if self.weights.exists():
                raise FourbetError(
                    f"{self.weights} exists, and has no checkpoint. Choose another --out."
                )
            return None
        state = load_state(self.checkpoint)
        for option, wanted, found, written in (
            ("rules", rules, state.rules, state.rules.name),
            ("seats", seats, state.seats, write_seats(state.seats)),
            ("seed", seed, state.seed, state.seed),
        ):
            if wanted not in (None, found):
                raise FourbetError(
                    f"{self.checkpoint} belongs to a run with --{option} {written}. "
                    "Use that, or choose another --out."
                )
        return state

    def start(self, rules: Rules, seats: list[int], seed: int, progress: Progress) -> TableState:
        if max(seats) > rules.max_seats:
            raise MalformedError(
                f"The {rules.name} rules seat at most {rules.max_seats}, not {max(seats)}. "
                "Lower --seats, or use --rules standard."
            )
        if stakes_of(require_holdem(rules)).streets != len(STREETS) or rules.showdown != "poker":
            raise MalformedError(
                "A blueprint for full tables is for hold'em with four streets and poker's ranking."
            )
        CHECKPOINT.require_writable(self.checkpoint)
        _log.info("Clustering hands, which takes about half a minute.")
        boards = HoldemBoards(*learn_buckets(np.random.default_rng(seed), progress))
        tables = RegretTables.new(BUCKETS)
        untrained = tables.tree, encode(tables.average_policy(0))  # it always calls
        return TableState(rules, seats, seed, boards, tables, untrained)

    def train(
        self, state: TableState, iterations: int, workers: Workers, progress: Progress
    ) -> None:
        """Train until `state` has that many traversals, close `workers`, and write the weights."""
        state.target = iterations
        train_with_checkpoints(
            state,
            iterations,
            self.checkpoint,
            workers,
            progress,
            train_round=train_round,
            extend_curve=self._extend_curve,
            first_point=_FIRST_POINT,
        )
        state.blueprint().save(self.weights)

    def _extend_curve(self, state: TableState) -> None:
        """No best response is in reach, so a point is what the strategy wins from the last one."""
        blueprint = state.blueprint()
        latest = blueprint.tree, blueprint.codes
        new, old = (
            RegretPlayer(tree, POLICIES[codes]) for tree, codes in (latest, state.last_point)
        )
        hands = min(
            max(state.iterations, _FIRST_POINT) // _TRAVERSALS_A_CURVE_HAND, _MAX_CURVE_HANDS
        )
        stakes, seed = stakes_of(state.rules), state.seed + 1
        mbb, ci95 = lone_winnings(stakes, new, old, state.boards, state.seats, hands, seed)
        effort = {"iterations": state.iterations, "core_seconds": state.core_seconds}
        point = {"infosets": len(blueprint.codes), "mbb_over_previous": mbb, "ci95": ci95}
        state.curve.append(effort | point)
        state.last_point = latest
        CURVE.save_json(self.curve, {"rules": rules_to_json(state.rules), **state.record()})
        _log.info(
            f"{state.iterations:>14,} traversals, {len(blueprint.codes):>10,} infosets: wins "
            f"{mbb:+,.1f} ± {ci95:,.1f} mbb per hand among copies of the last point"
        )
