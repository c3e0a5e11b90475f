"""How each course runs its tournament: games in which the chips carry over."""

from typing import NamedTuple

TEXT_PAGES, REFERENCE_PAGES = 4, 1  # the limits on a team's report


class CourseFormat(NamedTuple):
    game_hands: int
    stack: int
    small_blind: int


FORMATS = {
    "handout": CourseFormat(game_hands=500, stack=1_000, small_blind=10),
    "nus": CourseFormat(game_hands=500, stack=10_000, small_blind=20),
    "umass": CourseFormat(game_hands=100, stack=1_000, small_blind=10),
}
