"""Stand between the dealer and a bot, so that nothing the bot does can stop a game."""

from time import perf_counter

from fourbet.arena.tally import Fault, Tally
from fourbet.bots.hosting.clock import QUEUE_READ_EVERY, seconds_queued
from fourbet.bots.hosting.faults import describe_error, overrun
from fourbet.bots.protocol import Bot, Observer, promises
from fourbet.cards.notation import format_cards
from fourbet.errors import IllegalActionError
from fourbet.game.actions import FOLD, Action, parse_action
from fourbet.game.view import (
    ActionTaken,
    Event,
    GameStarted,
    HandEnded,
    HandStarted,
    Showdown,
    StreetDealt,
    View,
)

# In words that fit both kinds of bot: a course bot knows nothing of our events.
_MOMENTS = {
    GameStarted: "at the start of a game",
    HandStarted: "at the start of a hand",
    ActionTaken: "on hearing of an action",
    StreetDealt: "at the start of a street",
    Showdown: "at a showdown",
    HandEnded: "at the end of a hand",
}


class Referee:
    """Times one bot for one game, and turns its faults into folds.

    A bot with `keeps_time = True` is not held to the limit here: it raises TimeoutError itself.
    """

    def __init__(self, bot: Bot, time_limit: float) -> None:
        self.bot = bot
        self.listens = isinstance(bot, Observer)
        self._time_limit = float("inf") if promises(bot).keeps_time else time_limit
        self._tally = Tally()
        self._actions: list[Action] = []
        self._durations: list[float] = []
        self._queued = self._next_reading = 0.0

    def act(self, view: View) -> Action:
        start = perf_counter()
        if start > self._next_reading:
            self._queued, self._next_reading = seconds_queued(), start + QUEUE_READ_EVERY
            start = perf_counter()
        try:
            try:
                action = self.bot.act(view)
            finally:
                seconds = perf_counter() - start
                self._durations.append(seconds)
            if seconds > self._time_limit:
                self._check_overrun(seconds)
            if type(action) is not Action:
                action = parse_action(action)
            if action not in view.offered:
                raise IllegalActionError("It raised when it could not. Choose from view.legal.")
        except (Exception, SystemExit) as error:
            self._count(error, _describe(view))
            action = FOLD
        self._actions.append(action)
        return action

    def tell(self, event: Event) -> None:
        try:
            self.bot.observe(event)  # type: ignore[attr-defined]
        except (Exception, SystemExit) as error:
            self._count(error, _MOMENTS[type(event)])

    def tally(self) -> Tally:
        self._tally.actions.update(self._actions)
        self._tally.count_durations(self._durations)
        self._actions, self._durations = [], []
        return self._tally

    def _check_overrun(self, seconds: float) -> None:
        if seconds - (seconds_queued() - self._queued) > self._time_limit:
            raise overrun(self._time_limit)

    def _count(self, error: BaseException, where: str) -> None:
        is_late, detail = isinstance(error, TimeoutError), describe_error(error)
        self._tally.count_fault(Fault("timeout" if is_late else "error", where, detail))


def _describe(view: View) -> str:
    board = f" on {format_cards(view.board)}" if view.board else ""
    history = f" after {view.history}" if view.history else ""
    return f"holding {format_cards(view.hole)}{board}{history}"
