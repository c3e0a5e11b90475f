import pickle
import random

import pytest

from fourbet import Rules
from fourbet.bots.catalog import recipe_for
from fourbet.bots.fuzzy import SHIPPED, Fuzzy
from fourbet.bots.fuzzy.mamdani import Clause
from fourbet.bots.fuzzy.syntax import MAX_BYTES, parse_rulebook, read_rulebook
from fourbet.bots.fuzzy.vocabulary import Plan
from fourbet.bots.parameters import filled, read_space
from fourbet.errors import MalformedError

TEXT = SHIPPED.read_text("utf-8")
BOOK = parse_rulebook(TEXT)
NEXT_LINE = TEXT.count("\n") + 1


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("if strenght is weak then Bluff is high", "Did you mean strength?"),
        ("if strength is feeble then Bluff is high", "'feeble' is not a set of strength"),
        ("if strength is weak then Gamble is high", "Choose from Slowplay, Bluff"),
        ("if strength is weak Bluff is high", "Write 'and' or 'or' or 'then' where it has"),
        ("if strength is weak then Bluff is", "ends too soon"),
        ("if strength is weak then Bluff is high please", "'please' is left over"),
        ("if forecast is low then Bluff is high", "Bluff cannot depend on forecast"),
        ("if strength is weak then folds is most", "folds cannot depend on strength"),
        ("if equity is high then Bluff is high", "equity has no sets"),
        ("otherwise Bluff is high", "already"),
        ("strength is weak: 0 0 0.1 0.2", "already"),
        ("strength is odd: 0.5 0.2 0.9", "from the lowest up"),
        ("strength is odd: 0.5 0.9", "three or four corners"),
        ("strength is odd: 0 50 100", "Keep strength from 0 to 1"),
        ("strength is odd: 0,1 0,2", "'0,1' is not a number"),
        ("strength is odd: 0 nan 1", "'nan' is not a number"),
        ("strength is not: 0 0 1", "cannot name a set"),
        ("desirability is exact: 0.5 0.5 0.5", "wide or more"),
        ("Bluff bars FreeRide", "last resort"),
        ("Fold: par 0.5, step 0.1", "lacks most"),
        ("Fold: par 0.5, par 0.1", "sets par twice"),
        ("early: open 1%", "already"),
        ("and street is river", "'and' is not a setting"),
        ("bluff more", "Write a set"),
    ],
)
def test_a_mistake_is_reported_with_its_line(line, complaint):
    with pytest.raises(MalformedError, match=f"^mine.fuzzy, line {NEXT_LINE}: ") as caught:
        parse_rulebook(f"{TEXT}{line}\n", "mine.fuzzy")
    assert complaint in str(caught.value)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "line 1: Fuzzy rules start with 'version 2'"),
        (b"# Mine\nBluff bars Bluff", "line 2: Fuzzy rules start with"),
        (b"version 3\nanything new", "newer fourbet"),
        (b"version 1", "no line for early"),
        (TEXT.encode() + bytes(1), "Save it again as UTF-8"),
        (b"#" * (MAX_BYTES + 1), "is over 64 KB"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_rulebook_is_refused(tmp_path, content, complaint):
    (tmp_path / "mine.fuzzy").write_bytes(content)
    with pytest.raises(MalformedError, match=complaint):
        read_rulebook(tmp_path / "mine.fuzzy")


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode("cp1252"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace(" ", "\t").encode(),
        TEXT.replace(" ", "\N{NO-BREAK SPACE}").replace("-", "−").encode(),
    ],
    ids=["bom", "utf-16", "windows", "cr", "tabs", "pasted"],
)
def test_reads_files_as_they_are_saved(tmp_path, content):
    (tmp_path / "mine.fuzzy").write_bytes(content)
    assert read_rulebook(tmp_path / "mine.fuzzy") == BOOK


def test_and_binds_tighter_than_or_and_sets_may_come_later():
    added = "IF equity is NOT big and equity is big or equity is big then bluff is High\n"
    book = parse_rulebook(f"{TEXT}{added}Equity is Big: 50% 1 1")
    big = Clause("equity", "big")
    assert book.rules[Plan.BLUFF][-1].alternatives == ((big._replace(negated=True), big), (big,))
    assert book.sets["equity"]["big"] == (0.5, 1, 1, 1)


def test_a_rule_may_run_over_several_lines():
    rule = f"{TEXT}if strength is weak  # or worse\n\n  and street is flop\n  then Bluff is low"
    *_, line, text = parse_rulebook(rule).rules[Plan.BLUFF][-1]
    assert (line, text) == (NEXT_LINE, "if strength is weak and street is flop then Bluff is low")
    with pytest.raises(MalformedError, match=f"line {NEXT_LINE + 2}: 'flip' is not a set"):
        parse_rulebook(rule.replace("flop\n  then Bluff is low", "flip\n  then Bluff is low"))


def test_any_slip_is_either_read_or_reported():
    rng, refused = random.Random(1), 0
    lines = [line for line in TEXT.splitlines() if line[:1] not in "#"]
    for _ in range(150):
        changed, at = lines.copy(), rng.randrange(len(lines))
        words = changed[at].split()
        words[rng.randrange(len(words))] = rng.choice(
            ["", ":", ",", "-1", *rng.choice(lines).split()]
        )
        changed[at] = " ".join(words)
        try:
            parse_rulebook("\n".join(changed)).parameters()
        except MalformedError as error:
            refused += 1
            assert "line" in str(error) and "\n" not in str(error)
    assert refused > 75


def test_parameters_move_the_sets_and_their_defaults_move_nothing():
    assert BOOK.tuned(filled(read_space(Fuzzy.PARAMETERS, "fuzzy"))) == BOOK
    tuned = BOOK.tuned({"strength.weak": 0.1, "Bluff": -0.1, "early": 1.5, "turn.bet": 0.1})
    assert tuned.sets["strength"]["weak"] == BOOK.sets["strength"]["weak"].shifted(0.1)
    assert tuned.sets[Plan.BLUFF]["high"] == BOOK.sets[Plan.BLUFF]["high"].shifted(-0.1)
    assert tuned.sets[Plan.FOLD] == BOOK.sets[Plan.FOLD]
    assert tuned.rows["early"]["open"] == 1.5 * BOOK.rows["early"]["open"]
    assert tuned.rows["turn"]["bet"] == BOOK.rows["turn"]["bet"] + 0.1


def test_a_file_is_a_bot_that_travels_without_it(tmp_path):
    path = tmp_path / "mine.fuzzy"
    path.write_text(f"{TEXT}equity is big: 0.5 1 1", "utf-8")
    sent = pickle.dumps(recipe_for(path))
    path.unlink()
    recipe = pickle.loads(sent)
    assert isinstance(recipe.build(Rules(), 1), Fuzzy)
    assert recipe.load().PARAMETERS.keys() - Fuzzy.PARAMETERS.keys() == {"equity.big"}


def test_the_command_line_plays_and_tunes_a_file_and_names_a_bad_line(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.fuzzy").write_text(TEXT, "utf-8")
    (tmp_path / "bad.fuzzy").write_text(f"{TEXT}Bluff bars Buff", "utf-8")
    options = ("--hands", "30", "--seed", "1", "--workers", "1", "--json")
    mine, shipped = (
        cli("match", bot, "call", "raise", *options).json["bots"][0]
        for bot in ("mine.fuzzy", "fuzzy")
    )
    assert mine["errors"] == 0 and mine["chips"] == shipped["chips"]
    assert (
        "strength.weak" in cli("tune", "mine.fuzzy", "--rounds", "1", *options).json["parameters"]
    )
    assert cli("match", "mine-tuned.json", "call", "raise", *options).json["bots"][0]["errors"] == 0
    assert f"bad.fuzzy, line {NEXT_LINE}" in cli("match", "bad.fuzzy", "call").refusal
