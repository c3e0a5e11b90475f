"""The time to solve Leduc on one core, beside OpenSpiel's CFR+ in C++."""

import time

import pyspiel

from benchmarks.figures import Figure, best_seconds
from fourbet import CFR

ITERATIONS = 500  # of OpenSpiel's, whose exploitability is then the goal


def measure():
    game = pyspiel.load_game("leduc_poker")
    theirs, started = pyspiel.CFRPlusSolver(game), time.process_time()
    for _ in range(ITERATIONS):
        theirs.evaluate_and_update_policy()
    seconds = time.process_time() - started
    goal, ours = 1000 * pyspiel.exploitability(game, theirs.average_policy()), CFR("leduc", "cfr+")
    while ours.iterations == 0 or ours.exploitability() > goal:
        ours.iterate(10)
    own = best_seconds(lambda: CFR("leduc", "cfr+").iterate(ours.iterations))
    yield Figure(f"CFR+ to {goal:.2f} mbb, against OpenSpiel", seconds / own, "×", at_least=20)
