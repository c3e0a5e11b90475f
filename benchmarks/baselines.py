"""The blueprint against the baselines under each rule set: the low end of each 95% interval."""

from benchmarks.figures import Figure
from fourbet.arena.match import play_match
from fourbet.game.rules import RULE_SETS
from fourbet.workers import open_workers

SEED = 2026
# By opponent: the hands to play, and what the interval must stay above.
MATCHES = {"call": (400, 400), "raise": (400, 0), "random": (400, 0), "equity": (6000, 0)}
HANDOUT_FLOOR = round(352.6 / 3, 1)  # a third of what a best response wins from call there


def measure():
    with open_workers() as workers:
        for rules in RULE_SETS:
            for name, (hands, floor) in MATCHES.items():
                match = play_match(
                    ["blueprint", name], rules, hands=hands, seed=SEED, workers=workers
                )
                won, ci95 = match.bots[0].mbb_per_hand, match.bots[0].ci95
                what = f"{rules}: {won:.0f} ± {ci95:.0f} from {name} in {hands:,} hands, at worst"
                least = HANDOUT_FLOOR if (rules, name) == ("handout", "call") else floor
                yield Figure(what, won - ci95, "mbb/hand", at_least=least)
