import pytest


@pytest.mark.parametrize("hole", ["AhAs", "ah as", "Ah,As", "A♥A♠"])
def test_aces_raise_however_they_are_typed(cli, hole):
    mix = cli("advise", hole, "--json").json
    assert mix["fold"] == 0
    assert mix["raise"] > 0.6
    assert mix["fold"] + mix["call"] + mix["raise"] == pytest.approx(1)


@pytest.mark.parametrize("rules", ["standard", "handout", "nus", "umass"])
def test_the_nuts_never_fold_and_nothing_never_calls(cli, rules):
    spot = ("--board", "QsJsTs4d2c", "--history", "rc/cc/rc/rr", "--rules", rules, "--json")
    assert cli("advise", "AsKs", *spot).json["raise"] > 0.9
    assert cli("advise", "5h3h", *spot).json["call"] < 0.15


def test_a_capped_street_has_no_raise(cli):
    assert cli("advise", "AhAs", "--history", "rrr", "--json").json["raise"] == 0
    assert cli("advise", "7c2d", "--history", "rrr", "--bot", "raise", "--json").json["call"] == 1


def test_the_spot_is_shown_in_words(cli):
    shown = cli("advise", "Ah", "10h", "--board", "Ad7c2s", "--history", "rc/r").out
    assert "AhTh on Ad7c2s (pair of aces) in the small blind; the pot is 50." in shown
    assert "call 10" in shown
    assert "value, in big blinds" in shown and "The opponent's likeliest hands: " in shown


def test_more_time_buys_more_search(cli, monkeypatch):
    monkeypatch.setattr("fourbet.solver.search.resolving.thread_time", lambda: 0.0)
    spot = ("AhTh", "--board", "Ad7c2s9h", "--history", "rc/rc/", "--json")
    assert cli("advise", *spot).json["search"] == "150 iterations on the turn"
    assert cli("advise", *spot, "--think-ms", "200").json["search"] == "300 iterations on the turn"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["AhAh"], "Ah appears twice"),
        (["Ah"], "two cards"),
        (["AhQs", "--board", "Ah2c3d", "--history", "cc"], "Ah appears twice"),
        (["AhQs", "--history", "rrrr"], "capped"),
        (["AhQs", "--history", "rf"], "hand is over"),
        (["AhQs", "--history", "r/c"], "slashes"),
        (["AhQs", "--history", "rc/"], "has 3 cards, not 0"),
        (["AhQs", "--board", "2c3d4h"], "before the flop"),
        (["AhQs", "--bot", "nobody"], "Unknown bot"),
        (["AhQs", "--history", "ffr"], "--seats"),
        (["AhQs", "--seats", "11"], "2 to 10 players"),
        (["AhQs", "--seats", "3", "--bot", "shark"], "heads-up only"),
    ],
)
def test_bad_input_is_named(cli, arguments, cause):
    assert cause in cli("advise", *arguments).refusal


def test_at_a_full_table_it_gives_errors_and_a_range_for_each_opponent(cli):
    said = cli("advise", "AhQs", "--seats", 6, "--history", "ffr", "--json").json
    assert said["position"] == "button" and said["fold"] == 0
    assert said["ranges"].keys() == {"cutoff", "small blind", "big blind"}
    assert said["ranges"]["cutoff"]["72o"] < 0.1 * said["ranges"]["big blind"]["72o"]
    assert said["values"]["raise"] > 3 * said["errors"]["raise"] > 0


@pytest.mark.parametrize("bot", ["fuzzy", "equity", "blueprint", "maniac"])
def test_any_bot_can_be_asked(cli, bot):
    spot = ("AhAs", "--seats", 6, "--history", "ffrffc/c", "--board", "Ad7c2s", "--json")
    said = cli("advise", *spot, "--bot", bot).json
    assert said["fold"] == 0 and said["call"] + said["raise"] == pytest.approx(1)


def test_it_says_when_its_mix_and_the_values_disagree(cli):
    spot = "QsTh", "--board", "Jc6s2s3s", "--history", "ffrrrccc/rccc/rr"
    assert "disagree" in cli("advise", *spot, "--seats", "6").out
    assert "disagree" not in cli("advise", "AhAs", "--seats", "6").out
