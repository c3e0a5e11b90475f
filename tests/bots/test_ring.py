import pytest

from fourbet import Hand, Rules
from fourbet.arena.dealer import Table, deals
from fourbet.arena.match import play_match
from fourbet.bots.parameters import TUNED, filled
from fourbet.bots.ring import Ring
from fourbet.bots.ring.player import SHIPPED
from fourbet.bots.ring.terms import NEUTRAL
from fourbet.cards.notation import parse_cards
from fourbet.game.actions import FOLD, RAISE
from fourbet.game.view import ActionTaken, HandStarted

RULES = Rules()


class Explained(Ring):
    """Keeps each turn's view, action and reasons."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.turns = []

    def act(self, view):
        action = super().act(view)
        self.turns.append((view, action, self.explain()))
        return action


@pytest.fixture(scope="module")
def turns():
    bots = [Explained(RULES, seed) for seed in range(5)]
    list(Table(RULES, bots, 250).play(deals(1, 5)))
    return [turn for bot in bots for turn in bot.turns]


def test_the_explanation_accounts_for_the_decision(turns):
    for view, action, reasons in turns:
        for account in (reasons[name] for name in ("raise", "call") if name in reasons):
            total = account["return"] + sum(account["terms"].values())
            assert account["adjusted"] == pytest.approx(total)
        assert (action is RAISE) == (RAISE in view.legal and reasons["raise"]["adjusted"] > 1)
        if action is not RAISE:
            assert (action is FOLD) == ("call" in reasons and reasons["call"]["adjusted"] <= 1)


def test_every_term_comes_into_play(turns):
    accounts = [reasons.get(name, {}) for _, _, reasons in turns for name in ("raise", "call")]
    used = {name for account in accounts for name in account.get("terms", ())}
    assert used == Ring.PARAMETERS.keys()


def test_neutral_weights_leave_the_plain_return():
    bot = Ring(RULES, parameters=dict.fromkeys(Ring.PARAMETERS, NEUTRAL))
    hand = Hand(RULES, holes=["2c2d", "AhKh"], board="QhJhTh3c4d")
    for letter in "cccr":
        hand.act(letter)
    assert bot.act(hand.view()) is RAISE
    assert bot.explain()["call"] == {"return": 4, "terms": {}, "adjusted": 4}


@pytest.mark.parametrize(("hole", "action"), [("AhAs", RAISE), ("7h2s", FOLD)])
def test_it_plays_from_a_view_alone(hole, action):
    hand = Hand(RULES, holes=[None, None, hole, *[None] * 7], seed=1)
    assert Ring(RULES).act(hand.view()) is action


def test_the_characters_differ_as_named():
    match = play_match(["ring-timid", "ring", "ring-aggressive"], hands=300, seed=1)
    timid, plain, aggressive = (bot.tally.share(RAISE) for bot in match.bots)
    assert timid + 0.03 < plain < aggressive - 0.03


def test_it_beats_constant_raisers():
    ring = play_match(["ring", "raise", "raise"], hands=2100, seed=1).bots[0]
    assert ring.mbb_per_hand > ring.ci95


def test_the_shipped_weights_record_how_they_were_learned():
    shipped = TUNED.load_json(SHIPPED)
    assert shipped["command"].startswith("fourbet tune ring")
    assert filled(Ring.PARAMETERS) != shipped["parameters"] != shipped["start"]


def test_it_three_bets_a_steal_with_queens():
    hand = Hand(Rules(), holes=[None, "QsQd", None, None, None, None], seed=1)
    bot = Ring(Rules())
    bot.observe(HandStarted(1, parse_cards("QsQd"), tuple(range(6)), hand.stacks))
    for action in (FOLD, FOLD, FOLD, RAISE, FOLD):
        seat = hand.view().seat
        hand.act(action)
        bot.observe(ActionTaken(seat, action, 0))
    assert bot.act(hand.view()) is RAISE
