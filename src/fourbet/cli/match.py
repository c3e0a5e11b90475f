"""`fourbet match`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from fourbet.arena.hand_log import distinct, hand_log
from fourbet.arena.match import play_match
from fourbet.arena.results import BotResult, MatchResult, Side
from fourbet.bots.catalog import recipe_for
from fourbet.cli.options import (
    POSITIVE,
    AnyRulesOption,
    Flag,
    JsonOption,
    PythonOption,
    SchedulerOption,
    SeedOption,
    ThinkOption,
    WorkersOption,
    choose_seed,
)
from fourbet.cli.output import (
    counted,
    new_table,
    plus_minus,
    print_json,
    progress_bar,
    results,
    signed,
)
from fourbet.cli.seating import (
    GameHandsOption,
    LogOption,
    RawOption,
    StackOption,
    TimeLimitOption,
    report_faults,
    with_time_limit,
)
from fourbet.game.actions import Action
from fourbet.game.gamedef import as_rules
from fourbet.report.figures import check_plot
from fourbet.report.winnings import plot_winnings
from fourbet.workers import open_workers

HANDS = 2_000
HANDS_UNTIL_DECIDED = 1_000_000
_METHODS = {
    "raw": "independent deals",
    "duplicate": "duplicate deals",
    "aivat": "duplicates and AIVAT",
    "rollouts": "duplicates with the cards' luck taken out",
}


def match(
    *bots: Annotated[str, Parameter(name="BOT")],
    rules: AnyRulesOption = "standard",
    hands: Annotated[int | None, Parameter(validator=POSITIVE)] = None,
    game_hands: GameHandsOption = None,
    stack: StackOption = None,
    raw: RawOption = False,
    until_decided: Flag = False,
    time_limit: TimeLimitOption = None,
    plot: Path | None = None,
    log: LogOption = None,
    think_ms: ThinkOption = None,
    python: PythonOption = None,
    seed: SeedOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Play bots against each other, and say who won by how much.

    Parameters
    ----------
    bots
        Built-in names, trained files, or your own as PATH or PATH:Class. A lone bot meets
        blueprint; with none, blueprint meets equity.
    hands
        Hands in all. By default 2,000, or at most 1,000,000 with --until-decided.
    until_decided
        Stop as soon as the first bot is known to win or to lose.
    plot
        Draw the winnings over time in this .png, .svg or .pdf file.
    """
    played = with_time_limit(as_rules(rules), time_limit)
    usual = ("blueprint", "equity" if played.is_holdem else "random")
    named = bots if len(bots) > 1 else (*bots, "blueprint") if bots else usual
    recipes = [recipe_for(bot, python, think_ms) for bot in named]
    names, seed = distinct(named), choose_seed(seed)
    if plot:
        check_plot(plot)
    with (
        hand_log(log, played, names, seed) as write,
        open_workers(workers, scheduler) as pool,
        progress_bar("Playing") as progress,
    ):
        result = play_match(
            recipes,
            played,
            hands=hands or (HANDS_UNTIL_DECIDED if until_decided else HANDS),
            seed=seed,
            game_hands=game_hands,
            stack=stack,
            raw=raw,
            until_decided=until_decided,
            workers=pool,
            progress=progress,
            log=write,
        )
    for name, bot in zip(names, result.bots, strict=True):
        report_faults(name, bot.tally)
    if json:
        print_json(result.to_json())
    else:
        _show(result, names, with_chips=stack is not None)
    if plot:
        plot_winnings(result, names, plot)


def _show(result: MatchResult, names: list[str], *, with_chips: bool) -> None:
    results.print(
        f"{counted(result.hands, 'hand')} in {counted(result.games, 'game')}: "
        f"{result.rules.name} rules, {_METHODS[result.method]}, seed {result.seed}.\n",
        soft_wrap=True,
    )
    with_faults = any(bot.tally.faults for bot in result.bots)
    table = new_table("bot", "mbb/hand", "95%", *["chips"] * with_chips, "fold", "call", "raise")
    for column in ("mean ms", "p99 ms", *["faults"] * with_faults):
        table.add_column(column, justify="right")
    for name, bot in zip(names, result.bots, strict=True):
        tally = bot.tally
        table.add_row(
            name,
            signed(bot.mbb_per_hand),
            plus_minus(bot.ci95),
            *[signed(bot.chips)] * with_chips,
            *(f"{tally.share(action):.0%}" for action in Action),
            f"{tally.mean_ms:,.2f}",
            f"{tally.quantile_ms(0.99):,.2f}",
            *[f"{tally.timeouts + tally.errors:,}"] * with_faults,
        )
    results.print(table)
    ranked: list[tuple[str, BotResult | Side]] = list(zip(names, result.bots, strict=True))
    if 1 < len(result.sides) < len(result.bots):
        ranked = [(side.name, side) for side in result.sides]
        _show_sides(result.sides)
    results.print(f"\n{_verdict(ranked)}", style="bold", soft_wrap=True)
    results.print("An mbb is a thousandth of a big blind.", style="dim")


def _show_sides(sides: list[Side]) -> None:
    table = new_table("over all its seats", "seats", "mbb/hand", "95%")
    for side in sides:
        seats = str(len(side.players))
        table.add_row(side.name, seats, signed(side.mbb_per_hand), plus_minus(side.ci95))
    results.print()
    results.print(table)


def _verdict(entries: list[tuple[str, BotResult | Side]]) -> str:
    (name, best), *rest = sorted(entries, key=lambda entry: -entry[1].mbb_per_hand)
    margin = f"{best.mbb_per_hand:,.0f} {plus_minus(best.ci95)} mbb per hand"
    if not best.mbb_per_hand:
        return "Too close to call: the bots are level."
    if abs(best.mbb_per_hand) <= best.ci95:
        return f"Too close to call: {name} is ahead by {margin}. Play more --hands."
    other, second = rest[0]
    if len(rest) == 1:
        return f"{name} beat {other} by {margin}."
    if best.mbb_per_hand - second.mbb_per_hand <= best.ci95 + second.ci95:
        return f"{name} won {margin}, but first place is too close to call with {other}."
    return f"{name} won most: {margin}."
