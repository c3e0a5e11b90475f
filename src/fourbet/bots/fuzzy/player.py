"""Pick a plan at the first turn of each betting round, keep to it, and then judge it."""

from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from fourbet.bots.fuzzy.explanation import (
    PlannedAction,
    explain_decision,
    explain_sets,
    explain_start,
)
from fourbet.bots.fuzzy.forecasts import Forecaster
from fourbet.bots.fuzzy.limpers import LimpCounter, adapted_rows, sinking_of_bluffs
from fourbet.bots.fuzzy.planner import Choice, Planner
from fourbet.bots.fuzzy.plans import Round
from fourbet.bots.fuzzy.preflop import judge_start
from fourbet.bots.fuzzy.rulebook import Rulebook
from fourbet.bots.fuzzy.senses import sense_hand, sense_table, warm_up, weigh_stakes
from fourbet.bots.fuzzy.syntax import read_rulebook
from fourbet.bots.fuzzy.vocabulary import Plan
from fourbet.bots.parameters import Space, Values
from fourbet.bots.ring.situation import dice_for
from fourbet.game.actions import CALL, FOLD, RAISE, STREETS, Action
from fourbet.game.recap import Recap
from fourbet.game.rules import Rules
from fourbet.game.view import ActionTaken, Event, HandEnded, HandStarted, StreetDealt, View
from fourbet.opponents.reading import Reader

SHIPPED = Path(__file__).with_name("shipped.fuzzy")
_SHIPPED_BOOK = read_rulebook(SHIPPED)
_LOG_LINES = 20


class Fuzzy:
    """`net`, `adaptation` and `bars` each leave that part out if False.

    Give it every event. With views alone it plays on, but never learns how a hand ended.
    """

    PARAMETERS: ClassVar[Space] = _SHIPPED_BOOK.parameters()

    def __init__(
        self,
        rules: Rules,
        seed: int = 0,
        parameters: Values | None = None,
        *,
        book: Rulebook = _SHIPPED_BOOK,
        net: bool = True,
        adaptation: bool = True,
        bars: bool = True,
    ) -> None:
        warm_up(rules)
        self._book = book.tuned(parameters) if parameters else book
        self._seed, self._adapts, self._has_bars = seed, adaptation, bars
        self._reader, self._planner = Reader(rules), Planner(self._book)
        self._forecaster = Forecaster(rules, self._book, net)
        self._limps, self._rows = LimpCounter(), self._book.rows
        self._hands = 0
        self._recap: Recap | None = Recap()  # until it is told of a hand
        self._barred = frozenset[Plan]()
        self._round: Round | None = None
        self._last: PlannedAction | None = None
        self._counts = Counter[tuple[int, Plan]]()  # by street
        self._log = deque[str](maxlen=_LOG_LINES)

    def observe(self, event: Event) -> None:
        if type(event) is HandStarted:
            self._recap = None
        if self._recap is None:
            self._hear(event)

    def _hear(self, event: Event) -> None:
        self._forecaster.observe(event)
        self._reader.observe(event, self._forecaster.expected_shares())
        self._limps.observe(event)
        if type(event) is HandStarted:
            if self._adapts:
                rows, limping = self._book.rows, self._limps.share
                self._rows = adapted_rows(rows, limping)
                self._planner.sinking_of_bluffs = sinking_of_bluffs(rows, limping)
            self._hands += 1
            self._barred, self._round = frozenset(), None
        elif self._round and type(event) is ActionTaken:
            self._round.note(event)
        elif self._round and isinstance(event, StreetDealt | HandEnded):
            self._judge(self._round)
            self._round = None

    def act(self, view: View) -> Action:
        for event in self._recap.missed(view) if self._recap else ():
            self._hear(event)
        decision = self._after_the_flop(view) if view.street else self._before_the_flop(view)
        wish = decision.action
        is_open = wish in view.legal and (wish is not FOLD or view.to_call)
        if not is_open:
            barred = ", but it cannot raise here" if wish is RAISE else ""
            decision = decision._replace(action=CALL, reason=decision.reason + barred)
        self._last = decision
        return self._last.action

    def explain(self) -> Mapping[str, Any]:
        if self._last is None:
            return {}
        return explain_decision(self._last) | {
            "sets": explain_sets(self._book, self._planner),
            "counts": {
                name: {str(plan): self._counts[street, plan] for plan in Plan}
                for street, name in enumerate(STREETS)
            },
            "log": list(self._log),
        }

    def _before_the_flop(self, view: View) -> PlannedAction:
        start = judge_start(view, self._reader, self._rows)
        if self._round is None:
            unplayed = Plan.FOLD if view.to_call else Plan.FREE_RIDE
            plays = start.rank <= start.playing
            self._round = self._begin(Plan.VALUE_BET if plays else unplayed, view)
        plan = self._round.plan
        wish = (
            FOLD if plan is not Plan.VALUE_BET else RAISE if start.rank <= start.raising else CALL
        )
        reason = explain_start(start, wish)
        inputs = {"rank": start.rank, "pot_odds": view.to_call / (view.pot + view.to_call)}
        return PlannedAction(0, wish, reason, inputs, Choice(plan, {}, [], self._barred))

    def _after_the_flop(self, view: View) -> PlannedAction:
        limits = self._rows[STREETS[view.street]]
        stakes = weigh_stakes(view, self._reader, limits)
        if self._round and self._last:
            wish, reason = self._round.wish(stakes, limits)
            inputs = {**self._last.inputs, **stakes._asdict()}
            return self._last._replace(action=wish, reason=reason, inputs=inputs)
        table = self._forecaster.table_style(view.seat)
        opponents = self._forecaster.expect(view, table)
        inputs = sense_hand(view, self._reader, opponents) | stakes._asdict()
        inputs |= sense_table(table, opponents)
        inputs["dice"] = dice_for(self._seed, view.hole, view.board)
        choice = self._planner.choose(inputs, self._barred)
        self._round = self._begin(choice.plan, view)
        return PlannedAction(
            view.street, *self._round.wish(stakes, limits), inputs, choice, opponents
        )

    def _begin(self, plan: Plan, view: View) -> Round:
        self._counts[view.street, plan] += 1
        self._say(view.street, f"chose {plan}")
        opponents = view.folded.count(False) - 1
        return Round(plan, view.street, view.seat, opponents, was_bet=view.to_call > 0)

    def _judge(self, played: Round) -> None:
        plan = played.plan
        if self._has_bars:
            self._barred = self._barred.union(self._book.bars[plan])
        if played.street and self._adapts:
            self._planner.adapt(plan, played.met_its_aim)
            verdict, shift = "met" if played.met_its_aim else "missed", self._planner.shift(plan)
            self._say(played.street, f"{plan} {verdict} its aim; its sets stand at {shift:+.3f}")

    def _say(self, street: int, news: str) -> None:
        self._log.append(f"Hand {self._hands}, {STREETS[street]}: {news}.")


@dataclass(frozen=True)
class FuzzyFile:
    """A user's rules, read once. Calling it starts a fresh bot, like a bot's class."""

    book: Rulebook
    needs_holdem = True

    @staticmethod
    def read(path: Path) -> "FuzzyFile":
        return FuzzyFile(read_rulebook(path))

    def __call__(self, rules: Rules, seed: int = 0, parameters: Values | None = None) -> Fuzzy:
        return Fuzzy(rules, seed, parameters, book=self.book)

    @property
    def PARAMETERS(self) -> Space:
        return self.book.parameters()
