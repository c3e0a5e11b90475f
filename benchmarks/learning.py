"""What learning gained: five `ring` bots against five that play its guesses, in alternate seats.

`python -m benchmarks.learning FILE --hands N` measures a tuned file in place of `ring`.
"""

import argparse
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.__main__ import describe
from benchmarks.figures import Figure
from fourbet import Rules
from fourbet.arena.dealer import Deal, derive_seed
from fourbet.arena.games import Game, play_game
from fourbet.arena.schedule import GAME_HANDS
from fourbet.arena.statistics import Doubles, Estimate, Sample, estimate
from fourbet.arena.variance.runouts import card_luck
from fourbet.bots.catalog import recipe_for
from fourbet.bots.parameters import filled
from fourbet.bots.recipe import Recipe
from fourbet.bots.ring import Ring
from fourbet.game.betting import Betting

RULES = Rules.named("standard")
SEED, HANDS = 62, 20_000
RUNOUTS = 128


def measure(bot: str = "ring", hands: int = HANDS, seed: int = SEED) -> Iterator[Figure]:
    guess = recipe_for("ring").with_options(parameters=filled(Ring.PARAMETERS))
    # Two turns of the seats give each side the other's cards.
    won = winnings((recipe_for(bot), guess) * 5, hands, seed, rotations=2)
    lead = mean_of(won[..., ::2].mean(axis=2) - won[..., 1::2].mean(axis=2))
    yield Figure("lead over the guess", lead.mean, "mbb")
    yield Figure("  ± at 95%", lead.half_width(), "mbb")
    yield Figure("  the interval's low end", lead.mean - lead.half_width(), "mbb", at_least=0)


def winnings(table: Sequence[Recipe], hands: int, seed: int, rotations: int) -> Doubles:
    """mbb by [round, deal, player], in duplicate games as in a match, less the cards' luck."""
    chips = np.zeros((max(hands // GAME_HANDS // rotations, 1), GAME_HANDS, len(table)))
    for number, rotation in np.ndindex(len(chips), rotations):
        game = Game(tuple(table), RULES, GAME_HANDS, seed, number, rotation, keep_hands=True)
        for deal, hand in enumerate(play_game(game).hands):
            betting, cards = Betting(RULES, hand.stacks), Deal(hand.holes, hand.board)
            luck_seed = derive_seed("luck", seed, number, deal)
            luck = card_luck(betting, cards, hand.history, luck_seed, RUNOUTS)
            chips[number, deal, hand.players] += hand.net - luck
    return 1000 * chips / RULES.big_blind / rotations


def mean_of(by_round: Doubles) -> Estimate:
    return estimate([Sample(deals, np.ones(len(deals))) for deals in by_round], memoryless=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learning", description=__doc__)
    parser.add_argument("bot")
    parser.add_argument("--hands", type=int, default=HANDS)
    parser.add_argument("--seed", type=int, default=SEED)
    for figure in measure(**vars(parser.parse_args())):
        print(describe(figure))
