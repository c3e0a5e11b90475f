"""The terms that adjust ring's expected returns, as data.

A term adds reach × (weight − 50) / 50 × measure to the return on a call, on a raise, or on both.
The guesses were made before any hand was played; the shipped weights are learned.
"""

from collections.abc import Callable
from typing import NamedTuple

from fourbet.bots.ring.situation import Assessment
from fourbet.game.actions import CALL, RAISE, STREETS, Action

NEUTRAL, MOST = 50, 100

PREFLOP, FLOP, TURN, RIVER = ((street,) for street in range(len(STREETS)))  # as sets of streets
DRAWING, POSTFLOP = FLOP + TURN, FLOP + TURN + RIVER
CALLS, RAISES, BOTH = (CALL,), (RAISE,), (CALL, RAISE)


class Term(NamedTuple):
    name: str
    guess: float
    meaning: str  # of a weight above 50
    streets: tuple[int, ...]
    actions: tuple[Action, ...]
    reach: float
    measure: Callable[[Assessment], float] = lambda _: 1.0


def _is_suited(now: Assessment) -> float:
    return now.hole[0] % 4 == now.hole[1] % 4


def _connection(now: Assessment) -> float:
    gap = abs(now.hole[0].rank - now.hole[1].rank)
    return (4 - gap) / 3 if 0 < gap < 4 else 0


def _height(now: Assessment) -> float:
    return (now.hole[0].rank + now.hole[1].rank - 18) / 8


def _bluffing_chance(now: Assessment) -> float:
    return now.dice * max(1 - now.raise_return, 0) * min(now.all_fold * now.pot, 1.5)


# fmt: off
TERMS = (
    Term("preflop_calls", 45, "call more before the flop",
         PREFLOP, CALLS, 0.5),
    Term("preflop_raises", 42, "raise more before the flop",
         PREFLOP, RAISES, 0.6),
    Term("preflop_position", 62, "play more hands late, and fewer early",
         PREFLOP, BOTH, 0.3, lambda now: now.position),
    Term("players_yet_to_act", 42, "play more hands with many players to follow",
         PREFLOP, BOTH, 0.3, lambda now: now.yet_to_act / 8),
    Term("blind_defence", 35, "call more raises from a blind",
         PREFLOP, CALLS, 0.8, lambda now: now.in_blind and now.raises > 0),
    Term("cold_calls", 42, "call more when it costs two bets or more",
         PREFLOP, CALLS, 0.5, lambda now: now.to_call >= 2),
    Term("steals", 70, "raise when everyone may well fold",
         PREFLOP, RAISES, 1.0, lambda now: now.all_fold),
    Term("preflop_reraises", 42, "raise again, for each raise so far",
         PREFLOP, RAISES, 0.5, lambda now: now.raises),
    Term("suited_cards", 60, "favour suited cards",
         PREFLOP, BOTH, 0.3, _is_suited),
    Term("connected_cards", 57, "favour cards close in rank",
         PREFLOP, BOTH, 0.3, _connection),
    Term("pocket_pairs", 55, "favour pairs",
         PREFLOP, BOTH, 0.4, lambda now: now.hole[0].rank == now.hole[1].rank),
    Term("high_cards", 55, "favour high cards, and shun low ones",
         PREFLOP, BOTH, 0.3, _height),

    Term("flop_calls", 40, "call more on the flop",
         FLOP, CALLS, 1.5),
    Term("turn_calls", 40, "call more on the turn",
         TURN, CALLS, 1.2),
    Term("river_calls", 50, "call more on the river",
         RIVER, CALLS, 1.2),
    Term("pot_odds", 50, "call more in large pots, and less in small ones",
         POSTFLOP, CALLS, 0.8, lambda now: min(now.pot / now.to_call / 8, 2) - 1),
    Term("implied_odds", 62, "call with a draw, for the bets that it will win later",
         DRAWING, CALLS, 1.2, lambda now: now.outs / 9),
    Term("calls_in_position", 56, "call more late, and less early",
         POSTFLOP, CALLS, 0.6, lambda now: now.position),
    Term("calls_with_players_behind", 42, "call although others may still raise",
         POSTFLOP, CALLS, 0.8, lambda now: min(now.yet_to_act, 3) / 2),
    Term("raises_seen", 44, "call more against raises, on this street and before",
         POSTFLOP, CALLS, 0.8, lambda now: min(now.raises - 1 + now.earlier_raises / 2, 3) / 2),
    Term("answering_bluffs", 60, "call players who bet often, and believe those who seldom do",
         POSTFLOP, CALLS, 1.5, lambda now: now.bettors_aggression - 0.3),

    Term("flop_raises", 53, "bet and raise more on the flop",
         FLOP, RAISES, 0.8),
    Term("turn_raises", 50, "bet and raise more on the turn",
         TURN, RAISES, 0.8),
    Term("river_raises", 40, "bet and raise more on the river",
         RIVER, RAISES, 0.8),
    Term("reraises", 35, "raise again, for each bet or raise so far",
         POSTFLOP, RAISES, 0.6, lambda now: min(now.raises, 2)),
    Term("check_raises", 55, "raise after checking",
         POSTFLOP, RAISES, 0.5, lambda now: now.has_acted and now.raises == 1),
    Term("bets_in_position", 58, "bet more late, and less early",
         POSTFLOP, RAISES, 0.4, lambda now: now.position),
    Term("bets_into_crowds", 48, "bet and raise more for each further rival",
         POSTFLOP, RAISES, 0.4, lambda now: min(now.rivals - 1, 3)),
    Term("continuation_bets", 65, "bet again after making the last raise",
         POSTFLOP, RAISES, 0.8, lambda now: now.initiative > 0),
    Term("bets_into_the_raiser", 38, "bet ahead of the player who raised last",
         POSTFLOP, RAISES, 0.8, lambda now: now.initiative < 0),
    Term("fold_equity", 58, "bet for the chance of taking the pot at once",
         POSTFLOP, RAISES, 0.6, lambda now: min(now.all_fold * now.pot / 2, 1.5)),
    Term("semi_bluffs", 62, "bet and raise with a draw",
         DRAWING, RAISES, 0.8, lambda now: now.outs / 9),
    Term("bluffs", 65, "now and then bet a weak hand, if the others may fold",
         POSTFLOP, RAISES, 1.5, _bluffing_chance),
    Term("slow_play", 62, "now and then only call with a very strong hand, before the river",
         DRAWING, RAISES, 3.0, lambda now: -now.dice * (now.chance > 0.85)),
)

# Added to the weights, for the two other characters.
STYLES = {
    "aggressive": {"preflop_raises": 12, "preflop_calls": 5, "flop_raises": 12, "turn_raises": 12,
                   "river_raises": 10, "reraises": 5, "bluffs": 12},
    "timid": {"preflop_raises": -14, "preflop_calls": -5, "flop_raises": -14, "turn_raises": -14,
              "river_raises": -10, "reraises": -5, "bluffs": -12, "flop_calls": -6,
              "turn_calls": -6, "river_calls": -6},
}
# fmt: on
