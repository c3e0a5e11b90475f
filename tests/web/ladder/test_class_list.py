"""A class list as people paste it, and as spreadsheets save it."""

import pytest

from fourbet import MalformedError
from fourbet.web.ladder.class_list import team_names

NAMES = ["Aces", "Smith, Jones & Co", "Les Bâtons Dorés"]
SHEET = 'Student,Team\nAnn,Aces\nBo,aces\nCy,"Smith, Jones & Co"\nDi,Les Bâtons Dorés\nEd,\n,\n'


@pytest.mark.parametrize(
    "text",
    [
        "Aces\nSmith, Jones & Co\nLes Bâtons Dorés",
        '\r\n Aces \r\n\r\n"Smith, Jones & Co"\r\nLes\xa0Bâtons  Dorés\r\n',
        "Team name:\rAces\rSmith, Jones & Co\rLes Bâtons Dorés\r",
        'Aces,,\n"Smith, Jones & Co",,\nLes Bâtons Dorés,,\n,,\n',
        "\tAces\n\tSmith, Jones & Co\n\tLes Bâtons Dorés\n",
        "CS 101, spring\n\nName\nAces\nSmith, Jones & Co\nLes Bâtons Dorés\n",
        SHEET,
        f"CS 101 teams,\n{SHEET}Student,Team\n",
        "sep=;\nGroup ID;GROUP_NAME;Name\n1;Aces;Ann\n2;Smith, Jones & Co;Cy\n3;Les Bâtons Dorés;",
        "Name\tGroup\nLee, Ann\tAces\nLee, Bo\t\nCy\tSmith, Jones & Co\nDi\tLes Bâtons Dorés\n",
        'Team,Members\nAces,"Ann\nBo"\n"Smith, Jones & Co",Cy\nLes Bâtons Dorés,Di\n',
    ],
)
def test_each_form_gives_the_same_teams(text):
    assert team_names(text.encode()) == NAMES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_each_encoding_gives_the_same_teams(encoding):
    assert team_names(SHEET.encode(encoding)) == NAMES


@pytest.mark.parametrize("names", [["Team 1", "Team 2"], ["Aces", "Group", "Kings"], ["7", "007"]])
def test_a_team_is_not_taken_for_a_heading(names):
    assert team_names("\n".join(names).encode()) == names


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "names no team"),
        (b"Team\n\n", "names no team"),
        (b"Ann,Aces\nBo,Kings\n", "heading Team"),
        (b"Ann\tAces\nBo\nCy\n", "heading Team"),
        (b"Aces, Kings, Queens", "several columns"),
        (b"Team,Team\nAces,Kings\n", "Two columns"),
        (b"Student,Team\nCy,Smith, Jones\n", "Line 2 .* quotes"),
        (b'Aces\n"Kings\nQueens\n', "quote"),
        (b"Aces\n\n" + b"x" * 41, "Line 3 .* 40 visible"),
        (b"PK\x03\x04\x14\x00", "Save it as CSV"),
        ("\n".join(map(str, range(1001))).encode(), "at most 1,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_unclear_list_is_refused_with_its_cause(content, cause):
    with pytest.raises(MalformedError, match=cause):
        team_names(content)
