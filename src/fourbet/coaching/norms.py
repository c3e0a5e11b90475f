"""The agent's own statistics, to set beside a player's."""

import functools
import itertools
from typing import Any

from fourbet.arena.dealer import Table, deals
from fourbet.bots.catalog import recipe_for
from fourbet.coaching.topics import RULES
from fourbet.histories.replay import played_hand
from fourbet.histories.statistics import player_statistics

SEAT_HANDS = 6000  # which put a VPIP within about one point


@functools.cache
def statistics_of(
    bot: str, seats: int, among: str = "blueprint", seat_hands: int = SEAT_HANDS
) -> dict[str, Any]:
    """Its row of `fourbet stats`, from a table that is otherwise filled with `among`."""
    names = [bot, *[among] * (seats - 1)]
    bots = [recipe_for(name).build(RULES, seed) for seed, name in enumerate(names)]
    count = seat_hands // names.count(bot)
    played = Table(RULES, bots, count).play(itertools.islice(deals(0, seats), count))
    records = (
        played_hand(
            RULES,
            [names[player] for player in hand.players],
            *(hand.stacks, hand.holes, hand.board, hand.history),
            number=number,
        )
        for number, hand in enumerate(played)
    )
    return next(row for row in player_statistics(records) if row["name"] == bot)
