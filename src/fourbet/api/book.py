"""`fourbet.train_book`"""

from typing import Any

from fourbet.arguments import PathLike, as_path, choose_seed, require_callable, whole_number
from fourbet.cards.isomorphism import canonical_boards
from fourbet.errors import MalformedError
from fourbet.game.gamedef import RulesLike, as_rules
from fourbet.training.book.presets import PRESETS
from fourbet.training.book.run import BookRun, resumed_run
from fourbet.workers import Progress
from fourbet.workers.choosing import WorkersLike, workers_for


def train_book(
    out: PathLike = "book",
    rules: RulesLike | None = None,
    *,
    preset: str | None = None,
    flops: int | None = None,
    seed: int | None = None,
    workers: WorkersLike = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Train a flop book in the folder `out`, as `fourbet train book` does. Call it again to resume.

    A setting that is left out is that of the run being resumed, or else the `standard` rules, the
    `quick` preset, all the flops and a new seed. The result is the command's JSON, whose `book`
    is the path of a BOT.
    """
    folder, given = as_path("out", out), None if rules is None else as_rules(rules)
    if preset not in (None, *PRESETS):
        raise MalformedError(f"Unknown preset {preset!r}. Choose from {', '.join(PRESETS)}.")
    count = len(canonical_boards(3)) if flops is None else whole_number("flops", flops, 0)
    seed = None if seed is None else whole_number("seed", seed, 0)
    require_callable("progress", progress)
    run = resumed_run(folder, given, preset, seed) or BookRun(
        folder, given or as_rules("standard"), preset or "quick", choose_seed(seed)
    )
    with workers_for(workers, scheduler) as pool:
        book = run.train(count, pool, progress or (lambda done, total: None))
    records = [book.preflop.record, *(part.record for part in book.parts)]
    return {
        "book": str(folder),
        "rules": run.rules.name,
        "preset": run.preset,
        "seed": run.seed,
        "flops": len(book.flops),
        "core_seconds": sum(record["core_seconds"] for record in records),
    }
