import dataclasses
import lzma

import numpy as np
import pytest

from fourbet import FourbetError, Rules
from fourbet.game.rules import RULE_SETS
from fourbet.solver.blueprint import FORMAT, MIXES, SHIPPED, STEPS, load_blueprint, pack
from fourbet.solver.tree import betting_tree
from fourbet.storage import Format

NUS = Rules.named("nus")


def test_quantising_is_close_and_never_invents_a_move():
    rng = np.random.default_rng(0)
    probs = rng.random((500, 4, 3)) * (rng.random((500, 4, 3)) < 0.6) + [0, 1e-9, 0]
    probs /= probs.sum(axis=2, keepdims=True)
    stored = MIXES[np.frombuffer(lzma.decompress(*pack(probs)), np.uint8)].reshape(500, 4, 3)
    assert (stored.sum(axis=2) == STEPS).all()
    assert np.abs(stored / STEPS - probs).max() <= 1 / STEPS
    assert not stored[probs < 1e-6].any()


@pytest.mark.parametrize("name", RULE_SETS)
def test_a_shipped_blueprint_makes_only_moves_of_the_tree_and_says_how_it_was_made(name):
    blueprint = load_blueprint(Rules.named(name))
    assert blueprint.record["commands"][0].startswith(f"fourbet train blueprint --rules {name}")
    for number, street in enumerate(betting_tree(blueprint.rules)):
        last_texture = blueprint.abstraction.sizes[number][0] - 1
        assert not blueprint.probs(number, last_texture).max(axis=1)[~street.legal].any()


def test_all_shipped_weights_stay_under_60_megabytes():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 60e6


def test_a_saved_blueprint_reads_back_the_same(tmp_path):
    shipped, path = load_blueprint(NUS), tmp_path / "copy.safetensors"
    shipped.save(path)
    copy = load_blueprint(NUS, path)
    assert (copy.rules, copy.chunks, copy.record) == (NUS, shipped.chunks, shipped.record)
    for name, array in copy.abstraction.arrays().items():
        assert np.array_equal(array, shipped.abstraction.arrays()[name])


def test_one_decision_is_read_from_its_part_of_the_table():
    shipped = load_blueprint(Rules.named("standard"))
    fresh, whole = dataclasses.replace(shipped), shipped.probs(3, 7)
    assert len(shipped.chunks[3][7]) > 1
    for row in (0, 1417, 1418, 4000, len(whole) - 1):
        assert np.array_equal(fresh.probs(3, 7, [row]), whole[[row]])


def test_other_stakes_use_the_same_blueprint():
    assert load_blueprint(Rules.named("nus", small_blind=20)) is load_blueprint(NUS)


def test_other_rules_are_refused():
    with pytest.raises(FourbetError, match="trained for the nus rules, not umass"):
        load_blueprint(Rules.named("umass"), SHIPPED / "blueprint-nus.safetensors")
    with pytest.raises(FourbetError, match="No blueprint is shipped"):
        load_blueprint(Rules(max_raises=(2, 2, 2, 2)))


def test_damaged_and_newer_weights_are_named(cli, tmp_path):
    whole, path = (SHIPPED / "blueprint-nus.safetensors").read_bytes(), tmp_path / "w.safetensors"
    advise = ("advise", "AhQs", "--rules", "nus", "--bot", path)
    for damaged in (whole[:-1000], whole[:-1] + bytes([whole[-1] ^ 1])):
        path.write_bytes(damaged)
        assert "w.safetensors is a damaged" in cli(*advise).refusal
    Format(FORMAT.kind, FORMAT.version + 1).save_arrays(path, {}, {})
    assert "newer fourbet" in cli(*advise).refusal
