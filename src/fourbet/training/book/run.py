"""A book's training from start to finish. It saves after every flop, and resumes."""

import functools
import logging
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fourbet.errors import FourbetError, MalformedError
from fourbet.game.rules import Rules, rules_from_json
from fourbet.solver.book.coding import SolvedFlop
from fourbet.solver.book.files import (
    PREFLOP,
    PREFLOP_NAME,
    Book,
    Part,
    Preflop,
    part_path,
    read_book,
    read_part,
)
from fourbet.solver.book.solving import FlopEffort, solve_flop
from fourbet.solver.deck import Board
from fourbet.training.book.order import representative_flops, solving_order
from fourbet.training.book.preflop import PreflopTraining
from fourbet.training.book.presets import PRESETS
from fourbet.workers import Progress, Workers, core_count, open_workers

FLOPS_PER_PART = 117

_log = logging.getLogger("fourbet")


@dataclass(frozen=True)
class BookRun:
    folder: Path
    rules: Rules
    preset: str
    seed: int

    def __post_init__(self) -> None:
        if len(self.rules.bets) != 4 or not self.rules.is_holdem:
            raise MalformedError("A flop book is for hold'em with all four streets.")
        PREFLOP.require_writable(self.folder / PREFLOP_NAME)

    @property
    def command(self) -> str:
        settings = f"--rules {self.rules.name} --preset {self.preset} --seed {self.seed}"
        return f"fourbet train book {settings}"

    def train(self, flops: int, workers: Workers, progress: Progress) -> Book:
        """Train until the book has its play before the flop, and that many flops."""
        if not (self.folder / PREFLOP_NAME).exists():
            self._train_preflop(workers, progress)
        self._solve_flops(read_book(self.folder), flops, workers, progress)
        return read_book(self.folder)

    def _train_preflop(self, workers: Workers, progress: Progress) -> None:
        sampling, started = PRESETS[self.preset].preflop, time.process_time()
        _log.info(f"Learning the play before the flop, on {sampling.flops} flops.")
        flops = representative_flops(sampling.flops, self.seed)
        with open_workers(min(workers.count, core_count()), threads=True) as threads:
            training = PreflopTraining(self.rules, flops, sampling.lookahead, threads)
            for done in range(sampling.iterations):
                training.iterate()
                progress(done + 1, sampling.iterations)
            played, assumed = training.policies()
            values = training.action_values(played, assumed)
        record = self._record(
            settings=sampling._asdict(), core_seconds=time.process_time() - started
        )
        Preflop(self.rules, played, assumed, values, record).save(self.folder)

    def _solve_flops(self, book: Book, count: int, workers: Workers, progress: Progress) -> None:
        order, effort = solving_order(self.seed), PRESETS[self.preset].flops
        missing = [flop for flop in order[:count] if flop not in book.flops]
        if missing:
            _log.info(f"Solving {len(missing):,} flops; the book has {len(book.flops):,}.")
        job = functools.partial(_solve, book.preflop, effort)
        solves = zip(missing, workers.map(job, missing), strict=True)
        for done, (flop, (solved, seconds)) in enumerate(solves, start=1):
            path = part_path(self.folder, order.index(flop) // FLOPS_PER_PART)
            part = (
                read_part(path, book.preflop) if path.exists() else Part(book.preflop.fingerprint)
            )
            part.flops[flop] = solved
            seconds += part.record.get("core_seconds", 0.0)
            part.record = self._record(settings=effort._asdict(), core_seconds=seconds)
            part.save(path)
            progress(done, len(missing))

    def _record(self, **figures: object) -> dict[str, Any]:
        return {"command": self.command, "preset": self.preset, "seed": self.seed, **figures}


def resumed_run(
    folder: Path, rules: Rules | None, preset: str | None, seed: int | None
) -> BookRun | None:
    """The run so far, if there is one. The settings that are given must be its own."""
    if not (folder / PREFLOP_NAME).exists():
        return None
    content, _ = PREFLOP.load_arrays(folder / PREFLOP_NAME)
    record = content["training"]
    run = BookRun(folder, rules_from_json(content["rules"]), record["preset"], record["seed"])
    for name, wanted in {"rules": rules, "preset": preset, "seed": seed}.items():
        if wanted not in (None, found := getattr(run, name)):
            raise FourbetError(
                f"{folder} belongs to a run with --{name} {getattr(found, 'name', found)}. "
                "Use that, or choose another --out."
            )
    return run


def _solve(preflop: Preflop, effort: FlopEffort, flop: Board) -> tuple[SolvedFlop, float]:
    started = time.thread_time()
    return solve_flop(preflop.rules, preflop.assumed, effort, flop), time.thread_time() - started
