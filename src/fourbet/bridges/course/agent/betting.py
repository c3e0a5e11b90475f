"""The betting: the game's tree, and where the engine's state is in it."""

from __future__ import annotations

import functools
from typing import Any, Iterator, NamedTuple

from fourbet.bridges.course.agent.cards import read_cards
from fourbet.bridges.course.agent.tables import data

STREETS = ("preflop", "flop", "turn", "river")
BETS = (1, 1, 2, 2)  # by street, in big blinds
BOARD_SIZES = (0, 3, 4, 5)
TURN, RIVER = 2, 3
LETTERS = {"FOLD": "f", "CALL": "c", "RAISE": "r"}


class Node:
    """A point in a hand, named by its history, such as "rc/cr". Seat 0 is the small blind."""

    def __init__(self, history: str = "", stakes: tuple[float, ...] = (0.5, 1)) -> None:
        self.history = history
        self.stakes = stakes  # what each seat has put in, in big blinds
        self.street = history.count("/")
        self.moves = history.rpartition("/")[2]  # on this street
        self.seat = len(self.moves) % 2  # the small blind starts every street
        self.is_over = history not in data("rows")
        self.is_folded = history.endswith("f")
        self.facing_bet = stakes[0] != stakes[1]
        self.can_raise = history + "r" in data("rows")
        self.bets = self.moves.count("r") + (self.street == 0 and self.facing_bet)

    @functools.cached_property
    def after(self) -> dict[str, Node]:
        """The node that each legal action leads to."""
        call = max(self.stakes)
        street_ends = "/" if self.moves and self.street < RIVER else ""
        nodes = {
            "f": Node(self.history + "f", self.stakes),
            "c": Node(self.history + "c" + street_ends, (call, call)),
        }
        if self.can_raise:
            stakes = (call + BETS[self.street], call)
            nodes["r"] = Node(self.history + "r", stakes[::-1] if self.seat else stakes)
        return nodes


@functools.lru_cache(maxsize=None)
def root_node() -> Node:
    return Node()


def steps_to(history: str) -> Iterator[tuple[Node, str]]:
    """Each action of a history, with the node in which it was taken."""
    node = root_node()
    for letter in history.replace("/", ""):
        yield node, letter
        node = node.after[letter]


def find_node(state: dict[str, Any]) -> Node:
    """Follow the engine's state. A raise beyond the limits, which one engine lets by, is a call."""
    node = root_node()
    for street, name in enumerate(STREETS):
        entries = state["action_histories"].get(name)
        while entries and node.street < street and not node.is_over:
            node = node.after["c"]
        for entry in entries or ():
            if entry["action"] in LETTERS and node.street == street and not node.is_over:
                node = node.after.get(LETTERS[entry["action"]], node.after["c"])
    return node


class Observation(NamedTuple):
    """What declare_action() is told, in our terms."""

    node: Node
    hole: tuple[int, ...]
    board: tuple[int, ...]
    choices: str  # the letters of the actions worth taking
    is_on_tree: bool


def read_observation(
    valid_actions: list[Any], hole_card: list[str], state: dict[str, Any]
) -> Observation:
    street, own = STREETS.index(state["street"]), state["seats"][state["next_player"]]
    bets = {
        entry["uuid"]: entry.get("amount", 0)
        for entry in state["action_histories"].get(state["street"], ())
    }
    to_call = max(bets.values(), default=0) - bets.get(own["uuid"], 0)
    # The engine offers a raise that a short stack cannot pay, and folds it for accepting.
    may_raise = (
        any(offer["action"] == "raise" for offer in valid_actions)
        and to_call + 2 * state["small_blind_amount"] * BETS[street] <= own["stack"]
        and all(seat["stack"] for seat in state["seats"])
    )
    node = find_node(state)
    return Observation(
        node,
        read_cards(hole_card),
        read_cards(state["community_card"]),
        "f" * (to_call > 0 and own["stack"] > 0) + "c" + "r" * (may_raise and node.can_raise),
        is_on_tree=node.street == street and not node.is_over,
    )
