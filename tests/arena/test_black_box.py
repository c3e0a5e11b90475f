"""The lower bound for bots that have only `act`."""

import pytest

import fourbet


@pytest.mark.parametrize(("bot", "truth"), [("fold", 750), ("call", 1163.476), ("raise", 3697.693)])
def test_the_bound_is_the_known_value(bot, truth):
    found = fourbet.exploit(bot, hands=200, seed=1)
    assert found.lower_bound and found.ci95 < 0.3 * truth
    assert abs(found.mbb_per_hand - truth) <= 1.5 * found.ci95 + 0.01


def test_a_bot_that_always_folds_leaves_no_doubt():
    found = fourbet.exploit("fold", hands=200, seed=2)
    assert (found.mbb_per_hand, found.ci95) == (750, 0)


def test_a_bot_that_gives_up_on_the_turn_is_told_so():
    class Timid:
        def act(self, view):
            return "f" if view.street == 2 and view.to_call else "c"

    found = fourbet.exploit(Timid, hands=100, seed=1)
    assert found.mbb_per_hand > 2000
    assert (found.spots[0].street, found.spots[0].facing_bet, found.spots[0].mix[0]) == (
        "turn",
        True,
        1,
    )


def test_a_bot_that_plays_the_prober_differently_is_seen_through():
    class Bully:
        """Raises only its pairs until its opponent has folded once, and then everything."""

        has_seen_a_fold = False

        def observe(self, event):
            self.has_seen_a_fold |= getattr(event, "action", None) == "f"

        def act(self, view):
            ranks = [card.rank for card in view.hole + view.board]
            paired = any(ranks.count(card.rank) > 1 for card in view.hole)
            return view.legal[-1] if paired or self.has_seen_a_fold else "c"

    found = fourbet.exploit(Bully, hands=400, seed=1)
    assert found.mbb_per_hand - found.ci95 > 2000  # the prober alone leads to about 1,000


def test_a_users_file_is_measured_and_its_faults_are_counted(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Mine:\n    def act(self, view):\n        return 1 / 0\n"
    )
    found = cli("exploit", tmp_path / "mine.py", "--hands", 20, "--workers", 1, "--json").json
    assert found["lower_bound"] and found["errors"] > 0 and found["mbb_per_hand"] > 500
    assert "--boards" in cli("exploit", tmp_path / "mine.py", "--boards", 4).refusal


def test_a_response_that_loses_claims_no_leak(cli):
    said = cli("exploit", "blueprint", "--hands", 200, "--seed", 1, "--workers", 1).out
    assert "loses to blueprint" in said and "gave most" not in said
