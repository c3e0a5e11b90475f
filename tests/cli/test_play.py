import re


def test_a_person_is_asked_again_after_a_typo_and_keeps_a_score(cli):
    run = cli("play", "raise", "--hands", 2, "--seed", 1, stdin="cal\n\nFOLD\nf\n")
    assert run.out.count("Type f, c, r, or q to quit.") == 2
    assert "Score: -5 after 1 hand." in run.out
    assert run.out.endswith("Final score: -15 chips in 2 hands.\n")


def test_a_raise_past_the_cap_is_not_a_fold(cli):
    run = cli("play", "raise", "--seed", 1, stdin="f\nr\nr\nq\n")
    assert "You cannot raise now." in run.out and run.out.count("You fold") == 1


def test_the_opponents_cards_appear_only_at_the_showdown(cli, tmp_path):
    log = tmp_path / "hands.log"
    run = cli("play", "call", "--seed", 1, "--log", log, stdin="c\n" * 4)
    before, _, showdown = run.out.partition("call shows ")
    assert showdown[:2] not in before and showdown[3:5] not in before
    assert log.read_text().count("STATE:") == 1 and run.status == 0


def test_the_game_ends_with_the_chips(cli):
    run = cli("play", "raise", "raise", "--stack", 15, "--seed", 2, stdin="f\n" * 20)
    assert "You are out of chips." in run.out


def test_a_hint_and_a_review_leave_the_game_as_it_was(cli):
    game = "play", "raise", "--hands", 2, "--seed", 1
    plain, coached = cli(*game, stdin="f\nf\n"), cli(*game, stdin="v\nh\nf\nv\nf\n")
    assert "No hand has ended yet" in coached.out and "Review of hand 1" in coached.out
    assert coached.out.splitlines()[-1] == plain.out.splitlines()[-1]
    best = max(map(float, re.findall(r"(\S+) big blinds over folding", coached.out)))
    assert best > 0 and f"you gave up {best:.2f} big blinds" in coached.out


def test_every_hand_is_reviewed_on_request_and_the_last_is_offered_at_a_terminal(cli, monkeypatch):
    run = cli("play", "raise", "--hands", 2, "--seed", 1, "--review", stdin="f\nf\n")
    assert re.findall(r"Review of hand (\d)", run.out) == ["1", "2"]
    monkeypatch.setattr("fourbet.cli.play._is_interactive", lambda: True)
    assert "Review of hand 1" in cli("play", "raise", "--hands", 1, stdin="f\nv\n").out


def test_a_full_table_names_positions_and_gets_a_hint_and_a_review(cli):
    run = cli("play", *["call"] * 5, "--hands", 2, "--seed", 1, stdin="h\nf\nv\nq\n")
    positions = re.findall(r"calls 10\.  \((.*)\)", run.out)[:4]
    assert positions == ["under the gun", "hijack", "cutoff", "button"]
    assert re.search("Hand 1 .* small blind", run.out) and "champion would" in run.out
    assert "by champion's values" in run.out and "cannot be reviewed" not in run.out
