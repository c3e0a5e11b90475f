"""`fourbet advise`."""

from collections.abc import Mapping
from statistics import median
from typing import Any

from fourbet.bots.spot import view_of
from fourbet.cards.evaluator import hand_name
from fourbet.cards.notation import format_cards
from fourbet.cli.options import JsonOption, RulesOption, ThinkOption, read_rules
from fourbet.cli.output import new_table, print_json, results
from fourbet.game.actions import ACTION_NAMES
from fourbet.game.positions import position_names
from fourbet.game.view import View

_BAR = 30
_LIKELY_HANDS = 12
_COMBINATIONS = {"": 6, "s": 4, "o": 12}


def advise(
    *hole: str,
    board: str = "",
    history: str = "",
    seats: int = 2,
    rules: RulesOption = "standard",
    bot: str = "champion",
    think_ms: ThinkOption = None,
    json: JsonOption = False,
) -> None:
    """Show the agent's mix for one spot, each action's value, and the opponents' hands.

    Parameters
    ----------
    hole
        The cards of the player to act, such as AhQs.
    board
        The cards face up, in the order dealt.
    history
        The betting so far: f fold, c check or call, r bet or raise, and / between streets.
    seats
        The size of the table, from 2 to 10. The history begins with the first player to act.
    bot
        Any bot: a built-in name, trained weights, or your own.
    """
    from fourbet.bots import advice
    from fourbet.bots.catalog import recipe_for

    view = view_of(read_rules(rules), hole, board, history, seats)
    answer = advice.advise(view, recipe_for(bot, think_ms=think_ms))
    if json:
        print_json(answer.pop("mix") | answer)
        return
    _show_actions(view, answer)
    if "range" in answer:
        for position, shares in answer.get("ranges", {"opponent": answer["range"]}).items():
            _show_range(position, shares)
        results.print(f"From {answer['search']}.", style="dim")
    if "trials" in answer:
        results.print(f"From asking {bot} {answer['trials']} times.", style="dim")
    if "caveat" in answer:
        results.print(answer["caveat"])


def _show_actions(view: View, answer: Mapping[str, Any]) -> None:
    cards = format_cards(view.hole)
    if view.board:
        made = hand_name(view.hole + view.board, view.rules.showdown)
        cards += f" on {format_cards(view.board)} ({made})"
    seats = len(view.stacks)
    position = position_names(view.rules, seats)[view.seat]
    place = (
        f"in the {('small', 'big')[view.seat]} blind"
        if seats == 2
        else f"at {seats} seats, {position}"
    )
    results.print(f"{cards} {place}; the pot is {view.pot}.")
    labels = (
        "fold",
        f"call {view.to_call}" if view.to_call else "check",
        f"{'raise' if any(view.bets) else 'bet'} {view.rules.bets[view.street]}",
    )
    values, errors = answer.get("values"), answer.get("errors", {})
    table = new_table("action", *(["value, in big blinds"] if values else []), "probability")
    table.add_column()
    for label, name in zip(labels[: len(view.legal)], ACTION_NAMES, strict=False):
        error = f" ± {errors[name]:.2f}" if any(errors.values()) else ""
        prob, value = answer["mix"][name], [f"{values[name]:+.2f}{error}"] if values else []
        table.add_row(label, *value, f"{prob:.0%}", "█" * round(_BAR * prob))
    results.print(table)


def _show_range(whose: str, shares: Mapping[str, float]) -> None:
    by_combination = [share / _COMBINATIONS[hand[2:]] for hand, share in shares.items()]
    if whose != "opponent" and median(by_combination) > 0.9 * max(by_combination):
        results.print(f"{whose[0].upper()}{whose[1:]}: any hand.")
        return
    likeliest = sorted(shares, key=shares.__getitem__, reverse=True)[:_LIKELY_HANDS]
    hands = ", ".join(f"{hand} {shares[hand]:.1%}" for hand in likeliest if shares[hand] >= 5e-4)
    owner = (
        "The opponent's likeliest hands"
        if whose == "opponent"
        else f"{whose[0].upper()}{whose[1:]}, likeliest"
    )
    results.print(f"{owner}: {hands}.")
