import itertools

import pytest

from fourbet import MalformedError, Rules
from fourbet.bots.blueprint import BlueprintBot
from fourbet.bots.characters import Character, Maniac, Novice, Rock, Station
from fourbet.bots.spot import view_of
from fourbet.cards.holes import HOLES

STANDARD = Rules.named("standard")


def opening(bot):
    """The mean mix in the hijack, after one fold."""
    mixes = [bot.mix(view_of(STANDARD, hole, "", "f", 6)) for hole in HOLES[::5].tolist()]
    return [sum(each) / len(mixes) for each in zip(*mixes, strict=True)]


def test_each_character_has_its_habit():
    rock, sound, novice, station, maniac = (
        opening(kind(STANDARD)) for kind in (Rock, BlueprintBot, Novice, Station, Maniac)
    )
    assert all(
        tight[0] > loose[0] for tight, loose in itertools.pairwise([rock, sound, novice, station])
    )
    assert novice[1] > 2 * novice[2] and station[1] > 0.5 and maniac[2] > sound[2] > novice[2]


def test_no_bias_is_the_blueprint_and_a_wrong_one_is_refused():
    assert opening(Character(STANDARD)) == pytest.approx(opening(BlueprintBot(STANDARD)))
    with pytest.raises(MalformedError, match="from -1 to 1"):
        Rock(STANDARD, parameters={"preflop_looseness": 2})
