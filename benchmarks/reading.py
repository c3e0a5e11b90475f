"""What reading opponents is worth: in foreseeing their cards, and in winnings."""

from collections.abc import Iterator

import numpy as np

from benchmarks.figures import Figure
from fourbet import Rules
from fourbet.arena.dealer import Table, deals
from fourbet.arena.match import play_match
from fourbet.bots.catalog import recipe_for
from fourbet.bots.protocol import Bot, Observer
from fourbet.cards.holes import hole_index
from fourbet.game.view import Event
from fourbet.opponents.reading import Reader

RULES = Rules.named("standard")
SEED, SEATS = 61, 6
HANDS_READ, HANDS_PLAYED = 500, 9_000


class Onlooker:
    """Plays as `bot` does, and keeps a reader of its own."""

    def __init__(self, bot: Bot) -> None:
        self.reader = Reader(RULES)
        self.act = bot.act
        self._listeners = [self.reader, *([bot] if isinstance(bot, Observer) else [])]

    def observe(self, event: Event) -> None:
        for listener in self._listeners:
            listener.observe(event)


def bits_gained(name: str, hands: int) -> list[float]:
    """A hand's mean, over opponents who did not fold at once, of log2(weight / uniform weight)."""
    first, *others = [recipe_for(name).build(RULES, seed) for seed in range(SEATS)]
    onlooker = Onlooker(first)
    gains = []
    for hand in Table(RULES, [onlooker, *others], hands).play(deals(SEED, SEATS)):
        ratios = [
            (weights := onlooker.reader.weights(seat))[hole_index(hole)] * np.count_nonzero(weights)
            for seat, hole in enumerate(hand.holes)
            if hand.players[seat] and onlooker.reader.observed[seat]
        ]
        if ratios:
            gains.append(float(np.log2(ratios).mean()))
    return gains


def measure() -> Iterator[Figure]:
    for name in ("equity", "ring"):
        gains = bits_gained(name, HANDS_READ)
        yield Figure(f"true cards of {name}, over uniform", np.mean(gains), "bits", at_least=0)
        yield Figure("  ± at 95%", 1.96 * np.std(gains) / len(gains) ** 0.5, "bits")
    ring = recipe_for("ring")
    blind = ring.with_options(reading=False)
    reader = play_match([ring, *[blind] * (SEATS - 1)], hands=HANDS_PLAYED, seed=SEED).bots[0]
    yield Figure("ring among five that do not read", reader.mbb_per_hand, "mbb", at_least=0)
    yield Figure("  ± at 95%", reader.ci95, "mbb")
