"""Score one hand of five to seven cards, from tables that fill as they are used."""

import functools
import itertools
from collections.abc import Iterator, Sequence

from fourbet.cards.notation import Cards, CardsLike, parse_cards
from fourbet.cards.ranking import ACE, Category, Made, Ranking, made_hand
from fourbet.errors import MalformedError

TOP_SCORE = 7462
HOLE_RANK_PAIRS = 169

# A hand's key is the sum of its cards' keys: rank counts in base 5, above a nibble for each suit.
# The nibbles start at 3, so that a fifth card of one suit sets a bit of FLUSH_BITS.
SUIT_BITS = 16
EMPTY_KEY = 0x3333
FLUSH_BITS = 0x8888
_CARD_KEYS = [5 ** (card // 4) << SUIT_BITS | 1 << 4 * (card % 4) for card in range(52)]

_RANK_NAMES = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)


def evaluate(cards: CardsLike) -> int:
    """The score of the best five of five to seven cards: 1, up to 7,462 for a royal flush."""
    return _score(_five_to_seven(cards), "poker")


def hand_name(cards: CardsLike, order: Ranking = "poker") -> str:
    """The hand in words, such as 'two pair, kings and nines'."""
    category, ranks = made_by(_five_to_seven(cards), order)
    names = [_RANK_NAMES[rank] for rank in ranks]
    plurals = [name + ("es" if name == "six" else "s") for name in names]
    match category:
        case Category.HIGH_CARD:
            return f"high card, {names[0]}" if names else "high card"
        case Category.PAIR:
            return f"pair of {plurals[0]}"
        case Category.TWO_PAIR:
            return f"two pair, {plurals[0]} and {plurals[1]}"
        case Category.FULL_HOUSE:
            return f"full house, {plurals[0]} full of {plurals[1]}"
        case Category.THREE_OF_A_KIND | Category.FOUR_OF_A_KIND:
            return f"{category}, {plurals[0]}"
        case Category.STRAIGHT_FLUSH if ranks[0] == ACE:
            return "royal flush"
        case _:
            return f"{category}, {names[0]} high"


def showdown_score(hole: Sequence[int], board: Sequence[int], order: Ranking = "poker") -> int:
    """A score at the showdown, where the higher wins. The cards are not checked."""
    score = _score((*hole, *board), order)
    if order == "poker":
        return score
    return score * HOLE_RANK_PAIRS + max(hole) // 4 * 13 + min(hole) // 4


def made_by(cards: Sequence[int], order: Ranking = "poker") -> Made:
    """The category and ranks of the best hand in `cards`, which are not checked."""
    return made_hands(order)[_score(cards, order) - 1]


@functools.cache
def made_hands(order: Ranking) -> list[Made]:
    """Every distinct hand, weakest first. A hand's score is its index here, plus 1."""
    plain = (made_hand(ranks, suited=False, order=order) for ranks in rank_multisets(5))
    suited = (
        made_hand(ranks, suited=True, order=order) for ranks in itertools.combinations(range(13), 5)
    )
    return sorted({*plain, *suited})


def rank_multisets(size: int) -> Iterator[tuple[int, ...]]:
    """Every multiset of `size` ranks, with at most four of each."""
    for ranks in itertools.combinations_with_replacement(range(13), size):
        if all(low != high for low, high in zip(ranks, ranks[4:], strict=False)):
            yield ranks


def score_ranks(ranks: Sequence[int], *, suited: bool, order: Ranking) -> int:
    """The entry of an evaluator's table for these ranks."""
    return _scores(order)[made_hand(ranks, suited=suited, order=order)]


@functools.cache
def _scores(order: Ranking) -> dict[Made, int]:
    return {made: score for score, made in enumerate(made_hands(order), start=1)}


_PLAIN_TABLES: dict[Ranking, dict[int, int]] = {"poker": {}, "course": {}}


def _score(cards: Sequence[int], order: Ranking) -> int:
    key = EMPTY_KEY
    for card in cards:
        key += _CARD_KEYS[card]
    if flush := key & FLUSH_BITS:
        suit = flush.bit_length() // 4 - 1
        return _flush_score(frozenset(card // 4 for card in cards if card % 4 == suit), order)
    table, rank_key = _PLAIN_TABLES[order], key >> SUIT_BITS
    if rank_key not in table:
        table[rank_key] = score_ranks([card // 4 for card in cards], suited=False, order=order)
    return table[rank_key]


@functools.cache
def _flush_score(ranks: frozenset[int], order: Ranking) -> int:
    return score_ranks(list(ranks), suited=True, order=order)


def _five_to_seven(cards: CardsLike) -> Cards:
    parsed = parse_cards(cards)
    if not 5 <= len(parsed) <= 7:
        raise MalformedError(f"A hand is made from five to seven cards, not {len(parsed)}.")
    return parsed
