import random

import pytest

from fourbet import FourbetError
from fourbet.arena.match import play_match
from fourbet.bots.baselines import Caller
from fourbet.cards.holes import HOLES
from fourbet.workers import open_workers


class BetsPairs:
    def act(self, view):
        ranks = [card.rank for card in view.hole + view.board]
        paired = ranks.count(ranks[0]) > 1 or ranks.count(ranks[1]) > 1
        return "r" if paired and "r" in view.legal else "c"


class Calls:
    def act(self, view):
        return "c"


class RaisesAces(Caller):
    """States its strategy: it raises with an ace in its hand, and otherwise calls."""

    ignores_cards = False

    def act(self, view):
        return "r" if max(view.hole).rank == 14 and "r" in view.legal else "c"

    def strategy(self, board, histories):
        return [(HOLES[:, 1:] >= 48) * [0, -1, 1] + [0, 1, 0]]


class Coin:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def act(self, view):
        return self.random.choice(view.legal[1:] if view.street else view.legal)


class Moody(Coin):
    """Plays a whole game one way: always folding, or always raising."""

    def __init__(self, seed):
        self.move = random.Random(seed).choice([0, -1])

    def act(self, view):
        return view.legal[self.move]


def figures(result):
    return [(bot.mbb_per_hand, bot.ci95, bot.chips, bot.tally.actions) for bot in result.bots]


def test_folding_loses_the_blinds():
    result = play_match(["fold", "raise"], hands=100, raw=True)
    assert [bot.mbb_per_hand for bot in result.bots] == [-750, 750]
    assert result.bots[0].tally.actions == {"f": 100}


@pytest.mark.parametrize(("seats", "aivat"), [(2, True), (2, False), (3, False), (10, False)])
def test_duplicate_deals_leave_equal_bots_exactly_level(seats, aivat):
    result = play_match([BetsPairs] * seats, hands=20 * seats, aivat=aivat)
    assert {(bot.mbb_per_hand, bot.ci95) for bot in result.bots} == {(0, 0)}


def test_raw_deals_are_all_different():
    hands = []
    play_match(["call", "call"], hands=90, game_hands=20, raw=True, log=hands.append)
    assert len({hand.board for hand in hands}) == len(hands) == 90


def test_bots_are_built_afresh_for_each_game():
    games = []

    class Counting(Calls):
        def observe(self, event):
            if type(event).__name__ == "GameStarted":
                games.append((self, event.hands))

    assert play_match([Counting, "call"], hands=25, game_hands=10).hands == 25
    assert [hands for _, hands in games] == [10, 10, 5] and len(dict(games)) == 3


def test_a_bot_that_fails_to_build_for_one_game_folds_that_game():
    class Flaky(Calls):
        built = 0

        def __init__(self):
            Flaky.built += 1
            assert Flaky.built != 3

    bot = play_match([Flaky, "raise"], hands=30, game_hands=10).bots[0]
    assert bot.tally.errors == 10 and "AssertionError" in bot.tally.faults[0].detail


def test_a_strategy_is_not_trusted_in_a_game_with_a_fault():
    class Stumbling(Caller):
        def act(self, view):
            return 1 / 0 if max(view.hole).rank == 14 else "c"

    assert [bot.strategy_known for bot in play_match([Stumbling, "call"], hands=60).bots] == [
        False,
        True,
    ]


def test_a_game_with_stacks_loses_at_most_the_stack():
    result = play_match(["fold", "raise"], hands=4000, stack=30)
    assert result.games == 4 and result.hands < 100 and result.method == "duplicate"
    assert result.bots[0].chips == -4 * 30


def test_results_do_not_depend_on_the_workers(tmp_path):
    path = tmp_path / "coin.py"
    path.write_text(
        "import random\nclass Coin:\n    def act(self, view): return random.choice(view.legal)"
    )
    terms = {"hands": 200, "game_hands": 50, "seed": 4}
    with open_workers(2) as workers:
        shared = play_match([path, "random"], workers=workers, **terms)
    assert figures(shared) == figures(play_match([path, "random"], **terms))


@pytest.mark.parametrize(("bots", "narrower"), [([BetsPairs, Calls], 2), ([RaisesAces, Calls], 3)])
def test_aivat_narrows_the_interval_around_the_same_mean(bots, narrower):
    reduced = play_match(bots, hands=600).bots[0]
    assert play_match(bots, hands=600, raw=True).bots[0].ci95 > narrower * reduced.ci95
    plain = play_match(bots, hands=10_000, aivat=False, seed=1).bots[0]
    assert abs(plain.mbb_per_hand - reduced.mbb_per_hand) < plain.ci95 + reduced.ci95


def test_intervals_cover_the_truth_95_times_in_100():
    results = (play_match([Coin, Coin], hands=40, seed=seed).bots[0] for seed in range(200))
    assert 3 <= sum(bot.is_decided for bot in results) <= 18


def test_intervals_cover_the_truth_for_a_bot_whose_games_differ():
    results = (
        play_match([Moody, Moody], hands=200, game_hands=10, raw=True, seed=seed).bots[0]
        for seed in range(100)
    )
    assert sum(bot.is_decided for bot in results) <= 10


def test_until_decided_stops_early_on_a_real_edge():
    result = play_match(["raise", "random"], hands=10**6, raw=True, until_decided=True)
    assert result.hands == 1000 and result.bots[0].is_decided


def test_until_decided_is_seldom_fooled_by_equal_bots():
    class Flip(Coin):
        def act(self, view):
            return self.random.choice("fr") if view.history == "" else "f"

    terms = {"hands": 4000, "game_hands": 250, "raw": True, "until_decided": True}
    results = [play_match([Flip, Flip], seed=seed, **terms) for seed in range(20)]
    assert sum(result.bots[0].is_decided for result in results) <= 3
    fixed = play_match([Flip, Flip], seed=0, **terms | {"until_decided": False})
    assert results[0].hands == 4000 and results[0].bots[0].ci95 > 1.3 * fixed.bots[0].ci95


@pytest.mark.parametrize(
    ("bots", "terms", "message"),
    [
        (["call"], {}, "2 to 10 players, not 1"),
        (["call"] * 3, {"rules": "nus"}, "seat 2 players"),
        (["lookahead", "call", "call"], {}, "heads-up only"),
        (["call", "call"], {"hands": 0}, "hands of 1 or more"),
        (["call", "call"], {"rules": "nus", "stack": 19}, "a big blind"),
        ([Calls(), "call"], {}, "not an instance"),
    ],
)
def test_an_impossible_match_is_refused(bots, terms, message):
    with pytest.raises(FourbetError, match=message):
        play_match(bots, **terms)
