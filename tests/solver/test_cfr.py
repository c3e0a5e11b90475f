from collections import defaultdict

import numpy as np
import pytest
from small_games import LEDUC, SHORT_DECK, THREE_STREETS, exploitability, solve

from fourbet.game.betting import Betting
from fourbet.solver.abstraction.small import Lossless
from fourbet.solver.cfr.solver import Solver, new_tables
from fourbet.solver.tree import betting_tree


class Scripted:
    """Chance for one iteration: this board, a turn at averaging, and perhaps an adversary."""

    def __init__(self, board, adversary):
        self.board, self.adversary = board, adversary

    def permutation(self, size):
        return np.array(self.board)

    def random(self, shape):
        return np.reshape(
            (0, 1, 0) if self.adversary is None else (0, 0, self.adversary / 2), shape
        )


def obvious_iteration(game, board, regrets, adversary):
    """What one iteration adds to regrets and averages, by history: a recursion over the engine."""
    deck, live = game.deck, game.deck.live(board)
    apart = (deck.holds.T @ deck.holds == 0) * np.outer(live, live)
    scores = deck.score(board).astype(int)
    last = len(game.rules.bets) - 1
    gains, shares, best = {}, {}, {}

    def walk(seat, betting, own, other):
        stake = min(betting.spent) / game.rules.big_blind
        if betting.live == 1:
            return apart @ other * (-stake if betting.folded[seat] else stake)
        if betting.seat is None:
            return (apart * np.sign(scores[:, None] - scores)) @ other * stake
        actions = [a for a in betting.legal_actions() if a != "f" or betting.to_call]
        columns = ["fcr".index(action) for action in actions]
        matched = np.maximum(regrets[betting.seat][betting.history][:, columns].T, 0)
        matched += matched.sum(axis=0) == 0
        mix = best.get(betting.history, matched / matched.sum(axis=0))
        moves = [
            (betting.after(action), chance) for action, chance in zip(actions, mix, strict=True)
        ]
        if betting.seat != seat:
            return sum(walk(seat, after, own, other * chance) for after, chance in moves)
        options = np.array([walk(seat, after, own * chance, other) for after, chance in moves])
        if seat == adversary and betting.street == last:
            best[betting.history] = np.eye(len(actions))[options.argmax(axis=0)].T
            return options.max(axis=0)
        value = (options * mix).sum(axis=0)
        gains[betting.history] = columns, (options - value).T
        if seat != adversary:
            shares[betting.history] = columns, (own * mix).T
        return value

    for seat in (1, 0) if adversary == 1 else (0, 1):
        walk(seat, Betting(game.rules), live * 1.0, live * 1.0)
    return gains, shares


@pytest.mark.parametrize("adversary", [None, 0, 1])
@pytest.mark.parametrize("game", [SHORT_DECK, THREE_STREETS], ids=["short deck", "three streets"])
def test_an_iteration_matches_the_obvious_recursion(game, adversary):
    streets, bucketing = betting_tree(game.rules), Lossless(game.deck)
    tables, rng = new_tables(streets, bucketing), np.random.default_rng(1)
    for kind in (tables.regrets, tables.adversary):
        for street, table in zip(streets, kind, strict=False):
            legal_mask = street.tree.legal_mask.reshape(-1, street.blocks, 16).transpose(1, 0, 2)
            table[:] = rng.uniform(0.1, 1, table.shape) * legal_mask[:, None]
    board = (4, 1)[: game.deck.board_sizes[-1]]

    def read(kind):
        rows = {}
        for size, (street, table) in enumerate(zip(streets, kind, strict=False)):
            texture, _ = bucketing.buckets(board[:size])
            rows |= dict(zip(street.histories, street.by_history(table[texture]), strict=True))
        return rows

    def by_seat():
        own = read(tables.regrets)
        return [own | read(tables.adversary) if seat == adversary else own for seat in range(2)]

    before = by_seat()
    Solver(streets, game.deck, bucketing, tables).iterate(
        range(3, 4), Scripted(board, adversary), 0.5
    )
    after, averages = by_seat(), read(tables.averages)
    gains, shares = obvious_iteration(game, board, before, adversary)

    expected = defaultdict(lambda: np.zeros((len(game.deck.holes), 3)))
    for history, (columns, share) in shares.items():
        expected[history][:, columns] = 9 * share
    for history, average in averages.items():
        assert average == pytest.approx(expected[history], abs=1e-4)
    for history, (columns, gain) in gains.items():
        added = sum(after[seat][history] - before[seat][history] for seat in range(2))
        tables_changed = 1 if adversary is not None and history in read(tables.adversary) else 2
        assert added[:, columns] / tables_changed == pytest.approx(3 * gain, abs=1e-3)


@pytest.mark.parametrize(("game", "share"), [(THREE_STREETS, 0), (LEDUC, 1), (THREE_STREETS, 0.8)])
def test_converges(game, share):
    early, late = (exploitability(game, solve(game, count, share)) for count in (500, 12_000))
    assert late < min(0.2, early / 3)
