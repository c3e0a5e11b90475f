"""`fourbet play`"""

import contextlib
import sys
from collections.abc import Sequence
from typing import Annotated

from cyclopts import Parameter

from fourbet.arena.dealer import Table, deals, derive_seed
from fourbet.arena.games import seated
from fourbet.arena.hand_log import distinct, hand_log
from fourbet.arena.match import check_table
from fourbet.bots.catalog import recipe_for
from fourbet.cli.coaching import show_review
from fourbet.cli.five_card import play_five_card
from fourbet.cli.options import (
    POSITIVE,
    Flag,
    PythonOption,
    RulesOption,
    SeedOption,
    ThinkOption,
    choose_seed,
    read_rules,
)
from fourbet.cli.output import counted, results, signed
from fourbet.cli.person import COACHING_KEYS, REVIEW, Person
from fourbet.cli.seating import (
    LogOption,
    StackOption,
    report_faults,
)
from fourbet.cli.terminal import Leaving, ask
from fourbet.errors import MalformedError
from fourbet.game.five_card import MONEY
from fourbet.game.view import ENDLESS

OPPONENT = "champion"


def play(
    *bots: Annotated[str, Parameter(name="BOT")],
    rules: RulesOption = "standard",
    hands: Annotated[int | None, Parameter(validator=POSITIVE)] = None,
    stack: StackOption = None,
    log: LogOption = None,
    think_ms: ThinkOption = None,
    python: PythonOption = None,
    seed: SeedOption = None,
    review: Flag = False,
) -> None:
    """Play against a bot in the terminal.

    Parameters
    ----------
    bots
        Your opponents: built-in names, trained files, or your own as PATH or PATH:Class.
        `five-card`, then `formula` or `minimum`, plays a beginner's game instead.
    hands
        Stop after this many. By default, play until you quit.
    review
        After each hand, show what your decisions cost.
    """
    played, seed = read_rules(rules), choose_seed(seed)
    if bots[:1] == ("five-card",):
        if len(bots) > 2 or rules != "standard" or log or python or review:
            raise MalformedError("five-card takes only one bot, --stack, --hands and --seed.")
        play_five_card(bots[1] if bots[1:] else "formula", stack or MONEY, hands, seed)
        return
    recipes = [recipe_for(bot, python, think_ms) for bot in bots or [OPPONENT]]
    names = distinct(["You", *(recipe.name for recipe in recipes)])
    check_table(recipes, played, seats=len(names))
    person = Person(names, played, shows_stacks=stack is not None)
    with contextlib.ExitStack() as closing:
        write = closing.enter_context(hand_log(log, played, names, seed))
        opponents = [
            closing.enter_context(seated(recipe, played, derive_seed("bot", seed, place)))
            for place, recipe in enumerate(recipes)
        ]
        _welcome(names, played.name, played.small_blind, played.big_blind, seed)
        table = Table(played, [person, *opponents], hands or ENDLESS, stack=stack)
        with contextlib.suppress(Leaving, KeyboardInterrupt):
            for hand in table.play(deals(derive_seed("deals", seed), len(names))):
                if write:
                    write(hand)
                if review:
                    show_review(person.last_hand)
                if not table.stacks[0]:
                    results.print("\nYou are out of chips.")
                    break
            # No later turn will come at which to ask. A script is not kept waiting for an answer.
            may_ask = len(names) == 2 and not review and _is_interactive()
            if may_ask and ask("\nv reviews that hand, and Enter leaves. ") in REVIEW:
                show_review(person.last_hand)
    for name, tally in zip(names, table.tallies(), strict=True):
        report_faults(name, tally)
    results.print(
        f"\nFinal score: {signed(person.score)} chips in {counted(person.hands, 'hand')}.",
        style="bold",
    )


def _is_interactive() -> bool:
    return sys.stdin.isatty()


def _welcome(names: Sequence[str], rules: str, small: int, big: int, seed: int) -> None:
    results.print(
        f"Limit hold'em against {', '.join(names[1:])}: {rules} rules, "
        f"blinds {small}/{big}, seed {seed}.\nType a letter and press Enter; q quits.\n"
        f"{COACHING_KEYS}"
    )
