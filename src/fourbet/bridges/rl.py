"""A PettingZoo environment, in which learners play against bots or each other."""

import secrets
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from fourbet.arena.dealer import deals, derive_seed
from fourbet.arena.games import seated
from fourbet.arena.match import check_table
from fourbet.arena.referee import Referee
from fourbet.bots.catalog import BotLike, recipe_for
from fourbet.bots.hosting.faults import BotError
from fourbet.bridges.lookup import find_bot
from fourbet.cards.notation import format_cards
from fourbet.errors import MalformedError
from fourbet.extras import needs_extra
from fourbet.game.actions import ACTIONS, Action
from fourbet.game.betting import DEEP_STACK, Betting
from fourbet.game.gamedef import find_game
from fourbet.game.hand import act_with_events, dealt_hand
from fourbet.game.rules import Rules
from fourbet.game.view import ENDLESS, GameStarted, HandStarted, View

with needs_extra("rl", "The PettingZoo environment"):
    from gymnasium import spaces
    from pettingzoo import AECEnv

_ACTIONS = tuple(Action)
_CARD_PLANES = (0, 0, 1, 1, 1, 2, 3)  # hole, flop, turn and river


class HoldemEnv(AECEnv):  # type: ignore[misc]
    """An episode is a deep-stacked hand, and its reward the big blinds won.

    `players` has a BOT for each bot and None for each learner; player 0 is the agent `player_0`.
    The blinds move on at each reset. Bots keep their memory until a reset has a seed.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "fourbet_holdem_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        players: Sequence[BotLike | None] = (None, "blueprint"),
        rules: Rules | str = "standard",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.rules = find_game(rules).rules if isinstance(rules, str) else rules
        self.render_mode = render_mode
        if isinstance(players, str) or None not in players:
            raise MalformedError("List the players with None for a learner: [None, 'blueprint'].")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise MalformedError(f"Unknown render_mode {render_mode!r}. Use 'ansi' or 'human'.")
        self._stacks = (DEEP_STACK,) * len(players)
        self._recipes = {
            player: find_bot(bot) if isinstance(bot, str) else recipe_for(bot)
            for player, bot in enumerate(players)
            if bot is not None
        }
        check_table(list(self._recipes.values()), self.rules, len(players))
        self._encoder = _Encoder(self.rules, len(players))
        self._learners = {f"player_{n}": n for n, bot in enumerate(players) if bot is None}
        self.possible_agents = list(self._learners)
        self.action_spaces = {agent: spaces.Discrete(len(_ACTIONS)) for agent in self._learners}
        self.observation_spaces = {agent: self._encoder.space() for agent in self._learners}
        self._seated_bots: ExitStack | None = None

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal until a learner has a decision. Hands that end sooner count in this episode."""
        if seed is not None or self._seated_bots is None or not self._hand.is_over:
            self._start_game(self._next_seed(seed))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self._won = self.rewards.copy()
        hands = 1
        while not self._deal():
            hands += 1
        self.infos = {agent: {"hands": hands} for agent in self.agents}

    def step(self, action: int | None) -> None:
        """Fold with 0, check or call with 1, bet or raise with 2."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or action not in range(len(_ACTIONS)):
            raise MalformedError(f"{action!r} is not an action. Use 0, 1 or 2.")
        self._play(_ACTIONS[int(action)])
        if not self._let_bots_play():
            self.rewards = self._won.copy()
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        hand, seat = self._hand, self._seat_of(self._learners[agent])
        legal = hand.legal_actions() if hand.seat == seat else ()
        return {
            "observation": self._encoder.encode(seat, hand.holes[seat] + hand.board, hand.history),
            "action_mask": np.array([action in legal for action in _ACTIONS], np.int8),
        }

    def view(self) -> View:
        """What a bot would see in the place of the agent to act."""
        return self._hand.view()

    def render(self) -> str | None:
        hand, seat = self._hand, self._seat_of(self._learners[self.agent_selection])
        text = (
            f"{self.agent_selection} holds {format_cards(hand.holes[seat])}; board "
            f"{format_cards(hand.board) or '-'}; history {hand.history or '-'}; pot {hand.pot}"
        )
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        if self._seated_bots is not None:
            self._seated_bots.close()
        self._seated_bots = None

    def _next_seed(self, seed: int | None) -> int:
        if seed is not None:
            return int(seed)
        return secrets.randbits(32) if self._seated_bots is None else derive_seed(self._seed)

    def _start_game(self, seed: int) -> None:
        self.close()
        self._seed, self._seated_bots = seed, ExitStack()
        self._deals = deals(derive_seed("deals", seed), len(self._stacks))
        self._small_blind = derive_seed("blinds", seed)
        self._referees: dict[int, Referee] = {}
        for player, recipe in self._recipes.items():
            bot = seated(recipe, self.rules, derive_seed("bot", seed, player))
            referee = Referee(self._seated_bots.enter_context(bot), self.rules.time_limit)
            self._referees[player] = referee
        self._listeners = {n: referee for n, referee in self._referees.items() if referee.listens}
        for player, referee in self._listeners.items():
            referee.tell(GameStarted(player, self._stacks, ENDLESS))

    def _deal(self) -> bool:
        """Start a hand, and return whether it reaches a learner."""
        seats = len(self._stacks)
        self._small_blind = (self._small_blind + 1) % seats
        self._players = tuple((self._small_blind + seat) % seats for seat in range(seats))
        self._hand = dealt_hand(Betting(self.rules, self._stacks), *next(self._deals))
        for player, referee in self._listeners.items():
            seat = self._seat_of(player)
            referee.tell(HandStarted(seat, self._hand.holes[seat], self._players, self._stacks))
        return self._let_bots_play()

    def _let_bots_play(self) -> bool:
        """Return True at a learner's turn, or False once the hand is over and counted."""
        hand = self._hand
        while hand.seat is not None:
            player = self._players[hand.seat]
            if player not in self._referees:
                self.agent_selection = f"player_{player}"
                return True
            self._play(self._referees[player].act(hand.view()))
        net = hand.net
        for agent, player in self._learners.items():
            self._won[agent] += net[self._seat_of(player)] / self.rules.big_blind
        for player, referee in self._referees.items():
            _require_no_error(self._recipes[player].name, referee)
        return False

    def _play(self, action: Action) -> None:
        for event in act_with_events(self._hand, action):
            for referee in self._listeners.values():
                referee.tell(event)

    def _seat_of(self, player: int) -> int:
        return self._players.index(player)


class _Encoder:
    """All that a seat knows, as zeros and ones: its cards, its seat and every action so far."""

    def __init__(self, rules: Rules, seats: int) -> None:
        if rules.uncapped_heads_up:
            raise MalformedError("Uncapped betting does not fit an observation. Keep the cap.")
        self._seats = seats
        self._longest_street = seats + (seats - 1) * max(rules.max_raises)

    def space(self) -> Any:
        size = len(self.encode(0, (), ""))
        return spaces.Dict(
            observation=spaces.Box(0, 1, (size,), np.int8),
            action_mask=spaces.Box(0, 1, (len(_ACTIONS),), np.int8),
        )

    def encode(self, seat: int, cards: Sequence[int], history: str) -> NDArray[np.int8]:
        planes = np.zeros((4, 52), np.int8)
        for plane, card in zip(_CARD_PLANES, cards, strict=False):
            planes[plane, card] = 1
        actions = np.zeros((4, self._longest_street, len(_ACTIONS)), np.int8)
        for street, letters in enumerate(history.split("/")):
            for turn, letter in enumerate(letters):
                actions[street, turn, ACTIONS.index(letter)] = 1
        return np.concatenate([planes.ravel(), np.arange(self._seats) == seat, actions.ravel()])


def _require_no_error(name: str, referee: Referee) -> None:
    """A broken bot would fold every hand, and a learner would take that for skill."""
    for fault in referee.tally().faults:
        if fault.kind == "error":
            raise BotError(f"{name} failed, {fault.where}: {fault.detail}")
