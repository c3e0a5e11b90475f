"""Follow a dealer's hands with our own rules, so that a bot gets its usual views and events."""

from fourbet.arena.referee import Referee
from fourbet.bridges.acpc.protocol import MatchState
from fourbet.cards.evaluator import showdown_score
from fourbet.errors import IllegalActionError, MalformedError
from fourbet.game.actions import CALL, FOLD, Action
from fourbet.game.betting import DEEP_STACK, Betting, replay
from fourbet.game.hand import BOARD_SIZES, Hand, act_with_events, dealt_hand
from fourbet.game.rules import Rules
from fourbet.game.view import ENDLESS, Event, GameStarted, HandStarted

_MEND = "Give the dealer's own .game file as --rules."


class AcpcPlayer:
    """One bot's side of a match. It is player 0, and the others are numbered round to its left."""

    def __init__(self, referee: Referee, rules: Rules) -> None:
        self.winnings: list[float] = []  # by finished hand
        self._referee = referee
        self._rules = rules
        self._last: MatchState | None = None
        self._betting = Betting(rules)

    @property
    def is_between_hands(self) -> bool:
        return self._last is not None and self._betting.seat is None

    def answer(self, state: MatchState) -> Action | None:
        """Catch up with `state`, and return the bot's action if it is its turn."""
        self._check(state)
        if self._last is None or state.number != self._last.number:
            self._start_hand(state)
        self._last = state
        hand = dealt_hand(self._betting, state.holes, state.board)
        for letter in state.history[len(hand.history) :].replace("/", ""):
            self._tell(*act_with_events(hand, Action(letter)))
            if hand.is_over:
                self.winnings.append(_dealers_count(hand, state.seat))
        if hand.seat != state.seat:
            return None
        view = hand.view()
        action = self._referee.act(view)
        return CALL if action is FOLD and not view.to_call else action  # a free fold is not allowed

    def _check(self, state: MatchState) -> None:
        try:
            betting = replay(Betting(self._rules, [DEEP_STACK] * len(state.holes)), state.history)
        except (IllegalActionError, MalformedError):
            betting = None
        if betting is None or betting.history != state.history:
            raise MalformedError(f"That betting breaks the {self._rules.name} rules. {_MEND}")
        if len(state.board) != BOARD_SIZES[betting.street]:
            raise MalformedError(f"That board does not fit that betting. {_MEND}")
        shown_down = betting.seat is None and betting.live > 1
        if shown_down and not all(map(any, zip(state.holes, betting.folded, strict=True))):
            raise MalformedError(f"That showdown lacks a player's cards. {_MEND}")
        if not self._follows(state):
            raise MalformedError(f"It does not follow from the line before. {_MEND}")

    def _follows(self, state: MatchState) -> bool:
        last = self._last
        if last is None:
            return True
        if len(state.holes) != len(last.holes):
            return False
        if state.number != last.number:
            return self.is_between_hands
        return state.seat == last.seat and state.history.startswith(last.history)

    def _start_hand(self, state: MatchState) -> None:
        seats = len(state.holes)
        stacks = (DEEP_STACK,) * seats
        self._betting = Betting(self._rules, stacks)
        if self._last is None:
            self._tell(GameStarted(0, stacks, ENDLESS))
        players = tuple((seat - state.seat) % seats for seat in range(seats))
        self._tell(HandStarted(state.seat, state.holes[state.seat], players, stacks))

    def _tell(self, *events: Event) -> None:
        if self._referee.listens:
            for event in events:
                self._referee.tell(event)


def _dealers_count(hand: Hand, seat: int) -> float:
    """A seat's net as the dealer counts it, which cuts odd chips into fractions."""
    scores = {each.seat: showdown_score(hand.holes[each.seat], hand.board) for each in hand.shown()}
    winners = [each for each, score in scores.items() if score == max(scores.values())]
    net = hand.net
    return sum(net[each] for each in winners) / len(winners) if seat in winners else net[seat]
