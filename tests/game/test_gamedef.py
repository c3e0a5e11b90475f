import dataclasses

import pytest

from fourbet import MalformedError, Rules
from fourbet.cli.options import read_rules
from fourbet.game.gamedef import read_game

SETTINGS = {
    "numPlayers": "2",
    "numRounds": "4",
    "numSuits": "4",
    "numRanks": "13",
    "numHoleCards": "2",
    "numBoardCards": "0 3 1 1",
    "blind": "2 1",
    "firstPlayer": "2 1 1 1",
    "raiseSize": "2 2 4 4",
    "maxRaises": "3 4 4 4",
}
EXPECTED = dataclasses.replace(Rules.named("standard", small_blind=1), name="mine", max_seats=2)


@pytest.fixture
def game_file(tmp_path):
    def write(*lines, **changes):
        settings = [f"{key} = {value}" for key, value in (SETTINGS | changes).items() if value]
        path = tmp_path / "mine.game"
        path.write_text("\n".join(["GAMEDEF", *lines, *settings, "END GAMEDEF", "ignored"]))
        return path

    return write


def test_rules_may_be_a_game_file(game_file):
    assert read_rules(str(game_file("limit", stack="48 48"))) == EXPECTED


@pytest.mark.parametrize(
    "changes", [{"firstPlayer": "2"}, {"blind": "2 1 0"}, {"numBoardCards": "0 3 1 1 1"}]
)
def test_short_and_long_lists_are_read_as_the_dealer_reads_them(game_file, changes):
    assert read_game(game_file(**changes)).rules == EXPECTED


def test_an_unknown_line_is_ignored_aloud(game_file, caplog):
    assert read_game(game_file("maxRaise = 1 1 1 1")).rules == EXPECTED
    assert "ignores line 2, 'maxRaise = 1 1 1 1'" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_editors_save_it(game_file, encoding):
    path = game_file("# stakes in €", "")
    text = path.read_text().upper().replace(" = ", "\t").replace("\n", "  # note\r\n")
    path.write_bytes(text.encode(encoding))
    assert read_game(path).rules == EXPECTED


@pytest.mark.parametrize(
    ("blind", "first", "seats", "small_blind_first"),
    [
        ("2 1", "2 1 1 1", [1, 0], False),
        ("2 1", "2 2 2 2", [1, 0], True),
        ("1 2", "1 2 2 2", [0, 1], False),
        ("1 2", None, [0, 1], True),
        ("1 2 0", "3 1 1 1", [0, 1, 2], False),
        ("0 1 2", "1 2 2 2", [2, 0, 1], False),
    ],
)
def test_the_dealers_positions_become_our_seats(game_file, blind, first, seats, small_blind_first):
    game = read_game(game_file(numPlayers=len(seats), blind=blind, firstPlayer=first))
    assert [game.seat_at(position, game.seats) for position in range(game.seats)] == seats
    assert (game.rules.small_blind, game.rules.small_blind_first) == (1, small_blind_first)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"numRanks": "2"}, "8 cards are too few"),
        ({"numRounds": "5"}, "numRounds is from 1 to 4"),
        ({"numHoleCards": "4"}, "hole_cards is 1 or 2"),
        ({"numBoardCards": "0 3 0 1"}, "board_cards has an entry for each street"),
        ({"numPlayers": "0"}, "numPlayers is from 2 to 12"),
        ({"raiseSize": None}, "'raiseSize' has 0 numbers"),
        ({"raiseSize": "2 2 4 0"}, "bets are whole chips"),
        ({"raiseSize": "2 2 4.5 4"}, "line 10, 'raiseSize = 2 2 4.5 4'"),
        ({"blinds": "2 1"}, "line 12"),
        ({"blind": "2"}, "'blind' has 1 numbers"),
        ({"firstPlayer": "1 1 1 1"}, "do not fit hold'em"),
        ({"firstPlayer": "2 1 2 1"}, "do not fit hold'em"),
        ({"firstPlayer": "4 1 1 1"}, "do not fit hold'em"),
        ({"numPlayers": "3", "blind": "1 1 1", "firstPlayer": "3 1 1 1"}, "do not fit hold'em"),
        ({"stack": "47 47"}, "raise it to 48"),
    ],
)
def test_other_games_are_refused(game_file, changes, cause):
    with pytest.raises(MalformedError, match=f"mine.game: .*{cause}"):
        read_game(game_file(**changes))


def test_no_limit_empty_and_missing_files_are_refused(game_file):
    with pytest.raises(MalformedError, match="no-limit"):
        read_game(game_file("nolimit"))
    with pytest.raises(MalformedError, match="no settings"):
        read_game(game_file(**dict.fromkeys(SETTINGS)))
    with pytest.raises(MalformedError, match=r"Cannot read absent\.game"):
        read_rules("absent.game")


@pytest.mark.parametrize("name", ["holdem.limit.2p.reverse_blinds", "holdem.limit.3p"])
def test_the_competitions_games_are_standard(outside_data, name):
    rules = read_game(outside_data / "acpc" / "games" / f"{name}.game").rules
    assert dataclasses.replace(rules, name="standard", max_seats=10) == Rules.named("standard")
