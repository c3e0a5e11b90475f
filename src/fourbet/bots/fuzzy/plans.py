"""One betting round under a plan: what the plan does at each turn, and whether it met its aim."""

from dataclasses import dataclass

from fourbet.bots.fuzzy.rulebook import Row
from fourbet.bots.fuzzy.senses import PotFacts
from fourbet.bots.fuzzy.vocabulary import Plan
from fourbet.game.actions import CALL, FOLD, RAISE, Action
from fourbet.game.view import ActionTaken

_MAX_TO_CALL_A_BLUFF = 2  # opponents


@dataclass
class Round:
    """From our first turn on a street to the street's end."""

    plan: Plan
    street: int
    seat: int
    opponents: int  # at that first turn
    was_bet: bool  # someone else has bet or raised on this street
    has_acted: bool = False
    has_raised: bool = False
    has_folded: bool = False
    folds: int = 0  # of the opponents, since

    def note(self, event: ActionTaken) -> None:
        if event.seat == self.seat:
            self.has_acted = True
            self.has_raised |= event.action is RAISE
            self.has_folded |= event.action is FOLD
        else:
            self.was_bet |= event.action is RAISE
            self.folds += event.action is FOLD

    def wish(self, stakes: PotFacts, limits: Row) -> tuple[Action, str]:
        """What the plan asks for, and why. FOLD stands for a check too, while that is free."""
        match self.plan:
            case Plan.FOLD:
                return FOLD, "gives the hand up, and puts no more chips in"
            case Plan.FREE_RIDE:
                return FOLD, "checks while that is free, and folds to a bet"
            case Plan.SLOWPLAY:
                return CALL, "checks and calls, to keep the others in"
            case Plan.CHECK_RAISE if not self.was_bet:
                return CALL, "checks, and waits for a bet"
            case Plan.CHECK_RAISE if not self.has_raised:
                return RAISE, "raises the bet that it waited for"
            case Plan.BLUFF | Plan.SEMI_BLUFF if not self.has_acted:
                return RAISE, "wants to make the others fold"
            case Plan.BLUFF if stakes.opponents > _MAX_TO_CALL_A_BLUFF:
                return FOLD, "gives up against so many"
        if stakes.lead > limits[_kind_of_raise(stakes)] and self.plan is not Plan.BLUFF:
            return RAISE, "is well ahead"
        if not self.was_bet:
            return CALL, "is not far enough ahead to bet, and checks"
        if stakes.value >= 1:
            return CALL, "has the pot odds to call"
        if not self.has_acted:
            return CALL, "lacks the pot odds, but never folds at its first turn under this plan"
        return FOLD, "lacks the pot odds to go on"

    @property
    def met_its_aim(self) -> bool:
        match self.plan:
            case Plan.BLUFF | Plan.SEMI_BLUFF:
                return self.folds == self.opponents
            case Plan.CHECK_RAISE:
                return self.was_bet
            case Plan.SLOWPLAY:
                return self.was_bet and not self.folds
            case Plan.VALUE_BET:
                return not self.has_folded
            case Plan.FREE_RIDE:
                return not self.was_bet
            case Plan.FOLD:
                return self.was_bet  # going on would have had a price


def _kind_of_raise(stakes: PotFacts) -> str:
    if stakes.raises:
        return "raise" if stakes.raises == 1 else "reraise"
    return "donk" if stakes.initiative < 0 else "bet"
