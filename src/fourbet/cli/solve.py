"""`fourbet solve`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from fourbet.cards.notation import format_cards, parse_hole
from fourbet.cli.options import JsonOption, RulesOption, WorkersOption, read_rules
from fourbet.cli.output import counted, new_table, notices, print_json, progress_bar, results
from fourbet.errors import MalformedError
from fourbet.game.actions import ACTION_NAMES

if TYPE_CHECKING:
    from fourbet.solver.solve.nodes import SolvedNode

_Many = Annotated[tuple[str, ...], Parameter(negative=(), consume_multiple=False)]


def solve(
    first: str | None = None,
    second: str | None = None,
    /,
    *,
    board: str = "",
    pot: float | None = None,
    accuracy: float | None = None,
    lock: _Many = (),
    history: str = "",
    cards: str = "",
    hand: _Many = (),
    out: Path | None = None,
    saved: Annotated[Path | None, Parameter(name="--open")] = None,
    memory: float = 8.0,
    rules: RulesOption = "standard",
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Solve a flop, turn or river between two ranges.

    Parameters
    ----------
    first
        The range that acts first, such as "22+,A2s+,KQo:0.5".
    second
        The other range.
    board
        Three to five cards, such as Ks9d5c.
    pot
        The chips in the pot.
    accuracy
        The exploitability to reach, in percent of the pot. The default is 0.5.
    lock
        Fix some play, such as "second never raises on the turn below pair". Give any number.
    history
        Show the decision after these actions, such as cr or rc/c.
    cards
        The turn and river, for a --history that goes that far.
    hand
        Show this hand's play and values, such as AhKh. Give any number.
    out
        Save the solve in this file.
    saved
        Show a saved solve. With --lock or --accuracy, solve its spot again.
    memory
        The most gigabytes that the tables may take.
    """
    from fourbet.api import solving
    from fourbet.cards.holes import holes_without
    from fourbet.solver.solve.nodes import require_in_range
    from fourbet.solver.solve.problem import read_problem
    from fourbet.solver.solve.solution import SOLUTION, locate

    if saved and (first or board or pot is not None or rules != "standard"):
        raise MalformedError("--open takes the ranges, board, pot and rules from its file.")
    if saved:
        solution = solving.open_solution(saved)
        problem = solution.problem
    elif first is None or second is None or pot is None:
        raise MalformedError(
            "Give two ranges, a board and a pot: fourbet solve 30% 20% --board Ks9d5c2h --pot 60"
        )
    else:
        problem = read_problem(first, second, board, pot, read_rules(rules))
    _, path, dealt = locate(problem, history, cards)
    holes, position = [parse_hole(each) for each in hand], len(path) % 2
    for hole in holes:
        require_in_range(problem.ranges[position] * holes_without(dealt) > 0, hole, position, dealt)
    if out:
        SOLUTION.require_writable(out)
    if not saved or lock or accuracy is not None:
        usual = solution.summary()["accuracy"] if saved else 0.5
        with progress_bar("Solving") as progress:
            solution = solving.solve(
                problem.ranges[0],
                problem.ranges[1],
                problem.board,
                problem.pot,
                accuracy=usual if accuracy is None else accuracy,
                rules=problem.rules,
                locks=[*(each.text for each in problem.locks), *lock],
                memory=memory,
                workers="all" if workers is None else workers,
                progress=progress,
            )
    if out:
        solution.save(out)
    summary, node = solution.summary(), solution.node(history, cards)
    hands = {format_cards(hole): node.hand(hole) for hole in holes}
    _warn(summary)
    if json:
        print_json(summary | {"node": node.as_json()})
    else:
        _print_summary(summary)
        _print_node(node, hands)


def _warn(summary: dict[str, Any]) -> None:
    if summary["percent_of_pot"] > summary["accuracy"]:
        cause = (
            "The solve was interrupted"
            if summary["interrupted"]
            else "Exploitability stopped falling, for want of memory or of precision,"
        )
        notices.print(f"{cause} short of {summary['accuracy']:g}%. This is the best answer so far.")


def _print_summary(summary: dict[str, Any]) -> None:
    value, pot = summary["value"], summary["pot"]
    results.print(
        f"Of the pot of {pot:g} on {summary['board']}, first expects {value:.3f} and second "
        f"{pot - value:.3f}.\nExploitability is {summary['exploitability']:.3f}, or "
        f"{summary['percent_of_pot']:.3f}% of the pot, after "
        f"{counted(summary['iterations'], 'iteration')} in {summary['seconds']:.1f} s."
    )
    for lock in summary["locks"]:
        results.print(f"Locked: {lock}")


def _print_node(node: "SolvedNode", hands: dict[str, dict[str, Any]]) -> None:
    from fourbet.cli.range_grid import range_grid

    named = (
        {"fold": "fold", "call": "call", "raise": "raise"}
        if "fold" in node.actions
        else {"call": "check", "raise": "bet"}
    )
    verbs = {action: named[action] for action in node.actions}
    place = (
        f" after {node.history} on {node.board}, with a pot of {node.pot:g}" if node.history else ""
    )
    mix = node.as_json()["mix"]
    if None in mix.values():
        results.print(f"\nNo two hands of these ranges come here{place}.")
        return
    shares = ", ".join(f"{verb}s {mix[action]:.1%}" for action, verb in verbs.items())
    reach = node.reach[("first", "second").index(node.player)]
    grid = range_grid(node.probs, reach, [verbs.get(each, "") for each in ACTION_NAMES])
    results.print(f"\n{node.player.capitalize()} is to act{place}, and {shares}.\n")
    results.print(grid)
    if hands:
        table = new_table(
            "hand", "equity", *verbs.values(), *(f"value of\n{verb}" for verb in verbs.values())
        )
        for cards, hand in hands.items():
            shown = [(hand["equity"], ".1%")]
            shown += [
                (hand[key][action], form)
                for key, form in (("mix", ".1%"), ("values", ".2f"))
                for action in verbs
            ]
            table.add_row(
                cards, *("-" if figure is None else format(figure, form) for figure, form in shown)
            )
        results.print("", table)
