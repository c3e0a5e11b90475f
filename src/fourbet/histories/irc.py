"""Read the IRC Poker Database, which spreads a hand over a file of boards and one for each player.

The rows are joined by their timestamps in a temporary database on disk, so memory stays flat.
"""

import itertools
import re
import sqlite3
from collections import deque
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import PurePath
from typing import NamedTuple

from fourbet.cards.notation import DECK, Cards
from fourbet.errors import MalformedError
from fourbet.game.actions import CALL, FOLD, RAISE, STREETS
from fourbet.histories.record import (
    Deal,
    Entry,
    HandRecord,
    Origin,
    Rejected,
    Seating,
    Skipped,
    house_rules,
)
from fourbet.histories.replay import Replay
from fourbet.histories.sources import TextSource

CREDIT = (
    "The IRC Poker Database, logged by Michael Maurer and distributed by the "
    "University of Alberta Computer Poker Research Group."
)
HAND_ROW = re.compile(r"\d{9,10}\s+\d+\s+\d+\s+\d+(?:\s+\d+/\d+){4}")
PLAYER_ROW = re.compile(r"\S+\s+\d{9,10}\s+\d+\s+\d+(?:\s+[-BfkcbrAQK]+){4}")
ROSTER_ROW = re.compile(r"\d{9,10}\s+\d\d?(?:\s+\S+){2,23}$")

_STAMP = re.compile(r"(?:\S+\s+)??(\d{9,10})\s+\d{1,6}\s")
_OTHER_CHANNEL = re.compile(r"nolimit|holdempot|omaha|7stud|tourney")
_CARDS = {repr(card): card for card in DECK}
_ACTIONS = {"f": FOLD, "k": CALL, "c": CALL, "b": RAISE, "r": RAISE}
_NOT_DECISIONS = str.maketrans("", "", "-BAQK")
_EPOCH = datetime(1970, 1, 1)


class _Player(NamedTuple):
    position: int
    name: str
    streets: list[str]
    bankroll: int
    put_in: int
    taken: int
    hole: Cards

    @property
    def left(self) -> bool:
        """Whether they quit or were thrown out, which is logged whenever it happened."""
        return any("Q" in letters or "K" in letters for letters in self.streets)


class _Row(NamedTuple):
    is_player: bool
    file: str
    line: int
    text: str


class IrcRows:
    """Gathers the files of any number of months, then yields their hands in order of time."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE rows (month, stamp, is_player, file, line, text)")
        self._files: list[str] = []
        self._months: dict[PurePath, int] = {}

    def close(self) -> None:
        self._database.close()

    def add(self, source: TextSource, *, is_player: bool) -> None:
        folder = PurePath(source.name).parent
        folder = folder.parent if folder.name == "pdb" else folder
        month, file = self._months.setdefault(folder, len(self._months)), len(self._files)
        self._files.append(source.name)
        self._database.executemany(
            "INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?)",
            (
                (month, int(stamp[1]) if stamp else -number, is_player, file, number, text)
                for number, text in source.lines
                if (stamp := _STAMP.match(text)) or not is_player
            ),
        )

    def hands(self) -> Iterator[Entry]:
        folders, small_blinds = list(self._months), [5] * len(self._months)
        rows = self._database.execute("SELECT * FROM rows ORDER BY month, stamp, is_player")
        for (month, stamp), group in itertools.groupby(rows, key=lambda row: row[:2]):
            hand = [_Row(row[2], self._files[row[3]], row[4], row[5]) for row in group]
            identity = f"IRC {stamp} {hand[0].text}"
            if _is_other_game(folders[month], hand):
                yield Skipped(identity)
                continue
            try:
                record = _read_hand(stamp, hand, small_blinds[month])
            except MalformedError as error:
                yield Rejected(hand[0].file, hand[0].line, str(error), identity)
            else:
                small_blinds[month] = record.seating.rules.small_blind
                yield record


def _is_other_game(folder: PurePath, rows: Sequence[_Row]) -> bool:
    """The rows do not give the betting structure, so go by the channel, which names the folder."""
    is_stud = rows[0].text.count("/") == len(STREETS) + 1 and not rows[0].is_player
    is_omaha = any(row.is_player and len(row.text.split()) == 15 for row in rows)
    return is_stud or is_omaha or any(map(_OTHER_CHANNEL.search, folder.parts[-2:]))


def _read_hand(stamp: int, rows: Sequence[_Row], likely_blind: int) -> HandRecord:
    if rows[0].is_player:
        raise MalformedError("no row of an hdb file has this hand's timestamp")
    try:
        fields = rows[0].text.split()
        dealt, board = int(fields[3]), tuple(_CARDS[card] for card in fields[8:])
        players = sorted(map(_read_player, {row.text for row in rows if row.is_player}))
    except (ValueError, KeyError, IndexError):
        raise MalformedError("one of the hand's rows is damaged") from None
    if dealt < 2 or [player.position for player in players] != list(range(1, dealt + 1)):
        raise MalformedError(f"{dealt} players were dealt in, but the rows seat {len(players)}")
    origin = Origin("IRC", str(stamp), "", _EPOCH + timedelta(seconds=stamp), "play money")
    try:
        return _replay(origin, players, board, likely_blind)
    except MalformedError:
        # Channels differ in their stakes, which only the totals show.
        if (blind := _small_blind(players)) in (0, likely_blind):
            raise
        return _replay(origin, players, board, blind)


def _read_player(row: str) -> _Player:
    name, _, _, position, *rest = row.split()
    bankroll, put_in, taken = map(int, rest[4:7])
    hole = tuple(_CARDS[card] for card in rest[7:])
    if len(hole) not in (0, 2) or "".join(rest[:4]).strip("-BfkcbrAQK"):
        raise ValueError(row)
    return _Player(int(position), name, rest[:4], bankroll, put_in, taken, hole)


def _small_blind(players: Sequence[_Player]) -> int:
    """The small blind at which the most that anyone put in pays for the hand's bets."""
    raises = [
        sum(player.streets[street].count(letter) for player in players for letter in "br")
        for street in range(len(STREETS))
    ]
    blinds = 2 * (1 + raises[0] + raises[1]) + 4 * (raises[2] + raises[3])
    blind, rest = divmod(max(player.put_in for player in players), blinds)
    return 0 if rest else blind


def _replay(origin: Origin, players: Sequence[_Player], board: Cards, blind: int) -> HandRecord:
    posted = [seat for seat, player in enumerate(players) if "B" in player.streets[0]]
    if posted not in ([0], [0, 1]):
        raise MalformedError("the blinds are not posted by the first seats")
    rules = house_rules((blind, 2 * blind), (2 * blind, 4 * blind), small_blind_first=True)
    blinds = (*(blind, 2 * blind)[-len(posted) :], *[0] * (len(players) - len(posted)))
    names = tuple(player.name for player in players)
    stacks = tuple(player.bankroll for player in players)
    replay = Replay(origin, Seating(rules, names, stacks, blinds, (0,) * len(players)))
    unpaid = _play(replay, players)
    for seat, player in enumerate(players):
        if (due := replay.betting.spent[seat] - unpaid[seat]) != player.put_in:
            raise MalformedError(f"{player.name} put in {player.put_in}, but the play costs {due}")
    folded = replay.betting.folded
    gone = [s for s, player in enumerate(players) if player.left and not player.taken + folded[s]]
    deal = Deal(tuple(player.hole for player in players), board, frozenset(gone))
    return replay.finish(deal, [player.taken - player.put_in for player in players], raked=False)


def _play(replay: Replay, players: Sequence[_Player]) -> list[int]:
    """Play each player's letters in turn. Returns the chips that nobody really had to pay."""
    betting, unpaid = replay.betting, [0] * len(players)
    turns = [
        deque(
            (street, _ACTIONS[letter])
            for street, letters in enumerate(player.streets)
            for letter in letters.translate(_NOT_DECISIONS)
        )
        for player in players
    ]
    while (seat := betting.seat) is not None:
        player = players[seat]
        if turns[seat] and turns[seat][0][0] == betting.street:
            replay.play(turns[seat].popleft()[1])
        elif player.left and not (turns[seat] or player.taken):
            replay.play(FOLD, decided=False)
        elif all(
            folded or other == seat or players[other].left or not betting.stacks[other]
            for other, folded in enumerate(betting.folded)
        ):
            # The others left before their turns, so this player was never asked.
            unpaid[seat] += replay.play(CALL, decided=False)
        else:
            raise MalformedError(f"{player.name} has no action in the {STREETS[betting.street]}")
    for seat, left_over in enumerate(turns):
        if any(action is RAISE for _, action in left_over):
            raise MalformedError(f"{players[seat].name} bets after the betting is over")
    return unpaid
