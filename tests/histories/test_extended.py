import pickle
from typing import NamedTuple

from fourbet.histories.extended import Extended


class _Pair(NamedTuple):
    first: int
    second: int


class Pair(Extended, _Pair):
    added: int = 0


def test_an_added_field_counts_everywhere_but_in_unpacking():
    pair = Pair(1, 2, 3)
    assert tuple(pair) == (1, 2) and Pair(1, 2).added == 0
    assert pair == Pair(1, second=2, added=3) == pickle.loads(pickle.dumps(pair)) != Pair(1, 2)
    assert pair._replace(first=5) == Pair(5, 2, 3) and pair in {pair}
