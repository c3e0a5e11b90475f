"""The bot itself: it watches each hand, and chooses between sound play and its counter-strategy."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from fourbet.bots.blueprint import BlueprintBot
from fourbet.bots.champion import THINK_MS, Champion
from fourbet.bots.mixing import require_heads_up
from fourbet.bots.shark.anchor import anchor_weight
from fourbet.bots.shark.counter import Counter, CounterDecision, warm_up
from fourbet.bots.shark.cusum import WinningsTest, luck_of_cards
from fourbet.bots.shark.evidence import decisions_in, possible_hands
from fourbet.bots.shark.read import Read
from fourbet.bots.shark.spots import spots_of
from fourbet.game.actions import Action
from fourbet.game.rules import Rules
from fourbet.game.view import Event, HandEnded, HandStarted, Showdown, Shown, View

_MIN_EXPECTED_VALUE = 0.15  # big blinds per hand. A rough model finds this much in anyone.


class Shark:
    """It starts as champion, and returns to it. `sound` builds a cheaper stand-in for that.

    It has no `strategy` method, since its play depends on the hands before.
    """

    searches = True

    def __init__(
        self,
        rules: Rules,
        seed: int = 0,
        think_ms: float = THINK_MS,
        sound: Callable[[Rules, int], BlueprintBot] | None = None,
        weights: Path | None = None,
    ) -> None:
        self._blueprint_bot = BlueprintBot(rules, seed, weights)
        blueprint = self._blueprint_bot.blueprint
        self._rules, self._spots = rules, spots_of(blueprint.rules)
        self._deepest = float(self._spots.streets[-1].tree.stake.max())
        self.sound = sound(rules, seed) if sound else Champion(rules, seed, weights, think_ms)
        self._read, self._winnings_test = Read(), WinningsTest()
        self._counter: Counter | None = None  # for this hand; None while it plays soundly
        self._hand: HandStarted | None = None
        self._shown: Shown | None = None
        self._decision: CounterDecision | None = None
        warm_up(blueprint.rules)

    @property
    def is_countering(self) -> bool:
        """Whether it has left sound play for this hand."""
        return self._counter is not None

    def act(self, view: View) -> Action:
        require_heads_up(view)
        spot = self._spots.by_history.get(view.history)
        if self._counter and spot and spot.seat == view.seat:
            mixing = self._read.hypothesis.model.mixing
            anchor = anchor_weight(self._counter.expected_value, mixing)
            self._decision = self._counter.decide(view, self._blueprint_bot.mix(view), anchor)
            return self._decision.action
        self._decision = None
        return self.sound.act(view)

    def observe(self, event: Event) -> None:
        if isinstance(event, HandStarted) and len(event.stacks) == 2:
            self._hand, self._shown = event, None
            self._counter = self._choose_counter(min(event.stacks) / self._rules.big_blind)
        elif isinstance(event, Showdown) and self._hand:
            self._shown = next((each for each in event.hands if each.seat != self._hand.seat), None)
        elif isinstance(event, HandEnded) and self._hand:
            self._review(self._hand, event)
            self._hand = None

    def explain(self) -> dict[str, Any]:
        reasons = (self._decision or self.sound).explain()
        return {**reasons, "read": [self._stance(), *self._read.hypothesis.notes.sentences()]}

    def _choose_counter(self, stack: float) -> Counter | None:
        if self._winnings_test.rest or not self._read.sees_leaks:
            return None
        counter, yes = self._counter, self._read.hypothesis.model.yes
        all_in = min(stack, self._deepest)  # so that deep stacks can share one counter
        if counter is None or counter.yes is not yes or counter.all_in != all_in:
            counter = Counter(self._spots, self._rules.showdown, yes, all_in)
        return counter if counter.expected_value > _MIN_EXPECTED_VALUE else None

    def _review(self, hand: HandStarted, end: HandEnded) -> None:
        rules, order = self._rules, self._rules.showdown
        if self._counter:
            luck = luck_of_cards(self._spots, order, hand.hole, end.board, end.history)
            self._winnings_test.enter(
                end.net[hand.seat] / rules.big_blind - luck, self._counter.expected_value
            )
        else:
            self._winnings_test.sit_out()
        decisions = list(
            decisions_in(self._spots, rules, hand.stacks, end.history, end.board, 1 - hand.seat)
        )
        if decisions:
            self._read.learn(
                self._blueprint_bot.blueprint,
                decisions,
                possible_hands(hand.hole, end.board, self._shown, order),
            )

    def _stance(self) -> str:
        hands = self._read.hypothesis.model.hands
        seen = f"{hands} hand{'s' * (hands != 1)}"
        seen = f"the {seen} since they changed gears" if self._read.has_changed else seen
        if self._counter:
            return (
                f"From {seen} I have a read, worth about {self._counter.expected_value:.1f} "
                "big blinds per hand, and I am playing to it."
            )
        if self._winnings_test.rest:
            return "My read stopped paying, so I am back to my sound game for a while."
        if not hands:
            return "I have no read yet, so I am playing my sound game."
        return f"In {seen} I have seen no leak that I trust, so I am playing my sound game."
