"""The ladder's rules: a challenger plays the holder of the flag, and must win beyond doubt."""

import contextlib
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple

from fourbet.arena.games import Game, GameResult, play_game, seated
from fourbet.arena.match import MatchConfig, conclude, in_rounds
from fourbet.arena.results import BotResult, MatchResult, Round, estimate_of
from fourbet.bots.catalog import recipe_for
from fourbet.bots.hosting.entry import Hosted
from fourbet.bots.hosting.faults import BotError, LoadError, describe_error
from fourbet.bots.hosting.isolation import start_bot
from fourbet.bots.hosting.sandbox import SandboxError
from fourbet.bots.protocol import Closer, Observer
from fourbet.bots.recipe import Recipe
from fourbet.game.rules import Rules
from fourbet.game.view import Event, View

BASELINE = "call"
GAME_HANDS = 250
# A bot's clock for a whole game, so that no holder can keep the flag by stalling.
SECONDS_A_HAND, SECONDS_TO_SPARE = 2.0, 60.0
# Each time-out costs the whole time limit, so a bot with this many sits out the rest of the game.
MAX_TIMEOUTS_IN_A_ROW, MAX_TIMEOUTS = 10, 50
_FUTILITY_ALPHA = 0.01


def secret_seed() -> int:
    """Too long for a bot to find from its cards by trying every seed."""
    return secrets.randbits(160)


def takes_flag(challenger: BotResult) -> bool:
    return challenger.mbb_per_hand - challenger.ci95 > 0


class Tryout(NamedTuple):
    """What starting a bot once showed, in words for its team."""

    failure: str | None = None  # why it cannot play at all
    entry: str | None = None  # the file and class that play, and their Python
    warning: str | None = None


def try_out(bot: Recipe, rules: Rules) -> Tryout:
    try:
        with seated(bot, rules, 0) as started:
            entry = str(started.entry) if isinstance(started, Hosted) else None
            return Tryout(None, entry, getattr(started, "setup_note", None) or None)
    except SandboxError:
        raise
    except Exception as error:
        return Tryout(_in_a_teams_words(error))


def _in_a_teams_words(error: Exception) -> str:
    """A team can neither install a library on the server nor choose its Python."""
    if isinstance(error, LoadError) and error.option and not error.is_ambiguous:
        return f"{describe_error(error)}\n\nYour teacher chooses the ladder's Python and libraries."
    return describe_error(error)


def play_challenge(
    challenger: Recipe,
    holder: Recipe | None,
    rules: Rules,
    hands: int,
    seed: int,
    play: Callable[[Game], GameResult] = play_game,
) -> MatchResult:
    """Each deal is played from both seats. With no `holder`, the baseline holds the flag.

    The match stops for futility after any round that leaves the challenger's whole 99% interval
    below zero. It never stops early for a win, so the looks add no false wins.
    """
    bots, config = _match_of((challenger, holder), rules, hands, seed)
    rounds: list[Round] = []
    for games in in_rounds(config, len(bots), map(play, config.games(bots))):
        rounds.append(games)
        so_far = estimate_of(rounds, 0, rules)
        if so_far.mean + so_far.half_width(_FUTILITY_ALPHA) < 0:
            break
    return conclude(bots, config, rounds)


def play_pairing(first: Recipe, second: Recipe, rules: Rules, hands: int, seed: int) -> MatchResult:
    """A match of the final. Its margin counts, so it is always played out."""
    bots, config = _match_of((first, second), rules, hands, seed)
    return conclude(bots, config, list(in_rounds(config, 2, map(play_game, config.games(bots)))))


def _match_of(
    bots: Sequence[Recipe | None], rules: Rules, hands: int, seed: int
) -> tuple[list[Recipe], MatchConfig]:
    game_hands = min(GAME_HANDS, (hands + 1) // 2)
    seconds = SECONDS_TO_SPARE + SECONDS_A_HAND * game_hands
    clocked = [
        Recipe(bot.name, _Entry(bot, seconds)) if bot else recipe_for(BASELINE) for bot in bots
    ]
    return clocked, MatchConfig(rules, hands, seed, game_hands)


@dataclass(frozen=True)
class _Entry:
    bot: Recipe
    seconds: float

    def __call__(self, rules: Rules, seed: int) -> "_Contestant":
        return _Contestant(self.bot, rules, seed, self.seconds)


class _Contestant:
    """A team's bot for one game. Once its clock runs out, or it keeps timing out, it folds.

    It has no `strategy`, whatever the bot claims: a false one would bend AIVAT's estimate.
    """

    keeps_time = True

    def __init__(self, recipe: Recipe, rules: Rules, seed: int, seconds: float) -> None:
        self.failure: Exception | None = None
        self._seconds = self._seconds_left = seconds
        self._timeouts = self._timeouts_in_a_row = 0
        self._bot: Any = None
        try:
            self._bot = start_bot(recipe, rules, seed)
        except SandboxError:
            raise
        except Exception as error:
            self._retire(BotError(describe_error(error)))

    def act(self, view: View) -> Any:
        if self.failure:
            raise self.failure.with_traceback(None)
        with self._on_the_clock():
            streak, self._timeouts_in_a_row = self._timeouts_in_a_row, 0
            try:
                return self._bot.act(view)
            except TimeoutError:
                self._timeouts, self._timeouts_in_a_row = self._timeouts + 1, streak + 1
                raise

    def observe(self, event: Event) -> None:
        if isinstance(self._bot, Observer):
            with self._on_the_clock():
                self._bot.observe(event)

    def close(self) -> None:
        bot, self._bot = self._bot, None
        if isinstance(bot, Closer):
            bot.close()

    @contextlib.contextmanager
    def _on_the_clock(self) -> Iterator[None]:
        start = perf_counter()
        try:
            yield
        finally:
            self._seconds_left -= perf_counter() - start
            if self._seconds_left < 0:
                self._sit_out(f"used up its {self._seconds:g} s for the game")
            elif self._timeouts_in_a_row >= MAX_TIMEOUTS_IN_A_ROW:
                self._sit_out(f"timed out {MAX_TIMEOUTS_IN_A_ROW} times in a row")
            elif self._timeouts >= MAX_TIMEOUTS:
                self._sit_out(f"timed out {MAX_TIMEOUTS} times in one game")

    def _sit_out(self, cause: str) -> None:
        self._retire(TimeoutError(f"The bot {cause}, so it folded the rest of that game."))

    def _retire(self, failure: Exception) -> None:
        self.failure = failure
        self.close()
