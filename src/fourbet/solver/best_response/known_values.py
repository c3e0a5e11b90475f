"""A control variate for the best response before the flop, which needs the values of all flops.

A book knows roughly what each hand is worth on every flop. So a sampled flop need only say how
much more a best response wins there, and that varies far less from flop to flop.
"""

from collections.abc import Callable, Mapping

import numpy as np

from fourbet.cards.holes import STARTING_HAND
from fourbet.cards.isomorphism import canonical_boards
from fourbet.solver.best_response.responder import Responder
from fourbet.solver.book.files import Book
from fourbet.solver.book.preflop import preflop_tree
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats


class KnownValues:
    """Rough counterfactual values [seat, hole, line] on each flop, and their mean."""

    def __init__(self, on: Callable[[Board], Floats], flops: Mapping[Board, int]) -> None:
        """`flops` says how many flops each one stands for."""
        total = sum(count * on(flop).astype(float) for flop, count in flops.items())
        self._on, self.mean = on, np.asarray(total / sum(flops.values()), np.float32)

    def correct(self, flop: Board, values: Floats) -> Floats:
        """An unbiased estimate of the mean over all flops, from the true `values` on one."""
        return values - self._on(flop) + self.mean


def book_values(book: Book, responder: Responder) -> KnownValues:
    """Those of a whole book, against the responder's source. They are right up to suits."""
    tree, deck = preflop_tree(book.rules), responder.deck
    lanes = [responder.streets[1].lines.index(line) for line in tree.lines]
    reach = responder.advance((), responder.reach(()))

    def on(flop: Board) -> Floats:
        live, values = deck.live(flop)[:, None], np.zeros_like(reach)
        for seat, won in zip(tree.seats, book.values(flop).transpose(1, 2, 0), strict=True):
            opposing = deck.unblocked_reach(reach[1 - seat] * live) * live
            values[seat][:, lanes] = won[STARTING_HAND] * opposing[:, lanes]
        return values

    return KnownValues(on, canonical_boards(3))
