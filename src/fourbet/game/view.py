"""What a player may know: the view at their turn, and the events in between."""

from typing import NamedTuple

from fourbet.cards.notation import Cards
from fourbet.cards.ranking import Made
from fourbet.game.actions import Action
from fourbet.game.rules import Rules

ENDLESS = 10**9  # the `hands` of a game whose length is not known


class View(NamedTuple):
    """The hand as the player to act sees it. Tuples are by seat, counted from the small blind."""

    rules: Rules
    seat: int
    hole: Cards
    board: Cards
    street: int  # 0 before the flop, up to 3 on the river
    history: str
    legal: tuple[Action, ...]
    offered: tuple[Action, ...]  # `legal`, and under the course's rules a raise that would fold
    to_call: int
    to_raise: int
    pot: int
    stacks: tuple[int, ...]
    bets: tuple[int, ...]  # on this street
    folded: tuple[bool, ...]


class GameStarted(NamedTuple):
    """A game begins. Players keep their numbers throughout, while their seats change each hand."""

    player: int  # the receiver's own number
    stacks: tuple[int, ...]  # by player
    hands: int  # the most that the game will last


class HandStarted(NamedTuple):
    """A hand is dealt. Each player gets its own event, with its seat and hole cards."""

    seat: int
    hole: Cards
    players: tuple[int, ...]  # by seat
    stacks: tuple[int, ...]  # by seat, before the blinds


class ActionTaken(NamedTuple):
    """A player has acted."""

    seat: int
    action: Action
    chips: int  # added to the pot
    unpaid_raise: bool = False  # a raise that could not be paid, and so was a fold


class StreetDealt(NamedTuple):
    """The flop, turn or river is dealt. `board` holds all the cards face up."""

    street: int
    board: Cards


class Shown(NamedTuple):
    """One player's hand at a showdown."""

    seat: int
    hole: Cards | None  # None where the rules hide the suits
    ranks: tuple[int, ...]  # of the hole cards, 2 to 14, the higher first
    made: Made


class Showdown(NamedTuple):
    """All who have not folded show their hands."""

    hands: tuple[Shown, ...]


class HandEnded(NamedTuple):
    """The hand is over, and the pot is paid."""

    history: str
    board: Cards  # as far as it was dealt
    net: tuple[int, ...]  # by seat


Event = GameStarted | HandStarted | ActionTaken | StreetDealt | Showdown | HandEnded
