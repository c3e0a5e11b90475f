"""Every decision in some hands, as the net would have met it at the table."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourbet.cards.evaluator import made_by
from fourbet.game.actions import ACTIONS, RAISE
from fourbet.game.betting import Betting
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.view import Shown
from fourbet.histories.record import HandRecord
from fourbet.histories.replay import steps
from fourbet.opponents.features import CLASSIC_INPUTS, FeatureEncoder
from fourbet.opponents.net import Floats, surprise
from fourbet.opponents.profile import SPOTS, Profile


class Examples(NamedTuple):
    """A row a decision, in the order of play."""

    inputs: Floats
    classic: Floats
    action: NDArray[np.int64]  # 0 fold, 1 check or call, 2 bet or raise
    can_raise: NDArray[np.int64]
    street: NDArray[np.int64]
    hand: NDArray[np.int64]
    player: NDArray[np.int64]

    def where(self, chosen: NDArray[np.bool_] | slice) -> "Examples":
        return Examples(*(column[chosen] for column in self))  # type: ignore[arg-type]


def usual_shares(hands: Iterable[HandRecord]) -> Floats:
    """How often players fold, call and raise, by the fields of Spot."""
    counts = np.ones((*SPOTS, len(ACTIONS)), np.float32)
    for hand in hands:
        encoder = FeatureEncoder([Profile()] * len(hand.net))
        for betting, action in _decisions(hand, encoder):
            counts[(*encoder.spot(betting), action)] += 1
    shares: Floats = counts / counts.sum(axis=-1, keepdims=True)
    return shares


def gather(
    hands: Sequence[HandRecord], usual: Floats, progress: Callable[[int], None] = lambda _: None
) -> Examples:
    """Players start as strangers, and each row knows only what came before it."""
    inputs, classic, labels = array("f"), array("f"), array("q")
    profiles: defaultdict[object, Profile] = defaultdict(Profile)
    numbers: defaultdict[object, int] = defaultdict(itertools.count().__next__)
    for index, hand in enumerate(hands):
        players = _identities(hand, index)
        encoder = FeatureEncoder([Profile() if len(key) > 2 else profiles[key] for key in players])
        for betting, action in _decisions(hand, encoder):
            seat, spot = betting.seat or 0, encoder.spot(betting)
            inputs.extend(itertools.chain(*encoder.inputs(betting, spot).values()))
            classic.extend(encoder.classic_inputs(betting))
            can_raise = RAISE in betting.legal_actions()
            labels.extend((action, can_raise, spot.street, index, numbers[players[seat]]))
            encoder.profiles[seat].note_action(spot, surprise(usual, spot, action))
        encoder.finish(hand.deal.board, _shown(hand), hand.seating.rules.showdown)
        progress(index + 1)
    rows = len(labels) // 5
    return Examples(
        np.frombuffer(inputs, np.float32).reshape(rows, len(inputs) // max(rows, 1)),
        np.frombuffer(classic, np.float32).reshape(rows, len(CLASSIC_INPUTS)),
        *np.frombuffer(labels, np.int64).reshape(rows, 5).T,
    )


def _identities(hand: HandRecord, index: int) -> list[tuple[object, ...]]:
    """A name is one person within a site. A position is a new person in every hand."""
    seating = hand.seating
    return [
        (hand.origin.site, name, *[index] * (seat in seating.anonymous))
        for seat, name in enumerate(seating.players)
    ]


def _decisions(hand: HandRecord, encoder: FeatureEncoder) -> Iterator[tuple[Betting, int]]:
    for betting, move in steps(hand):
        encoder.deal(hand.deal.board[: BOARD_SIZES[move.street]])
        if move.decided:
            yield betting, ACTIONS.index(move.action)
        encoder.note(betting, move.action)


def _shown(hand: HandRecord) -> list[Shown]:
    holes, board, _ = hand.deal
    order = hand.seating.rules.showdown
    return [
        Shown(seat, hole, (max(hole).rank, min(hole).rank), made_by(hole + board, order))
        for seat, hole in enumerate(holes)
        if hole and len(board) == BOARD_SIZES[-1] and seat in hand.shown
    ]
