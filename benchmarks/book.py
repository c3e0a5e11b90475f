"""The shipped flop book: what it cost, and its play before the flop against its solved values."""

import numpy as np

from benchmarks.figures import Figure
from fourbet import Rules
from fourbet.cards.isomorphism import canonical_boards
from fourbet.solver.blueprint import SHIPPED
from fourbet.solver.book.files import load_book
from fourbet.solver.book.preflop import matchups, preflop_tree


def flop_values(book, position):
    """[line, starting hand]: the counterfactual values, over the book's flops."""
    tree = preflop_tree(book.rules)
    reach = tree.ranges(book.preflop.assumed)[tree.seats[1 - position]]
    won = opposing = 0
    for flop in book.flops:
        weights = canonical_boards(3)[flop] * reach @ matchups(flop)
        won, opposing = won + weights * book.values(flop)[:, position], opposing + weights
    return won / opposing * (reach @ matchups())


def preflop_values(book, position):
    """The mbb per hand of the book's play before the flop, and of the best play there."""
    tree, preflop, following = preflop_tree(book.rules), book.preflop, flop_values(book, position)

    def follow(decision, values, _):
        return (values * preflop.played[decision]).sum(axis=1)

    def best(decision, values, _):
        return np.where(tree.legal[decision], values, -np.inf).max(axis=1)

    for choose in (follow, best):
        values = tree.walk(tree.seats[position], preflop.assumed, following, choose)
        yield 1000 * values.sum() / matchups().sum()


def measure():
    book = load_book(Rules.named("standard"))
    yield Figure("flops", len(book.flops), at_least=len(canonical_boards(3)))
    seconds = sum(each.record["core_seconds"] for each in (book.preflop, *book.parts))
    yield Figure("training", seconds / 3600, "core-hours")
    size = sum(path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file())
    yield Figure("all the shipped weights", size / 1e6, "MB", at_most=80)
    (blind, blind_best), (button, button_best) = (preflop_values(book, each) for each in (0, 1))
    yield Figure("the button's value, by the solves", (button - blind) / 2, "mbb/hand")
    gain = (blind_best - blind + button_best - button) / 2
    yield Figure("what the best play before the flop would gain", gain, "mbb/hand")
