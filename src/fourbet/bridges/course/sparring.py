"""Put a bot through the hands that bring out its faults, and keep a record of each."""

import itertools
import random
from collections.abc import Iterator
from typing import NamedTuple

from fourbet.arena.dealer import Deal, PlayedHand, Table, deals, derive_seed
from fourbet.arena.games import seated
from fourbet.arena.tally import Fault
from fourbet.bots.catalog import recipe_for
from fourbet.bots.protocol import Bot, Observer, promises
from fourbet.bots.recipe import Recipe
from fourbet.bridges.course.leaks import PlayedDecision
from fourbet.bridges.course.player import UnofferedRaiseError
from fourbet.cards.notation import DECK, Cards, parse_cards
from fourbet.game.actions import FOLD, RAISE, Action, parse_action
from fourbet.game.rules import Rules
from fourbet.game.view import Event, View

STRONG, WEAK, _BYSTANDER = map(parse_cards, ("AhAd", "3h2c", "6s5d"))
_ACE = parse_cards("As")
_HIGH_RANKS = (5, 6, 7, 9, 10, 11)  # seven to king without the ten, so that there is no straight
_PROBES = 96
_SHORT_STACKS = (1.5, 2.5, 3.5, 4.5, 5.5, 7.5, 9.5, 11.5)  # in big blinds


class Drill(NamedTuple):
    opponent: str
    deals: list[Deal]
    stacks: list[int] | None = None  # the bot's, hand by hand; deep if None


class Record(NamedTuple):
    drill: Drill
    deal: Deal
    played: PlayedHand
    decisions: list[PlayedDecision]  # as the bot asked for them
    faults: list[Fault]
    near_limit: bool  # over the drill so far, one action in a hundred took half its time

    @property
    def hole(self) -> Cards:
        return self.deal.holes[self.played.players.index(0)]


def drills(rules: Rules, hands: int, seed: int) -> list[Drill]:
    """Very strong and very weak cards, then short stacks, then fair deals against our agent."""
    rng = random.Random(derive_seed("probes", seed))
    stacks = [round(stack * rules.big_blind) for stack in _SHORT_STACKS for _ in range(4)]
    return [
        Drill("raise", _probes(rng, _PROBES)),
        Drill("call", _probes(rng, _PROBES)),
        Drill("raise", _probes(rng, len(stacks)), stacks),
        Drill("blueprint", list(itertools.islice(deals(derive_seed("deals", seed), 2), hands))),
    ]


def spar(bot: Recipe, drill: Drill, rules: Rules, seed: int) -> Iterator[Record]:
    """Play a drill as one game."""
    if not drill.deals:
        return
    with (
        seated(bot, rules, derive_seed("bot", seed)) as player,
        seated(recipe_for(drill.opponent), rules, derive_seed("opponent", seed)) as opponent,
    ):
        watched = _Watched(player)
        table = Table(rules, [watched, opponent], len(drill.deals))
        for number, deal in enumerate(drill.deals):
            if drill.stacks:
                table.stacks = [drill.stacks[number], 2 * max(drill.stacks)]
            watched.decisions = []
            played = table.play_hand(deal)
            tally = table.tallies()[0]
            faults, tally.faults = tally.faults, []
            near_limit = tally.quantile_ms(0.99) > 1000 * rules.time_limit / 2
            yield Record(drill, deal, played, watched.decisions, faults, near_limit)


def _probes(rng: random.Random, count: int) -> list[Deal]:
    """Deals that give the bot, in each seat in turn, three aces and then three high."""
    probes = []
    for number in range(count):
        others = [DECK[4 * rank + suit] for suit, rank in enumerate(rng.sample(_HIGH_RANKS, 4))]
        holes = (STRONG if number % 4 < 2 else WEAK), _BYSTANDER
        probes.append(Deal(holes[::-1] if number % 2 else holes, (*_ACE, *others)))
    return probes


class _Watched:
    """Passes everything on to a bot, and notes what it asks for."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.keeps_time = promises(bot).keeps_time
        self.decisions: list[PlayedDecision] = []

    def act(self, view: View) -> Action:
        try:
            action = parse_action(self._bot.act(view))
        except UnofferedRaiseError:
            action = RAISE
        self.decisions.append(PlayedDecision(view, action))
        return action if action in view.offered else FOLD

    def observe(self, event: Event) -> None:
        if isinstance(self._bot, Observer):
            self._bot.observe(event)
