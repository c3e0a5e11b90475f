import json

import pytest

from fourbet.room.scenes import show_hand
from fourbet.room.thoughts import show_thought

BOARD = "QdJh9c5s5d"


def first_thought(arrange, bot, hole, *, cards_shown):
    sitting = arrange([bot], f"AsKs {hole}", BOARD, "r")
    return show_thought(sitting.log.thoughts[1], 1, cards_shown=cards_shown)


@pytest.mark.parametrize(
    ("bot", "holes"), [("fuzzy", ("7c2d", "8h3s")), ("ring", ("Tc8c", "Th8d"))]
)
def test_a_rough_explanation_has_no_word_or_rank_that_names_the_cards(arrange, bot, holes):
    exact, rough = (
        json.dumps([first_thought(arrange, bot, hole, cards_shown=shown) for hole in holes])
        for shown in (True, False)
    )
    assert "suited" not in rough and ("suited" in exact) == (bot == "ring")
    if bot == "fuzzy":
        assert json.loads(rough)[0] == json.loads(rough)[1]
        assert json.loads(exact)[0] != json.loads(exact)[1]


def test_a_thought_is_exact_only_once_its_cards_are_shown(arrange):
    sitting = arrange(["ring", "ring"], "AsKs 7c2d QcQh", BOARD, "r")
    while not sitting.log.is_over:
        sitting.move("c")
    decisions = show_hand(sitting.setup, sitting.log)["decisions"]
    roughness = {
        (each["player"], "rough" in each["thought"]) for each in decisions if each["player"]
    }
    assert roughness == {(1, True), (2, False)}


def test_lookaheads_values_count_from_folding_and_are_still_the_sums_of_their_terms(arrange):
    thought = first_thought(arrange, "lookahead", "QcQh", cards_shown=True)
    assert thought["values"]["fold"] == 0
    sums = {action: sum(parts.values()) for action, parts in thought["terms"].items()}
    assert sums == pytest.approx(thought["values"])


@pytest.mark.parametrize(("adjusted", "rough"), [(0.96, 0.95), (1, 0.95), (1.04, 1.05)])
def test_a_rough_return_stays_on_its_side_of_one(adjusted, rough):
    thought = {"raise": {"return": adjusted, "terms": {}, "adjusted": adjusted}}
    assert show_thought(thought, 0, cards_shown=False)["raise"]["adjusted"] == rough


def test_thoughts_stored_by_the_first_release_keep_their_cards_to_themselves_too():
    reason = "Fold holds a hand in the top 99.5%, where big_blind plays 50% and raises 9%."
    fuzzy = {"plan": "Fold", "reason": reason, "rules": [], "inputs": {"rank": 0.995}}
    assert "99" not in json.dumps(show_thought(fuzzy, 1, cards_shown=False))
    assert show_thought({"range": {"AA": 1}}, 1, cards_shown=False) == {"rough": True}


@pytest.mark.parametrize("thought", [{"hole": "7c2d"}, {"values": "7c2d"}, ["7c2d"]])
def test_a_users_bot_cannot_tell_its_cards_by_accident(thought):
    assert "7c2d" not in json.dumps(show_thought(thought, 1, cards_shown=False))
