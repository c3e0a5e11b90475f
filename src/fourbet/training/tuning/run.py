"""A tuning run, and its files: the result, the learning curve and the checkpoint."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from fourbet.arena.match import MatchConfig, check_bot
from fourbet.bots.catalog import BUILT_IN, HEADS_UP_ONLY
from fourbet.bots.parameters import TUNED, Values, filled, read_space, read_styles
from fourbet.bots.recipe import Recipe
from fourbet.errors import FourbetError
from fourbet.game.rules import Rules, rules_to_json
from fourbet.storage import Format, require_writable
from fourbet.training.tuning.curve import CURVE_SHARE, CURVE_TABLE, CurvePoint, gain_of, write_curve
from fourbet.training.tuning.method import Method, State, Task, draw_seed, method_named
from fourbet.training.tuning.trials import TrialPlayer
from fourbet.training.tuning.verdict import Verdict, judge
from fourbet.workers import InProcess, Progress, Workers

CHECKPOINT = Format("tuning checkpoint", 1)

_VERDICT_STREAM = 1  # of random numbers, apart from those of the rounds
_log = logging.getLogger("fourbet")


@dataclass(frozen=True)
class TuningConfig:
    """What a run is. It resumes only under the same plan."""

    bot: Recipe
    source: str  # how the tuned file names the bot
    rules: Rules
    method: str
    hands: int  # a round
    seed: int
    start: Values | None = None  # by default, the declared defaults
    against: Sequence[Recipe] = ()
    seats: int | None = None  # the most at a table
    earlier: Mapping[str, Any] = field(default_factory=dict)  # see `read_earlier`


class TuningRun:
    """A run, as far as the file at `path` has got."""

    def __init__(self, plan: TuningConfig, path: Path, command: str = "") -> None:
        self.plan, self.path = plan, path
        self.curve_path = path.with_suffix(".curve.csv")
        task = _task(plan)
        self.method: Method = method_named(plan.method, task)
        self._settings = {
            "bot": plan.source,
            "rules": rules_to_json(plan.rules),
            "method": plan.method,
            "hands": plan.hands,
            "seed": plan.seed,
            "against": task.against,
            "seats": task.seats,
            "ranges": {name: [entry.low, entry.high] for name, entry in task.space.items()},
            "start": task.start,
        }
        self._command = command
        self.curve: list[CurvePoint] = []
        self.state: State = self._resume() if path.exists() else self.method.begin(self._rng(0))

    @property
    def parameters(self) -> Values:
        return self.method.best(self.state)

    def play(
        self,
        rounds: int,
        workers: Workers | None = None,
        progress: Progress | None = None,
    ) -> Iterator[CurvePoint]:
        """Go on until `rounds` are done in all. Save after each, and yield its measure."""
        plan = self.plan
        for bot in (plan.bot.with_options(parameters=self.parameters), *plan.against):
            check_bot(bot, plan.rules)
        require_writable(self.curve_path, CURVE_TABLE)
        self._save()
        player = TrialPlayer(plan.bot, plan.against, plan.rules, workers or InProcess())
        if progress:
            total = (rounds - len(self.curve)) * plan.hands * (1 + CURVE_SHARE)
            player.on_trial = lambda: progress(player.hands, total)
        while len(self.curve) < rounds:
            self._play_round(player)
            self._save()
            yield self.curve[-1]
        if player.tally.faults:
            _log.warning("%s had faults, each a fold. See `fourbet check`.", plan.bot.name)

    def conclude(self, hands: int, workers: Workers | None = None) -> Verdict:
        """Play the result against the start, and keep the verdict in the tuned file."""
        plan = self.plan
        player = TrialPlayer(plan.bot, plan.against, plan.rules, workers or InProcess())
        seed = draw_seed(np.random.default_rng([plan.seed, len(self.curve), _VERDICT_STREAM]))
        learned = self.parameters if self.curve else self.method.task.start
        verdict = judge(learned, self.method, player, hands, seed)
        self._save(verdict=verdict._asdict())
        return verdict

    def _play_round(self, player: TrialPlayer) -> None:
        number, before = len(self.curve) + 1, player.hands
        rng = self._rng(number)
        curve_seed = draw_seed(rng)
        self.state = self.method.step(self.state, player, rng)
        hands = player.hands - before + (self.curve[-1].hands if self.curve else 0)
        tally = player.tally
        if tally.faults and tally.errors + tally.timeouts >= tally.actions.total():
            cause = tally.faults[0].detail.splitlines()[-1]
            raise FourbetError(f"{self.plan.bot.name} fails in play, so mend it first. {cause}")
        curve_hands = CURVE_SHARE * self.plan.hands
        gain, ci95, _ = gain_of(self.parameters, self.method, player, curve_hands, curve_seed)
        self.curve.append(CurvePoint(number, hands, gain, ci95, self.parameters))

    def _rng(self, round_number: int) -> np.random.Generator:
        return np.random.default_rng([self.plan.seed, round_number])

    def _resume(self) -> State:
        self._require_same_run(tuned := TUNED.load_json(self.path))
        if not _checkpoint_of(self.path).exists():
            raise FourbetError(
                f"{self.path} cannot be resumed without {_checkpoint_of(self.path)}. "
                f"Give another --out, with --start {self.path}."
            )
        saved = CHECKPOINT.load_json(_checkpoint_of(self.path))
        self._require_same_run(saved)
        is_level = len(tuned.get("curve", ())) == len(saved["curve"])
        if is_level and tuned["parameters"] != saved["parameters"]:
            raise FourbetError(
                f"{self.path} has been edited, and resuming would undo that. "
                f"Give another --out, with --start {self.path}."
            )
        self.curve = [CurvePoint(**point) for point in saved["curve"]]
        _log.info("Resuming after round %d.", len(self.curve))
        return dict(saved["state"])

    def _require_same_run(self, saved: Mapping[str, Any]) -> None:
        for name, setting in json.loads(json.dumps(self._settings)).items():
            if saved.get(name) != setting:
                raise FourbetError(
                    f"{self.path} holds a run that differs in its {name}. Repeat that run's "
                    f"options to resume it, or give another --out, with --start {self.path}."
                )

    def _save(self, **conclusion: object) -> None:
        record = {"parameters": self.parameters, "command": self._command, **self._settings}
        curve = [point._asdict() for point in self.curve]
        # The checkpoint goes first, so that a tuned file is never ahead of it.
        progress = {"curve": curve, "state": self.state}
        CHECKPOINT.save_json(_checkpoint_of(self.path), record | progress)
        for point in curve:
            del point["parameters"]
        TUNED.save_json(self.path, record | conclusion | {"curve": curve})
        write_curve(self.curve_path, list(self.method.task.space), self.curve)


def read_earlier(path: Path) -> dict[str, Any]:
    """A tuned file to start from, with the `state` of its search if the checkpoint is beside it."""
    result = TUNED.load_json(path)
    if _checkpoint_of(path).exists():
        saved = CHECKPOINT.load_json(_checkpoint_of(path))
        if saved["parameters"] == result["parameters"]:
            return saved
    return result


def _checkpoint_of(path: Path) -> Path:
    return CHECKPOINT.beside(path, ".checkpoint")


def _task(plan: TuningConfig) -> Task:
    MatchConfig(plan.rules, plan.hands, plan.seed)  # a round is held to the limits of a match
    bot = plan.bot.load()
    space = read_space(getattr(bot, "PARAMETERS", None), plan.bot.name)
    if plan.start and space.keys().isdisjoint(plan.start):
        raise FourbetError(
            f"The earlier result has none of the parameters of {plan.bot.name}. "
            "Start from a file that was tuned for it."
        )
    return Task(
        space,
        filled(space, plan.start),
        plan.rules,
        plan.hands,
        tuple(other.name for other in plan.against),
        _most_seats(plan),
        read_styles(getattr(bot, "STYLES", {}), space, plan.bot.name),
        plan.earlier,
        tuple(name for name in space if plan.start and name not in plan.start),
    )


def _most_seats(plan: TuningConfig) -> int:
    factories = [bot.factory for bot in (plan.bot, *plan.against)]
    heads_up = any(isinstance(each, str) and each in HEADS_UP_ONLY for each in factories)
    most = 2 if heads_up else plan.rules.max_seats
    if plan.seats is not None and not 2 <= plan.seats <= most:
        raise FourbetError(f"These bots and rules seat 2 to {most} players, not {plan.seats}.")
    # The trained agents are strongest heads-up, so a larger table of them must be asked for.
    is_trained = any(each in (BUILT_IN["blueprint"], BUILT_IN["champion"]) for each in factories)
    return plan.seats or (2 if is_trained else most)
