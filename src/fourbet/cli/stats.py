"""`fourbet stats`"""

import io
import re
import sys
from typing import Annotated, Any

from cyclopts import Parameter
from rich.table import Table

from fourbet.arena.statistics import student_quantile
from fourbet.cli.histories import FileArgument, read_and_report, summary, tally_to_json
from fourbet.cli.options import POSITIVE, CsvOption, JsonOption, require_one_form
from fourbet.cli.output import format_csv, new_table, notices, print_json, results
from fourbet.errors import MalformedError
from fourbet.histories.reading import Tally
from fourbet.histories.statistics import KINDS, SPLITS, TRACKED, player_statistics
from fourbet.text import printable

COLUMNS = (
    *("name", "anonymous", "hands", "net", "currency", "small_bets_per_hand", "ci95"),
    *("vpip", "preflop_raise", "aggression", *KINDS, *TRACKED),
)
_TRACKED_HEADS = ("3-bet", "steal", "fold to\nsteal", "c-bet", "fold to\nc-bet", "WTSD", "W$SD")


def stats(
    *files: FileArgument,
    min_hands: Annotated[int, Parameter(validator=POSITIVE)] = 1,
    by: Annotated[tuple[str, ...], Parameter(negative=(), consume_multiple=False)] = (),
    player: str | None = None,
    csv: CsvOption = False,
    json: JsonOption = False,
) -> None:
    """Sum up each player in hand histories.

    Parameters
    ----------
    min_hands
        Leave out players with fewer hands.
    by
        Split each player by position, by seats (the size of the table), or by position,seats.
    player
        Show only this name.
    """
    require_one_form(csv, json)
    if isinstance(sys.stdout, io.TextIOWrapper):  # names may be beyond the locale's alphabet
        sys.stdout.reconfigure(encoding="utf-8" if csv else None, errors="backslashreplace")
    tally = Tally()
    splits = list(dict.fromkeys(re.findall(r"[^\s,]+", " ".join(by).lower())))
    everyone = player_statistics(read_and_report(files, tally), splits)
    if player is not None and not (everyone := [row for row in everyone if row["name"] == player]):
        raise MalformedError(f"Nobody is called {player!r}. Leave out --player to list the names.")
    players = [_with_interval(row, splits) for row in everyone if row["hands"] >= min_hands]
    if json:
        print_json(tally_to_json(tally) | {"players": players})
    elif csv:
        rows = [{**row, "name": printable(row["name"])}.values() for row in players]
        sys.stdout.write(format_csv([(*COLUMNS, *splits), *rows]))
        notices.print(summary(tally))
    else:
        results.print(summary(tally), soft_wrap=True)
        for currency in dict.fromkeys(player["currency"] for player in players):
            _show(currency, [player for player in players if player["currency"] == currency])
        if players:
            _explain(with_positions=any(player["anonymous"] for player in players))


def _with_interval(player: dict[str, Any], splits: list[str]) -> dict[str, Any]:
    error = player["standard_error"]
    player["ci95"] = error and error * student_quantile(0.05, player["hands"] - 1)
    return {column: player[column] for column in (*COLUMNS, *splits)}


def _show(currency: str, players: list[dict[str, Any]]) -> None:
    net = printable(currency)
    table = new_table("player", "hands", net, "sb/hand", "95%", "VPIP", "PFR", "AF", "f/k/c/b/r %")
    places = 2 if any(player["net"] % 1 for player in players) else 0
    for player in players:
        table.add_row(
            _label(player),
            f"{player['hands']:,}",
            f"{player['net']:+,.{places}f}",
            f"{player['small_bets_per_hand']:+.2f}",
            _figure("±{:.2f}", player["ci95"]),
            f"{player['vpip']:.0%}",
            f"{player['preflop_raise']:.0%}",
            _figure("{:.1f}", player["aggression"]),
            " ".join(f"{100 * (player[kind] or 0):2.0f}" for kind in KINDS),
        )
    tracked = new_table("player", *_TRACKED_HEADS)
    for player in players:
        tracked.add_row(_label(player), *(_figure("{:.0%}", player[name]) for name in TRACKED))
    _print_whole(table)
    _print_whole(tracked)


def _label(player: dict[str, Any]) -> str:
    forms = zip(SPLITS, ("{}", "{} seats"), strict=True)
    splits = [form.format(player[name]) for name, form in forms if name in player]
    return ", ".join([printable(player["name"]) + "*" * player["anonymous"], *splits])


def _print_whole(table: Table) -> None:
    results.print()
    # Wide enough for every figure: a narrow terminal wraps lines, and no digit is lost.
    width = results.measure(table, options=results.options.update(max_width=200)).maximum
    table.width = width
    results.print(table, crop=False)


def _figure(form: str, value: float | None) -> str:
    return "-" if value is None else form.format(value)


def _explain(*, with_positions: bool) -> None:
    results.print(
        "\nsb: small bets. VPIP, PFR: hands entered, and raised, before the flop. AF: bets and "
        "raises a call, after it. f/k/c/b/r: fold, check, call, bet, raise. "
        "WTSD: flops that went to a showdown. W$SD: showdowns won or split."
        + " *: everyone who sat in that position."
        * with_positions,
        style="dim",
    )
