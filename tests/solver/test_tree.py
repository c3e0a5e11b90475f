import numpy as np
import pytest

from fourbet import MalformedError, Rules
from fourbet.game.betting import Betting, replay
from fourbet.solver.tree import betting_tree


@pytest.mark.parametrize(
    ("name", "decisions"),
    [
        ("standard", [8, 70, 630, 5670]),
        ("nus", [8, 70, 516, 2636]),
        ("umass", [8, 70, 588, 3376]),
        ("handout", [10, 90, 810, 7290]),
    ],
)
def test_decisions_by_street(name, decisions):
    assert [len(street.histories) for street in betting_tree(Rules.named(name))] == decisions


@pytest.mark.parametrize("name", ["standard", "umass"])
def test_moves_and_movers_are_the_engines(name):
    rules = Rules.named(name)
    for street in betting_tree(rules):
        for place in range(0, len(street.histories), 7):
            betting = replay(Betting(rules), street.histories[place])
            moves = [betting.to_call > 0, True, "r" in betting.legal_actions()]
            assert street.legal[place].tolist() == moves
            call = street.children[street.decision_nodes[place], 1]
            assert street.tree.actor[call] == betting.seat


def test_illegal_moves_become_calls_in_the_table_by_line():
    street = betting_tree(Rules.named("nus"))[2]
    probs = np.random.default_rng(0).dirichlet([1, 1, 1], (len(street.histories), 5))
    expected = probs * street.legal[:, None]
    expected[..., 1] += 1 - expected.sum(axis=2)
    children = street.children[street.decision_nodes]
    by_action = street.by_line(probs)[street.decision_lines[:, None], children]
    assert by_action.transpose(0, 2, 1) * street.legal[:, None] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [(Rules(uncapped_heads_up=True), "finite"), (Rules(max_raises=(9, 9, 9, 9)), "too large")],
)
def test_a_tree_out_of_reach_is_refused(rules, cause):
    with pytest.raises(MalformedError, match=cause):
        betting_tree(rules)
