"""The table: it deals hands to bots and people, and tells each what its seat may see."""

import copy
import secrets
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self, TypeGuard, cast

from fourbet.arena.referee import Referee
from fourbet.arena.saved_game import OWN_BOT, RecordedHand, SavedGame, TableConfig
from fourbet.arena.shuffles import Deal as Deal
from fourbet.arena.shuffles import checked_deal, derive_deal_seed
from fourbet.arena.shuffles import deals as deals
from fourbet.arena.shuffles import derive_seed as derive_seed
from fourbet.arena.tally import Tally
from fourbet.arguments import PathLike, as_path, whole_number
from fourbet.bots.catalog import BUILT_IN, BotLike, recipe_for, require_seats
from fourbet.bots.loading import load_bot
from fourbet.bots.protocol import Bot, Closer, Preparer, promises
from fourbet.cards.notation import Cards
from fourbet.errors import FourbetError, IllegalActionError, MalformedError
from fourbet.game.actions import Action, parse_action
from fourbet.game.betting import DEEP_STACK, Betting, replay
from fourbet.game.gamedef import RulesLike, as_rules
from fourbet.game.hand import Hand, act_with_events, dealt_hand
from fourbet.game.tree import Node, root
from fourbet.game.view import (
    ENDLESS,
    Event,
    GameStarted,
    HandEnded,
    HandStarted,
    Showdown,
    StreetDealt,
    View,
)

Player = Bot | BotLike | None


class PlayedHand(NamedTuple):
    """Everything about a finished hand, hidden cards included. Tuples are by seat."""

    players: tuple[int, ...]
    stacks: tuple[int, ...]  # before the blinds
    holes: tuple[Cards, ...]
    board: Cards  # as far as it was dealt
    history: str
    net: tuple[int, ...]


class Table:
    """One game, played by the hand or stepped an action at a time. It can be copied and pickled.

    Each of `bots` is a ready bot, a BOT to load, or None for a person. Players are numbered as
    `bots` are; `small_blind` is the first to post it, and the blinds move on after each hand.
    With a `stack`, chips carry over and a player who has none sits out. Without, stacks are deep.

    `seed` fixes the table's own shuffles, and the draws of the bots that it loads. A bot that
    fails, or overruns the rules' time limit, is folded. With `recorded=False` the table keeps no
    past hands, and so cannot be saved.
    """

    bots: list[Bot | None]
    """By player, with None for a person."""
    stacks: list[int]
    """Chips by player, as of the last finished hand. Between hands, add to it for a rebuy."""
    players: tuple[int, ...]
    """The player in each seat of the latest hand, from the small blind."""
    hands_left: int
    """The most that the game has still to finish."""

    def __init__(
        self,
        rules: RulesLike,
        bots: Sequence[Player],
        hands: int = ENDLESS,
        *,
        stack: int | None = None,
        small_blind: int = 0,
        seed: int | None = None,
        recorded: bool = True,
    ) -> None:
        if isinstance(bots, str) or not isinstance(bots, Sequence):
            raise MalformedError(f"Give a list of players, such as [None, 'shark'], not {bots!r}.")
        self.rules = as_rules(rules)
        self._settings = settings = TableConfig(
            self.rules,
            tuple(map(_stored_name, bots)),
            whole_number("hands", hands, 0),
            None if stack is None else whole_number("stack", stack, 1),
            whole_number("small_blind", small_blind, 0),
            secrets.randbits(128) if seed is None else whole_number("seed", seed),
        )
        self._load_bots(bots)
        self.stacks = [settings.stack or DEEP_STACK] * len(bots)
        self.hands_left = settings.hands
        self._orders = [(*range(first, len(bots)), *range(first)) for first in range(len(bots))]
        self._small_blind = settings.small_blind % len(bots)  # or the next player who has chips
        self.players = self._orders[self._small_blind]
        self._shuffles = deals(derive_deal_seed(settings.seed), len(bots), self.rules)
        self._shuffles_used = 0
        self._hand: Hand | None = None
        self._in_hand = False
        # Of the latest hand: its stacks by player and its cards, then the moves asked for.
        self._opening: tuple[tuple[int, ...], Deal] = ((), Deal((), ()))
        self._moves = ""
        self._record: list[RecordedHand] | None = [] if recorded else None  # finished hands
        self._start_referees()
        is_plain = len(bots) == 2 and stack is None and not self._listeners
        self._root = root(self.rules) if is_plain else None  # a faster way to the same hands
        for player, referee in self._listeners.items():
            referee.tell(GameStarted(player, tuple(self.stacks), settings.hands))

    @property
    def is_over(self) -> bool:
        """Whether the last hand has been played, or too few players have chips."""
        return not self._in_hand and (self.hands_left <= 0 or not self._can_deal())

    @property
    def player(self) -> int | None:
        """The player to act, or None between hands."""
        seat = self._hand.seat if self._hand else None
        return None if seat is None else self.players[seat]

    @property
    def needs_action(self) -> bool:
        """Whether a person is to act, so that `step` must be given their action."""
        return (player := self.player) is not None and player not in self._referees

    @property
    def hand(self) -> Hand | None:
        """A copy of the latest hand, hidden cards included. It is None before the first deal."""
        return self._hand.copy() if self._hand else None

    def view(self) -> View:
        """What the player to act may see."""
        return self._in_play().view()

    def step(self, action: Action | str | None = None) -> list[Event]:
        """Deal the next hand, let one bot act, or play a person's `action`.

        Return the events that the people at the table may see. A person's illegal action raises
        IllegalActionError, and changes nothing.
        """
        player = self.player
        if player is not None and player not in self._referees:
            if action is None:
                raise IllegalActionError(f"Player {player} is to act. Give their action.")
            return self._act(parse_action(action))
        if action is not None:
            raise IllegalActionError("No person is to act. Call step() without an action.")
        if player is None:
            return self.deal()
        return self._act(self._referees[player].act(self.view()))

    def deal(self, deal: Deal | None = None) -> list[Event]:
        """Start the next hand, with these cards or the table's own shuffle.

        Return a `HandStarted` for each person, then the whole hand if the blinds are all-in.
        """
        self._require_between_hands()
        return self._start_hand(self._shuffle() if deal is None else self._checked(deal))

    def replay(self, deal: Deal, history: str) -> None:
        """Deal a hand, and play `history` in it for every seat. The bots hear it, as from a log."""
        self._require_between_hands()
        deal = self._checked(deal)
        replay(Betting(self.rules, [self.stacks[each] for each in self._next_players()]), history)
        self._start_hand(deal)
        for move in "".join(history.split()).replace("/", ""):
            self._act(parse_action(move))

    def play(self, shuffles: Iterator[Deal] | None = None) -> Iterator[PlayedHand]:
        """Play the rest of a game among bots, on `shuffles` or the table's own."""
        if self._in_hand:
            yield self._play_out()
        while not self.is_over:
            yield self.play_hand(None if shuffles is None else next(shuffles))

    def play_hand(self, deal: Deal | None = None) -> PlayedHand:
        """Play one whole hand among bots. A hand that was left unfinished is void."""
        self._require_no_people()
        if deal is None:
            deal = self._shuffle()
        elif type(deal) is not Deal or type(deal.board) is not tuple:
            deal = self._checked(deal)
        if self._root:
            return self._play_on_tree(self._root, deal)
        self._start_hand(deal)
        return self._play_out()

    def tallies(self) -> list[Tally]:
        """By player, each bot's actions, time and faults since the table was opened or loaded."""
        for player, referee in self._referees.items():
            self._tallies[player] = referee.tally()
        return self._tallies.copy()

    def save(self, path: PathLike) -> None:
        """Write the game so far, in the middle of a hand too. The file shows every card."""
        if self._record is None:
            raise FourbetError("This table keeps no record to save. Leave out recorded=False.")
        record = [*self._record, *[RecordedHand(*self._opening, self._moves)] * self._in_hand]
        game = SavedGame(self._settings, record, self.stacks, self.hands_left, self._shuffles_used)
        game.save(as_path("path", path))

    @classmethod
    def load(cls, path: PathLike, bots: Sequence[Player] | None = None) -> Self:
        """The table that `save` wrote. Its bots go through the game again, and so know as much.

        Bots that were given by a built-in name come back by themselves. With any other, give the
        whole list again as `bots`, each as fresh as when the game began.
        """
        path = as_path("path", path)
        game = SavedGame.load(path)
        game.require_same_seats(bots, path)
        rules, players, hands, stack, small_blind, seed = game.settings
        seated = players if bots is None else bots
        table = cls(rules, seated, hands, stack=stack, small_blind=small_blind, seed=seed)
        for number, hand in enumerate(game.record, start=1):
            table._relive(hand, is_latest=number == len(game.record))
        for _ in range(game.shuffles):
            table._shuffle()
        table.stacks, table.hands_left = list(game.stacks), game.hands_left
        table._start_referees()
        return table

    def close(self) -> None:
        """End the processes of the bots that the table loaded. A `with` block does this too."""
        for bot in self._loaded:
            if isinstance(bot, Closer):
                bot.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def _load_bots(self, bots: Sequence[Player]) -> None:
        self.bots = [bot if _is_ready(bot) else None for bot in bots]
        recipes = {
            player: recipe_for(cast(BotLike, bot))
            for player, bot in enumerate(bots)
            if bot is not None and not _is_ready(bot)
        }
        require_seats(list(recipes.values()), self.rules, len(bots))
        self._loaded: list[Bot] = []
        for player, recipe in recipes.items():
            seed = derive_seed("bot", self._settings.seed, player)
            self.bots[player] = bot = load_bot(recipe, self.rules, seed)
            self._loaded.append(bot)
        for each in self.bots:
            if isinstance(each, Preparer):
                each.prepare_for_seats(len(bots))

    def _start_referees(self) -> None:
        seconds = self.rules.time_limit
        self._referees = {
            player: Referee(bot, seconds) for player, bot in enumerate(self.bots) if bot is not None
        }
        self._listeners = {player: each for player, each in self._referees.items() if each.listens}
        self._audience = [
            each for player, each in self._listeners.items() if player in self.players
        ]
        self._tallies = [Tally() for _ in self.bots]

    def _next_players(self) -> tuple[int, ...]:
        order = self._orders[self._small_blind]
        if self._settings.stack is None:
            return order
        return tuple([player for player in order if self.stacks[player]])

    def _can_deal(self) -> bool:
        players, rules = self._next_players(), self.rules
        # The course's engines take no short blind: they end the game instead.
        return len(players) > 1 and not (
            rules.course_all_ins
            and (
                self.stacks[players[0]] < rules.small_blind
                or self.stacks[players[1]] < rules.big_blind
            )
        )

    def _shuffle(self) -> Deal:
        self._shuffles_used += 1
        return next(self._shuffles)

    def _checked(self, deal: object) -> Deal:
        return checked_deal(deal, len(self._next_players()), self.rules)

    def _in_play(self) -> Hand:
        if not self._in_hand or self._hand is None:
            raise IllegalActionError("Nobody is to act between hands. Call step() to deal.")
        return self._hand

    def _require_between_hands(self) -> None:
        if self._in_hand:
            raise IllegalActionError(f"Finish this hand first: player {self.player} is to act.")
        if self.is_over:
            raise IllegalActionError("The game is over. Open a new Table.")

    def _require_no_people(self) -> None:
        if len(self._referees) < len(self.bots):
            raise IllegalActionError("A person is seated here, so play the game with step().")

    def _start_hand(self, deal: Deal) -> list[Event]:
        players = self._next_players()
        stacks = tuple([self.stacks[player] for player in players])
        hand = dealt_hand(Betting(self.rules, stacks), deal.holes[: len(players)], deal.board)
        self.players, self._hand = players, hand
        self._in_hand, self._opening, self._moves = True, (tuple(self.stacks), deal), ""
        self._audience = [each for player, each in self._listeners.items() if player in players]
        events: list[Event] = []
        for seat, player in enumerate(players):
            if player in self._listeners:
                self._listeners[player].tell(HandStarted(seat, hand.holes[seat], players, stacks))
            elif player not in self._referees:
                events.append(HandStarted(seat, hand.holes[seat], players, stacks))
        if hand.is_over:  # the blinds were all-in
            events += self._announce(_run_out(hand))
            self._finish_hand(hand.net)
        return events

    def _act(self, action: Action) -> list[Event]:
        assert self._hand
        events = act_with_events(self._hand, action)
        self._moves += action
        if type(last := events[-1]) is HandEnded:
            self._finish_hand(last.net)
        return self._announce(events)

    def _announce(self, events: list[Event]) -> list[Event]:
        for event in events:
            for referee in self._audience:
                referee.tell(event)
        return events

    def _play_out(self) -> PlayedHand:
        self._require_no_people()
        hand, players = self._hand, self.players
        assert hand
        referees = [self._referees[player] for player in players]
        while (seat := hand.seat) is not None:
            action = referees[seat].act(hand.view())
            if self._audience:
                self._act(action)
            else:  # which spares making the events
                hand.act(action)
                self._moves += action
        if self._in_hand:
            self._finish_hand(hand.net)
        stacks = tuple([self._opening[0][player] for player in players])
        return PlayedHand(players, stacks, hand.holes, hand.board, hand.history, self._net)

    def _play_on_tree(self, node: Node, deal: Deal) -> PlayedHand:
        holes, runout = deal
        self.players = players = self._orders[self._small_blind]
        referees = self._referees[players[0]], self._referees[players[1]]
        while (seat := node.seat) is not None:
            node = node.after(referees[seat].act(node.view(holes[seat], runout)))
        self._hand = hand = dealt_hand(node.betting, holes[:2], runout)
        stacks = (DEEP_STACK, DEEP_STACK)
        self._opening, self._moves = (stacks, deal), node.history.replace("/", "")
        self._finish_hand(hand.net)
        return PlayedHand(players, stacks, hand.holes, hand.board, node.history, self._net)

    def _finish_hand(self, net: Sequence[int]) -> None:
        self._in_hand, self._net = False, tuple(net)
        self.hands_left -= 1
        self._small_blind = (self.players[0] + 1) % len(self.bots)
        if self._record is not None:
            self._record.append(RecordedHand(*self._opening, self._moves))
        if self._settings.stack is not None:
            for player, chips in zip(self.players, net, strict=True):
                self.stacks[player] += chips

    def _relive(self, hand: RecordedHand, *, is_latest: bool) -> None:
        """Play a saved hand again. Bots are asked too, since some learn from their own decisions.

        A bot that searches learns nothing that way, and would take long. So in earlier hands it is
        asked only about its first decision, once for each turn, which keeps its draws in step.
        """
        self.stacks = list(hand.stacks)
        self._start_hand(hand.deal)
        first_views: dict[int, View] = {}
        for move in hand.moves:
            view = self.view()
            if referee := self._referees.get(self.players[view.seat]):
                first_view = first_views.setdefault(view.seat, view)
                referee.act(
                    first_view if promises(referee.bot).searches and not is_latest else view
                )
            self._act(Action(move))


def _run_out(hand: Hand) -> list[Event]:
    """The events of a hand in which nobody can act."""
    sizes = hand.rules.board_sizes
    streets = [StreetDealt(street, hand.board[:size]) for street, size in enumerate(sizes)]
    return [*streets[1:], Showdown(hand.shown()), HandEnded("", hand.board, tuple(hand.net))]


def _is_ready(bot: object) -> TypeGuard[Bot]:
    return hasattr(bot, "act") and not isinstance(bot, type)


def _stored_name(bot: Player) -> str | None:
    return bot if bot is None or (isinstance(bot, str) and bot in BUILT_IN) else OWN_BOT
