"""The bots at a table."""

import json
import logging
import math
from contextlib import ExitStack

from fourbet.arena.dealer import Deal, Table, derive_seed
from fourbet.arena.games import seated
from fourbet.arena.referee import Referee
from fourbet.bots.protocol import Bot, Explainer
from fourbet.game.actions import Action
from fourbet.game.view import View
from fourbet.room.log import HandLog, Thought
from fourbet.room.setup import Roster, Setup

logger = logging.getLogger(__name__)


class Players:
    """A `table` of fresh bots, who first hear the hands of `past`. The last may be unfinished."""

    def __init__(self, setup: Setup, roster: Roster, past: list[HandLog]) -> None:
        with ExitStack() as building:
            self._thinkers = {}
            for player, name in setup.bot_by_player.items():
                seed = derive_seed("bot", setup.seed, player, past[-1].number, past[-1].moves)
                bot = building.enter_context(seated(roster[name], setup.rules, seed))
                self._thinkers[player] = _Thinker(bot, setup.names[player])
            self.table = Table(
                setup.rules,
                [self._thinkers.get(player) for player in range(len(setup.names))],
                stack=setup.stack,
                small_blind=past[0].players[0],
                recorded=False,
            )
            for log in past:
                self.deal(log)
            self.close = building.pop_all().close

    def deal(self, log: HandLog) -> None:
        """Bring the table to the hand of `log`, with its rebuys and the moves made so far."""
        self.table.stacks = log.by_player(log.stacks)
        self.table.replay(Deal(log.holes, log.runout), log.moves)

    def play_bot(self) -> Thought:
        """Let the bot act whose turn it is, and return its reasons."""
        player = self.table.player
        assert player is not None
        self.table.step()
        return self._thinkers[player].thought


class _Thinker:
    """Takes down a bot's reasons as it decides, before it hears what followed."""

    keeps_time = True

    def __init__(self, bot: Bot, name: str) -> None:
        self.thought: Thought = None
        self._name = name
        self._referee = Referee(bot, math.inf)  # a busy server is not the bot's fault
        if self._referee.listens:
            self.observe = self._referee.tell

    def act(self, view: View) -> Action:
        """A bot that fails is folded, and its fault is logged."""
        self.thought = {"failed": True}
        bot, tally = self._referee.bot, self._referee.tally()
        faults = tally.errors + tally.timeouts
        action = self._referee.act(view)
        if tally.errors + tally.timeouts > faults:
            logger.warning("%s failed, and folds. %s", self._name, tally.faults[-1].detail)
        elif isinstance(bot, Explainer):
            self.thought = json.loads(json.dumps(bot.explain()))  # the bot may change its own
        else:
            self.thought = None
        return action
