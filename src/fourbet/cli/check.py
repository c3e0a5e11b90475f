"""`fourbet check`"""

import textwrap
from typing import Annotated

from cyclopts import Parameter

from fourbet.bots.catalog import recipe_for
from fourbet.bridges.course.checkup import Checkup, Finding, examine
from fourbet.bridges.course.submission import Submission
from fourbet.cli.options import (
    POSITIVE,
    JsonOption,
    PythonOption,
    SeedOption,
    choose_seed,
    read_rules,
)
from fourbet.cli.output import counted, print_json, progress_bar, results
from fourbet.cli.seating import TimeLimitOption, with_time_limit


def check(
    bot: str,
    /,
    *,
    rules: str | None = None,
    hands: Annotated[int, Parameter(validator=POSITIVE)] = 1_000,
    time_limit: TimeLimitOption = None,
    python: PythonOption = None,
    seed: SeedOption = None,
    json: JsonOption = False,
) -> None:
    """Tell a bot's author what is wrong with it.

    Parameters
    ----------
    bot
        A file, a folder, a zip or a built-in name.
    rules
        The rule set: standard, handout, nus or umass. By default standard, or nus for a course bot.
    hands
        Hands against the blueprint, after some drills. More of them find smaller leaks.
    """
    recipe, seed = recipe_for(bot, python), choose_seed(seed)
    rules = rules or ("nus" if isinstance(recipe.factory, Submission) else "standard")
    played = with_time_limit(read_rules(rules), time_limit)
    with progress_bar("Checking") as progress:
        found = examine(recipe, played, hands, seed, progress)
    if json:
        findings = [finding._asdict() for finding in (*found.faults, *found.leaks)]
        run = {"bot": bot, "rules": played.name, "seed": seed, "hands": found.hands}
        print_json({**run, "complete": found.is_complete, "findings": findings})
    else:
        played_for = f"{counted(found.hands, 'hand')}, {played.name} rules, seed {seed}"
        results.print(f"Checked {bot}: {played_for}.", soft_wrap=True)
        _show(found)


def _show(found: Checkup) -> None:
    results.print("\nFaults" if found.faults else "\nNo faults found.", style="bold")
    for finding in found.faults:
        _show_finding(finding)
    if not found.is_complete:
        results.print("\nThe check stopped early. Mend that, and run it again.")
    elif not found.leaks:
        results.print(
            "\nNo kind of spot loses clearly to the blueprint. More --hands may find one."
        )
    if found.leaks:
        results.print("\nWhere it loses most to the blueprint", style="bold")
    for finding in found.leaks:
        _show_finding(finding)


def _show_finding(finding: Finding) -> None:
    example = finding.example and f"Example: {finding.example}."
    details = textwrap.indent("\n".join(filter(None, (example, finding.detail))), "  ")
    results.print(f"- {finding.summary}\n{details}".rstrip(), soft_wrap=True)
