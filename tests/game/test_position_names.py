import pytest

from fourbet.game.positions import position_names
from fourbet.game.rules import MAX_SEATS, Rules


@pytest.mark.parametrize("seats", range(2, MAX_SEATS + 1))
def test_every_seat_has_a_name_of_its_own(seats):
    assert len(set(position_names(Rules(), seats))) == seats
