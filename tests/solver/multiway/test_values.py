"""Play-outs and the search at a full table, against the rules engine."""

import random

import numpy as np
import pytest

from fourbet import Hand, Rules
from fourbet.bots.blueprint import BlueprintBot
from fourbet.bots.champion import Champion
from fourbet.bots.spot import view_of
from fourbet.cards.holes import HOLES, hole_index, holes_without
from fourbet.solver.multiway.lines import line_of
from fourbet.solver.multiway.values import action_values

STANDARD = Rules.named("standard")


@pytest.mark.parametrize(
    ("board", "history"), [("Qd7c2s9h", "rcc/crcc/cr"), ("Qd7c2s9h9d", "rcc/ccc/ccc/r")]
)
def test_play_outs_agree_with_hands_dealt_by_the_engine(board, history):
    view, bot, rng = (
        view_of(STANDARD, "JsJh", board, history, 3),
        BlueprintBot(STANDARD, 1),
        random.Random(0),
    )
    ranges = bot.table_blueprint.ranges(line_of(view), view.board) * holes_without(view.hole)
    values = action_values(
        bot.table_blueprint, line_of(view), view.board, hole_index(view.hole), ranges
    )
    won, cumulative = [], ranges.cumsum(axis=1).tolist()
    while len(won) < 1500:
        holes = [
            HOLES[rng.choices(range(len(HOLES)), cum_weights=each)[0]].tolist()
            for each in cumulative
        ]
        holes[view.seat] = view.hole
        if len({card for hole in holes for card in hole}) == 6:
            hand = Hand(STANDARD, holes=holes, board=view.board, seed=len(won))
            for action in history.replace("/", ""):
                hand.act(action)
            folded = hand.stacks[view.seat]
            hand.act("c")
            while not hand.is_over:
                hand.act(bot.act(hand.view()))
            won.append((hand.stacks[view.seat] - folded) / STANDARD.big_blind)
    assert values.means[1] == pytest.approx(np.mean(won), abs=3.5 * np.std(won) / len(won) ** 0.5)
    assert 0 < values.errors[1] < 0.2


@pytest.mark.parametrize(
    ("history", "source"),
    [
        ("rcfffc/rcf/rc/rrrr", "200 iterations on the river"),
        ("rcfffc/rcc/rcf/rrrr", "200 iterations on the river"),
        ("rcfffc/rcc/rcc/rrrr", "the blueprint, with values from sampled play-outs"),
    ],
)
def test_it_searches_with_two_players_left_and_on_the_real_pot(history, source):
    view = view_of(STANDARD, "AsKs", "QsJsTs4d2c", history, 6)
    said = Champion(STANDARD).analyse(view)
    assert said["search"] == source and said["mix"]["call"] == 1
    assert said["values"]["call"] >= view.pot / 10 - 1e-3
    if "iterations" in source:
        # The value is a ratio of two float32 sums over 1,326 hands, so it has five sure digits.
        assert said["values"]["call"] == pytest.approx(view.pot / 10, rel=1e-5)


def test_where_the_search_mixes_champion_leans_to_the_blueprint_and_to_betting():
    view, champion = view_of(STANDARD, "AsKs", "Qs8h4h2c", "fffrfc/crc/", 6), Champion(STANDARD)
    live, resolver = holes_without(view.board), champion.table_resolver
    searched = resolver.searched(line_of(view), view.board).search.policy("")[live]
    played, trained = champion.policy(view)[live], BlueprintBot(STANDARD).policy(view)[live]
    assert played.sum(axis=1) == pytest.approx(1) and not played[searched < 0.03].any()
    is_mixed = searched[:, 1:].min(axis=1) > 0.1
    bets_more, is_checked = played[:, 2] > searched[:, 2], trained[:, 1] > 0.9
    assert (is_mixed & is_checked).any() and not bets_more[is_mixed & is_checked].any()
    assert bets_more[is_mixed & (trained[:, 2] >= 0.2)].all()
