"""Training at the full size on one thread and on two, and an exact best response, projected."""

import time

import numpy as np

from benchmarks.figures import Figure, peak_megabytes
from fourbet import Rules
from fourbet.cards.isomorphism import canonical_boards
from fourbet.solver.best_response.responder import Responder
from fourbet.solver.blueprint import load_blueprint
from fourbet.solver.deck import holdem
from fourbet.training.blueprint.rounds import train_round
from fourbet.training.blueprint.state import State, named
from fourbet.workers import open_workers

ITERATIONS, FLOPS = 2048, 8


def measure():
    rules = Rules.named("standard")
    blueprint = load_blueprint(rules)
    yield from _best_response(rules, blueprint)
    yield Figure("best response, memory", peak_megabytes() / 1000, "GB", at_most=8)
    yield from _training(State(rules, "full", 1, blueprint.abstraction))
    yield Figure("training, memory with the above", peak_megabytes() / 1000, "GB", at_most=8)


def _best_response(rules, blueprint):
    responder, flops = Responder(rules, holdem(rules.showdown), blueprint), canonical_boards(3)
    first, *drawn = np.random.default_rng(2026).permutation(list(flops))[: FLOPS + 1].tolist()
    responder.respond(tuple(first))  # compiles, and unpacks nearly all the table
    start = time.process_time()
    for flop in drawn:
        responder.respond(tuple(flop))
    seconds = (time.process_time() - start) / FLOPS
    yield Figure(f"best response on a flop, the mean of {FLOPS}", seconds, "core-s")
    hours = seconds * len(flops) / 3600
    yield Figure(f"on all {len(flops):,} flops", hours, "core-hours", at_most=4)


def _training(state):
    for table in named(state.tables).values():
        table.fill(0)  # so that no run pays for touching the memory first

    def rate(threads):
        start, limit = time.perf_counter(), state.iterations + ITERATIONS * threads
        with open_workers(threads, threads=True) as workers:
            for _ in train_round(state, limit, workers):
                pass
        return ITERATIONS * threads / (time.perf_counter() - start)

    rate(2)
    one, two = rate(1), rate(2)
    yield Figure("training on one thread", one, "deals/s")
    yield Figure("two threads, over one", two / one, "×", at_least=1.6)
