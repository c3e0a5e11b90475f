import pytest

from fourbet import Rules
from fourbet.game.positions import position_names


@pytest.mark.parametrize("seats", range(3, 11))
def test_every_seat_has_a_name_of_its_own(seats):
    names = position_names(Rules(), seats)
    assert len(set(names)) == len(names) == seats
    assert (*names[:2], names[-1]) == ("small blind", "big blind", "button")
    assert seats == 3 or names[2] == "under the gun"


def test_heads_up_the_button_is_whichever_blind_acts_last():
    assert position_names(Rules(), 2) == ("small blind and button", "big blind")
    assert position_names(Rules.named("nus"), 2) == ("small blind", "big blind and button")
