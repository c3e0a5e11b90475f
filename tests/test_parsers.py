"""Whatever the bytes, each parser of ours returns or raises a FourbetError."""

import gzip
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fourbet import FourbetError, Rules
from fourbet.bots.fuzzy import SHIPPED
from fourbet.bots.fuzzy.syntax import read_rulebook
from fourbet.bots.parameters import TUNED
from fourbet.bridges.course.roster import list_entrants
from fourbet.cards.notation import parse_cards
from fourbet.cards.ranges import parse_range
from fourbet.coaching.topics import read_topic
from fourbet.game.betting import Betting, replay
from fourbet.game.gamedef import read_game
from fourbet.histories.acpc_writer import AcpcLog
from fourbet.histories.phh_writer import format_phh
from fourbet.histories.reading import read_hands
from fourbet.histories.statistics import player_statistics
from fourbet.report import markup
from fourbet.report.citations import Bibliography
from fourbet.report.exhibits import exhibit_of
from fourbet.report.logs import Log, read_log
from fourbet.report.quotes import fill_quotes
from fourbet.solver.solve.locks import read_lock
from fourbet.text import read_text
from fourbet.web.ladder.class_list import team_names

DATA = Path(__file__).parent / "data"
GAME = b"""GAMEDEF\nlimit\nnumPlayers = 2\nnumRounds = 4\nblind = 10 5\nraiseSize = 10 10 20 20
firstPlayer = 2 1 1 1\nmaxRaises = 3 4 4 4\nnumSuits = 4\nnumRanks = 13\nnumHoleCards = 2
numBoardCards = 0 3 1 1\nstack = 999 999\nEND GAMEDEF"""
IRC = b"""797211868 1 1 2 2/20 0/0 0/0 1/20 2c 7d 9h
ann 797211868 2 1 Bc f - - 100 10 0\nbo 797211868 2 2 Bk b - - 100 20 30"""
NOTED = b"""# fourbet {"version": 1, "site": "x", "places": 2, "time": "2026-01-05T20:00:00", \
"rules": {"max_seats": 12, "bets": [10, 10, 20, 20]}, "stacks": [20, 99], "dead": [0, 0], \
"blinds": [5, 10], "paid": [15], "mucked": [], "anonymous": [0], "cash_outs": [0, 0]}
STATE:0:rf:KsKh|AsAh:-0.1|0.1:a|b"""
MATCH = b"""{"kind": "match result", "version": 1, "rules": "standard", "hands": 4, "bots": [
{"name": "a", "mbb_per_hand": 29.5, "ci95": 1.0}, {"name": "b", "mbb_per_hand": 0, "ci95": 1}]}"""
TEXT = (
    b"""# T\n\n3. {{m.json n / 10:.1f}} *a* {{m.json}}\n\n<!-- c -->\n\n| a |\n|---|\n| ![c](d) |"""
)
ODD = [
    *(b"", b"0", b"-1", b"1.5", b"9" * 30, b"9" * 5000, b"1e999999", b"1e-99", b"inf", b"nan"),
    *(b"[]", b"{}", b"null", b"true", b'""', b"??", b"\n", b"\0", b"\xff\xfe", "٣²".encode()),
    *(b"[" * 2000, b"{" * 2000, b"(" * 2000, b">" * 2000, b" " * 2000),
]


def damaged(samples):
    """A sample with a few of its words changed, or cut short; or any bytes at all."""

    def edit(sample, changes, cut):
        words = re.split(rb"([\w.]+)", sample)
        for place, new in changes:
            words[place % len(words)] = words[new % len(words)] if isinstance(new, int) else new
        return b"".join(words[:cut])

    places = st.integers(0, 4000)
    changes = st.lists(st.tuples(places, st.sampled_from(ODD) | places), min_size=1, max_size=3)
    edited = st.builds(edit, st.sampled_from(samples), changes, st.none() | places)
    return st.one_of(edited, edited.map(bytes), edited.map(bytes), st.binary(max_size=60))


def histories(path):
    hands = list(read_hands([path]))
    return player_statistics(hands), [(format_phh(hand), AcpcLog().format(hand)) for hand in hands]


def paper(path):
    text = fill_quotes(read_text(path, 2**20), lambda name: Log(path, None, {"n": 1}))
    return markup.Converter(lambda address, caption: "").blocks(markup.parse(text))


def teams(path):
    shutil.copy(path, path.with_name("teams.toml"))
    return list_entrants([str(path.parent)], path.parent / "results")


def typed(parse):
    return lambda path: parse(path.read_bytes().decode(errors="replace"))


def files(pattern):
    return [path.read_bytes() for path in sorted(DATA.glob(pattern))]


PARSERS = {
    "sites": (histories, files("histories/*.txt") + files("awkward/*.txt")),
    "phh": (histories, files("awkward/*.phh*")),
    "acpc, irc, gzip": (
        histories,
        [*files("awkward/*.log"), NOTED, IRC, gzip.compress(IRC, mtime=0)],
    ),
    "game": (read_game, [GAME]),
    "fuzzy": (read_rulebook, [SHIPPED.read_bytes()]),
    "tuned": (TUNED.load_json, files("**/tuned-picky.json")),
    "log": (lambda path: exhibit_of([read_log(path)]).sheet, [MATCH]),
    "markdown": (paper, [TEXT]),
    "cards": (typed(parse_cards), [b"As Kd, 10h 2c"]),
    "range": (typed(parse_range), [b"22+, A5s-A2s, KcQc, AJo+:0.5, 15%"]),
    "lock": (typed(read_lock), [b"second never raises on the turn below pair"]),
    "class list": (lambda path: team_names(path.read_bytes()), [b"Class\nGroup;Name\n1;Ann\n2;Bo"]),
    "teams": (teams, [b"[file]\nentry = 'a.py:A'\npython = 'python3'"]),
    "bibliography": (lambda path: Bibliography([path]), [b"@article{key, title = {T}}"]),
    "drill": (typed(lambda text: read_topic(leak=text)), [b"6:flop:in-position:facing-bet"]),
    "history": (typed(lambda text: replay(Betting(Rules()), text)), [b"r c/c r c/f"]),
}


@pytest.mark.parametrize("name", PARSERS)
def test_any_bytes_are_read_or_refused(name, tmp_path):
    parse, samples = PARSERS[name]

    @settings(max_examples=60)
    @given(damaged(samples))
    def check(content):
        (tmp_path / "file").write_bytes(content)
        with suppress(FourbetError):
            parse(tmp_path / "file")

    check()
