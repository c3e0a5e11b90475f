"""Ranges as PokerStove and Equilab write them, read into a weight for each combo in HOLES."""

import contextlib
import functools
import logging
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.holes import HOLE_COUNT, HOLES, STARTING_HAND, hole_index
from fourbet.cards.notation import RANKS, SUITS, format_cards, parse_hole
from fourbet.errors import MalformedError

Weights = NDArray[np.float64]
_Holes = NDArray[np.bool_]

_GRID_RANKS = RANKS[::-1]
# The name of each cell of STARTING_HAND's grid.
STARTING_HAND_NAMES = tuple(
    first * 2 if row == column else first + second + "s" if row < column else second + first + "o"
    for row, first in enumerate(_GRID_RANKS)
    for column, second in enumerate(_GRID_RANKS)
)

# By equity against three random hands, as `fourbet odds --rank --players 4` lists them.
_BEST_FIRST = """
AA KK QQ JJ TT AKs 99 AQs AKo AJs KQs 88 ATs AQo KJs QJs KTs AJo KQo QTs A9s 77 ATo JTs KJo A8s K9s
QJo A7s KTo Q9s A5s 66 QTo A6s J9s A9o A4s T9s K8s JTo A3s K7s A8o Q8s K9o A2s J8s K6s 55 T8s A7o
98s Q9o K5s A5o J9o Q7s T9o K4s A6o A4o K8o J7s Q6s T7s K3s 97s 87s A3o 44 Q5s K7o K2s Q8o Q4s J8o
A2o T8o K6o J6s 76s T6s 98o 86s Q3s 96s J5s K5o Q2s J4s 33 Q7o 65s K4o 75s J7o J3s T7o T5s 85s Q6o
87o 97o 95s K3o T4s J2s 54s Q5o 64s T3s K2o 22 74s Q4o T2s 84s 76o J6o 94s 86o T6o 53s 96o 93s Q3o
J5o 63s 43s 92s Q2o 73s J4o 65o 83s 75o 52s 82s 85o T5o J3o 95o 42s 54o 62s T4o J2o 72s 64o 32s T3o
74o 84o T2o 94o 53o 93o 63o 43o 92o 73o 83o 52o 82o 42o 62o 72o 32o
"""

_LOW_RANK, _HIGH_RANK = (HOLES // 4).astype(int).T
_LOW_SUIT, _HIGH_SUIT = (HOLES % 4).T
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?"
_PERCENTAGES = re.compile(rf"(?:({_NUMBER})%?-)?({_NUMBER})%")
_WEIGHT = re.compile(rf"({_NUMBER})(%?)")
_TWO_RANKS = re.compile(r"([2-9tjqka])([2-9tjqka])([so]?)")
_TWO_CARDS = re.compile(r"([2-9tjqka][cdhs]){2}")
_SPACE_INSIDE_A_TERM = re.compile(r"\s+(?=[-:+%])|(?<=[-:])\s+")
_TO_ASCII = str.maketrans("♣♦♥♠♧♢♡♤–−{}[]", SUITS * 2 + "--    ", "\ufe0e\ufe0f")
_EXAMPLES = "Write terms like AhKh, QQ, 22+, AJo+, A5s-A2s, 15% or QQ:0.5, with commas between."


def parse_range(text: str) -> Weights:
    """The weight of each combo in HOLES. A combo that is named twice takes the later weight."""
    weights = np.zeros(HOLE_COUNT)
    with contextlib.suppress(MalformedError):
        weights[hole_index(parse_hole(text))] = 1
        return weights
    for term in re.findall(r"[^\s,;]+", _SPACE_INSIDE_A_TERM.sub("", text.translate(_TO_ASCII))):
        try:
            holes, weight = _read_term(term.lower())
        except MalformedError as error:
            raise MalformedError(f"Cannot read {term!r} in the range {text!r}. {error}") from None
        if changed := np.count_nonzero(holes & (weights != 0) & (weights != weight)):
            logging.getLogger("fourbet").warning(
                "%s replaces the earlier weight of %d combinations.", term, changed
            )
        weights[holes] = weight
    if not weights.any():
        raise MalformedError(f"The range {text!r} is empty. {_EXAMPLES}")
    return weights


@functools.cache
def starting_percentiles() -> NDArray[np.float64]:
    """For each combo, the share of combos that rank higher. Its own starting hand counts half."""
    cells = [STARTING_HAND_NAMES.index(name) for name in _BEST_FIRST.split()]
    sizes = np.bincount(STARTING_HAND)[cells]
    by_cell = np.empty(len(cells))
    by_cell[cells] = (np.cumsum(sizes) - sizes / 2) / HOLE_COUNT
    return by_cell[STARTING_HAND]


def _read_term(term: str) -> tuple[_Holes, float]:
    hands, colon, weight = term.partition(":")
    return _read_hands(hands), _read_weight(weight) if colon else 1.0


def _read_weight(text: str) -> float:
    found = _WEIGHT.fullmatch(text)
    if not found or (weight := float(found[1]) / (100 if found[2] else 1)) > 1:
        raise MalformedError("A weight is from 0 to 1, or from 0% to 100%, as in QQ:0.5.")
    return weight


def _read_hands(text: str) -> _Holes:
    if text in ("random", "any", "xx", "*"):
        return np.ones(HOLE_COUNT, np.bool_)
    if found := _PERCENTAGES.fullmatch(text):
        return _between_percentages(*sorted((float(found[1] or 0), float(found[2]))))
    text = text.replace("10", "t")
    first, dash, last = text.partition("-")
    if dash:
        high, low, suits = _read_hand(first)
        *end, last_suits = _read_hand(last)
        if suits != last_suits:
            raise MalformedError("Both ends of a span take the same suits, as in A5s-A2s.")
    else:
        high, low, suits = _read_hand(text.removesuffix("+"))
        top = [12, 12] if high == low else [high, high - 1]
        end = top if text.endswith("+") else [high, low]
    holes: _Holes = np.any([_of_ranks(*ranks, suits) for ranks in _span(high, low, *end)], axis=0)
    return holes


def _between_percentages(start: float, stop: float) -> _Holes:
    holes = (start / 100 < starting_percentiles()) & (starting_percentiles() <= stop / 100)
    if stop > 100 or not holes.any():
        raise MalformedError("A percentage is at most 100, and wide enough to hold a hand.")
    return holes


def _read_hand(text: str) -> tuple[int, int, str]:
    """The higher rank, the lower, and the suits: none, s, o, or one for each card."""
    if _TWO_CARDS.fullmatch(text):
        low, high = sorted(parse_hole(text))
        return high // 4, low // 4, format_cards((high, low))[1::2]
    if not (found := _TWO_RANKS.fullmatch(text)):
        raise MalformedError(_EXAMPLES)
    low_rank, high_rank = sorted(RANKS.index(rank.upper()) for rank in found.group(1, 2))
    if low_rank == high_rank and found[3]:
        raise MalformedError("A pair is neither suited nor offsuit: leave out the s or o.")
    return high_rank, low_rank, found[3]


def _span(high: int, low: int, last_high: int, last_low: int) -> Iterator[tuple[int, int]]:
    lows = range(min(low, last_low), max(low, last_low) + 1)
    if high - low == last_high - last_low:
        return ((rank + high - low, rank) for rank in lows)
    if high == last_high and high not in lows:
        return ((high, rank) for rank in lows)
    raise MalformedError("A span keeps its top card (A5s-A2s) or its gap (T9s-65s, 99-22).")


def _of_ranks(high: int, low: int, suits: str) -> _Holes:
    holes: _Holes = (high == _HIGH_RANK) & (low == _LOW_RANK)
    if len(suits) == 2:
        holes &= (SUITS.index(suits[0]) == _HIGH_SUIT) & (SUITS.index(suits[1]) == _LOW_SUIT)
    elif suits:
        holes &= (_HIGH_SUIT == _LOW_SUIT) == (suits == "s")
    return holes
