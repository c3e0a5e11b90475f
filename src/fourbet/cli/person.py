"""A person at the terminal, seated like any bot."""

from collections.abc import Sequence

from rich.text import Text

from fourbet.cards.evaluator import hand_name
from fourbet.cards.notation import RANKS, Cards
from fourbet.cli.coaching import OwnHand, show_hint, show_review
from fourbet.cli.output import counted, signed
from fourbet.cli.terminal import ask, faces, say
from fourbet.errors import MalformedError
from fourbet.game.actions import CALL, FOLD, RAISE, STREETS, Action, parse_action
from fourbet.game.positions import position_names
from fourbet.game.rules import Rules
from fourbet.game.view import (
    ActionTaken,
    Event,
    HandEnded,
    HandStarted,
    Showdown,
    Shown,
    StreetDealt,
    View,
)

HINT, REVIEW = ("h", "hint", "?"), ("v", "review")
COACHING_KEYS = "h gives a hint, and v reviews the last hand."


class Person:
    """Player 0. They learn only what the dealer tells their seat."""

    keeps_time = True

    def __init__(self, names: Sequence[str], rules: Rules, *, shows_stacks: bool) -> None:
        self.score = self.hands = 0
        self._names, self._rules, self._shows_stacks = names, rules, shows_stacks
        self._players: tuple[int, ...] = ()
        self._board: Cards = ()
        self._bets: list[int] = []  # by seat, on this street
        self._pot = 0
        self._positions = position_names(rules, len(names))
        self._events: list[Event] = []  # of this hand, like the decisions
        self._decisions: list[tuple[View, Action]] = []
        self.last_hand: OwnHand | None = None

    def act(self, view: View) -> Action:
        made = f" ({hand_name(view.hole + view.board, view.rules.showdown)})" if view.board else ""
        say("  You hold ", faces(view.hole), f"{made}. The pot is {view.pot}.")
        prompt = f"  {', '.join(offers_at(view).values())}, (h)int? "
        while True:
            typed = ask(prompt)
            if typed in HINT:
                show_hint(view, self._events)
            elif typed in REVIEW:
                show_review(self.last_hand)
            elif action := read_action(typed, view, COACHING_KEYS):
                self._decisions.append((view, action))
                return action

    def observe(self, event: Event) -> None:
        if isinstance(event, HandStarted):
            self._events, self._decisions = [], []
        self._events.append(event)
        match event:
            case HandStarted():
                self._start(event)
            case ActionTaken():
                self._narrate(event)
            case StreetDealt(street, board):
                self._board, self._bets = board, [0] * len(self._bets)
                say(
                    Text(f"{STREETS[street].title():6}", "bold"),
                    faces(board),
                    f"  pot {self._pot}",
                )
            case Showdown(hands):
                for shown in hands:
                    self._show(shown)
            case HandEnded(net=net):
                self._finish(net[self._players.index(0)])

    def _start(self, event: HandStarted) -> None:
        self._players, self._board = event.players, ()
        blinds = (self._rules.small_blind, self._rules.big_blind, *[0] * (len(event.players) - 2))
        self._bets = list(map(min, blinds, event.stacks))
        self._pot = sum(self._bets)
        position = f"  {self._positions[event.seat]}"
        say(Text(f"\nHand {self.hands + 1}  ", "bold"), faces(event.hole), position)
        if self._shows_stacks:
            seats = zip(event.players, event.stacks, strict=True)
            say("  Chips: ", ", ".join(f"{self._names[who]} {chips:,}" for who, chips in seats))
        for seat in (0, 1):
            say(f"  {self._does(seat, 'post')} {self._bets[seat]}.")

    def _narrate(self, event: ActionTaken) -> None:
        seat, opened = event.seat, any(self._bets)
        self._bets[seat] += event.chips
        self._pot += event.chips
        if event.action is RAISE:
            verb, amount = ("raise", " to ") if opened else ("bet", " ")
            amount += str(self._bets[seat])
        elif event.action is CALL:
            verb, amount = ("call", f" {event.chips}") if event.chips else ("check", "")
        else:
            verb, amount = "fold", ""
        is_crowded = len(self._players) > 2 and self._players[seat] != 0
        position = Text(f"  ({self._positions[seat]})" * is_crowded, "dim")
        say(f"  {self._does(seat, verb)}{amount}.", position)

    def _show(self, shown: Shown) -> None:
        if shown.hole is None:
            cards, made = (
                Text(" ".join(RANKS[rank - 2] for rank in shown.ranks)),
                str(shown.made.category),
            )
        else:
            cards, made = (
                faces(shown.hole),
                hand_name(shown.hole + self._board, self._rules.showdown),
            )
        say(f"  {self._does(shown.seat, 'show')} ", cards, f": {made}.")

    def _finish(self, chips: int) -> None:
        self.score += chips
        self.hands += 1
        self.last_hand = OwnHand(self.hands, self._decisions)
        outcome = Text("You break even.")
        if chips:
            verb, colour = ("win", "green") if chips > 0 else ("lose", "red")
            outcome = Text(f"You {verb} {abs(chips)}.", f"bold {colour}")
        say(outcome, f" Score: {signed(self.score)} after {counted(self.hands, 'hand')}.")

    def _does(self, seat: int, verb: str) -> str:
        player = self._players[seat]
        return f"{self._names[player]} {verb}{'s' if player else ''}"


def read_action(typed: str, view: View, other_keys: str = "") -> Action | None:
    """The legal action that was typed, or else None and a word of advice."""
    try:
        action = parse_action(CALL if typed == "k" else RAISE if typed == "b" else typed)
    except MalformedError:
        say(f"  Type {', '.join(offers_at(view))}, or q to quit. {other_keys}".rstrip())
        return None
    if action not in view.legal:
        say("  You cannot raise now.")
        return None
    return action


def offers_at(view: View) -> dict[Action, str]:
    """What to suggest. A free check may be folded, but that is not advertised."""
    offers = {FOLD: "(f)old", CALL: f"(c)all {view.to_call}"} if view.to_call else {CALL: "(c)heck"}
    if RAISE in view.legal:
        total = view.bets[view.seat] + view.to_raise
        offers[RAISE] = f"(r)aise to {total}" if any(view.bets) else f"(r) bet {total}"
    return offers
