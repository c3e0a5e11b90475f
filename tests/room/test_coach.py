import pytest

from fourbet import IllegalActionError
from fourbet.room.coach import hint, review

ROYAL = "QsJsTs4d2c"  # with AsKs


@pytest.mark.parametrize(
    ("bots", "others", "coach"),
    [
        (["raise"], ("7h2d", "AhAd"), "champion"),
        (["raise", "raise"], ("7h2d 8h3d", "AhAd KhKd"), "champion"),
    ],
)
def test_a_hint_knows_only_the_persons_cards(arrange, bots, others, coach):
    sittings = [arrange(bots, f"AsKs {holes}", ROYAL) for holes in others]
    first, second = (hint(each.setup, each.log) for each in sittings)
    assert first == second and first["coach"] == coach and first["action"] in ("call", "raise")


def test_folding_the_nuts_costs_at_least_the_pot(arrange):
    sitting = arrange(["raise"], "AsKs 7h2d", ROYAL, "cccc")
    assert hint(sitting.setup, sitting.log)["action"] == "raise"
    with pytest.raises(IllegalActionError, match="to its end"):
        review(sitting.setup, sitting.log)
    sitting.move("f")
    *earlier, last = review(sitting.setup, sitting.log)
    assert len(earlier) == 4 and all(verdict["cost"] >= 0 for verdict in earlier)
    assert last["best"] == "raise" and 12 <= last["cost"] <= 18  # the pot, and up to three bets
    with pytest.raises(IllegalActionError, match="your turn"):
        hint(sitting.setup, sitting.log)


@pytest.mark.parametrize("rules", ["standard", "nus"])
def test_short_stacks_get_hints_and_reviews_too(random_play, rules):
    for setup, log in random_play(["raise"], 5, rules, big_blinds=5):
        if log.is_over:
            assert all((verdict["cost"] or 0) >= 0 for verdict in review(setup, log))
        else:
            advice = hint(setup, log)
            assert advice["action"] in advice["labels"]
