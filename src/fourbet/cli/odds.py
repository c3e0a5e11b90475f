"""`fourbet odds`"""

import dataclasses
from typing import Any

from rich.table import Table

from fourbet.cli.options import (
    Flag,
    JsonOption,
    RulesOption,
    SeedOption,
    WorkersOption,
    choose_seed,
    read_rules,
)
from fourbet.cli.output import new_table, print_json, progress_bar, results
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules

_Json = dict[str, Any]

_BREAKDOWN_COLUMNS = (
    *("made", "beats\nlower", "wins\nwithin", "ties", "loses\nwithin", "loses to\nhigher"),
    *("of all\nwins", "of all\nlosses"),
)


def odds(
    *hands: str,
    board: str = "",
    dead: str = "",
    players: int | None = None,
    breakdown: Flag = False,
    strength: Flag = False,
    rank: Flag = False,
    error: float | None = None,
    rules: RulesOption = "standard",
    seed: SeedOption = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Work out the chances of hands and ranges.

    Parameters
    ----------
    hands
        One for each player: a hand (AhQs), a range ("TT+,AQs+,KQs:0.5" or 15%), or random.
    board
        The cards face up, such as Kc7d2h.
    dead
        Cards that are out of the deck.
    players
        The size of the table, up to 10. Random hands fill the other seats.
    breakdown
        Show how each final hand category fares.
    strength
        Show the first hand's strength and potential against one range.
    rank
        Rank all 169 starting hands for a table of --players.
    error
        When sampling, the half-width of the 95% interval to reach, such as 0.001.
    """
    from fourbet.odds import calculate, rank_starting_hands

    if rank and (hands or board or dead or breakdown or strength):
        raise MalformedError("--rank takes no hands or cards. Give it only --players.")
    if not hands and not rank:
        raise MalformedError("Name a hand or a range, as in: fourbet odds AhQs 'TT+,AK'")
    chosen, seed = read_rules(rules), choose_seed(seed)
    outlook = {"strength": _strength(hands, board, dead, players, chosen)} if strength else {}
    with progress_bar("Dealing") as progress:
        how: _Json = {"rules": chosen, "error": error, "seed": seed, "workers": workers}
        if rank:
            ranked = rank_starting_hands(
                2 if players is None else players, progress=progress, **how
            )
            found: _Json = {"exact": False, "hands": [hand._asdict() for hand in ranked]}
        else:
            how |= {"board": board, "dead": dead, "players": players, "breakdown": breakdown}
            found = dataclasses.asdict(calculate(*hands, progress=progress, **how))
    report = found | outlook | {"seed": seed}
    (print_json if json else _print_ranking if rank else _print_odds)(report)


def _strength(
    hands: tuple[str, ...], board: str, dead: str, players: int | None, rules: Rules
) -> _Json:
    from fourbet.odds import hand_strength

    if max(len(hands), players or 0) > 2:
        raise MalformedError("--strength sets one hand against one range. Seat two players.")
    hole, against, *_ = (*hands, "random")
    outlooks = {
        cards: hand_strength(hole, board, against, dead=dead, cards_ahead=cards, rules=rules)
        for cards in (1, 2)
    }
    return {
        "now": outlooks[1].strength,
        "potential": [
            {"cards_ahead": cards, "positive": outlook.positive, "negative": outlook.negative}
            for cards, outlook in outlooks.items()
        ],
    }


def _print_odds(report: _Json) -> None:
    table = new_table("hand", "combinations", "equity", "win", "tie")
    for player in report["players"]:
        shares = (f"{player[column]:.2%}" for column in ("equity", "win", "tie"))
        table.add_row(player["name"], f"{player['combinations']:,}", *shares)
    results.print(table)
    if report["exact"]:
        results.print("Exact: every deal was counted.")
    else:
        error = max(player["ci95"] for player in report["players"])
        results.print(
            f"Sampled {report['samples']:,} deals with seed {report['seed']}: "
            f"each equity is within {error:.3%}, at 95%."
        )
    if "strength" in report:
        _print_strength(report["strength"])
    # Players of one name hold one range, and would repeat its table.
    for name, player in {player["name"]: player for player in report["players"]}.items():
        if player["breakdown"]:
            results.print("", _breakdown_table(name, player["breakdown"]))


def _print_strength(strength: _Json) -> None:
    table = new_table("cards ahead", "positive potential", "negative potential")
    for row in strength["potential"]:
        table.add_row(str(row["cards_ahead"]), f"{row['positive']:.2%}", f"{row['negative']:.2%}")
    results.print(f"\nHand strength: {strength['now']:.2%}", table)


def _breakdown_table(name: str, rows: list[_Json]) -> Table:
    table = new_table(f"{name}, in %", *_BREAKDOWN_COLUMNS)
    figures = [list(row.values())[1:] for row in rows]
    for row, shares in zip(rows, figures, strict=True):
        table.add_row(row["category"], *(f"{100 * share:.2f}" for share in shares))
    table.add_row("all", *(f"{100 * sum(column):.2f}" for column in zip(*figures, strict=True)))
    return table


def _print_ranking(report: _Json) -> None:
    table = new_table("hand", "rank", "equity", "top")
    for place, hand in enumerate(report["hands"], start=1):
        table.add_row(hand["name"], str(place), f"{hand['equity']:.2%}", f"{hand['top']:.1%}")
    error = max(hand["ci95"] for hand in report["hands"])
    results.print(table)
    results.print(f"Sampled with seed {report['seed']}: each equity is within {error:.2%}, at 95%.")
