"""A training run from start to finish: it resumes, checkpoints and logs a learning curve."""

import logging
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fourbet.arena.exploit import sampled_leak
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.rules import Rules, rules_to_json
from fourbet.solver.abstraction.clustering import learn_abstraction
from fourbet.solver.best_response.responder import Responder
from fourbet.solver.blueprint import FORMAT, Blueprint, pack
from fourbet.solver.deck import holdem
from fourbet.solver.tree import betting_tree
from fourbet.storage import Format
from fourbet.training.blueprint.presets import PRESETS
from fourbet.training.blueprint.rounds import train_round
from fourbet.training.blueprint.state import CHECKPOINT, State, load_state
from fourbet.workers import Progress, Workers, open_workers

CURVE = Format("blueprint learning curve", 1)

_FIRST_POINT = 8192  # of the curve, which has another each time that the iterations double
_CURVE_STREET, _CURVE_BOARDS = 2, 5
_SECONDS_BETWEEN_SAVES = 30
_WORK_TO_SAVING = 40  # at least, so that large tables are saved less often

_log = logging.getLogger("fourbet")


@dataclass(frozen=True)
class Run:
    """The files of a run, which sit beside its weights."""

    weights: Path

    def __post_init__(self) -> None:
        if self.weights.suffix != ".safetensors":
            raise MalformedError(
                f"Give the weights a name that ends in .safetensors, not {self.weights}."
            )

    @property
    def checkpoint(self) -> Path:
        return CHECKPOINT.beside(self.weights, ".checkpoint")

    @property
    def curve(self) -> Path:
        return self.weights.with_suffix(".curve.json")

    def resume(self, rules: Rules | None, preset: str | None, seed: int | None) -> State | None:
        """The run so far, if there is one. The settings that are given must be its own."""
        if not self.checkpoint.exists():
            if self.weights.exists():
                raise FourbetError(
                    f"{self.weights} exists, and has no checkpoint. Choose another --out."
                )
            return None
        FORMAT.require_writable(self.weights)
        state = load_state(self.checkpoint)
        for name, wanted in {"rules": rules, "preset": preset, "seed": seed}.items():
            if wanted not in (None, found := getattr(state, name)):
                raise FourbetError(
                    f"{self.checkpoint} belongs to a run with --{name} "
                    f"{getattr(found, 'name', found)}. Use that, or choose another --out."
                )
        return state

    def start(self, rules: Rules, preset: str, seed: int, progress: Progress) -> State:
        if preset not in PRESETS:
            raise MalformedError(f"Unknown preset {preset!r}. Choose from {', '.join(PRESETS)}.")
        if len(betting_tree(rules)) != 4:
            raise MalformedError("A blueprint is for hold'em with all four streets.")
        self._save_curve(rules, {"curve": []})  # fails now, not in an hour, if it cannot write
        rng = np.random.default_rng(seed)
        abstraction = learn_abstraction(rules.showdown, PRESETS[preset].sizes, rng, progress)
        return State(rules, preset, seed, abstraction)

    def train(self, state: State, iterations: int, workers: Workers, progress: Progress) -> None:
        """Train until `state` has that many iterations, close `workers`, and write the weights."""
        next_save = 0.0
        try:
            while state.iterations < iterations:
                if time.monotonic() >= next_save:
                    next_save = self._save(state)
                point = min(iterations, max(_FIRST_POINT, 1 << state.iterations.bit_length()))
                for _ in train_round(state, point, workers):
                    progress(state.iterations, iterations)
                if state.iterations == point:
                    self._extend_curve(state)
        except KeyboardInterrupt:
            _log.info(f"Stopping at iteration {state.iterations:,}. The same command resumes.")
            raise
        finally:
            workers.close()  # the tables must be at rest while they are saved
            self._save(state)
        _blueprint(state).save(self.weights)

    def _save(self, state: State) -> float:
        """Checkpoint, and return when to do it next."""
        started = time.monotonic()
        state.save(self.checkpoint)
        taken = time.monotonic() - started
        return started + max(_SECONDS_BETWEEN_SAVES, _WORK_TO_SAVING * taken)

    def _extend_curve(self, state: State) -> None:
        """Every point is measured on the same boards, so that the curve is smooth."""
        deck, rng = holdem(state.rules.showdown), np.random.default_rng(state.seed)
        responder = Responder(state.rules, deck, state)
        boards = [deck.draw(_CURVE_STREET, rng) for _ in range(_CURVE_BOARDS)]
        gains = np.array([responder.respond(board).gains[0] for board in boards])
        leak = sampled_leak(_CURVE_STREET, gains)
        effort = {"iterations": state.iterations, "core_seconds": state.core_seconds}
        state.curve.append(effort | {"mbb_from_turn": leak.mbb_per_hand, "ci95": leak.ci95})
        self._save_curve(state.rules, state.record())
        _log.info(
            f"{state.iterations:>11,} iterations: exploitable from the turn for "
            f"{leak.mbb_per_hand:,.0f} ± {leak.ci95:,.0f} mbb"
        )

    def _save_curve(self, rules: Rules, record: dict[str, object]) -> None:
        CURVE.save_json(self.curve, {"rules": rules_to_json(rules), **record})


def _blueprint(state: State) -> Blueprint:
    def chunk(place: tuple[int, int]) -> list[bytes]:
        return pack(state.probs(*place))

    with open_workers(threads=True) as threads:
        chunks = [
            list(threads.map(chunk, ((street, texture) for texture in range(textures))))
            for street, (textures, _) in enumerate(state.abstraction.sizes)
        ]
    return Blueprint(state.rules, state.abstraction, chunks, state.record())
