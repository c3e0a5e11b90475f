"""What blueprint and champion win at full tables, in alternate seats or alone among others.

`python -m benchmarks.tables PART...` runs some of the parts. `--checkpoint FILE` times the trainer
from the checkpoint of a long run, since it prunes more, and so goes faster, as it warms.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np

from benchmarks.__main__ import describe
from benchmarks.figures import Figure, best_seconds, peak_megabytes
from fourbet import Rules, play_match
from fourbet.coaching.norms import statistics_of
from fourbet.solver.blueprint import POLICIES
from fourbet.solver.multiway.betting import stakes_of
from fourbet.solver.multiway.blueprint import load_table_blueprint
from fourbet.solver.multiway.boards import HoldemBoards
from fourbet.solver.multiway.buckets import turn_buckets_of
from fourbet.solver.multiway.playouts import lone_winnings
from fourbet.solver.multiway.sampling import RegretPlayer
from fourbet.solver.multiway.solver import respond, self_play
from fourbet.training.full_tables.state import load_state

SEED = 2031
TARGETS = {"blueprint": 20, "champion": 30}  # at six seats
RIVALS = ("ring", "fuzzy")
OTHERS = ("call", "raise", "random", "fold", "equity", "novice", "station", "rock", "maniac")
HANDS = {3: 12_000, 6: 24_000, 10: 30_000}
HANDS_ALONE = {"equity": 3000, "novice": 9000, "rock": 30_000, "station": 6000, "maniac": 6000}
RESPONDER_TRAVERSALS, RESPONDER_HANDS = 200_000_000, 20_000_000
LOBBY = {  # as in web/static/table/lobby.js
    "easy": ("novice", "station", "maniac", "novice", "station"),
    "medium": ("ring", "novice", "fuzzy", "rock", "ring-aggressive"),
    "hard": ("champion", "blueprint", "blueprint", "champion", "blueprint"),
}


def won(bots, hands, **options):
    """What the first bot wins, as the mean over its seats."""
    result = play_match(bots, hands=hands, seed=SEED, workers="all", **options)
    assert not any(each.tally.faults for each in result.bots), result.to_json()
    return result.sides[0]


def above_zero(what, side):
    what = f"{what}: {side.mbb_per_hand:+,.0f} ± {side.ci95:,.0f}, at worst"
    return Figure(what, side.mbb_per_hand - side.ci95, "mbb/hand", at_least=0)


def alternate(seats):
    for bot, target in TARGETS.items():
        for rival in RIVALS:
            side = won(([bot, rival] * seats)[:seats], HANDS[seats])
            if seats == 6:
                what = f"{bot} against {rival}, 6 seats (± {side.ci95:.0f})"
                yield Figure(what, side.mbb_per_hand, "mbb/hand", at_least=target)
            else:
                yield above_zero(f"{bot} against {rival}, {seats} seats", side)


def alone():
    for bot in TARGETS:
        for other in OTHERS:
            side = won([bot, *[other] * 5], HANDS_ALONE.get(other, 3000))
            yield above_zero(f"{bot} among five {other}", side)


def responder():
    """A lower bound on the blueprint's leak, from the play-outs of a player trained against it."""
    blueprint = load_table_blueprint(rules := Rules())
    frozen, stakes = RegretPlayer(blueprint.tree, POLICIES[blueprint.codes]), stakes_of(rules)
    boards = HoldemBoards(blueprint.abstraction, turn_buckets_of(blueprint.abstraction))
    for seats in HANDS:
        trained = respond(frozen, stakes, boards, [seats], RESPONDER_TRAVERSALS, SEED)
        mbb, ci95 = lone_winnings(
            stakes, trained, frozen, boards, [seats], RESPONDER_HANDS, SEED + 1
        )
        yield Figure(f"a trained responder wins, {seats} seats (± {ci95:.1f})", mbb, "mbb/hand")


def style():
    for seats in range(3, 11):
        row = statistics_of("blueprint", seats, seat_hands=30_000)
        what = (
            f"{seats} seats: VPIP {row['vpip']:.0%}, raises {row['preflop_raise']:.0%}; aggression"
        )
        yield Figure(what, row["aggression"])


def lobby():
    """The same bot takes the person's seat at each table."""
    sides = {name: won(["ring-timid", *bots], 6000) for name, bots in LOBBY.items()}
    for name, side in sides.items():
        yield Figure(
            f"ring-timid at the {name} table (± {side.ci95:.0f})", side.mbb_per_hand, "mbb/hand"
        )
    for easier, harder in (("easy", "medium"), ("medium", "hard")):
        gap = sides[easier].mbb_per_hand - sides[harder].mbb_per_hand
        error = np.hypot(sides[easier].ci95, sides[harder].ci95)
        yield Figure(f"{easier} over {harder}, at worst", gap - error, "mbb/hand", at_least=0)


def variance():
    for bots in (
        ["blueprint", "ring", "equity"],
        ["blueprint", "ring"] * 3,
        ["ring", "novice"] * 5,
        ["ring", "fuzzy"] * 3,
    ):
        duplicate, reduced = (won(bots, 12_000, aivat=aivat).ci95 for aivat in (False, True))
        what = f"{len(bots)} seats, {' and '.join(bots[:2])}: beside duplicate deals"
        yield Figure(what, duplicate / reduced, "× narrower", at_least=2)


def training(checkpoint):
    state, count = load_state(checkpoint), 100_000
    batches = (range(start, start + count) for start in itertools.count(state.iterations, count))
    stakes = stakes_of(state.rules)
    seconds = best_seconds(
        lambda: self_play(state.tables, stakes, state.boards, [6], next(batches), SEED), 20
    )
    yield Figure("six-seat traversals on one core", count / seconds, "a second", at_least=500_000)
    yield Figure("memory", peak_megabytes() / 1000, "GB", at_most=8)


PARTS = {
    "six": lambda: alternate(6),
    "three": lambda: alternate(3),
    "ten": lambda: alternate(10),
    **{part.__name__: part for part in (alone, responder, style, lobby, variance)},
}


def measure():
    for part in PARTS.values():
        yield from part()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tables", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--checkpoint", type=Path)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}; choose from {', '.join(PARTS)}")
    timed = [training(options.checkpoint)] if options.checkpoint else []
    for figures in (*timed, *(PARTS[name]() for name in options.parts)):
        for figure in figures:
            print(describe(figure), flush=True)
