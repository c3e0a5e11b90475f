"""`fourbet check`"""

import shlex
from typing import Annotated

from cyclopts import Parameter

from fourbet.arena.match import check_bot
from fourbet.bots.catalog import recipe_for
from fourbet.bots.hosting.faults import LoadError
from fourbet.bridges.course.checkup import CHECK_HANDS, examine, failed_checkup
from fourbet.bridges.course.feedback import word_checkup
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
from fourbet.errors import MalformedError


def check(
    bot: str,
    /,
    *,
    rules: str | None = None,
    hands: Annotated[int, Parameter(validator=POSITIVE)] = CHECK_HANDS,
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
    is_course_bot = isinstance(recipe.factory, Submission)
    rules = rules or ("nus" if is_course_bot else "standard")
    played = with_time_limit(read_rules(rules), time_limit)
    entry, option = None, ""
    try:
        entry = check_bot(recipe, played)
        with progress_bar("Checking") as progress:
            found = examine(recipe, played, hands, seed, progress)
    except MalformedError as error:
        if not (is_course_bot and isinstance(failure := error.__cause__, LoadError)):
            raise
        entry, option, found = failure.entry, failure.option, failed_checkup(failure)
    if json:
        findings = [finding._asdict() for finding in (*found.faults, *found.leaks)]
        run = {"bot": bot, "rules": played.name, "seed": seed, "hands": found.hands}
        loaded = {"entry": entry and entry.name, "python_version": entry and entry.version}
        print_json({**run, **loaded, "complete": found.is_complete, "findings": findings})
        return
    played_for = f"{counted(found.hands, 'hand')}, {played.name} rules, seed {seed}"
    results.print(f"Checked {bot}: {played_for}.", soft_wrap=True)
    if entry:
        results.print(f"The bot is {entry}.", soft_wrap=True)
    for text, is_heading in word_checkup(found):
        results.print(text, style="bold" if is_heading else None, soft_wrap=True)
    if found.is_complete:
        command = shlex.join(["fourbet", "exploit", bot, "--rules", rules])
        results.print(f"\nTo see how much can be won from it, run: {command}", soft_wrap=True)
    if option:
        results.print(option, soft_wrap=True)
