"""`fourbet.train_blueprint`"""

import logging
from typing import Any

from fourbet.arguments import PathLike, as_path, choose_seed, require_callable, whole_number
from fourbet.errors import MalformedError
from fourbet.game.gamedef import RulesLike, as_rules
from fourbet.game.rules import Rules
from fourbet.solver.abstraction.small import is_lossless
from fourbet.solver.cfr.variant import VariantLike, as_variant
from fourbet.training.blueprint.presets import PRESETS
from fourbet.training.blueprint.run import Run
from fourbet.training.full_tables.run import (
    TRAVERSALS,
    TableRun,
    is_table_run,
    read_seats,
    write_seats,
)
from fourbet.workers import Progress, Workers
from fourbet.workers.choosing import WorkersLike, workers_for

_log = logging.getLogger("fourbet")


def train_blueprint(
    out: PathLike = "blueprint.safetensors",
    rules: RulesLike | None = None,
    *,
    seats: int | str | None = None,
    preset: str | None = None,
    iterations: int | None = None,
    variant: VariantLike | None = None,
    seed: int | None = None,
    workers: WorkersLike = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Train a blueprint by self-play, as `fourbet train blueprint` does. Call it again to resume.

    `seats` is 2, a size of table from 3 to 10, or a span of sizes such as "3-10". A setting that
    is left out is that of the run being resumed, or else the `standard` rules, two seats, the
    `quick` preset with its number of iterations, and a new seed. The result is the command's
    JSON, whose `weights` is the path of a BOT. Workers that are passed in are closed at the end.
    `variant` is vanilla, cfr+, linear, discounted or a `CFRVariant`.
    """
    run, given = Run(as_path("out", out)), None if rules is None else as_rules(rules)
    if preset not in (None, *PRESETS):
        raise MalformedError(f"Unknown preset {preset!r}. Choose from {', '.join(PRESETS)}.")
    iterations = None if iterations is None else whole_number("iterations", iterations, 1)
    seed = None if seed is None else whole_number("seed", seed, 0)
    update_rule = None if variant is None else as_variant(variant)
    require_callable("progress", progress)
    progress = progress or (lambda done, total: None)
    sizes = None if seats is None or str(seats).strip() == "2" else read_seats(seats)
    with workers_for(workers, scheduler, threads=True) as pool:
        if sizes or (seats is None and is_table_run(run.weights)):
            if update_rule:
                raise MalformedError("A variant is for two seats. Leave it out at a larger table.")
            target = iterations or (TRAVERSALS[preset] if preset else None)
            return _train_for_tables(
                TableRun(run.weights), given, sizes, target, seed, pool, progress
            )
        if state := run.resume(given, preset, seed, update_rule):
            _log.info(f"Resuming {run.checkpoint} at iteration {state.iterations:,}.")
        else:
            game = given or as_rules("standard")
            state = run.start(game, preset or "quick", choose_seed(seed), progress, update_rule)
        usual = PRESETS[state.preset]
        iterations = iterations or (
            usual.traversals if is_lossless(state.rules) else usual.iterations
        )
        state.commands.append(
            f"fourbet train blueprint --rules {state.rules.name} --preset {state.preset} "
            f"--variant {state.variant} --iterations {iterations} --seed {state.seed} "
            f"--workers {pool.count}"
        )
        run.train(state, iterations, pool, progress)
    return {"weights": str(run.weights), "rules": state.rules.name, **state.record()}


def _train_for_tables(
    run: TableRun,
    rules: Rules | None,
    seats: list[int] | None,
    traversals: int | None,
    seed: int | None,
    workers: Workers,
    progress: Progress,
) -> dict[str, Any]:
    if state := run.resume(rules, seats, seed):
        _log.info(f"Resuming {run.checkpoint} at traversal {state.iterations:,}.")
    else:
        assert seats is not None  # they are left out only to resume
        state = run.start(rules or as_rules("standard"), seats, choose_seed(seed), progress)
    traversals = traversals or state.target or TRAVERSALS["quick"]
    state.commands.append(
        f"fourbet train blueprint --rules {state.rules.name} --seats {write_seats(state.seats)} "
        f"--iterations {traversals} --seed {state.seed} --workers {workers.count}"
    )
    run.train(state, traversals, workers, progress)
    return {"weights": str(run.weights), "rules": state.rules.name, **state.record()}
