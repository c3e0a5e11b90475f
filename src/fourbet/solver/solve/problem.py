"""What there is to solve: two ranges, a board, a pot, the rules and any locks."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fourbet.arguments import positive_number
from fourbet.cards.holes import holes_without
from fourbet.cards.notation import CardsLike, parse_cards
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.actions import STREETS
from fourbet.game.betting import Betting, replay
from fourbet.game.rules import Rules, require_holdem
from fourbet.odds.query import RangeLike, read_query
from fourbet.solver.deck import Board, holdem
from fourbet.solver.lanes import Floats
from fourbet.solver.search.lines import Decision, Lines, checked_to
from fourbet.solver.solve.locks import Lock, read_lock

_MAX_POT = 10_000  # big blinds; past this, a bet is lost in the rounding


@dataclass(frozen=True, eq=False)
class Problem:
    rules: Rules
    board: Board
    pot: float  # in chips, where the user's spot begins
    ranges: Floats  # [position, hole]
    locks: tuple[Lock, ...] = ()
    history: str = ""  # from there to the start of this street

    @property
    def street(self) -> int:
        return len(self.board) - 2

    @functools.cached_property
    def lines(self) -> Lines:
        """This street's one line. Checks lead to the spot, and the rest of its pot is extra."""
        betting = checked_to(self.rules, self.street - self.history.count("/"))
        extra = (self.pot - betting.pot) / self.rules.big_blind
        for action in self.history.replace("/", ""):
            betting.act(action)
        return Lines([betting], extra)

    def history_of(self, betting: Betting) -> str:
        """The actions since the user's spot began."""
        return "/".join(betting.history.split("/")[self.street - self.history.count("/") :])

    def betting_after(self, history: str) -> Betting:
        """Play on from the start of this street. The pot leaves out what is extra."""
        start = self.lines.starts[0]
        assert start
        try:
            return replay(Betting(self.rules), f"{start.history}{history}")
        except FourbetError as error:
            raise MalformedError(
                f"{history!r} cannot be played from this spot. Write f (fold), c (check or call) "
                "and r (bet or raise), with / between streets."
            ) from error

    def board_with(self, cards: CardsLike) -> Board:
        board = parse_cards((*self.board, *parse_cards(cards)))
        if len(board) > 5:
            raise MalformedError(f"A board has at most five cards, not {len(board)}.")
        return tuple(map(int, board))

    def locked(self, lines: Lines) -> Iterator[tuple[Lock, int, Decision, Floats]]:
        """Each lock that holds on those lines, with a lane, a decision and what it fixes there."""
        for lock in self.locks:
            for lane, start in enumerate(lines.starts):
                for path in lines.decisions(lane):
                    decision = Decision.after(path)
                    if start and decision.position == lock.position:
                        may_raise = path + "r" in lines.decisions(lane)
                        history = self.history_of(start) + path
                        if (probs := lock.probs_at(start.street, history, may_raise)) is not None:
                            yield lock, lane, decision, probs

    def with_locks(self, texts: Sequence[str] | str) -> "Problem":
        if not isinstance(texts, Sequence):
            raise MalformedError(f"Give locks as a list of sentences, not {texts!r}.")
        locks = tuple(map(read_lock, [texts] if isinstance(texts, str) else texts))
        problem, lines, used = dataclasses.replace(self, locks=locks), self.lines, set()
        for street in range(self.street, 4):
            used |= {lock for lock, *_ in problem.locked(lines)}
            lines = lines.following if street < 3 else lines
        for lock in locks:
            if lock not in used:
                raise MalformedError(
                    f"The lock {lock.text!r} fits no decision of this spot. Check who is to act, "
                    "and whether they face a bet. A history begins where the spot does."
                )
            if not (self.ranges[lock.position] * lock.hands).any():
                raise MalformedError(f"The lock {lock.text!r} names no hand in its player's range.")
        return problem


def read_problem(
    first: RangeLike, second: RangeLike, board: CardsLike, pot: float, rules: Rules
) -> Problem:
    if len(require_holdem(rules).bets) != len(STREETS):
        raise MalformedError(f"A solve needs all four streets, which the {rules.name} rules lack.")
    spot = read_query([first, second], board, (), 2, rules.showdown)
    if len(spot.board) < 3:
        raise MalformedError(
            f"A board to solve has 3, 4 or 5 cards, not {len(spot.board)}. Give one like Ks9d5c."
        )
    if (pot := positive_number("pot", pot)) > (most := _MAX_POT * rules.big_blind):
        raise MalformedError(f"A pot is at most {most:,} chips under these rules, not {pot:g}.")
    cards = tuple(map(int, spot.board))
    ranges = (spot.weights * holes_without(cards)).astype(np.float32)
    problem = Problem(rules, cards, pot, ranges)
    if not matchups(problem.rules, ranges):
        raise MalformedError(
            f"{spot.names[0]} and {spot.names[1]} cannot be dealt together: every two hands of "
            "theirs share a card."
        )
    return problem


def unblocked(rules: Rules, weights: Floats) -> Floats:
    """By hole: the weight of a range's hands that share no card with it."""
    return holdem(rules.showdown).unblocked_reach(weights[:, None].copy())[:, 0]


def matchups(rules: Rules, ranges: Floats) -> float:
    """The summed weight of all the ways to deal both ranges."""
    return float(ranges[0].astype(float) @ unblocked(rules, ranges[1]))
