"""A training run from start to finish: it resumes, checkpoints and logs a learning curve."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fourbet.arena.exploit import sampled_leak
from fourbet.errors import FourbetError, MalformedError
from fourbet.game.rules import Rules, rules_to_json
from fourbet.solver.abstraction.buckets import Abstraction
from fourbet.solver.abstraction.clustering import learn_abstraction
from fourbet.solver.abstraction.small import is_lossless, small_abstraction
from fourbet.solver.best_response.responder import Responder
from fourbet.solver.blueprint import FORMAT, Blueprint, pack
from fourbet.solver.cfr.solver import default_variant, require_sampleable
from fourbet.solver.cfr.variant import SAMPLED_DEFAULT, CFRVariant
from fourbet.solver.deck import deck_for
from fourbet.solver.small_blueprint import SMALL_FORMAT, SmallBlueprint
from fourbet.solver.tree import betting_tree
from fourbet.storage import Format
from fourbet.training.blueprint.presets import PRESETS
from fourbet.training.blueprint.rounds import train_round
from fourbet.training.blueprint.state import CHECKPOINT, State, load_state
from fourbet.training.checkpointing import train_with_checkpoints
from fourbet.workers import Progress, Workers, open_workers

CURVE = Format("blueprint learning curve", 1)

_FIRST_POINT = 8192  # of the curve, which has another each time that the iterations double
_CURVE_STREET, _CURVE_BOARDS = 2, 5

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

    def resume(
        self,
        rules: Rules | None,
        preset: str | None,
        seed: int | None,
        variant: CFRVariant | None = None,
    ) -> State | None:
        """The run so far, if there is one. The settings that are given must be its own."""
        if not self.checkpoint.exists():
            if self.weights.exists():
                raise FourbetError(
                    f"{self.weights} exists, and has no checkpoint. Choose another --out."
                )
            return None
        state = load_state(self.checkpoint)
        given = {
            "rules": rules,
            "preset": preset,
            "seed": seed,
            "variant": variant and str(variant),
        }
        for name, wanted in given.items():
            if wanted not in (None, found := getattr(state, name)):
                raise FourbetError(
                    f"{self.checkpoint} belongs to a run with --{name} "
                    f"{getattr(found, 'name', found)}. Use that, or choose another --out."
                )
        (FORMAT if state.rules.is_holdem else SMALL_FORMAT).require_writable(self.weights)
        return state

    def start(
        self,
        rules: Rules,
        preset: str,
        seed: int,
        progress: Progress,
        variant: CFRVariant | None = None,
    ) -> State:
        if preset not in PRESETS:
            raise MalformedError(f"Unknown preset {preset!r}. Choose from {', '.join(PRESETS)}.")
        betting_tree(rules)  # refuses one that is too large
        if variant and not is_lossless(rules):
            require_sampleable(variant)
        self._save_curve(rules, {"curve": []})  # fails now, not in an hour, if it cannot write
        if not rules.is_holdem:
            buckets = small_abstraction(rules)
            return State(
                rules, preset, seed, buckets, variant=str(variant or default_variant(buckets))
            )
        _log.info("Clustering boards and hands, which takes about a minute.")
        rng = np.random.default_rng(seed)
        abstraction = learn_abstraction(rules.showdown, PRESETS[preset].sizes, rng, progress)
        return State(rules, preset, seed, abstraction, variant=str(variant or SAMPLED_DEFAULT))

    def train(self, state: State, iterations: int, workers: Workers, progress: Progress) -> None:
        """Train until `state` has that many iterations, close `workers`, and write the weights."""
        train_with_checkpoints(
            state,
            iterations,
            self.checkpoint,
            workers,
            progress,
            train_round=train_round,
            extend_curve=self._extend_curve,
            first_point=8 if is_lossless(state.rules) else _FIRST_POINT,
        )
        _blueprint(state).save(self.weights)

    def _extend_curve(self, state: State) -> None:
        """Every point is measured on the same boards, so that the curve is smooth."""
        deck, rng = deck_for(state.rules), np.random.default_rng(state.seed)
        responder = Responder(state.rules, deck, state)
        if is_lossless(state.rules) or len(deck.board_sizes) <= 2:
            mbb = 1000 * float(responder.respond(()).gains[0, 0])
            point, figure = {"mbb_per_hand": mbb, "ci95": 0.0}, f"for {mbb:,.3f} mbb per hand"
        else:
            boards = [deck.draw(_CURVE_STREET, rng) for _ in range(_CURVE_BOARDS)]
            gains = np.array([responder.respond(board).gains[0] for board in boards])
            mbb, ci95, _ = sampled_leak(_CURVE_STREET, gains)
            point = {"mbb_from_turn": mbb, "ci95": ci95}
            figure = f"from the turn for {mbb:,.0f} ± {ci95:,.0f} mbb"
        effort = {"iterations": state.iterations, "core_seconds": state.core_seconds}
        state.curve.append(effort | point)
        self._save_curve(state.rules, state.record())
        _log.info(f"{state.iterations:>11,} iterations: exploitable {figure}")

    def _save_curve(self, rules: Rules, record: dict[str, object]) -> None:
        CURVE.save_json(self.curve, {"rules": rules_to_json(rules), **record})


def _blueprint(state: State) -> Blueprint | SmallBlueprint:
    if not isinstance(state.abstraction, Abstraction):
        return SmallBlueprint.of(state, state.record())

    def chunk(place: tuple[int, int]) -> list[bytes]:
        return pack(state.probs(*place))

    with open_workers(threads=True) as threads:
        chunks = [
            list(threads.map(chunk, ((street, texture) for texture in range(textures))))
            for street, (textures, _) in enumerate(state.abstraction.sizes)
        ]
    return Blueprint(state.rules, state.abstraction, chunks, state.record())
