"""`fourbet tune`."""

import math
import os
import shlex
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from fourbet.bots.catalog import BUILT_IN, recipe_for, split_class
from fourbet.bots.parameters import TUNED
from fourbet.cli.options import (
    POSITIVE,
    JsonOption,
    PythonOption,
    RulesOption,
    SchedulerOption,
    SeedOption,
    WorkersOption,
    choose_seed,
    read_rules,
)
from fourbet.cli.output import (
    new_table,
    notices,
    plus_minus,
    print_json,
    progress_bar,
    results,
    signed,
)
from fourbet.errors import MalformedError
from fourbet.report.figures import check_plot
from fourbet.report.tuning import plot_tuning
from fourbet.training.tuning.run import TuningConfig, TuningRun, read_earlier
from fourbet.training.tuning.verdict import Verdict
from fourbet.workers import open_workers

_VERDICT_ROUNDS = 2
_ADVICE = {
    "better": "That is more than luck.",
    "undecided": "That may be luck, so nothing is proved. Go on with more --rounds, or measure "
    "more closely with more --verdict-hands.",
    "worse": "Keep the starting values, and tune with more --hands a round.",
}


def tune(
    bot: str,
    /,
    *,
    method: str = "q",
    rules: RulesOption = "standard",
    rounds: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 20,
    hands: Annotated[int, Parameter(validator=POSITIVE)] = 10_000,
    verdict_hands: Annotated[int | None, Parameter(validator=POSITIVE)] = None,
    against: Annotated[tuple[str, ...], Parameter(negative=())] = (),
    seats: int | None = None,
    start: Path | None = None,
    out: Path | None = None,
    plot: Path | None = None,
    python: PythonOption = None,
    seed: SeedOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Learn a bot's parameters by self-play.

    Parameters
    ----------
    bot
        A bot that declares PARAMETERS, or a tuned file to go on from.
    method
        How to search: q (the handout's pool), vote, perturb or cma.
    rounds
        Rounds in all. The same command with more of them resumes the run.
    hands
        Hands a round.
    verdict_hands
        Fresh hands in which the result meets the starting values. By default, two rounds' worth.
    against
        Another bot for the configurations to meet. May be repeated.
    seats
        The largest table for vote, perturb and cma. By default, the rules' largest.
    start
        An earlier result to start from, in place of the declared defaults.
    out
        The tuned file, which is a BOT. By default, NAME-tuned.json.
    plot
        Draw the learning curve, and vote's histograms, in this .png, .svg or .pdf file.
    """
    out = out or Path(f"{split_class(bot)[0].resolve().stem}-tuned.json")
    if out.suffix.lower() != ".json":
        raise MalformedError(f"A tuned file is JSON. Give an --out that ends in .json, not {out}.")
    if plot:
        check_plot(plot)
    if seed is None and out.exists():
        seed = TUNED.load_json(out).get("seed")
    recipe = recipe_for(bot, python)
    earlier = read_earlier(start) if start else {}
    plan = TuningConfig(
        recipe,
        _source(bot, out),
        read_rules(rules),
        method,
        hands,
        choose_seed(seed),
        (earlier or recipe.options).get("parameters"),
        [recipe_for(other, python) for other in against],
        seats,
        earlier,
    )
    words = ["fourbet", "tune", bot, "--method", method, "--rules", rules, "--rounds", rounds]
    words += ["--hands", hands, "--seed", plan.seed, *(["--start", start] if start else [])]
    words += [word for other in against for word in ("--against", other)]
    words += ["--seats", seats] if seats else []
    words += ["--verdict-hands", verdict_hands] if verdict_hands else []
    run = TuningRun(plan, out, shlex.join(map(str, words)))
    with open_workers(workers, scheduler) as pool, progress_bar("Tuning") as progress:
        for point in run.play(rounds, pool, progress):
            gain = _gain(point.mbb_per_hand, point.ci95)
            notices.print(f"Round {point.round}: the best wins {gain} from the starting values.")
        verdict = run.conclude(verdict_hands or _VERDICT_ROUNDS * hands, pool)
    if plot:
        plot_tuning(run, plot)
    warnings = run.method.warnings(run.state) if run.curve else []
    for warning in warnings:
        notices.print(warning)
    if json:
        found = {"parameters": run.parameters, "curve": [point._asdict() for point in run.curve]}
        judged = {"warnings": warnings, "verdict": verdict._asdict()}
        print_json({"file": str(out), "seed": plan.seed, **found, **judged})
    else:
        _show(run, verdict)
        trial = shlex.join(["fourbet", "match", str(out), bot, "--rules", rules])
        results.print(f"Try it: {trial}\n\n{_worded(verdict)}", soft_wrap=True)


def _gain(mbb_per_hand: float, ci95: float | None) -> str:
    return f"{signed(mbb_per_hand)} {plus_minus(math.inf if ci95 is None else ci95)} mbb per hand"


def _worded(verdict: Verdict) -> str:
    if verdict.outcome == "unchanged":
        return "Verdict: unchanged. The run ended at the values that it started from."
    return (
        f"Verdict: {verdict.outcome}. In {verdict.hands:,} fresh hands, the result won "
        f"{_gain(verdict.mbb_per_hand, verdict.ci95)} from the starting values. "
        f"{_ADVICE[verdict.outcome]}"
    )


def _source(bot: str, out: Path) -> str:
    """The bot as the tuned file names it, so that the two can move together."""
    if bot.lower().endswith(".json"):
        earlier = Path(bot).expanduser()
        bot = TUNED.load_json(earlier)["bot"]
        bot = bot if bot in BUILT_IN else str(earlier.resolve().parent / bot)
    if bot in BUILT_IN:
        return bot
    path, class_name = split_class(bot)
    source = Path(os.path.relpath(path.resolve(), out.resolve().parent)).as_posix()
    source = f"./{source}" if source in BUILT_IN else source
    return f"{source}:{class_name}" if class_name else source


def _show(run: TuningRun, verdict: Verdict) -> None:
    result = "learned" if verdict.outcome == "better" else "ended at"
    table = new_table("parameter", "start", result, "range")
    task = run.method.task
    for name, parameter in task.space.items():
        start, learned = f"{task.start[name]:.3g}", f"{run.parameters[name]:.3g}"
        table.add_row(name, start, learned, f"{parameter.low:g} to {parameter.high:g}")
    results.print(table)
    written = f"Wrote {run.path}, which plays as a BOT, and the curve {run.curve_path}."
    results.print(f"\n{written}", soft_wrap=True)
