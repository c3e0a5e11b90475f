"""Rule sets: four of hold'em, three small games, and any that a user builds."""

import dataclasses
import functools
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from fourbet.cards.notation import DECK, Cards
from fourbet.cards.ranking import Ranking
from fourbet.errors import MalformedError

MAX_SEATS = 12
HOLDEM_BOARD = (0, 3, 1, 1)
_SMALL_GAME_FIELDS = ("ranks", "suits", "hole_cards", "board_cards", "antes")


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A game of limit hold'em, or a smaller game like it. The defaults are those of `standard`."""

    name: str = "custom"
    small_blind: int = 5
    big_blind: int = 10
    bets: tuple[int, ...] = (10, 10, 20, 20)
    """The size of a bet or raise, by street."""
    max_raises: tuple[int, ...] = (3, 4, 4, 4)
    """Bets and raises allowed, by street. The big blind is not one."""
    max_seats: int = 10
    uncapped_heads_up: bool = False
    """`max_raises` lifts while only two players are left."""
    raises_per_hand: int | None = None
    """How often one player may bet or raise in a hand."""
    count_finished_streets_only: bool = False
    """`raises_per_hand` overlooks the raises of the current street."""
    small_blind_first: bool = False
    """At a table of two, the small blind acts first after the flop too."""
    showdown: Ranking = "poker"
    showdown_hides_suits: bool = False
    """A showdown tells the ranks of the hole cards, and what they made, but not their suits."""
    course_all_ins: bool = False
    """A raise is offered whatever the stacks, and folds a player who cannot pay it in full."""
    time_limit: float = 10.0
    """Seconds for an action, after which it is a fold."""
    ranks: int = 13
    """A short deck keeps this many ranks, from the ace down."""
    suits: int = 4
    """A short deck keeps this many suits: spades, then hearts, diamonds and clubs."""
    hole_cards: int = 2
    """One or two for each player."""
    board_cards: tuple[int, ...] | None = None
    """Cards turned up before each street, from 0. None is hold'em's five, however few `bets`."""
    antes: bool = False
    """Every seat posts the big blind, and seat 0 acts first. Two seats need only equal blinds."""

    def __post_init__(self) -> None:
        for field in ("bets", "max_raises"):
            by_street = getattr(self, field)
            _require(isinstance(by_street, Iterable), f"{field} is a list with an entry a street")
            object.__setattr__(self, field, tuple(by_street))
        blinds = (self.small_blind, self.big_blind)
        _require(
            _whole(blinds, 0) and self.big_blind >= max(self.small_blind, 1),
            f"the blinds are whole chips, the small at most the big, not {blinds}",
        )
        _require(
            1 <= len(self.bets) == len(self.max_raises) <= 4,
            "bets and max_raises each have an entry for each of one to four streets",
        )
        _require(_whole(self.bets, 1), f"bets are whole chips from 1 up, not {self.bets}")
        _require(_whole(self.max_raises, 0), f"max_raises are counts, not {self.max_raises}")
        _require(_whole((self.raises_per_hand or 0,), 0), "raises_per_hand is a count or None")
        _require(self.max_seats in range(2, MAX_SEATS + 1), f"max_seats is from 2 to {MAX_SEATS}")
        _require(self.showdown in get_args(Ranking), "showdown is 'poker' or 'course'")
        _require(
            isinstance(self.time_limit, int | float) and self.time_limit > 0,
            "time_limit is a number of seconds above zero",
        )
        self._check_cards()

    @property
    def board_sizes(self) -> tuple[int, ...]:
        """The cards face up on each street."""
        return _running_totals(self.board_cards or HOLDEM_BOARD)

    @property
    def deck(self) -> Cards:
        """The cards in play, from the lowest."""
        return _short_deck(self.ranks, self.suits)

    @property
    def is_holdem(self) -> bool:
        """Whether it has hold'em's cards and blinds. Any other is called a small game."""
        return all(getattr(self, name) == getattr(Rules, name) for name in _SMALL_GAME_FIELDS)

    def _check_cards(self) -> None:
        _require(_whole((self.ranks,), 1) and self.ranks <= 13, "ranks is from 1 to 13")
        _require(_whole((self.suits,), 1) and self.suits <= 4, "suits is from 1 to 4")
        _require(_whole((self.hole_cards,), 1) and self.hole_cards <= 2, "hole_cards is 1 or 2")
        if self.board_cards is not None:
            _require(isinstance(self.board_cards, Iterable), "board_cards is a list, or None")
            dealt = tuple(self.board_cards)
            _require(
                len(dealt) == len(self.bets)
                and _whole(dealt, 0)
                and dealt[0] == 0
                and all(dealt[1:])
                and sum(dealt) <= 5,
                "board_cards has an entry for each street: 0, then 1 or more, and at most 5 in all",
            )
            object.__setattr__(self, "board_cards", None if dealt == HOLDEM_BOARD else dealt)
        _require(
            self.max_seats * self.hole_cards + self.board_sizes[-1] <= len(self.deck),
            f"{len(self.deck)} cards are too few for the board and {self.max_seats} seats",
        )
        _require(
            not self.antes or self.small_blind == self.big_blind,
            "with antes, both blinds are the ante",
        )
        _require(
            self.is_holdem or (self.showdown == "poker" and not self.course_all_ins),
            "the course's showdown and all-ins are for hold'em",
        )

    @staticmethod
    def named(name: str, *, small_blind: int | None = None) -> "Rules":
        """A named rule set, its blinds and bets scaled to `small_blind` if that is given."""
        if name not in NAMED:
            raise MalformedError(f"Unknown rules {name!r}. Choose from {', '.join(NAMED)}.")
        rules = NAMED[name]
        if small_blind is None:
            return rules
        _require(_whole((small_blind,), 1), f"the small blind is 1 or more, not {small_blind}")
        return dataclasses.replace(
            rules,
            small_blind=small_blind,
            big_blind=rules.big_blind // rules.small_blind * small_blind,
            bets=tuple(bet // rules.small_blind * small_blind for bet in rules.bets),
        )


def rules_to_json(rules: Rules) -> dict[str, Any]:
    """Hold'em has no fields of small games here, so that its stored fingerprints still match."""
    left_out = _SMALL_GAME_FIELDS if rules.is_holdem else ()
    return {key: value for key, value in dataclasses.asdict(rules).items() if key not in left_out}


def require_holdem(rules: Rules) -> Rules:
    """Return `rules`, unless they are a small game."""
    if not rules.is_holdem:
        raise MalformedError(
            f"This is for hold'em only, and {rules.name} is a small game. Small games work in "
            "`train blueprint`, `exploit` and `match`."
        )
    return rules


def rules_from_json(fields: Mapping[str, Any]) -> Rules:
    if unknown := set(fields) - {field.name for field in dataclasses.fields(Rules)}:
        raise MalformedError(f"This release does not know the rule {min(unknown)!r}. Upgrade it.")
    return Rules(**fields)


def same_heads_up_game(first: Rules, second: Rules) -> bool:
    """Whether one deep-stacked heads-up strategy serves both, whatever their names and stakes."""

    def game(rules: Rules) -> tuple[object, ...]:
        return (
            [chips / rules.big_blind for chips in (rules.small_blind, *rules.bets)],
            rules.max_raises,
            rules.uncapped_heads_up,
            rules.raises_per_hand,
            rules.count_finished_streets_only,
            rules.small_blind_first,
            rules.showdown,
            (rules.deck, rules.hole_cards, rules.board_sizes),
        )

    return game(first) == game(second)


@functools.cache
def _running_totals(counts: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(itertools.accumulate(counts))


@functools.cache
def _short_deck(ranks: int, suits: int) -> Cards:
    return tuple(card for card in DECK if card // 4 >= 13 - ranks and card % 4 >= 4 - suits)


def _whole(numbers: tuple[int, ...], minimum: int) -> bool:
    return all(type(number) is int and number >= minimum for number in numbers)


def _require(holds: bool, rule: str) -> None:
    if not holds:
        raise MalformedError(f"These rules cannot be played: {rule}.")


_NUS = Rules(
    name="nus",
    small_blind=10,
    big_blind=20,
    bets=(20, 20, 40, 40),
    max_seats=2,
    raises_per_hand=4,
    small_blind_first=True,
    showdown="course",
    course_all_ins=True,
    time_limit=0.5,
)
RULE_SETS = {
    "standard": Rules(name="standard"),
    "handout": Rules(
        name="handout",
        small_blind=10,
        big_blind=20,
        bets=(10, 10, 10, 10),
        max_raises=(4, 4, 4, 4),
        max_seats=2,
        small_blind_first=True,
        time_limit=0.1,
    ),
    "nus": _NUS,
    "umass": dataclasses.replace(
        _NUS, name="umass", count_finished_streets_only=True, showdown_hides_suits=True
    ),
}
_KUHN = Rules(
    name="kuhn",
    small_blind=1,
    big_blind=1,
    bets=(1,),
    max_raises=(1,),
    max_seats=2,
    small_blind_first=True,
    ranks=3,
    suits=1,
    hole_cards=1,
    board_cards=(0,),
)
SMALL_GAMES = {
    "kuhn": _KUHN,
    "leduc": dataclasses.replace(
        _KUHN, name="leduc", bets=(2, 4), max_raises=(2, 2), suits=2, board_cards=(0, 1)
    ),
    "flop": Rules(name="flop", bets=(10, 10), max_raises=(3, 3), max_seats=2, board_cards=(0, 3)),
}
NAMED = RULE_SETS | SMALL_GAMES
