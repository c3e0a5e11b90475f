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
_FORCED = 1e15  # a regret that no iteration can outweigh


def resolved_values(rules: Rules, flop: Board, history: str, ranges: Floats) -> Floats:
    """[hole, action]: the big blinds that the player to act expects to win in the whole hand.

    `ranges` is [position, hole], after the history. A subgame begins with its street, so every
    hand is made to take the flop's actions so far.
    """
    line, path = split_history(history)
    boards = new_boards(flop, rules.showdown, CardAbstraction(0, _LOOKAHEAD.river_buckets))
    reach = merged_reach(boards, ranges[:, :, None], (_FLOOR, _FLOOR))
    subgame = Subgame(boards, modelled_lines(rules, _LOOKAHEAD, line), reach)
    for place, action in enumerate(path):
        earlier = Decision.after(path[:place])
        subgame.solver.regrets[earlier.position][:, :, :, earlier.sequence(action)] = _FORCED
    subgame.solve(_ITERATIONS, _BATCH)
    decision = Decision.after(path)
    opponent = 1 - decision.position
    opposing = by_hole(boards, opponent, reach[opponent])[:, :1]
    return subgame.action_values(decision, reach[opponent], opposing, rules.showdown)
