"""What `shark` and the export win from weak blueprints, which mix their play, beside the table.

The opponents are trained here, which takes some minutes, and are kept in the temporary folder.
"""

import functools
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.export import Exported
from benchmarks.figures import Figure
from fourbet import Rules, play_match
from fourbet.bridges.course.export import agent_source
from fourbet.solver.abstraction.clustering import Size, learn_abstraction
from fourbet.solver.blueprint import load_blueprint
from fourbet.training.blueprint.run import Run
from fourbet.training.blueprint.state import State
from fourbet.workers import InProcess

RULES, SEED = Rules.named("nus"), 2029
HANDS, GAME_HANDS, MIN_RATIO = 4000, 1000, 1.5
# The textures and clusters on each street, and the iterations at which training stops.
OPPONENTS = {"stopped early": (Size(24, 20), (700, 4000)), "tiny": (Size(1, 4), (6000,))}


def weak_blueprints(opponents=OPPONENTS, seed=SEED):
    """Each one's name and weights."""
    folder = Path(tempfile.gettempdir(), "fourbet-weak-blueprints")
    folder.mkdir(exist_ok=True)
    for kind, (size, stops) in opponents.items():
        for iterations in stops:
            path = folder / f"{size.textures}x{size.clusters}-{iterations}-{seed}.safetensors"
            if not path.exists():
                state = State(RULES, "quick", seed, _abstraction(size, seed))
                Run(path).train(state, iterations, InProcess(), lambda done, total: None)
            yield f"{kind}, {iterations:,} iterations", path


@functools.cache
def _abstraction(size, seed):
    rng = np.random.default_rng(seed)
    return learn_abstraction(RULES.showdown, [size] * 3, rng, lambda done, total: None)


def won(bot, opponent, hands=HANDS, seed=SEED):
    """The mean, and the half-width of its 95% interval."""
    match = play_match([bot, opponent], RULES, hands=hands, game_hands=GAME_HANDS, seed=seed)
    assert not match.bots[0].tally.faults, match.bots[0].tally.faults
    return match.bots[0].mbb_per_hand, match.bots[0].ci95


def measure():
    export = Exported(agent_source(load_blueprint(RULES), adapt=True), callbacks=True)
    bots = {"the table": "blueprint", "shark": "shark", "the export": export}
    results = {name: [] for name in bots}
    for opponent, path in weak_blueprints():
        for name, bot in bots.items():
            mean, ci95 = won(bot, path)
            results[name].append((mean, ci95))
            yield Figure(f"{opponent}: {name} (± {ci95:.0f})", mean, "mbb/hand")
    table = np.mean(results["the table"], axis=0)[0]
    for name, (means, errors) in ((name, np.transpose(each)) for name, each in results.items()):
        what = f"all: {name}, {means.mean():.0f} ± {np.linalg.norm(errors) / len(errors):.0f}"
        least = None if name == "the table" else MIN_RATIO
        yield Figure(what, means.mean() / table, "× table", at_least=least)
