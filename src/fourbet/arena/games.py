"""One game of a match, as a job that any worker can run."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from fourbet.arena.dealer import PlayedHand, Table, deals, derive_seed
from fourbet.arena.shuffles import derive_deal_seed
from fourbet.arena.statistics import Doubles
from fourbet.arena.tally import Tally
from fourbet.bots.hosting.entry import Entry, Hosted, UsersCode
from fourbet.bots.hosting.faults import BotError, LoadError, as_load_error, describe_error
from fourbet.bots.hosting.isolation import start_bot
from fourbet.bots.hosting.sandbox import SandboxError
from fourbet.bots.loading import warm_up
from fourbet.bots.protocol import Bot, Closer
from fourbet.bots.recipe import Recipe
from fourbet.errors import FourbetError
from fourbet.game.actions import Action
from fourbet.game.rules import Rules
from fourbet.game.view import View
from fourbet.solver.strategy import Strategy


@dataclass(frozen=True)
class Game:
    """The games of one `round` get the same cards, with the seats turned by `rotation`."""

    bots: tuple[Recipe, ...]
    rules: Rules
    hands: int
    seed: int
    round: int = 0
    rotation: int = 0
    stack: int | None = None
    aivat: bool = False  # take the luck out: by AIVAT heads-up, and else by rollouts
    keep_hands: bool = False


@dataclass(frozen=True)
class GameResult:
    net: Doubles  # [hand, player], in chips
    corrected: Doubles  # the same with luck taken out, where it is
    tallies: list[Tally]
    known: list[bool]  # by player: whether it is known to have kept to a stated strategy
    hands: list[PlayedHand]  # if they were to be kept
    absent: dict[int, LoadError] = field(default_factory=dict)  # players that did not start


def play_game(game: Game, log: Callable[[PlayedHand], None] | None = None) -> GameResult:
    """Build fresh bots, and play the game. Hands that are given to `log` are not kept."""
    seats = len(game.bots)
    with contextlib.ExitStack() as stack:
        bots = [stack.enter_context(_seated_or_absent(game, player)) for player in range(seats)]
        table = Table(
            game.rules,
            bots,
            game.hands,
            stack=game.stack,
            small_blind=game.rotation,
            recorded=False,
        )
        shuffle = derive_deal_seed(game.seed, game.round)
        correct = _by_rollouts(game, table) if game.aivat and seats > 2 else None
        hands, rolled_out = [], []
        for hand in table.play(deals(shuffle, seats, game.rules)):
            hands.append(hand)
            if correct:  # at once, while a bot that searched still has its answer
                rolled_out.append(correct(hand))
            if log:
                log(hand)
        tallies = table.tallies()
        # A fault is not drawn from a strategy, and a strategy says nothing of short stacks.
        strategies: list[Strategy | None] = [
            bot if isinstance(bot, Strategy) and not (tally.faults or game.stack) else None
            for bot, tally in zip(bots, tallies, strict=True)
        ]
        net = _net_by_player(hands, seats)
        corrected = np.array(rolled_out) if correct else net
        if game.aivat and seats == 2:
            corrected, strategies = _without_luck(game, hands, strategies)
        else:
            strategies = _built_in_only(game, strategies)  # nothing has checked the others
    known = [strategy is not None for strategy in strategies]
    absent = {player: bot.failure for player, bot in enumerate(bots) if isinstance(bot, _Absent)}
    kept = hands if game.keep_hands and not log else []
    return GameResult(net, corrected, tallies, known, kept, absent)


@contextlib.contextmanager
def seated(recipe: Recipe, rules: Rules, seed: int) -> Iterator[Bot]:
    """A fresh bot, ready for the clock. One that cannot be built is a FourbetError."""
    warm_up(recipe, rules)
    bot = start_bot(recipe, rules, seed)
    try:
        yield bot
    finally:
        if isinstance(bot, Closer):
            bot.close()


def introduce(recipe: Recipe, rules: Rules) -> Entry | None:
    """Start the bot once, and say which of a user's classes plays. Raises LoadError if none can."""
    try:
        with seated(recipe, rules, 0) as bot:
            return bot.entry if isinstance(bot, Hosted) else None
    except (BotError, TimeoutError) as error:
        raise as_load_error(error) from None


@contextlib.contextmanager
def _seated_or_absent(game: Game, player: int) -> Iterator[Bot]:
    seed = derive_seed("bot", game.seed, game.round, game.rotation, player)
    recipe = game.bots[player]
    with contextlib.ExitStack() as stack:
        try:
            bot = stack.enter_context(seated(recipe, game.rules, seed))
        except (Exception, SystemExit) as error:
            if not _is_users_fault(recipe, error):
                raise
            bot = _Absent(as_load_error(error))
        yield bot


def _is_users_fault(recipe: Recipe, error: BaseException) -> bool:
    """A class that runs in this process may raise anything. A hosted bot cannot."""
    if recipe.is_built_in or isinstance(error, SandboxError):
        return False
    is_hosted = isinstance(recipe.factory, UsersCode)
    return not is_hosted or isinstance(error, FourbetError | TimeoutError)


@dataclass(frozen=True)
class _Absent:
    """Takes the seat of a bot that could not be built for this game."""

    failure: LoadError

    def act(self, view: View) -> Action:
        raise BotError(describe_error(self.failure))


def _net_by_player(hands: list[PlayedHand], seats: int) -> Doubles:
    net = [[0] * seats for _ in hands]
    for row, hand in zip(net, hands, strict=True):
        for player, chips in zip(hand.players, hand.net, strict=True):
            row[player] = chips
    return np.array(net, np.float64)


def _without_luck(
    game: Game, hands: list[PlayedHand], strategies: list[Strategy | None]
) -> tuple[Doubles, list[Strategy | None]]:
    """The corrected chips, and the strategies that could be trusted for them."""
    from fourbet.arena.variance.luck import without_luck  # and with it Numba

    seed, ours = _luck_seed(game), _built_in_only(game, strategies)
    # A user's strategy may fail, or belie the play. Any other failure is ours, and must be seen.
    first, second = strategies
    for trusted in (strategies, [first, ours[1]], [ours[0], second]):
        if trusted != ours:
            with contextlib.suppress(FourbetError):
                return without_luck(game.rules, hands, trusted, seed), trusted
    return without_luck(game.rules, hands, ours, seed), ours


def _by_rollouts(game: Game, table: Table) -> Callable[[PlayedHand], Doubles]:
    """A function that takes the luck out of the hand which the table has just played."""
    from fourbet.arena.variance.imaginary import is_known  # and with it Numba
    from fourbet.arena.variance.rollouts import Rollouts

    rollouts = Rollouts(game.rules, len(game.bots), _luck_seed(game))
    known = [
        bot if bot and recipe.is_built_in and is_known(bot) else None
        for recipe, bot in zip(game.bots, table.bots, strict=True)
    ]

    def correct(hand: PlayedHand) -> Doubles:
        tallies = zip(known, table.tallies(), strict=True)
        return rollouts.correct(hand, [None if tally.faults else bot for bot, tally in tallies])

    return correct


def _built_in_only(game: Game, strategies: list[Strategy | None]) -> list[Strategy | None]:
    return [
        strategy if recipe.is_built_in else None
        for recipe, strategy in zip(game.bots, strategies, strict=True)
    ]


def _luck_seed(game: Game) -> int:
    return derive_seed("luck", game.seed, game.round)
