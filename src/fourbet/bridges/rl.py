"""A PettingZoo environment, in which learners play against bots or each other."""

import copy
import secrets
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from fourbet.arena.dealer import Table, derive_seed
from fourbet.arena.match import check_table
from fourbet.arena.tally import Tally
from fourbet.arguments import whole_number
from fourbet.bots.catalog import BotLike, recipe_for
from fourbet.bots.hosting.faults import BotError
from fourbet.cards.notation import DECK, format_cards
from fourbet.errors import IllegalActionError, MalformedError
from fourbet.extras import needs_extra
from fourbet.game.actions import ACTIONS, STREETS
from fourbet.game.gamedef import RulesLike, as_holdem
from fourbet.game.hand import Hand
from fourbet.game.rules import Rules
from fourbet.game.view import Event, HandEnded, View

with needs_extra("rl", "The PettingZoo environment"):
    from gymnasium import spaces
    from pettingzoo import AECEnv

_CARD_PLANES = (0, 0, 1, 1, 1, 2, 3)  # hole, flop, turn and river
_CARD_BITS = 4 * len(DECK)


class HoldemEnv(AECEnv):  # type: ignore[misc]
    """An episode is a deep-stacked hand, and its reward the big blinds won.

    `players` has a BOT for each bot and None for each learner; player 0 is the agent `player_0`.
    The blinds move on at each reset. Bots keep their memory until a reset has a seed.
    A copy or a pickle goes on from the same state, with bots that know as much.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "fourbet_holdem_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        players: Sequence[BotLike | None] = (None, "blueprint"),
        rules: RulesLike = "standard",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.rules = as_holdem(rules)
        self.render_mode = render_mode
        if not isinstance(players, Sequence) or isinstance(players, str) or None not in players:
            raise MalformedError("List the players with None for a learner: [None, 'blueprint'].")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise MalformedError(f"Unknown render_mode {render_mode!r}. Use 'ansi' or 'human'.")
        self._players = [None if bot is None else recipe_for(bot) for bot in players]
        check_table([bot for bot in self._players if bot], self.rules, len(players))
        self._encoder = _Encoder(self.rules, len(players))
        self._learners = {f"player_{n}": n for n, bot in enumerate(players) if bot is None}
        self.possible_agents = list(self._learners)
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in self._learners}
        self.observation_spaces = {agent: self._encoder.space() for agent in self._learners}
        self._table: Table | None = None
        self._seed, self._is_open = 0, False

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal until a learner has a decision. Hands that end sooner count in this episode."""
        if seed is not None or not self._is_open or self._started().player is not None:
            self._start_game(seed)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self._won = self.rewards.copy()
        hands = 1
        while not self._play_to_a_learner(self._started().deal()):
            hands += 1
        self.infos = {agent: {"hands": hands} for agent in self.agents}

    def step(self, action: int | None) -> None:
        """Fold with 0, check or call with 1, bet or raise with 2."""
        table = self._started()
        if not self.agents:
            raise IllegalActionError("The episode is over. Call reset() for another.")
        if self.terminations[self.agent_selection]:
            if action is not None:
                raise IllegalActionError("This agent's episode is over. Step it with None.")
            self._was_dead_step(action)
            return
        if action is None or action not in range(len(ACTIONS)):
            raise MalformedError(f"{action!r} is not an action. Use 0, 1 or 2.")
        if not self._play_to_a_learner(table.step(ACTIONS[int(action)])):
            self.rewards = self._won.copy()
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        """The agent's `observation`, and its `action_mask`."""
        hand, seat = self._hand_and_seat(agent)
        legal = hand.legal_actions() if hand.seat == seat else ()
        return {
            "observation": self._encoder.encode(seat, hand.holes[seat] + hand.board, hand.history),
            "action_mask": np.array([action in legal for action in ACTIONS], np.int8),
        }

    def last(self, observe: bool = True) -> Any:
        """The observation, reward, terminated, truncated and info of the agent to act."""
        self._started()
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        """Yield the agent to act, until the episode is over."""
        self._started()
        return super().agent_iter(max_iter)

    def view(self) -> View:
        """What a bot would see in the place of the agent to act."""
        return self._started().view()

    def render(self) -> str | None:
        """The agent's cards and the betting, as a line of text."""
        self._started()
        hand, seat = self._hand_and_seat(self.agent_selection)
        text = (
            f"{self.agent_selection} holds {format_cards(hand.holes[seat])}; board "
            f"{format_cards(hand.board) or '-'}; history {hand.history or '-'}; pot {hand.pot}"
        )
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """End the processes of any bots that were given as files."""
        if self._table:
            self._table.close()
        self._is_open = False

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def _started(self) -> Table:
        if self._table is None:
            raise IllegalActionError("No hand has been dealt yet. Call reset() first.")
        return self._table

    def _start_game(self, seed: int | None) -> None:
        if seed is None and self._is_open:
            seed = derive_seed(self._seed)
        self._seed = secrets.randbits(32) if seed is None else whole_number("seed", seed)
        self.close()
        first = derive_seed("blinds", self._seed) + 1
        self._table = Table(
            self.rules, self._players, small_blind=first, seed=self._seed, recorded=False
        )
        self._is_open = True

    def _play_to_a_learner(self, events: list[Event]) -> bool:
        """Go on from `events`. Return True at a learner's turn, or False at the hand's end."""
        table = self._started()
        while (turn := table.player) is not None:
            if self._players[turn] is None:
                self.agent_selection = f"player_{turn}"
                return True
            events = table.step()
        ended = events[-1]
        assert isinstance(ended, HandEnded)
        for agent, player in self._learners.items():
            self._won[agent] += ended.net[table.players.index(player)] / self.rules.big_blind
        for bot, tally in zip(self._players, table.tallies(), strict=True):
            if bot:
                _require_no_error(bot.name, tally)
        return False

    def _hand_and_seat(self, agent: str) -> tuple[Hand, int]:
        table = self._started()
        if agent not in self._learners:
            raise MalformedError(f"There is no agent {agent!r}. Use {', '.join(self._learners)}.")
        hand = table.hand
        assert hand
        return hand, table.players.index(self._learners[agent])


class _Encoder:
    """All that a seat knows, as zeros and ones: its cards, its seat and every action so far."""

    def __init__(self, rules: Rules, seats: int) -> None:
        if rules.uncapped_heads_up:
            raise MalformedError("Uncapped betting does not fit an observation. Keep the cap.")
        self._actions_start = _CARD_BITS + seats
        self._street_size = (seats + (seats - 1) * max(rules.max_raises)) * len(ACTIONS)

    def space(self) -> Any:
        size = len(self.encode(0, (), ""))
        return spaces.Dict(
            observation=spaces.Box(0, 1, (size,), np.int8),
            action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
        )

    def encode(self, seat: int, cards: Sequence[int], history: str) -> NDArray[np.int8]:
        bits = bytearray(self._actions_start + len(STREETS) * self._street_size)
        for plane, card in zip(_CARD_PLANES, cards, strict=False):
            bits[plane * len(DECK) + card] = 1
        bits[_CARD_BITS + seat] = 1
        for street, letters in enumerate(history.split("/")):
            start = self._actions_start + street * self._street_size
            for turn, letter in enumerate(letters):
                bits[start + turn * len(ACTIONS) + ACTIONS.index(letter)] = 1
        return np.frombuffer(bits, np.int8)


def _require_no_error(name: str, tally: Tally) -> None:
    """A broken bot would fold every hand, and a learner would take that for skill."""
    for fault in tally.faults:
        if fault.kind == "error":
            raise BotError(f"{name} failed, {fault.where}: {fault.detail}")
