"""The hint and the review of `fourbet play`.

The coach is imported only when it is asked for, since its kernels are slow to load.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rich.text import Text

from fourbet.cli.terminal import faces, say
from fourbet.errors import FourbetError
from fourbet.game.actions import STREETS, Action
from fourbet.game.view import Event, View


class OwnHand(NamedTuple):
    number: int
    decisions: list[tuple[View, Action]]  # the person's


def show_hint(view: View, events: Sequence[Event]) -> None:
    from fourbet.room.coach import hint_at

    hint, labels = hint_at(view, events), labels_at(view)
    thought = hint["thought"]
    say("  ", Text(f"{hint['coach']} would {labels[hint['action']]}.", "bold"))
    if "mix" not in thought:
        say(f"    It puts your chance of winning at {thought['chance']:.0%}.")
        return
    show_mix(view, thought)


def show_mix(view: View, thought: Mapping[str, Any]) -> None:
    from fourbet.room.coach import sensible_actions

    labels = labels_at(view)
    for name in sensible_actions(view):
        value = thought["values"].get(name)
        gain = "" if value is None or name == "fold" else f", {value:+.2f} big blinds over folding"
        say(f"    {labels[name]:<14}{thought['mix'][name]:>4.0%} of the time{gain}")
    if "caveat" in thought:
        say(f"    {thought['caveat']}")


def show_review(hand: OwnHand | None) -> None:
    """What each of the person's decisions cost, or why that cannot be said."""
    from fourbet.coaching.pricing import verdict_on

    if hand is None:
        say("  No hand has ended yet, so there is none to review.")
        return
    if not hand.decisions:
        say(f"  You had no decision to make in hand {hand.number}.")
        return
    try:
        verdicts = [verdict_on(view, taken) for view, taken in hand.decisions]
    except FourbetError as error:
        say(f"  Hand {hand.number} cannot be reviewed. {error}")
        return
    hole = faces(hand.decisions[0][0].hole)
    say("  ", Text(f"Review of hand {hand.number}", "bold"), ", with ", hole)
    for (view, taken), verdict in zip(hand.decisions, verdicts, strict=True):
        labels = labels_at(view)
        board = Text.assemble(f"{STREETS[view.street]:<8}", faces(view.board))
        board.align("left", 24)
        say("    ", board, f"{labels[taken.name.lower()]:<14}", grade(verdict, labels))
    cost = sum(verdict["cost"] or 0 for verdict in verdicts)
    say(f"    In all, you gave up {cost:.2f} big blinds, by champion's values.")


def grade(verdict: Mapping[str, Any], labels: Mapping[str, str]) -> Text:
    from fourbet.coaching.pricing import TRIFLE

    cost = verdict["cost"]
    if cost is None:
        return Text("not judged: a short all-in", "dim")
    if round(cost, 2) == 0:
        return Text("sound", "green")
    if cost < TRIFLE:
        return Text(f"costs {cost:.2f}, within the error", "green")
    return Text(f"costs {cost:.2f}; better: {labels[verdict['best']]}", "red")


def labels_at(view: View) -> dict[str, str]:
    """What to call each action, by the names that explanations use."""
    total = view.bets[view.seat] + view.to_raise
    return {
        "fold": "fold",
        "call": f"call {view.to_call}" if view.to_call else "check",
        "raise": f"raise to {total}" if any(view.bets) else f"bet {total}",
    }
