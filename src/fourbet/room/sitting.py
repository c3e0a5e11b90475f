"""A game in progress, which moves only when it is asked to."""

from collections.abc import Callable

from fourbet.arena.dealer import Deal, derive_seed
from fourbet.arena.variance.runouts import card_luck
from fourbet.errors import IllegalActionError
from fourbet.game.actions import FOLD, Action, parse_action
from fourbet.game.betting import Betting
from fourbet.room.log import HandLog, Thought, deal
from fourbet.room.players import Players
from fourbet.room.setup import PERSON, Roster, Setup

NEXT = "next"
_HANDS_REMEMBERED = 1000  # between all the bots of a table that is taken up again

Recall = Callable[[int], list[HandLog]]  # so many of the hands before this one, oldest first


class Sitting:
    """`log` is the latest hand, and all that there is to store. Bots sit down when first needed."""

    def __init__(
        self, setup: Setup, roster: Roster, log: HandLog, recall: Recall = lambda _: []
    ) -> None:
        self.setup, self.log = setup, log
        self._roster, self._recall = roster, recall
        self._hand = log.hand(setup.rules)
        self._players: Players | None = None

    @staticmethod
    def open(setup: Setup, roster: Roster, first: HandLog | None = None) -> "Sitting":
        """A new game, played up to the person's first turn."""
        sitting = Sitting(setup, roster, first or deal(setup, None))
        sitting._play_up_to_person()
        return sitting

    def move(self, move: str) -> None:
        """Play the person's action, or NEXT: a new hand, or one bot's action if only bots play."""
        if move != NEXT:
            action = self._checked(parse_action(move))
            self._seated().table.step(action)
            self._write_down(None)
        elif self.log.is_over:
            players = self._seated()
            self.log = deal(self.setup, self.log)
            self._hand = self.log.hand(self.setup.rules)
            players.deal(self.log)
        elif self.setup.watching:
            self._play_bot()
        else:
            raise IllegalActionError("It is your turn. Finish this hand first.")
        self._play_up_to_person()

    def close(self) -> None:
        if self._players:
            self._players.close()
            self._players = None

    def _checked(self, action: Action) -> Action:
        if self.setup.watching or self.log.is_over:
            raise IllegalActionError(f"It is not your turn. The only move now is {NEXT!r}.")
        view = self._hand.view()
        if action not in view.legal:
            raise IllegalActionError("You cannot raise now.")
        if action is FOLD and not view.to_call:
            raise IllegalActionError("There is no need to fold: checking is free.")
        return action

    def _play_up_to_person(self) -> None:
        while not self.setup.watching and self._player_to_act() not in (PERSON, None):
            self._play_bot()

    def _player_to_act(self) -> int | None:
        return None if self._hand.seat is None else self.log.players[self._hand.seat]

    def _play_bot(self) -> None:
        self._write_down(self._seated().play_bot())

    def _write_down(self, thought: Thought) -> None:
        """Add the table's last action to the log."""
        hand = self._seated().table.hand
        assert hand
        self._hand = hand
        self.log.moves = hand.history.replace("/", "")
        self.log.thoughts.append(thought)
        if hand.is_over:
            self.log.net, self.log.luck = tuple(hand.net), self._luck()

    def _luck(self) -> tuple[float, ...]:
        log, seed = self.log, derive_seed("luck", self.setup.seed, self.log.number)
        betting = Betting(self.setup.rules, log.stacks)
        chips = card_luck(betting, Deal(log.holes, log.runout), log.moves, seed)
        return tuple(chips.round(2).tolist())

    def _seated(self) -> Players:
        if self._players is None:
            past = self._recall(_HANDS_REMEMBERED // len(self.setup.bots))
            self._players = Players(self.setup, self._roster, [*past, self.log])
        return self._players
