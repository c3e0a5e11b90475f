"""The blueprint: a balanced strategy, found by counterfactual regret minimisation in self-play.

Like boards share a texture, and like hands on it share a cluster. For each texture, a table
holds the probabilities of fold, call and raise by betting history and cluster.
"""

from __future__ import annotations

import functools
import itertools
import math
import random
from typing import Any

from fourbet.bridges.course.agent.betting import Node, Observation, steps_to
from fourbet.bridges.course.agent.cards import ahead_after_next_card, hands_ahead, starting_hand
from fourbet.bridges.course.agent.tables import TABLES, data, table

HOLE_COUNT, RIVER_HANDS = math.comb(52, 2), math.comb(47, 2)


class BlueprintAgent:
    """Plays the blueprint's probabilities."""

    def __init__(self) -> None:
        self._random = random.Random(random.getrandbits(64))

    def choose(self, turn: Observation, state: dict[str, Any]) -> str:
        """The letter of an action."""
        if not turn.is_on_tree:
            return "c"  # the pot is too large to give up
        (letter,) = self._random.choices("fcr", blueprint_mix(turn.node, turn.hole, turn.board))
        return letter if letter in turn.choices else "c"

    def see_result(
        self, state: dict[str, Any], hand_info: list[Any], uuid: str, winners: list[Any]
    ) -> None:
        """The blueprint learns nothing in play."""


def blueprint_mix(node: Node, hole: tuple[int, ...], board: tuple[int, ...]) -> list[int]:
    """The weights of fold, call and raise."""
    street = node.street
    texture, cluster = find_bucket(hole, board)
    place = data("rows")[node.history] * data("clusters")[street] + cluster
    mix: list[int] = data("mixes")[table(f"strategy {street} {texture}")[place]]
    return mix


@functools.lru_cache(maxsize=None)
def preflop_chance(history: str, seat: int) -> float:
    """The probability that the blueprint takes that seat's actions in this pre-flop `history`."""
    steps = [(node, letter) for node, letter in steps_to(history) if node.seat == seat]
    holes = {starting_hand(hole): hole for hole in itertools.combinations(range(52), 2)}
    total = 0.0
    for low, high in holes.values():
        chance = 6.0 if low // 4 == high // 4 else 4.0 if low % 4 == high % 4 else 12.0
        for node, letter in steps:
            mix = blueprint_mix(node, (low, high), ())
            chance *= mix["fcr".index(letter)] / sum(mix)
        total += chance
    return total / HOLE_COUNT


def find_bucket(hole: tuple[int, ...], board: tuple[int, ...]) -> tuple[int, int]:
    """The board's texture, and the hand's cluster."""
    if not board:
        return 0, starting_hand(hole)
    if len(board) == 3:
        flop, renamed = find_board(board)
        low, high = sorted(renamed[card] for card in hole)
        place = flop * HOLE_COUNT + high * (high - 1) // 2 + low
        return texture_at("flop", flop), table("flop clusters")[place]
    street = "turn" if len(board) == 4 else "river"
    before, renamed = find_board(board[:-1])
    texture = texture_at(street, 52 * before + renamed[board[-1]])
    mean, spread = river_outlook(hole, board)
    centres = data(f"{street} centres")[texture]
    distances = [(mean - across) ** 2 + (spread - up) ** 2 for across, up in centres]
    return texture, distances.index(min(distances))


def texture_at(street: str, place: int) -> int:
    return int.from_bytes(table(f"{street} textures")[2 * place : 2 * place + 2], "little")


def find_board(board: tuple[int, ...]) -> tuple[int, list[int]]:
    """The number of the board that stands for this one, and the renaming of suits that gives it."""
    ranks = [sum(1 << card // 4 for card in board if card % 4 == suit) for suit in range(4)]
    suits = sorted(range(4), key=ranks.__getitem__, reverse=True)
    renamed = [card - card % 4 + suits.index(card % 4) for card in range(52)]
    return board_numbers(len(board))[bytes(sorted(renamed[card] for card in board))], renamed


@functools.lru_cache(maxsize=None)
def board_numbers(size: int) -> dict[bytes, int]:
    cards = table(f"boards {size}")
    return {cards[start : start + size]: start // size for start in range(0, len(cards), size)}


def river_outlook(hole: tuple[int, ...], board: tuple[int, ...]) -> tuple[int, int]:
    """The mean and the spread of the hand's strength on the river, from 0 to 255."""
    is_river = len(board) == 5
    rivers = [hands_ahead(hole, board)] if is_river else ahead_after_next_card(hole, board).values()
    # The root stretches the top of the scale, where raising wars tell the best hands apart.
    strengths = [255 - math.isqrt(255**2 * ahead // (2 * RIVER_HANDS)) for ahead in rivers]
    count, total = len(strengths), sum(strengths)
    spread = math.isqrt(count * sum(each * each for each in strengths) - total * total)
    return (total + count // 2) // count, (spread + count // 2) // count


def unpack_tables() -> None:
    """Do the slow part while loading, and so off the clock. Each texture's own table is small."""
    for name in TABLES:
        if not name.startswith("strategy"):
            table(name)
    for size in (3, 4):
        board_numbers(size)
