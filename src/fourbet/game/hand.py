"""One hand of limit hold'em: the betting, with cards."""

import random
from collections.abc import Sequence, Sized

from fourbet.cards.notation import (
    Cards,
    CardsLike,
    format_cards,
    parse_cards,
    parse_hole,
    require_distinct,
)
from fourbet.errors import IllegalActionError, MalformedError
from fourbet.game.actions import Action
from fourbet.game.betting import DEEP_STACK, Betting
from fourbet.game.pots import settle
from fourbet.game.rules import Rules
from fourbet.game.showdown import best_hand, score_hand
from fourbet.game.view import ActionTaken, Event, HandEnded, Showdown, Shown, StreetDealt, View

BOARD_SIZES = (0, 3, 4, 5)


class Hand:
    """A hand in play. Seats count from the small blind, heads-up too.

    Cards that `holes` and `board` leave out are dealt from `seed`. Stacks are deep unless given.
    `blinds` and `dead` give each seat's live and dead post, for hands without the usual two.
    """

    def __init__(
        self,
        rules: Rules,
        stacks: Sequence[int] | None = None,
        holes: Sequence[CardsLike | None] | None = None,
        board: CardsLike = (),
        *,
        seed: int | None = None,
        blinds: Sequence[int] | None = None,
        dead: Sequence[int] | None = None,
    ) -> None:
        if isinstance(holes, str) or not isinstance(holes, Sized | None):
            raise MalformedError(f"Give holes as a list such as ['AhQs', '7h9h'], not {holes!r}.")
        if stacks is None:
            stacks = [DEEP_STACK] * (2 if holes is None else len(holes))
        betting = Betting(rules, stacks, blinds, dead)
        self._begin(betting, *_complete_deal(rules, holes, board, len(stacks), seed))

    def _begin(self, betting: Betting, holes: Sequence[Cards], board: Cards) -> None:
        self.rules = betting.rules
        self.holes = tuple(holes)
        self._betting = betting
        self._runout = board

    def __repr__(self) -> str:
        holes = " ".join(map(format_cards, self.holes))
        board = f" on {format_cards(self.board)}" if self.board else ""
        state = f"net {self.net}" if self.is_over else f"pot {self.pot}, seat {self.seat} to act"
        return f"<Hand {holes}{board}, history {self.history!r}, {state}>"

    def copy(self) -> "Hand":
        """An independent hand in the same state, with the same cards to come."""
        return dealt_hand(self._betting.copy(), self.holes, self._runout)

    __copy__ = copy

    @property
    def is_over(self) -> bool:
        """Whether the betting has ended, by a fold or at a showdown."""
        return self._betting.seat is None

    @property
    def seat(self) -> int | None:
        """The seat to act, or None once the hand is over."""
        return self._betting.seat

    @property
    def street(self) -> int:
        """The latest betting round: 0 before the flop, up to 3 on the river."""
        return self._betting.street

    @property
    def history(self) -> str:
        """The betting so far, such as `rc/cr`, with `/` between streets."""
        return self._betting.history

    @property
    def pot(self) -> int:
        """All the chips put in, those of this street included."""
        return self._betting.pot

    @property
    def stacks(self) -> tuple[int, ...]:
        """Each seat's chips behind. Once the hand is over, the pot has been paid into them."""
        betting = self._betting
        if not self.is_over:
            return tuple(betting.stacks)
        parts = zip(betting.stacks, betting.spent, betting.dead, self.net, strict=True)
        return tuple(map(sum, parts))

    @property
    def board(self) -> Cards:
        """The cards face up so far."""
        if self._is_shown_down:
            return self._runout
        return self._runout[: self.rules.board_sizes[self._betting.street]]

    @property
    def net(self) -> list[int]:
        """Chips won by seat, once the hand is over."""
        if not self.is_over:
            raise IllegalActionError(f"The hand is not over: seat {self.seat} is to act.")
        live = self._live_seats()
        if len(live) == 1:
            return settle(self._betting, {live[0]: 0})
        ranking = self.rules.showdown
        scores = {seat: score_hand(self.holes[seat], self._runout, ranking) for seat in live}
        return settle(self._betting, scores)

    def legal_actions(self) -> tuple[Action, ...]:
        """The actions that `act` accepts now."""
        return self._betting.legal_actions()

    def act(self, action: Action | str) -> Action:
        """Play an Action or its letter, and return it as it took effect."""
        return self._betting.act(action)

    def undo(self) -> Action:
        """Take back the last action, and return it. The cards to come stay the same."""
        return self._betting.undo()

    def view(self) -> View:
        """What the player to act may see."""
        betting = self._betting
        seat = betting.seat
        if seat is None:
            raise IllegalActionError("Nobody is to act: the hand is over.")
        offered = betting.legal_actions()
        return View(
            self.rules,
            seat,
            self.holes[seat],
            self._runout[: self.rules.board_sizes[betting.street]],
            betting.street,
            betting.history,
            offered[:2] if betting.raise_would_fold else offered,
            offered,
            betting.to_call,
            min(betting.to_raise, betting.stacks[seat]),
            betting.pot,
            tuple(betting.stacks),
            tuple(betting.bets),
            tuple(betting.folded),
        )

    def shown(self) -> tuple[Shown, ...]:
        """What the showdown revealed to everyone: nothing, if there has been none."""
        return tuple(map(self._show, self._live_seats())) if self._is_shown_down else ()

    @property
    def _is_shown_down(self) -> bool:
        return self._betting.seat is None and self._betting.live > 1

    def _live_seats(self) -> list[int]:
        return [seat for seat, folded in enumerate(self._betting.folded) if not folded]

    def _show(self, seat: int) -> Shown:
        hole = self.holes[seat]
        return Shown(
            seat,
            None if self.rules.showdown_hides_suits else hole,
            tuple([card.rank for card in sorted(hole, reverse=True)]),
            best_hand(hole + self._runout, self.rules.showdown),
        )


def dealt_hand(betting: Betting, holes: Sequence[Cards], board: Cards) -> Hand:
    """A Hand that drives `betting`, on a whole deal that a dealer's loop knows to be sound."""
    hand = Hand.__new__(Hand)
    hand._begin(betting, holes, board)
    return hand


def act_with_events(hand: Hand, asked: Action) -> list[Event]:
    """Play an action, and return all that the table then sees, up to the next turn or the end."""
    betting, runout = hand._betting, hand._runout
    seat, street, pot = betting.seat, betting.street, betting.pot
    action = betting.act(asked)
    assert seat is not None
    events: list[Event] = [ActionTaken(seat, action, betting.pot - pot, action is not asked)]
    shown, sizes = hand.shown(), hand.rules.board_sizes
    for dealt in range(street + 1, len(sizes) if shown else betting.street + 1):
        events.append(StreetDealt(dealt, runout[: sizes[dealt]]))
    if shown:
        events.append(Showdown(shown))
    if betting.seat is None:
        # The course's engines turn up the whole board even after a fold.
        board = runout if hand.rules.course_all_ins else hand.board
        events.append(HandEnded(betting.history, board, tuple(hand.net)))
    return events


def parse_deal(
    rules: Rules, holes: Sequence[CardsLike | None], board: CardsLike
) -> tuple[list[Cards], Cards]:
    """Read cards that `rules` could deal. A hole of None comes back empty."""
    read = parse_hole if rules.hole_cards == 2 else _parse_one_card
    known, face_up = [() if hole is None else read(hole) for hole in holes], parse_cards(board)
    if len(face_up) > (most := rules.board_sizes[-1]):
        limit = ("no cards", "one card", "two cards", "three cards", "four cards", "five cards")
        raise MalformedError(f"A board has at most {limit[most]}, not {len(face_up)}.")
    require_distinct(taken := sum(known, face_up))
    if not rules.is_holdem and (strays := set(taken).difference(rules.deck)):
        raise MalformedError(
            f"The deck of {rules.name} has no {min(strays)}. It holds {format_cards(rules.deck)}."
        )
    return known, face_up


def _parse_one_card(cards: CardsLike) -> Cards:
    if len(hole := parse_cards(cards)) != 1:
        raise MalformedError(f"A player holds one card in this game, not {len(hole)}.")
    return hole


def _complete_deal(
    rules: Rules,
    holes: Sequence[CardsLike | None] | None,
    board: CardsLike,
    seats: int,
    seed: int | None,
) -> tuple[list[Cards], Cards]:
    if holes is None:
        holes = [None] * seats
    if len(holes) != seats:
        raise MalformedError(f"Give a list of {seats} pairs of hole cards, one for each stack.")
    known, face_up = parse_deal(rules, holes, board)
    taken = sum(known, face_up)
    missing = rules.hole_cards * seats + rules.board_sizes[-1] - len(taken)
    if not missing:
        return known, face_up
    drawn = random.Random(seed).sample([card for card in rules.deck if card not in taken], missing)
    dealt = [hole or tuple(drawn.pop() for _ in range(rules.hole_cards)) for hole in known]
    return dealt, (*face_up, *drawn)
