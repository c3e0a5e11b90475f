"""`fourbet review`"""

from typing import Any

from rich.padding import Padding

from fourbet.cli.histories import FileArgument, read_and_report, summary
from fourbet.cli.options import JsonOption, WorkersOption
from fourbet.cli.output import counted, new_table, notices, print_json, progress_bar, results
from fourbet.histories.reading import Tally
from fourbet.text import printable

_LEAKS_SHOWN = 8


def review(
    *files: FileArgument,
    player: str | None = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Price your decisions in hand histories, and find your leaks.

    Parameters
    ----------
    player
        Whose decisions to review. The default is the player whose files these are.
    """
    from fourbet.api.reviews import review_counted
    from fourbet.coaching.reviewing import census_of

    tally = Tally()
    census = census_of(read_and_report(files, tally))
    player = census.choose(player)
    notices.print(summary(tally))
    with progress_bar("Reviewing") as progress:
        found = review_counted(
            files, census, player, "all" if workers is None else workers, progress
        )
    if json:
        print_json(found)
        return
    _show_cost(found)
    if found["tendencies"]:
        results.print("", *(each["text"] for each in found["tendencies"]), sep="\n")
    if found["judged"]:
        _show_leaks(found["leaks"])
    if found["dearest_hands"]:
        table = new_table("the dearest hands", "big blinds")
        for hand in found["dearest_hands"]:
            table.add_row(_hand(hand), f"{hand['cost']:.2f}")
        results.print("", table)


def _show_cost(found: dict[str, Any]) -> None:
    results.print(
        f"{printable(found['player'])}: {found['judged']:,} of "
        f"{counted(found['decisions'], 'decision')} judged, in {counted(found['hands'], 'hand')}."
    )
    for reason, count in found["unjudged"].items():
        results.print(f"  {count:,} not judged: {reason}.")
    if found["judged"]:
        interval = "" if found["ci95"] is None else f" ± {found['ci95']:,.0f}"
        cost = f"{round(found['cost_mbb_per_hand']):,}{interval}"
        results.print(f"They cost {cost} mbb per hand, beside champion's play.", style="bold")
        results.print("An mbb is a thousandth of a big blind.", style="dim")


def _show_leaks(leaks: list[dict[str, Any]]) -> None:
    if not leaks:
        results.print("\nNo habit stands out from the noise.")
    for rank, leak in enumerate(leaks[:_LEAKS_SHOWN], start=1):
        results.print(f"\nLeak {rank}: {leak['cost_mbb_per_hand']:,.1f} mbb per hand", style="bold")
        results.print(Padding.indent(leak["text"], 2))
        for hand in leak["examples"]:
            results.print(Padding.indent(_hand(hand), 4), style="dim")
        results.print(f"  fourbet drill --leak {leak['drill']}", soft_wrap=True)
    if more := len(leaks[_LEAKS_SHOWN:]):
        results.print(f"\n--json lists {counted(more, 'smaller leak')} too.")


def _hand(hand: dict[str, Any]) -> str:
    board = f" on {hand['board']}" if hand["board"] else ""
    name = printable(f"#{hand['hand'] or hand['number']}")
    return f"{name} {hand['hole']}{board}, {hand['position']} of {hand['seats']}, {hand['history']}"
