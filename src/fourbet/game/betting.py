"""The betting of one hand: whose turn it is, what they may do, and what it costs."""

import operator
from collections.abc import Sequence

from fourbet.errors import IllegalActionError, MalformedError
from fourbet.game.actions import ACTIONS, CALL, FOLD, RAISE, STREETS, Action, parse_action
from fourbet.game.rules import Rules

DEEP_STACK = 1_000_000_000
_WITH_RAISE = (FOLD, CALL, RAISE)
_WITHOUT_RAISE = (FOLD, CALL)


def require_table_size(rules: Rules, seats: int) -> None:
    if not 2 <= seats <= rules.max_seats:
        allowed = "2" if rules.max_seats == 2 else f"2 to {rules.max_seats}"
        raise MalformedError(f"The {rules.name} rules seat {allowed} players, not {seats}.")


class Betting:
    """The state machine of the rules. It knows no cards. Seats count from the small blind.

    `blinds` gives each seat's live post where those are not the usual two, and `dead` the
    chips that a seat adds to the pot without their counting towards a call.
    """

    def __init__(
        self,
        rules: Rules,
        stacks: Sequence[int] = (DEEP_STACK, DEEP_STACK),
        blinds: Sequence[int] | None = None,
        dead: Sequence[int] | None = None,
    ) -> None:
        if not isinstance(rules, Rules):
            raise MalformedError(f"{rules!r} is not a Rules. Try Rules.named('standard').")
        if not hasattr(stacks, "__len__"):
            raise MalformedError(f"Give stacks as a list with an entry a seat, not {stacks!r}.")
        seats = len(stacks)
        require_table_size(rules, seats)
        self.rules = rules
        self.stacks = _chips("stacks", stacks, seats, minimum=1)
        self.bets = [0] * seats  # on this street
        self.spent = [0] * seats  # in this hand, dead chips aside
        self.dead = [0] * seats
        self.folded = [False] * seats
        self.street = 0
        self.history = ""
        self.seat: int | None = None  # to act; None once the betting is over
        self.live = seats  # players who have not folded
        self.raises = 0  # full bets and raises on this street
        self._price = self._last_full_bet = rules.big_blind
        self._acted = [False] * seats  # since the last full bet
        self._raises_made = [0] * seats
        self._raises_counted = [0] * seats
        self._pass_turn(self._post(blinds, dead))
        self._blinds = None if blinds is None else tuple(blinds)

    @property
    def pot(self) -> int:
        return sum(self.spent) + sum(self.dead)

    @property
    def to_call(self) -> int:
        """What a call costs the player to act."""
        seat = self.seat
        return 0 if seat is None else min(self._price - self.bets[seat], self.stacks[seat])

    @property
    def to_raise(self) -> int:
        """What a raise in full costs the player to act."""
        if self.seat is None:
            return 0
        return self._last_full_bet + self.rules.bets[self.street] - self.bets[self.seat]

    @property
    def raise_would_fold(self) -> bool:
        """Whether the player to act would be folded for a raise that they cannot pay."""
        seat = self.seat
        return self.rules.course_all_ins and seat is not None and self.to_raise > self.stacks[seat]

    def legal_actions(self) -> tuple[Action, ...]:
        if self.seat is None:
            return ()
        return _WITHOUT_RAISE if self._bar_to_raising(self.seat) else _WITH_RAISE

    def act(self, action: Action | str) -> Action:
        """Play `action`, and return it as it took effect."""
        if type(action) is not Action:
            action = parse_action(action)
        seat = self.seat
        if seat is None:
            raise IllegalActionError(f"Nobody can act after '{self.history}': the hand is over.")
        if action is RAISE:
            if bar := self._bar_to_raising(seat):
                raise IllegalActionError(
                    f"Seat {seat} cannot raise after '{self.history}': {bar}. Call or fold."
                )
            if self.raise_would_fold:
                action = FOLD
        if action is CALL:
            self._pay(seat, self._price - self.bets[seat])
        elif action is RAISE:
            self._raise(seat)
        else:
            self.folded[seat] = True
            self.live -= 1
        self._acted[seat] = True
        self.history += action
        self._pass_turn(seat)
        return action

    def undo(self) -> Action:
        """Take back the last action, and return it as it took effect."""
        moves = self.history.replace("/", "")
        if not moves:
            raise IllegalActionError("There is no action to undo: nobody has acted yet.")
        stacks = list(map(sum, zip(self.stacks, self.spent, self.dead, strict=True)))
        opening = Betting(self.rules, stacks, self._blinds, self.dead)
        self.__dict__ = vars(replay(opening, moves[:-1]))
        return Action(moves[-1])

    def copy(self) -> "Betting":
        twin = object.__new__(type(self))
        twin.__dict__ = {
            name: value.copy() if type(value) is list else value
            for name, value in vars(self).items()
        }
        return twin

    __copy__ = copy

    def after(self, action: Action | str) -> "Betting":
        """A copy in which `action` has been played."""
        successor = self.copy()
        successor.act(action)
        return successor

    def _post(self, blinds: Sequence[int] | None, dead: Sequence[int] | None) -> int:
        """Take the forced bets, and return the big blind's seat."""
        seats, rules = len(self.stacks), self.rules
        if dead is not None:
            for seat, chips in enumerate(_chips("dead", dead, seats, minimum=0)):
                self.dead[seat] = min(chips, self.stacks[seat])
                self.stacks[seat] -= self.dead[seat]
        if blinds is None and rules.antes:
            for seat in range(seats):
                self._pay(seat, rules.big_blind)
            return seats - 1
        if blinds is None:
            self._pay(0, rules.small_blind)
            self._pay(1, rules.big_blind)
            return 1
        posts = _chips("blinds", blinds, seats, minimum=0)
        if max(posts) != rules.big_blind:
            raise MalformedError(
                f"The largest of the blinds {posts} must be the big blind, {rules.big_blind}."
            )
        for seat, chips in enumerate(posts):
            self._pay(seat, chips)
        # Later posts of that size are newcomers'. Without a small blind, seat 0 has the big one.
        return 1 if posts[:2] == [rules.small_blind, rules.big_blind] else posts.index(max(posts))

    def _pay(self, seat: int, chips: int) -> None:
        chips = min(chips, self.stacks[seat])
        self.stacks[seat] -= chips
        self.bets[seat] += chips
        self.spent[seat] += chips

    def _raise(self, seat: int) -> None:
        self._pay(seat, self.to_raise)
        self._price = self.bets[seat]
        self._raises_made[seat] += 1
        if not self.rules.count_finished_streets_only:
            self._raises_counted[seat] += 1
        # An all-in of less than half a bet must be called, but does not reopen the betting.
        if 2 * (self._price - self._last_full_bet) >= self.rules.bets[self.street]:
            self._last_full_bet = self._price
            self.raises += 1
            self._acted = [False] * len(self.stacks)

    def _bar_to_raising(self, seat: int) -> str | None:
        rules = self.rules
        if self.raises >= rules.max_raises[self.street] and not (
            rules.uncapped_heads_up and self.live == 2
        ):
            return f"the {STREETS[self.street]} betting is capped"
        if (
            rules.raises_per_hand is not None
            and self._raises_counted[seat] >= rules.raises_per_hand
        ):
            return f"it has used its {rules.raises_per_hand} raises of the hand"
        if rules.course_all_ins:
            return None
        if self._acted[seat]:
            return "an all-in of less than half a bet does not reopen the betting"
        if self.stacks[seat] <= self._price - self.bets[seat]:
            return "it has no chips beyond a call"
        if 0 in self.stacks and self._players_with_chips() < 2:
            return "everyone else is all-in"
        return None

    def _is_all_in(self, seat: int) -> bool:
        if self.stacks[seat]:
            return False
        # The course's engines notice that a blind took the last chip only at that player's turn.
        unnoticed = self.rules.course_all_ins and len(self.history) <= seat
        return not unnoticed

    def _players_with_chips(self) -> int:
        return sum(not (folded or self._is_all_in(seat)) for seat, folded in enumerate(self.folded))

    def _next_to_act(self, previous: int) -> int | None:
        seats = len(self.stacks)
        for step in range(1, seats + 1):
            seat = (previous + step) % seats
            if self.folded[seat] or (self._acted[seat] and self.bets[seat] == self._price):
                continue
            if 0 not in self.stacks:
                return seat
            if not self._is_all_in(seat) and (
                self.bets[seat] < max(self.bets) or self._players_with_chips() > 1
            ):
                return seat
        return None

    def _pass_turn(self, previous: int) -> None:
        if self.live == 1:
            self.seat = None
            return
        self.seat = self._next_to_act(previous)
        if self.seat is not None or self.street == len(self.rules.bets) - 1:
            return
        if 0 in self.stacks and self._players_with_chips() < 2:
            return
        seats = len(self.stacks)
        self.street += 1
        self.history += "/"
        self.bets = [0] * seats
        self.raises = self._price = self._last_full_bet = 0
        self._acted = [False] * seats
        self._raises_counted = self._raises_made.copy()
        self.seat = self._next_to_act(button(self.rules, seats))


def button(rules: Rules, seats: int) -> int:
    """The seat that acts last after the flop."""
    return 0 if seats == 2 and not rules.small_blind_first else seats - 1


def replay(betting: Betting, history: str) -> Betting:
    """Play an ACPC history on `betting`, and return it. Slashes are optional, but must be true."""
    letters = "".join(history.lower().split())
    if strange := set(letters) - {*ACTIONS, "/"}:
        raise MalformedError(
            f"Cannot read {min(strange)!r} in the history {history!r}. "
            "Use f (fold), c (check or call), r (bet or raise), and / between streets."
        )
    for letter in letters.replace("/", ""):
        betting.act(letter)
    # An all-in runs out the board, which ACPC writes as empty streets.
    written = letters.rstrip("/") if betting.seat is None else letters
    lengths = [len(street) for street in written.split("/")]
    played = [len(street) for street in betting.history.split("/")]
    if "/" in letters and played not in (lengths, [*lengths, 0]):
        raise MalformedError(
            f"The streets of the history {history!r} do not end where its slashes are. "
            f"Those actions read '{betting.history}'."
        )
    return betting


def _chips(name: str, amounts: Sequence[int], seats: int, minimum: int) -> list[int]:
    try:
        chips = list(map(operator.index, amounts))
    except TypeError:
        chips = []
    if len(chips) != seats or min(chips) < minimum:
        raise MalformedError(
            f"Give {name} as {seats} whole numbers of chips from {minimum} up, not {amounts!r}."
        )
    return chips
