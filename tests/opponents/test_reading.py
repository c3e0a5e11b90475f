import numpy as np
import pytest

from fourbet import Hand, Rules
from fourbet.arena.dealer import Table, deals
from fourbet.bots.equity import EquityBot
from fourbet.cards.evaluator import made_by, showdown_score
from fourbet.cards.holes import HOLES, hole_index, holes_without
from fourbet.cards.notation import DECK, parse_cards
from fourbet.cards.ranking import Category
from fourbet.game.hand import act_with_events
from fourbet.game.view import HandStarted
from fourbet.odds import parse_range
from fourbet.opponents.hand_ordering import hand_ordering
from fourbet.opponents.range_updates import ObservedAction, likelihoods, weights_after
from fourbet.opponents.reading import Reader
from fourbet.opponents.tendencies import Shares

RULES = Rules()


def follow(history, reader=None):
    """Read seat 1, the big blind, from seat 0. The flop is Kh9h2c."""
    reader = reader or Reader(RULES)
    hand = Hand(RULES, holes=["3d4d", "5s6s"], board="Kh9h2c7dJs")
    reader.observe(HandStarted(0, hand.holes[0], (0, 1), (100, 100)))
    for letter in history.replace("/", ""):
        for event in act_with_events(hand, letter):
            reader.observe(event)
    return reader


def share(history, hands, reader=None):
    return follow(history, reader).weights(1) @ parse_range(hands)


@pytest.mark.parametrize("connecting", ["K5o", "A9", "QhJh"])
def test_a_flop_bet_makes_connecting_hands_likelier_and_a_check_less_so(connecting):
    assert share("cc/c", connecting) < share("cc/", connecting) < share("cc/r", connecting)


def test_a_flop_bet_makes_a_miss_less_likely():
    assert share("cc/r", "85o") < share("cc/", "85o") < share("cc/c", "85o")


def test_seen_cards_have_no_weight():
    assert share("cc/r", "3d3c,KhKs") == 0
    assert share("cc/r", "random") == pytest.approx(1)


def test_a_constant_raiser_soon_tells_nothing():
    reader = Reader(RULES)
    assert share("cr", "20%", reader) > 0.45
    for _ in range(200):
        follow("cr", reader)
    assert share("cr", "20%", reader) == pytest.approx(share("c", "20%"), abs=0.02)


def test_true_cards_are_likelier_than_under_uniform_weights():
    reader, bots, bits = Reader(RULES), [EquityBot(seed) for seed in range(6)], []
    bots[0].observe = reader.observe
    for hand in Table(RULES, bots, 200).play(deals(1, 6)):
        for seat, hole in enumerate(hand.holes):
            if hand.players[seat] and reader.observed[seat]:
                weights = reader.weights(seat)
                bits.append(np.log2(weights[hole_index(hole)] * np.count_nonzero(weights)))
    assert np.mean(bits) > 3 * np.std(bits) / np.sqrt(len(bits))


def test_reweighing_agrees_with_its_slow_twin():
    first = ObservedAction((), Shares(0.5, 0.2), "r")
    second = ObservedAction(parse_cards("Kh9h2c"), Shares(0.3, 0.1), "c")
    before = weights_after((first,), "poker") * holes_without(second.board)
    levels, curve = hand_ordering(second.board, "poker").levels, likelihoods(second.shares, "c")
    places = [before[levels < level].sum() + before[levels == level].sum() / 2 for level in levels]
    after = before * np.interp(places / before.sum(), np.linspace(0, 1, len(curve)), curve)
    assert weights_after((first, second), "poker") == pytest.approx(after / after.sum(), rel=0.03)


def test_likelihoods_keep_the_players_shares():
    chances = [likelihoods(Shares(0.45, 0.15), letter).mean() for letter in "fcr"]
    assert chances == pytest.approx([0.45, 0.4, 0.15], abs=0.005)


def test_outs_agree_with_their_slow_twin():
    board = parse_cards("Th9h2c")
    outs = hand_ordering(board, "poker").outs
    for index in np.flatnonzero(holes_without(board))[::5]:
        cards = (*HOLES[index].tolist(), *board)
        made = [made_by((*cards, card)).category for card in DECK if card not in cards]
        drawn = (Category.STRAIGHT, Category.FLUSH, Category.STRAIGHT_FLUSH)
        assert outs[index] == sum(category in drawn for category in made)


@pytest.mark.parametrize("order", ["poker", "course"])
def test_on_the_river_appeal_is_strength_cubed(order):
    board = parse_cards("Th9h2c3h9s")
    possible, levels = holes_without(board), hand_ordering(board, order).levels
    scores = np.array([showdown_score(hole, board, order) for hole in HOLES[possible].tolist()])
    strengths = (scores[:, None] >= scores).mean(axis=1)
    assert levels[possible].tolist() == (1 + 254 * strengths**3).astype(int).tolist()
    assert not levels[~possible].any()
