"""Yardsticks that never look at their cards."""

import random
from collections.abc import Sequence

from fourbet.cards.notation import Cards
from fourbet.game.actions import CALL, FOLD, RAISE, Action
from fourbet.game.rules import Rules
from fourbet.game.tree import node_at
from fourbet.game.view import View


class CardAgnostic:
    """Chooses evenly among `choices`, which depend on the betting alone."""

    ignores_cards = True
    suit_symmetric = True

    def __init__(self, rules: Rules, seed: int = 0) -> None:
        self._rules = rules
        self._random = random.Random(seed)

    @staticmethod
    def choices(legal: tuple[Action, ...], to_call: int) -> tuple[Action, ...]:
        raise NotImplementedError

    def act(self, view: View) -> Action:
        choices = self.choices(view.legal, view.to_call)
        return choices[int(self._random.random() * len(choices))]

    def strategy(self, board: Cards, histories: Sequence[str]) -> list[list[list[float]]]:
        bettings = (node_at(self._rules, history).betting for history in histories)
        mixes = (self.choices(each.legal_actions(), each.to_call) for each in bettings)
        return [[[mix.count(action) / len(mix) for action in Action]] for mix in mixes]


class Folder(CardAgnostic):
    """Folds to any bet, and checks when that is free."""

    @staticmethod
    def choices(legal: tuple[Action, ...], to_call: int) -> tuple[Action, ...]:
        return (FOLD,) if to_call else (CALL,)


class Caller(CardAgnostic):
    """Checks or calls."""

    @staticmethod
    def choices(legal: tuple[Action, ...], to_call: int) -> tuple[Action, ...]:
        return (CALL,)


class Raiser(CardAgnostic):
    """Raises whenever it may, and otherwise calls."""

    @staticmethod
    def choices(legal: tuple[Action, ...], to_call: int) -> tuple[Action, ...]:
        return (RAISE,) if RAISE in legal else (CALL,)


class RandomBot(CardAgnostic):
    """Takes any legal action, but never folds a free check."""

    @staticmethod
    def choices(legal: tuple[Action, ...], to_call: int) -> tuple[Action, ...]:
        return legal if to_call else legal[1:]
