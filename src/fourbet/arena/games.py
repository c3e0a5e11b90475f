"""One game of a match, as a job that any worker can run."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fourbet.arena.dealer import PlayedHand, Table, deals, derive_seed
from fourbet.arena.shuffles import derive_deal_seed
from fourbet.arena.statistics import Floats
from fourbet.arena.tally import Tally
from fourbet.bots.hosting.faults import BotError, describe_error
from fourbet.bots.hosting.isolation import start_bot
from fourbet.bots.loading import warm_up
from fourbet.bots.protocol import Bot, Closer
from fourbet.bots.recipe import Recipe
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
    aivat: bool = False
    keep_hands: bool = False


@dataclass(frozen=True)
class GameResult:
    net: Floats  # [hand, player], in chips
    corrected: Floats  # the same with luck taken out, where it is
    tallies: list[Tally]
    known: list[bool]  # by player: whether it played by a strategy that it can state
    hands: list[PlayedHand]  # if they were to be kept


def play_game(game: Game) -> GameResult:
    """Build fresh bots, and play the game."""
    seats = len(game.bots)
    with contextlib.ExitStack() as stack:
        bots = [stack.enter_context(_seated_or_absent(game, player)) for player in range(seats)]
        table = Table(game.rules, bots, game.hands, stack=game.stack, small_blind=game.rotation)
        shuffle = derive_deal_seed(game.seed, game.round)
        hands = list(table.play(deals(shuffle, seats)))
        tallies = table.tallies()
        # A fault is not drawn from a strategy, and a strategy says nothing of short stacks.
        strategies: list[Strategy | None] = [
            bot if isinstance(bot, Strategy) and not (tally.faults or game.stack) else None
            for bot, tally in zip(bots, tallies, strict=True)
        ]
        corrected = net = _net_by_player(hands, seats)
        if game.aivat:
            corrected, strategies = _without_luck(game, hands, strategies)
    known = [strategy is not None for strategy in strategies]
    return GameResult(net, corrected, tallies, known, hands if game.keep_hands else [])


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


@contextlib.contextmanager
def _seated_or_absent(game: Game, player: int) -> Iterator[Bot]:
    seed = derive_seed("bot", game.seed, game.round, game.rotation, player)
    with contextlib.ExitStack() as stack:
        try:
            bot = stack.enter_context(seated(game.bots[player], game.rules, seed))
        except (Exception, SystemExit) as error:
            bot = _Absent(describe_error(error))
        yield bot


@dataclass(frozen=True)
class _Absent:
    """Takes the seat of a bot that could not be built for this game."""

    cause: str

    def act(self, view: View) -> Action:
        raise BotError(self.cause)


def _net_by_player(hands: list[PlayedHand], seats: int) -> Floats:
    net = [[0] * seats for _ in hands]
    for row, hand in zip(net, hands, strict=True):
        for player, chips in zip(hand.players, hand.net, strict=True):
            row[player] = chips
    return np.array(net, np.float64)


def _without_luck(
    game: Game, hands: list[PlayedHand], strategies: list[Strategy | None]
) -> tuple[Floats, list[Strategy | None]]:
    """The corrected chips, and the strategies that could be trusted for them."""
    from fourbet.arena.variance.luck import without_luck  # and with it Numba

    seed = derive_seed("luck", game.seed, game.round)
    for trusted in (strategies, [strategies[0], None], [None, strategies[1]]):
        with contextlib.suppress(Exception):  # a strategy is its author's code
            return without_luck(game.rules, hands, trusted, seed), trusted
    return without_luck(game.rules, hands, [None, None], seed), [None, None]
