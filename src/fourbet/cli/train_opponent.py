"""`fourbet train opponent`"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from fourbet.cli.histories import (
    FileArgument,
    read_and_report,
    require_not_read,
    summary,
    tally_to_json,
)
from fourbet.cli.options import JsonOption, SeedOption, choose_seed
from fourbet.cli.output import counted, new_table, print_json, progress_bar, results
from fourbet.game.actions import ACTION_NAMES
from fourbet.histories.irc import CREDIT
from fourbet.histories.reading import Tally
from fourbet.opponents.net import OPPONENT_NET
from fourbet.text import printable
from fourbet.training.opponent.run import measure, train

_MODELS = {"net": "opponent net", "classic": "classic 8-3-3"}


def train_opponent(
    *files: FileArgument,
    out: Path = Path("opponent.safetensors"),
    also_test: Annotated[Sequence[Path], Parameter(negative=())] = (),
    seed: SeedOption = None,
    json: JsonOption = False,
) -> None:
    """Fit the opponent net to the first 80% of some hands, and measure it on the rest.

    Parameters
    ----------
    out
        Where to write the net.
    also_test
        Other hands to measure it on. It does not learn from them.
    """
    require_not_read(out, [*files, *also_test])
    seed, tally = choose_seed(seed), Tally()
    OPPONENT_NET.require_writable(out)
    others = list(read_and_report(also_test, Tally())) if also_test else []
    hands = list(read_and_report(files, tally))
    with progress_bar("Training") as progress:
        trained = train(hands, seed, progress)
    known = {hand.identity for hand in hands} if others else set()
    fresh = [hand for hand in others if hand.identity not in known]
    report = {"seed": seed, **trained.report, "also": measure(trained, fresh)}
    names = " ".join(file.name for file in files)
    notes = {"command": f"fourbet train opponent {names} --seed {seed}", **report}
    if any(hand.origin.site == "IRC" for hand in hands):
        notes["credit"] = CREDIT
    trained.net.save(out, notes)
    if json:
        print_json(tally_to_json(tally) | report | {"out": str(out)})
    else:
        results.print(summary(tally), soft_wrap=True)
        _show(report)
        results.print(f"\nWrote {out}.", soft_wrap=True)


def _show(report: Mapping[str, Any]) -> None:
    test = report["test"]
    learned = f"Learned from the first {report['trained_on']:,}, with seed {report['seed']}."
    _show_scores(f"{learned} On the last {test['hands']:,}:", test)
    for currency, scores in report["also"].items():
        _show_scores(
            f"On {counted(scores['hands'], 'other hand')} for {printable(currency)}:", scores
        )
    confusion = new_table("after the flop", *(f"said {action}" for action in ACTION_NAMES))
    for action, row in zip(ACTION_NAMES, test["net"]["postflop"]["confusion"], strict=True):
        confusion.add_row(f"did {action}", *(f"{count:,}" for count in row))
    results.print()
    results.print(confusion)
    for model, label in _MODELS.items():
        inputs = new_table(f"inputs of the {label}", "log-loss added by shuffling")
        for name, rise in report["importance"][model].items():
            inputs.add_row(name, f"{rise:.3f}")
        results.print()
        results.print(inputs)


def _show_scores(title: str, scores: Mapping[str, Any]) -> None:
    table = new_table("model", "pre-flop accuracy", "log-loss", "post-flop accuracy", "log-loss")
    for model, label in _MODELS.items():
        cells = []
        for phase in scores[model].values():
            figures = (phase["accuracy"], phase["log_loss"])
            cells += "{:.1%} {:.3f}".format(*figures).split() if phase["decisions"] else ["-", "-"]
        table.add_row(label, *cells)
    results.print(f"\n{title}\n")
    results.print(table)
