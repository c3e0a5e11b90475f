"""Play a match: many games, on many workers, with one result for each seed."""

import contextlib
import dataclasses
import itertools
import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from fourbet.arena import schedule
from fourbet.arena.dealer import PlayedHand
from fourbet.arena.games import Game, GameResult, introduce, play_game
from fourbet.arena.hand_log import distinct, hand_log
from fourbet.arena.results import MatchResult, Round, Side, estimate_of, sum_up
from fourbet.arguments import (
    PathLike,
    as_path,
    choose_seed,
    positive_number,
    require_callable,
    whole_number,
)
from fourbet.bots.catalog import BotLike, is_hosted, recipe_for, require_seats
from fourbet.bots.hosting.entry import Entry
from fourbet.bots.hosting.faults import LoadError
from fourbet.bots.recipe import Recipe
from fourbet.errors import MalformedError
from fourbet.game.gamedef import RulesLike, as_rules
from fourbet.game.rules import Rules
from fourbet.workers import InProcess, Progress, Workers
from fourbet.workers.choosing import WorkersLike, workers_for
from fourbet.workers.local import Processes

ALPHA = 0.05
MAX_HANDS, MAX_GAMES = 10**9, 10**7  # each hand's result is kept in memory
_HANDS_BEFORE_A_LOOK = 1000  # fewer have too rough a mean for the interval to be trusted


@dataclass(frozen=True)
class MatchConfig:
    """What is played. The fields are the options of `fourbet match`."""

    rules: Rules
    hands: int
    seed: int
    game_hands: int | None = None
    stack: int | None = None
    raw: bool = False
    aivat: bool = True

    def __post_init__(self) -> None:
        whole_number("hands", self.hands)
        for name in ("hands", "game_hands", "stack"):
            if (count := getattr(self, name)) is not None and whole_number(name, count) < 1:
                raise MalformedError(f"A match needs {name} of 1 or more, not {count}.")
        if self.hands > min(MAX_HANDS, MAX_GAMES * (self.game_hands or self.hands)):
            raise MalformedError(
                f"A match has at most {MAX_HANDS:,} hands, in {MAX_GAMES:,} games. Ask for fewer."
            )
        if self.rules.course_all_ins and self.stack and self.stack < self.rules.big_blind:
            raise MalformedError(
                f"The {self.rules.name} rules need a stack of a big blind, {self.rules.big_blind}."
            )

    def method(self, seats: int) -> str:
        if self.raw:
            return "raw"
        if not self.aivat or self.stack is not None or not self.rules.is_holdem:
            return "duplicate"
        if seats == 2:
            return "aivat"
        from fourbet.arena.variance.rollouts import can_roll_out  # and with it Numba

        return "rollouts" if can_roll_out(self.rules) else "duplicate"

    def rounds(self, seats: int) -> list[list[int]]:
        return list(schedule.rounds(self.hands, self.game_hands, 1 if self.raw else seats))

    def games(self, bots: Sequence[Recipe], keep_hands: bool = False) -> Iterator[Game]:
        seats = len(bots)
        for number, lengths in enumerate(self.rounds(seats)):
            for turn, length in enumerate(lengths):
                yield Game(
                    tuple(bots),
                    self.rules,
                    length,
                    self.seed,
                    round=number,
                    rotation=(number + turn) % seats,
                    stack=self.stack,
                    aivat=self.method(seats) in ("aivat", "rollouts"),
                    keep_hands=keep_hands,
                )


def play_match(
    bots: Iterable[BotLike] | BotLike,
    rules: RulesLike = "standard",
    *,
    hands: int = 2000,
    seed: int | None = 0,
    game_hands: int | None = None,
    stack: int | None = None,
    raw: bool = False,
    aivat: bool = True,
    until_decided: bool = False,
    time_limit: float | None = None,
    think_ms: float | None = None,
    python: str | Sequence[str] | None = None,
    workers: WorkersLike = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    log: Callable[[PlayedHand], None] | PathLike | None = None,
) -> MatchResult:
    """Play bots against each other, as `fourbet match` does, and say who won by how much.

    `bots` is a list of BOTs or classes; one that is given without a list meets `blueprint`.
    `log` is a .phhs or .log file to write, or a function that is given every hand in order.
    With `aivat=False`, duplicate deals are the only variance reduction.
    """
    rules = as_rules(rules)
    if time_limit is not None:
        rules = dataclasses.replace(rules, time_limit=positive_number("time_limit", time_limit))
    config = MatchConfig(rules, hands, choose_seed(seed), game_hands, stack, raw, aivat)
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        bots = [bots, "blueprint"]
    recipes = [recipe_for(bot, python, think_ms) for bot in bots]
    require_callable("progress", progress)
    with contextlib.ExitStack() as closing:
        pool = closing.enter_context(workers_for(workers, scheduler))
        check_table(recipes, rules, len(recipes))
        if log is not None and not callable(log):
            names = distinct([recipe.name for recipe in recipes])
            log = closing.enter_context(hand_log(as_path("log", log), rules, names, config.seed))
        _compile(config.method(len(recipes)), rules)
        games = config.games(recipes, log is not None)
        results = _all_present(recipes, _play_all(games, pool, log))
        played = in_rounds(config, len(recipes), _reported(results, hands, progress, log))
        if until_decided:
            return conclude(recipes, config, *_until_decided(played, config, recipes))
        return conclude(recipes, config, list(played))


def check_bot(recipe: Recipe, rules: Rules) -> Entry | None:
    """Build the bot once, so that one that cannot play is refused before anything is played."""
    try:
        return introduce(recipe, rules)
    except LoadError as error:
        raise MalformedError(f"{recipe.name} cannot start. {error}") from error


def in_rounds(config: MatchConfig, seats: int, results: Iterator[GameResult]) -> Iterator[Round]:
    for lengths in config.rounds(seats):
        yield list(itertools.islice(results, len(lengths)))


def conclude(
    bots: Sequence[Recipe], config: MatchConfig, rounds: list[Round], alpha: float = ALPHA
) -> MatchResult:
    results = [
        sum_up(bot.name, rounds, player, config.rules, alpha) for player, bot in enumerate(bots)
    ]
    sides = []
    for players in _players_by_bot(bots):
        found = estimate_of(rounds, players, config.rules)
        sides.append(Side(bots[players[0]].name, players, found.mean, found.half_width(alpha)))
    return MatchResult(config.rules, config.seed, config.method(len(bots)), results, rounds, sides)


def _players_by_bot(bots: Sequence[Recipe]) -> list[list[int]]:
    firsts = [bots.index(bot) for bot in bots]
    return [
        [player for player, first in enumerate(firsts) if first == each]
        for each in sorted(set(firsts))
    ]


def check_table(bots: Sequence[Recipe], rules: Rules, seats: int) -> None:
    """Refuse a table that the rules do not seat, or at which one of the bots cannot play."""
    require_seats(bots, rules, seats)
    distinct = [bot for place, bot in enumerate(bots) if bot not in bots[:place]]
    for name, entry in [(bot.name, check_bot(bot, rules)) for bot in distinct]:
        if entry:
            logging.getLogger("fourbet").info("%s plays %s.", name, entry)


def _compile(method: str, rules: Rules) -> None:
    """Once and here, where a notice can be seen, rather than in every worker."""
    if method == "aivat":
        from fourbet.arena.variance import luck

        luck.warm_up(rules)
    elif method == "rollouts":
        from fourbet.arena.variance import rollouts

        rollouts.warm_up(rules)


def _play_all(
    games: Iterator[Game], workers: Workers, log: Callable[[PlayedHand], None] | None
) -> Iterator[GameResult]:
    """A game in this process logs each hand as it ends, so that Ctrl-C loses none."""
    if isinstance(workers, InProcess):
        yield from (play_game(game, log) for game in games)
    if isinstance(workers, Processes):
        # This process is warm already, so it plays the first game while the others start.
        first, *others = itertools.islice(games, workers.count)
        started = [workers.submit(play_game, game) for game in others]
        yield play_game(first, log)
        yield from (game.result() for game in started)
    yield from workers.map(play_game, games)


def _all_present(bots: Sequence[Recipe], results: Iterator[GameResult]) -> Iterator[GameResult]:
    """A user's files that loaded here may yet fail to, as on a worker that lacks a library."""
    for result in results:
        for player, failure in result.absent.items():
            if is_hosted(bot := bots[player]):
                raise MalformedError(f"{bot.name} could not start a game. {failure}")
        yield result


def _reported(
    results: Iterator[GameResult],
    total: int,
    progress: Progress | None,
    log: Callable[[PlayedHand], None] | None,
) -> Iterator[GameResult]:
    done = 0
    for result in results:
        done += len(result.net)
        if progress:
            progress(done, total)
        if log:
            for hand in result.hands:
                log(hand)
        yield dataclasses.replace(result, hands=[])


def _until_decided(
    played: Iterator[Round], config: MatchConfig, bots: Sequence[Recipe]
) -> tuple[list[Round], float]:
    """Stop once the first bot's interval leaves out zero. Return the rounds, and its alpha.

    The looks are fixed beforehand and share the 5% between them, so all their intervals hold at
    once, and the one at which play stops does too.
    """
    planned, (first, *others) = config.rounds(len(bots)), _players_by_bot(bots)
    players = first if others else [0]  # a table of one bot sums to zero
    looks = schedule.looks(len(planned), math.ceil(_HANDS_BEFORE_A_LOOK / sum(planned[0])))
    alpha = ALPHA / len(looks)
    rounds: list[Round] = []
    for look in looks:
        rounds += itertools.islice(played, look - len(rounds))
        found = estimate_of(rounds, players, config.rules)
        if abs(found.mean) > found.half_width(alpha):
            break
    return rounds, alpha
