import itertools

import numpy as np
import pytest

from fourbet import Rules
from fourbet.arena.dealer import Deal, Table, deals
from fourbet.arena.variance.runouts import card_luck
from fourbet.bots.baselines import Caller
from fourbet.cards.evaluator import showdown_score
from fourbet.cards.notation import DECK, parse_cards
from fourbet.game.betting import Betting


@pytest.mark.parametrize(
    ("rules", "holes", "history", "stake"),
    [
        (Rules(), ["AhKh", "8h8s", "QsQd"], "rcf/cc/cc/", 50 + 20),
        # By the course's order, the wheel that a five would make is no straight.
        (Rules.named("nus"), ["Ah4h", "QsJd"], "rc/cc/cc/", 80 + 40),
    ],
)
def test_a_rivers_luck_is_the_change_in_a_share_of_the_stake(rules, holes, history, stake):
    holes, turn = tuple(map(parse_cards, holes)), parse_cards("Qh7h2c3d")
    rivers = [card for card in DECK if card not in (*turn, *itertools.chain(*holes))]

    def luck(river, history):
        betting = Betting(rules, [1000] * len(holes))
        return card_luck(betting, Deal(holes, (*turn, river)), history, seed=1, runouts=50_000)

    def wins(river):
        first, *_, last = (showdown_score(hole, (*turn, river), rules.showdown) for hole in holes)
        return first > last

    won = np.array([wins(river) for river in rivers])
    found = np.array([luck(river, history) - luck(river, history[:-2]) for river in rivers])
    assert found[:, 0] / stake == pytest.approx(won - won.mean(), abs=0.02)
    assert found[:, 0].mean() / stake == pytest.approx(0, abs=0.005)
    assert found[:, -1] == pytest.approx(-found[:, 0]) and not found[:, 1:-1].any()


def test_luck_goes_with_the_chips():
    hands = list(Table(Rules(), [Caller(Rules())] * 3, 100).play(deals(1, 3)))
    luck = [
        card_luck(Betting(Rules(), hand.stacks), Deal(hand.holes, hand.board), hand.history, seed)
        for seed, hand in enumerate(hands)
    ]
    assert np.sum(luck, axis=1) == pytest.approx(0, abs=1e-9)
    assert np.corrcoef(np.ravel(luck), np.ravel([hand.net for hand in hands]))[0, 1] > 0.9
