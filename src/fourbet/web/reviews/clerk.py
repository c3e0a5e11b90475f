"""The thread that reads imported files and prices hands. All its work is kept as it goes."""

import hashlib
import itertools
import logging
import sqlite3
import tempfile
import threading
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from fourbet.coaching.pricing import PricedHand, price_hand
from fourbet.errors import FourbetError
from fourbet.histories.reading import Tally, read_hands
from fourbet.histories.record import HandRecord
from fourbet.web.reviews.store import ReviewStore, Seat
from fourbet.workers import Workers, core_count
from fourbet.workers.choosing import workers_for

MAX_HANDS = 50_000  # of one owner

_HANDS_A_COMMIT, _HANDS_A_TURN = 200, 10  # when reading, and for each worker when pricing
_FAULTS_KEPT = 20

_log = logging.getLogger("fourbet")


class Clerk:
    """Files come first. Then the players who have been asked about take turns."""

    def __init__(self, store: ReviewStore) -> None:
        self.store = store
        self.failures: dict[tuple[str, str], str] = {}  # by owner and player
        self._wanted: dict[tuple[str, str], None] = {}  # in the order of their turns
        self._has_work, self._is_closed = threading.Event(), False
        self._has_work.set()  # a file may have been left half read
        self._thread = threading.Thread(target=self._work, name="reviews", daemon=True)
        self._thread.start()

    def add_import(self, owner: str, name: str, file: bytes) -> None:
        self.store.add_import(owner, name, file)
        self._has_work.set()

    def want(self, owner: str, player: str) -> None:
        """Have that player's hands priced."""
        self._wanted[owner, player] = None
        self._has_work.set()

    def close(self) -> None:
        self._is_closed = True
        self._has_work.set()
        self._thread.join()

    def _work(self) -> None:
        while self._has_work.wait() and not self._is_closed:
            self._has_work.clear()
            try:
                self._work_until_idle()
            except Exception:  # such as a full disk; the next request tries again
                _log.exception("A review stopped.")

    def _work_until_idle(self) -> None:
        with ExitStack() as stack:
            workers = None
            while not self._is_closed:
                if unread := self.store.next_unread():
                    self._import(unread)
                elif self._wanted:
                    # One core is left for the tables.
                    workers = workers or stack.enter_context(workers_for(max(core_count() - 1, 1)))
                    self._price_some(*next(iter(self._wanted.copy())), workers)
                else:
                    return

    def _import(self, unread: sqlite3.Row) -> None:
        try:
            self._read(unread)
        except Exception:  # or the file would hold up every later one
            fault = "The server failed while reading it. Its terminal says why."
            self.store.finish_import(unread["id"], _outcome(Tally(), [fault]))
            raise

    def _read(self, unread: sqlite3.Row) -> None:
        owner, number, tally, known, is_full = unread["owner"], unread["id"], Tally(), 0, False
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "upload")).write_bytes(unread["file"])
            with closing(_with_digests(read_hands(path, tally))) as hands:
                for first in hands:
                    room = min(MAX_HANDS - self.store.count(owner), _HANDS_A_COMMIT)
                    if is_full := room <= 0:
                        break
                    batch = [first, *itertools.islice(hands, room - 1)]
                    met = self.store.add_hands(owner, number, batch)
                    if met is None or self._is_closed:
                        return
                    known += met
        full = f"Only {MAX_HANDS:,} hands are kept, so the rest were left out. Delete an import."
        faults = [fault.replace(str(path), unread["name"], 1) for fault in tally.faults()]
        tally.duplicates += known
        self.store.finish_import(number, _outcome(tally, [full] * is_full + faults))

    def _price_some(self, owner: str, player: str, workers: Workers) -> None:
        del self._wanted[owner, player]
        seats = self.store.unpriced(owner, player, _HANDS_A_TURN * workers.count)
        try:
            priced = zip((seat.hand for seat in seats), workers.map(_price, seats), strict=True)
            self.store.keep_prices(owner, player, dict(priced))
        except Exception as error:
            said = str(error) if isinstance(error, FourbetError) else "Its terminal says why."
            self.failures[owner, player] = f"The server could not price the hands. {said}"
            raise
        if seats:
            self._wanted[owner, player] = None


def _price(seat: Seat) -> PricedHand:
    return price_hand(seat.record, seat.seat)


def _with_digests(records: Iterator[HandRecord]) -> Generator[tuple[bytes, HandRecord], None, None]:
    """As in `read_hands`, like hands without numbers are different hands if one file holds them."""
    met = Counter[bytes]()
    for record in records:
        digest = hashlib.blake2b(record.identity.encode(errors="replace"), digest_size=12).digest()
        met[digest] += 1
        yield digest + met[digest].to_bytes(4), record


def _outcome(tally: Tally, faults: list[str]) -> dict[str, Any]:
    return {
        "duplicates": tally.duplicates,
        "skipped": tally.skipped,
        "rejected": len(tally.rejected),
        "faults": faults[:_FAULTS_KEPT],
        "more_faults": len(faults[_FAULTS_KEPT:]),
    }
