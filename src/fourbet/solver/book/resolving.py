"""What each action on the flop is worth, by solving the rest of the hand from that decision."""

from fourbet.game.rules import Rules
from fourbet.solver.book.solving import LaterStreets, modelled_lines
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats
from fourbet.solver.search.boards import CardAbstraction, new_boards
from fourbet.solver.search.lines import Decision
from fourbet.solver.search.subgame import Subgame, by_hole, merged_reach
from fourbet.solver.tree import split_history

_LOOKAHEAD = LaterStreets(river_buckets=10, turn_bets=3, river_bets=2)
_ITERATIONS, _BATCH = 40, 20
_FLOOR = 0.002  # of a uniform range, under both players' ranges


def resolved_values(rules: Rules, flop: Board, history: str, ranges: Floats) -> Floats:
    """[hole, action]: the big blinds that the player to act expects to win in the whole hand.

    `ranges` is [position, hole], after the history.
    """
    line, path = split_history(history)
    boards = new_boards(flop, rules.showdown, CardAbstraction(0, _LOOKAHEAD.river_buckets))
    reach = merged_reach(boards, ranges[:, :, None], (_FLOOR, _FLOOR))
    subgame = Subgame(boards, modelled_lines(rules, _LOOKAHEAD, line), reach)
    subgame.force(path)
    subgame.solve(_ITERATIONS, _BATCH)
    decision = Decision.after(path)
    opponent = 1 - decision.position
    opposing = by_hole(boards, opponent, reach[opponent])[:, :1]
    return subgame.action_values(decision, reach[opponent], opposing, rules.showdown)
