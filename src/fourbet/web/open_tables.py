"""The tables whose bots are in memory. A move counts only once it is in the database."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from fastapi import HTTPException

from fourbet.room.log import HandLog
from fourbet.room.scenes import show_hand
from fourbet.room.setup import Roster, Setup
from fourbet.room.sitting import Sitting
from fourbet.web.table_store import STALE, TableStore

MAX_OPEN = 100


@dataclass
class _Place:
    """Where one table's game is kept, for one request at a time."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    sitting: Sitting | None = None
    revision: int = 0

    def clear(self) -> None:
        if self.sitting:
            self.sitting.close()
        self.sitting = None


class OpenTables:
    def __init__(self, store: TableStore, roster: Roster) -> None:
        self.store, self.roster = store, roster
        self._places: OrderedDict[str, _Place] = OrderedDict()  # the last used last
        self._lock = threading.Lock()

    def open(self, visitor: str, setup: Setup) -> dict[str, Any]:
        table = secrets.token_urlsafe(12)  # whoever knows it can play here
        with self._place(table) as place:
            place.sitting = Sitting.open(setup, self.roster)
            self.store.add(table, visitor, setup, place.sitting.log)
            return _state(table, 0, setup, place.sitting.log)

    def state(self, table: str) -> dict[str, Any]:
        with self._place(table):  # after any move that is under way
            stored = self.store.table(table)
            return _state(table, stored.revision, stored.setup, self.store.hand(table, stored.hand))

    def move(self, table: str, revision: int, move: str) -> dict[str, Any]:
        """Play `move`, if the game is still at the `revision` that the person saw."""
        with self._place(table) as place:
            sitting = place.sitting or self._take_up(table, place)
            if revision != place.revision:
                raise HTTPException(409, STALE)
            before = sitting.log.number, sitting.log.moves
            try:
                sitting.move(move)
                self.store.advance(table, revision, sitting.log)
            except BaseException:
                if (sitting.log.number, sitting.log.moves) != before:
                    place.clear()  # it has run ahead of the database
                raise
            place.revision += 1
            return _state(table, place.revision, sitting.setup, sitting.log)

    def remove(self, table: str) -> None:
        with self._place(table) as place:
            self.store.remove(self.store.table(table).id)
            place.clear()

    def close(self) -> None:
        for place in self._places.values():
            place.clear()

    def _take_up(self, table: str, place: _Place) -> Sitting:
        stored = self.store.table(table)

        def recall(count: int) -> list[HandLog]:
            return list(self.store.hands(table, stored.hand - count, stored.hand - 1))

        log = self.store.hand(table, stored.hand)
        place.sitting = Sitting(stored.setup, self.roster, log, recall)
        place.revision = stored.revision
        return place.sitting

    @contextmanager
    def _place(self, table: str) -> Iterator[_Place]:
        with self._lock:
            place = self._places.setdefault(table, _Place())
            self._places.move_to_end(table)
            surplus = self._surplus()
        if surplus:
            with surplus.lock:
                surplus.clear()
        with place.lock:
            yield place

    def _surplus(self) -> _Place | None:
        """Past the limit, give up a place with no game in it, or else the longest unused."""
        if len(self._places) <= MAX_OPEN:
            return None
        *others, _newest = self._places.items()
        table, _ = min(others, key=lambda item: bool(item[1].sitting) or item[1].lock.locked())
        return self._places.pop(table)


def _state(table: str, revision: int, setup: Setup, log: HandLog) -> dict[str, Any]:
    return describe(table, setup) | {"revision": revision, "hand": show_hand(setup, log)}


def describe(table: str, setup: Setup) -> dict[str, Any]:
    """All of a setup but its seed, which would give the cards away."""
    rules, bots = setup.rules, setup.bot_by_player
    return {
        "id": table,
        "watching": setup.watching,
        "players": [{"name": name, "bot": bots.get(at)} for at, name in enumerate(setup.names)],
        "rules": rules.name,
        "blinds": [rules.small_blind, rules.big_blind],
    }
