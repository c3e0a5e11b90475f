"""A course bot as one of ours. Once it has loaded, the game goes on whatever its process does."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

from fourbet.bots.hosting.entry import Entry
from fourbet.bots.hosting.faults import BotError, LoadError
from fourbet.bots.hosting.supervisor import EXIT_SECONDS, ProcessLost, Supervisor
from fourbet.bridges.course.launch import Launch, Reply, WrongPythonError, ask
from fourbet.bridges.course.messages import (
    ACTION_NAMES,
    DECLARE_ACTION,
    GAME_START,
    ROUND_START,
    Call,
    Narrator,
)
from fourbet.errors import IllegalActionError
from fourbet.game.actions import Action
from fourbet.game.rules import Rules
from fourbet.game.view import Event, View

LOAD_SECONDS = 15.0  # also for the start of a game, where bots read their tables
NOTICE_SECONDS = 3.0
GRACE_SECONDS = 0.5  # for the host's own alarm, which spares the bot's memory
LOAD_ATTEMPTS = 2
STRIKES = 3  # a notice that hangs or kills the bot this often is no longer sent

_ACTIONS = {name: action for action, name in ACTION_NAMES.items()}
_BRIEFING = ("set_uuid", GAME_START, ROUND_START)


class UnofferedRaiseError(IllegalActionError):
    """A course bot raised when `valid_actions` held no raise."""


class CourseBot:
    """Raises LoadError if it loads under none of `pythons`.

    In play it raises TimeoutError for an overrun, and a FourbetError for any other fault.
    """

    keeps_time = True

    def __init__(
        self, launch: Launch, pythons: Sequence[str | None], rules: Rules, seed: int
    ) -> None:
        self._launch, self._seed = launch, seed
        self._time_limit = rules.time_limit
        self._narrator = Narrator(rules, seed)
        self._process: Supervisor | None = None
        self._starts = 0
        self._load_failure: LoadError | None = None  # of a replacement
        self._briefing: dict[str, Call] = {}  # what a replacement must be told
        self._strikes: Counter[str] = Counter()
        self._faults: list[Exception] = []  # not yet reported
        python, loaded = self._start_under_first(pythons)
        self._idle = loaded["idle"]  # the callbacks that do nothing
        self.entry = Entry(
            launch.file, str(loaded.get("class")), python, str(loaded.get("version"))
        )
        self.parameters: object = loaded.get("parameters")  # as its class declares them
        self.setup_note = launch.shorten(loaded.get("setup_note") or "")

    def act(self, view: View) -> Action:
        if not self._is_running():
            failure = self._load_failure or BotError("Its process was lost, and lost again.")
            raise failure.with_traceback(None)
        reply = self._send(self._narrator.ask(view), self._time_limit)
        if "action" not in reply:
            raise BotError(
                f"declare_action() returned {reply['returned']}, which the course folds. "
                "Return 'fold', 'call' or 'raise'."
            )
        if (action := _ACTIONS[reply["action"]]) not in view.offered:
            raise UnofferedRaiseError(
                "declare_action() returned 'raise' when valid_actions had none, and was folded. "
                "Choose from valid_actions."
            )
        return action

    def observe(self, event: Event) -> None:
        for call in self._narrator.retell(event):
            is_running = self._is_running()
            if call.callback in _BRIEFING:
                self._briefing[call.callback] = call
            if is_running:
                self._notify(call)
        faults, self._faults = self._faults, []
        if faults:
            raise faults[0]

    def close(self) -> None:
        if self._process:
            self._process.end(EXIT_SECONDS)
        self._process = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _is_running(self) -> bool:
        """Replace a lost process, unless that has proved hopeless."""
        if self._process is None and self._load_failure is None:
            try:
                self._start(self.entry.python)
            except LoadError as error:
                self._load_failure = error
            for call in list(self._briefing.values()):
                if self._process:
                    self._notify(call)
        return self._process is not None

    def _start_under_first(self, pythons: Sequence[str | None]) -> tuple[str | None, Reply]:
        failures = []
        for python in pythons:
            self._starts, self._faults = 0, []
            try:
                return python, self._start(python)
            except LoadError as error:
                failures.append(error)
        # The interpreter for which the bot was written has the more telling complaint.
        raise min(failures, key=lambda error: isinstance(error, WrongPythonError))

    def _start(self, python: str | None) -> Reply:
        for _ in range(LOAD_ATTEMPTS):
            # A replacement with the same seed might make the same fatal draw.
            seed = (self._seed + self._starts) % 2**32
            self._starts += 1
            try:
                self._process, loaded = self._launch.start(python, seed, LOAD_SECONDS)
                return loaded
            except ProcessLost as loss:
                self._faults.append(
                    TimeoutError(f"It was stuck for {LOAD_SECONDS:g} s while loading.")
                    if loss.stuck
                    else BotError(f"Its process {loss} while loading.")
                )
        raise LoadError(str(self._faults[-1]))

    def _notify(self, call: Call) -> None:
        name = call.callback
        if name in self._idle or self._strikes[name] >= STRIKES:
            return
        try:
            self._send(call, LOAD_SECONDS if name == GAME_START else NOTICE_SECONDS)
        except (TimeoutError, BotError) as fault:
            self._faults.append(fault)
            if isinstance(fault, TimeoutError) or self._process is None:
                self._strikes[name] += 1
                self._briefing.pop(name, None)

    def _send(self, call: Call, seconds: float) -> Reply:
        assert self._process
        overrun = f"{call.callback}() took longer than {1000 * seconds:g} ms"
        try:
            reply = ask(self._process, (*call, seconds), seconds + GRACE_SECONDS)
        except ProcessLost as loss:
            self._process = None
            if loss.stuck:
                raise TimeoutError(f"{overrun} and would not stop, so it was replaced.") from None
            raise BotError(f"Its process {loss} in {call.callback}(), and was replaced.") from None
        if "late" in reply:
            raise TimeoutError(f"{overrun}.\n{self._launch.shorten(reply['late'])}".rstrip())
        if "error" in reply:
            outcome = ", and was folded" if call.callback == DECLARE_ACTION else ""
            trace = self._launch.shorten(reply["error"])
            raise BotError(f"{call.callback}() failed{outcome}:\n{trace}")
        return reply
