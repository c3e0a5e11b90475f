"""Random seven-card hands on one core, against pkrbot's compiled evaluator."""

import numpy as np
import pkrbot

from benchmarks.figures import Figure, best_seconds
from fourbet.cards.batch import evaluate_many
from fourbet.cards.notation import DECK


def measure():
    draws = np.random.default_rng(0).integers(0, 52, (3_000_000, 7), np.uint8)
    ordered = np.sort(draws, axis=1)
    hands = draws[(ordered[:, 1:] != ordered[:, :-1]).all(axis=1)]
    wide_hands = hands.astype(np.int64)
    their_deck = [pkrbot.Card(str(card)) for card in DECK]
    their_hands = [[their_deck[card] for card in hand] for hand in hands[:100_000].tolist()]

    # They take turns, so that both meet the same quiet moments of a shared machine.
    ours = theirs = 0.0
    for _ in range(20):
        ours = max(ours, len(hands) / best_seconds(lambda: evaluate_many(hands)))
        seconds = best_seconds(lambda: list(map(pkrbot.evaluate, their_hands)))
        theirs = max(theirs, len(their_hands) / seconds)
    wide = len(hands) / best_seconds(lambda: evaluate_many(wide_hands), 10)
    yield Figure("evaluate_many, uint8", ours / 1e6, "M hands/s")
    yield Figure("evaluate_many, int64", wide / 1e6, "M hands/s")
    yield Figure("pkrbot", theirs / 1e6, "M hands/s")
    yield Figure("evaluate_many over pkrbot", ours / theirs, "times", at_least=35)
