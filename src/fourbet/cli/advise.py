"""`fourbet advise`."""

from collections.abc import Mapping
from typing import Any

from fourbet.bots.mixing import NAMES
from fourbet.bots.spot import view_of
from fourbet.cards.evaluator import hand_name
from fourbet.cards.notation import format_cards
from fourbet.cli.options import JsonOption, RulesOption, ThinkOption, read_rules
from fourbet.cli.output import new_table, print_json, results
from fourbet.game.view import View

_BAR = 30
_LIKELY_HANDS = 12


def advise(
    *hole: str,
    board: str = "",
    history: str = "",
    rules: RulesOption = "standard",
    bot: str = "champion",
    think_ms: ThinkOption = None,
    json: JsonOption = False,
) -> None:
    """Show the agent's mix for one heads-up spot, each action's worth, and the opponent's hands.

    Parameters
    ----------
    hole
        The cards of the player to act, such as AhQs.
    board
        The cards face up, in the order dealt.
    history
        The betting so far: f fold, c check or call, r bet or raise, and / between streets.
    bot
        A built-in name, trained weights, or your own bot with a strategy() method.
    """
    from fourbet.bots import advice
    from fourbet.bots.catalog import recipe_for

    view = view_of(read_rules(rules), hole, board, history)
    answer = advice.advise(view, recipe_for(bot, think_ms=think_ms))
    if json:
        print_json(answer.pop("mix") | answer)
        return
    _show_actions(view, answer)
    if "range" in answer:
        _show_range(answer["range"])
        results.print(f"From {answer['search']}.", style="dim")
    if answer.get("rare_line"):
        results.print(
            "The agent almost never plays as the opponent has, so that range and the values are "
            "guesses."
        )


def _show_actions(view: View, answer: Mapping[str, Any]) -> None:
    cards = format_cards(view.hole)
    if view.board:
        made = hand_name(view.hole + view.board, view.rules.showdown)
        cards += f" on {format_cards(view.board)} ({made})"
    results.print(f"{cards} in the {('small', 'big')[view.seat]} blind; the pot is {view.pot}.")
    labels = (
        "fold",
        f"call {view.to_call}" if view.to_call else "check",
        f"{'raise' if any(view.bets) else 'bet'} {view.rules.bets[view.street]}",
    )
    values = answer.get("values")
    table = new_table("action", *(["worth, in big blinds"] if values else []), "chance")
    table.add_column()
    for label, name in zip(labels[: len(view.legal)], NAMES, strict=False):
        chance, worth = answer["mix"][name], [f"{values[name]:+.2f}"] if values else []
        table.add_row(label, *worth, f"{chance:.0%}", "█" * round(_BAR * chance))
    results.print(table)


def _show_range(shares: Mapping[str, float]) -> None:
    likeliest = sorted(shares, key=shares.__getitem__, reverse=True)[:_LIKELY_HANDS]
    hands = ", ".join(f"{hand} {shares[hand]:.1%}" for hand in likeliest if shares[hand] >= 5e-4)
    results.print(f"The opponent's likeliest hands: {hands}.")
