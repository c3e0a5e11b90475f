"""The flop book: its coding, its files, its training and its use."""

import numpy as np
import pytest

import fourbet
from fourbet.cards.batch import score_holes
from fourbet.cards.holes import HOLDS, HOLE_COUNT, STARTING_HAND, holes_without
from fourbet.cards.notation import parse_cards
from fourbet.cards.ranges import STARTING_HAND_NAMES
from fourbet.errors import FourbetError, StoredFileError
from fourbet.game.rules import RULE_SETS
from fourbet.odds import calculate
from fourbet.solver.book import coding
from fourbet.solver.book.files import load_book, part_path, read_book
from fourbet.solver.book.preflop import matchups, preflop_tree
from fourbet.solver.book.solving import FlopEffort, LaterStreets
from fourbet.solver.search.tables import as_probs
from fourbet.training.book import margins, presets
from fourbet.training.book.order import solving_order
from fourbet.training.book.preflop import Sampling

STANDARD = RULE_SETS["standard"]


def test_rounding_keeps_each_mix_close_and_the_range_balanced():
    rng = np.random.default_rng(0)
    probs = as_probs(np.tile(rng.random(13), (500, 1)).astype(np.float32))
    codes = coding.encode(probs, np.ones(500, np.float32), 0)
    decoded = coding.decode(coding.decompress(coding.compress([codes]), 500))
    assert np.abs(decoded - probs).max() < 2 / coding.STEPS
    assert np.abs(decoded.mean(axis=0) - probs[0]).max() < 0.01


def test_values_survive_compression():
    values = np.random.default_rng(0).normal(0, 20, (7, 2, 169))
    np.testing.assert_allclose(
        coding.decompress_values(coding.compress_values(values)), values, atol=0.026
    )


def test_matchups_and_margins_count_every_deal():
    flop = tuple(map(int, parse_cards("Kh8h3c")))
    ace_king, eights = (STARTING_HAND_NAMES.index(name) for name in ("AKs", "88"))
    live = holes_without(flop)
    first, second = (
        HOLDS[:, live & (cell == STARTING_HAND)].astype(int) for cell in (ace_king, eights)
    )
    dealt = matchups(flop)[ace_king, eights]
    assert dealt == (first.T @ second == 0).sum()
    equity = calculate("AKs", "88", board=flop).players[0].equity
    assert margins.flop_margins(flop, "poker")[ace_king, eights] / dealt == pytest.approx(
        2 * equity - 1
    )


def test_the_shipped_book_plays_a_flop_alike_in_any_suits():
    book, flop = load_book(STANDARD), solving_order(1)[0]
    renamed = tuple(card ^ 1 for card in reversed(flop))
    probs, other = (book.probs(each, "rc/")[1] for each in (flop, renamed))
    for board, table in ((flop, probs), (renamed, other)):
        scores = score_holes(board)
        assert table[scores == scores.max(), 2].max() == 0  # the nuts never fold to a bet
    np.testing.assert_allclose(
        probs[holes_without(flop)].sum(axis=0), other[holes_without(renamed)].sum(axis=0), rtol=1e-4
    )
    assert probs.shape == (HOLE_COUNT, 13)


def test_the_shipped_play_before_the_flop_has_the_games_known_value():
    """Bowling et al. 2015 put the dealer's edge at 88 mbb per hand."""
    preflop = load_book(STANDARD).preflop
    by_hand = (preflop.values[0] * preflop.played[0]).sum(axis=1)
    assert by_hand[STARTING_HAND].mean() == pytest.approx(0.088, abs=0.01)


def test_a_book_trains_resumes_and_plays(tmp_path, monkeypatch):
    rules, tiny = RULE_SETS["nus"], LaterStreets(4, 4, 4)
    monkeypatch.setitem(
        presets.PRESETS, "quick", presets.Preset(Sampling(1, 3, tiny), FlopEffort(4, 2, tiny))
    )
    monkeypatch.setattr(
        "fourbet.training.book.preflop.all_in_margins", lambda ranking: 0 * matchups()
    )
    folder = tmp_path / "book"
    fourbet.train_book(folder, rules, flops=1, seed=3)
    first = dict(read_book(folder).flops)
    assert fourbet.train_book(folder, flops=2)["flops"] == 2
    book, flop = read_book(folder), solving_order(3)[1]
    assert first.items() < book.flops.items()
    assert book.values(flop).shape == (len(preflop_tree(rules).lines), 2, 169)

    hole = [card for card in range(52) if card not in flop][:2]
    assert "flop book" in fourbet.advise(hole, flop, "rc/", rules=rules, bot=str(folder))["search"]
    with pytest.raises(FourbetError, match="trained for the nus rules"):
        fourbet.load_bot(str(folder))
    with pytest.raises(FourbetError, match="--seed 3"):
        fourbet.train_book(folder, seed=4)
    fourbet.train_book(tmp_path / "other", rules, flops=0, seed=4)
    part_path(folder, 0).rename(part_path(tmp_path / "other", 0))
    with pytest.raises(StoredFileError, match="another flop book"):
        read_book(tmp_path / "other")
