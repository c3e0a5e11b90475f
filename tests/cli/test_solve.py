import pytest

SPOT = ("66+,AQs,87s", "QQ-88,KJs,54s", "--board", "Td9d6hQc", "--pot", 85, "--workers", 1)


def test_json_holds_the_figures_and_every_hand(cli):
    found = cli("solve", *SPOT, "--accuracy", 0.2, "--json").json
    assert 0 < found["exploitability"] <= 0.17 and found["seconds"] > 0
    assert found["node"]["first"]["value"] == pytest.approx(found["value"], abs=1e-3)
    assert found["node"]["first"]["hands"]["8s7s"]["mix"].keys() == {"call", "raise"}


def test_the_grid_shows_the_chosen_node(cli):
    shown = cli("solve", *SPOT, "--history", "rc/r", "--cards", "2c", "--hand", "KsJs").out
    assert "Second is to act after rc/r on Td9d6hQc2c, with a pot of 145" in shown
    rows = [line.split() for line in shown.splitlines() if len(line.split()) == 14]
    assert [row[0] for row in rows if len(row[0]) == 1] == list("AKQJT98765432")
    assert "KsJs" in shown


def test_a_saved_solve_is_opened_and_locked(cli, tmp_path):
    saved = tmp_path / "spot.solve"
    first = cli("solve", *SPOT, "--out", saved, "--json").json
    assert cli("solve", "--open", saved, "--json").json == first
    locked = cli(
        "solve", "--open", saved, "--lock", "first always bets at the start", "--json"
    ).json
    assert locked["node"]["mix"] == {"call": 0, "raise": 1}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (SPOT[:4], "two ranges, a board and a pot"),
        ((*SPOT, "--history", "rc/"), "Give the cards"),
        ((*SPOT, "--hand", "7c2d"), "not in first's range"),
        (("--open", "nowhere"), "no solution file"),
        ((*SPOT, "--open", "nowhere"), "from its file"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    run = cli("solve", *arguments)
    assert run.status == 2 and cause in run.err and not run.out
