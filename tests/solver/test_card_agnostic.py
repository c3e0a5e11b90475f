"""The shortcut for strategies that ignore their cards."""

import pytest

from fourbet import Rules
from fourbet.arena.exploit import exact_exploitability
from fourbet.bots.baselines import Caller, CardAgnostic, Folder, Raiser, RandomBot
from fourbet.cards.notation import parse_cards
from fourbet.solver.best_response.card_agnostic import CardAgnosticResponder
from fourbet.solver.best_response.responder import Responder
from fourbet.solver.deck import holdem


class CallOrRaise(CardAgnostic):
    @staticmethod
    def choices(legal, to_call):
        return legal[1:]


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("bot", "mbb"),
    [
        (Folder, 750),
        (Caller, 1163.476),
        (Raiser, 3697.693),
        (CallOrRaise, 2406.551),
        (RandomBot, 3466.322),
    ],
)
def test_known_exploitabilities(bot, mbb):
    result = exact_exploitability(bot, Rules.named("standard"))
    assert result.exact
    assert result.mbb_per_hand == pytest.approx(mbb, abs=0.01)


@pytest.mark.parametrize(
    ("name", "bot", "flop"), [("standard", RandomBot, "Kh8h3h"), ("umass", CallOrRaise, "5c5d5h")]
)
def test_the_general_kernel_agrees_on_a_flop(name, bot, flop):
    rules, board = Rules.named(name), parse_cards(flop)
    general = Responder(rules, holdem(rules.showdown), bot(rules)).respond(board)
    shortcut = CardAgnosticResponder(rules, bot(rules)).respond(board)
    assert shortcut.values == pytest.approx(general.values, rel=1e-4, abs=1e-2)
    assert shortcut.gains[0] == pytest.approx(general.gains[0], abs=1e-5)
