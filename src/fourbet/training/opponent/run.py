"""Learn from the earlier hands, and report on the later."""

import logging
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from fourbet.errors import MalformedError
from fourbet.histories.record import HandRecord
from fourbet.opponents.features import CLASSIC_INPUTS, input_widths
from fourbet.opponents.net import Network, OpponentNet
from fourbet.training.opponent.descent import Design, fit
from fourbet.training.opponent.examples import Examples, gather, usual_shares
from fourbet.training.opponent.scoring import as_at_a_table, importance, score
from fourbet.workers import Progress

# Chosen on the last 15% of the IRC month's training hands.
DESIGN = Design(hidden=(128, 48), epochs=8, rate=0.003, decay=0.3)
CLASSIC = Design(hidden=(3,), epochs=6, rate=0.03, decay=0, sigmoid=True)
TRAINING_SHARE = 0.8
MIN_HANDS = 10


class Trained(NamedTuple):
    net: OpponentNet
    classic: Network
    report: dict[str, Any]


def train(
    hands: Iterable[HandRecord],
    seed: int,
    progress: Progress = lambda done, total: None,
) -> Trained:
    ordered = _in_order(hands)
    if len(ordered) < MIN_HANDS:
        raise MalformedError(
            f"Training needs {MIN_HANDS} or more hands of limit hold'em, "
            f"and thousands to do well, but the files hold {len(ordered)}. Give more."
        )
    random, split = np.random.default_rng(seed), int(TRAINING_SHARE * len(ordered))
    usual = usual_shares(ordered[:split])
    examples = gather(ordered, usual, lambda done: progress(0.7 * done / len(ordered), 1))
    boundary = int(np.searchsorted(examples.hand, split))
    early, late = examples.where(slice(boundary)), examples.where(slice(boundary, None))
    if not (len(early.action) and len(late.action)):
        raise MalformedError("Too few of these hands hold a decision. Give more.")
    labels = (early.action, early.can_raise)
    network = fit(DESIGN, early.inputs, *labels, random, lambda done: progress(0.7 + done / 4, 1))
    classic = fit(CLASSIC, early.classic, *labels, random)
    classic_widths = dict.fromkeys(CLASSIC_INPUTS, 1)
    report = {
        "trained_on": split,
        "test": {"hands": len(ordered) - split, **_scores(network, classic, late)},
        "importance": {
            "net": importance(network, late.inputs, late, input_widths(), random),
            "classic": importance(classic, late.classic, late, classic_widths, random),
        },
    }
    return Trained(OpponentNet(network, usual), classic, report)


def measure(trained: Trained, hands: Iterable[HandRecord]) -> dict[str, dict[str, Any]]:
    """Scores on other hands, whose players all start as strangers: by currency."""
    ordered, results = _in_order(hands), {}
    for currency in sorted({hand.origin.currency for hand in ordered}):
        alike = [hand for hand in ordered if hand.origin.currency == currency]
        examples = gather(alike, trained.net.usual)
        if len(examples.action):
            scores = _scores(trained.net.network, trained.classic, examples)
            results[currency] = {"hands": len(alike), **scores}
    return results


def _in_order(hands: Iterable[HandRecord]) -> Sequence[HandRecord]:
    """By time. Hands without one come first, as their files have them."""
    ordered = sorted(hands, key=lambda hand: hand.origin.time or datetime.min)
    known = [hand for hand in ordered if hand.board_is_known]
    if unknown := len(ordered) - len(known):
        logging.getLogger("fourbet").info("Hands left out for want of their board: %d.", unknown)
    return known


def _scores(network: Network, classic: Network, examples: Examples) -> dict[str, Any]:
    return {
        "net": score(as_at_a_table(network, examples), examples),
        "classic": score(classic.predict(examples.classic, examples.can_raise), examples),
    }
