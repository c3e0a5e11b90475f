import copy
import pickle

import pytest

from fourbet import Hand, Rules
from fourbet.game.tree import node_at, root


def decisions(node):
    if node.seat is not None:
        yield node
        for _, child in node.choices:
            yield from decisions(child)


@pytest.mark.parametrize("name", ["standard", "nus"])
def test_its_views_are_the_engines(name):
    rules = Rules.named(name)
    for node in list(decisions(root(rules)))[::37]:
        hand = Hand(rules, holes=["AhQs", "7h9h"], board="2c7d9s3s4c")
        for move in node.history.replace("/", ""):
            hand.act(move)
        assert node.view(hand.holes[node.seat], hand.board) == hand.view()


def test_a_raise_at_the_cap_is_a_call():
    assert node_at(Rules(), "rrrr").history == "rrrc/"


def test_copies_share_the_tree():
    node = node_at(Rules(), "rc/r")
    assert copy.deepcopy(node) is pickle.loads(pickle.dumps(node)) is node
