"""What champion has to say about a decision at a table of three or more."""

from typing import Any

import numpy as np

from fourbet.bots.mixing import describe_range
from fourbet.cards.holes import hole_index, holes_without
from fourbet.cards.notation import Cards
from fourbet.game.actions import ACTION_NAMES, STREETS
from fourbet.game.positions import position_names
from fourbet.game.view import View
from fourbet.solver.lanes import Floats
from fourbet.solver.multiway.lines import line_of
from fourbet.solver.multiway.resolver import TableResolver
from fourbet.solver.multiway.values import ActionValues, action_values


def analyse_table(resolver: TableResolver, view: View) -> dict[str, Any]:
    """Each action's value and its error, each live opponent's range, and the source of them."""
    line, hole = line_of(view), hole_index(view.hole)
    ranges = _ranges(resolver, view, view.hole + view.board)
    if searched := resolver.searched(line, view.board):
        spent = (view.pot - view.to_call) / 2 / view.rules.big_blind
        won = (searched.search.values(searched.path)[hole] + spent) * np.array([0, 1, 1])
        values = ActionValues(won, np.zeros(3))
        search = f"{searched.search.subgame.iterations} iterations on the {STREETS[view.street]}"
    else:
        values = action_values(resolver.blueprint, line, view.board, hole, ranges)
        search = "the blueprint, with values from sampled play-outs"
    names, positions = ACTION_NAMES[: len(view.legal)], position_names(view.rules, len(view.stacks))
    opponents = {positions[seat]: describe_range(ranges[seat]) for seat in _opponents(view)}
    return {
        "values": dict(zip(names, (values.means + 0.0).tolist(), strict=False)),
        "errors": dict(zip(names, values.errors.tolist(), strict=False)),
        "position": positions[view.seat],
        "ranges": opponents,
        "range": opponents[positions[_main_opponent(view)]],
        "range_of": positions[_main_opponent(view)],
        "search": search,
    }


def public_range(resolver: TableResolver, view: View) -> dict[str, float]:
    """The main opponent's, which the player's own cards do not block."""
    return describe_range(_ranges(resolver, view, view.board)[_main_opponent(view)])


def _ranges(resolver: TableResolver, view: View, known: Cards) -> Floats:
    possible = holes_without(known)
    ranges = (resolver.ranges(line_of(view), view.board) + 1e-12) * possible
    return np.asarray(ranges / ranges.sum(axis=1, keepdims=True))


def _opponents(view: View) -> list[int]:
    return [seat for seat, folded in enumerate(view.folded) if not folded and seat != view.seat]


def _main_opponent(view: View) -> int:
    """The last of those still in to have raised, or else to have acted, or else the big blind."""
    opponents = _opponents(view)
    acted = [each for each in line_of(view).decisions if each.seat in opponents]
    if not acted:
        return 1 if 1 in opponents else opponents[0]
    return max(reversed(acted), key=lambda each: each.action).seat
