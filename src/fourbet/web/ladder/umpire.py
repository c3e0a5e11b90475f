"""Work through the queue in the background, one match at a time."""

import logging
import os
import threading
from typing import Any

from fourbet.arena.ladder import failure_to_start, play_challenge, takes_flag
from fourbet.arena.results import BotResult
from fourbet.arena.tally import Fault
from fourbet.bots.hosting.sandbox import SandboxError, require_sandbox
from fourbet.bots.recipe import Recipe
from fourbet.web.database import Database
from fourbet.web.ladder.challenges import Challenge, Verdict, next_challenge, settle
from fourbet.web.ladder.uploads import Upload, read_upload
from fourbet.web.settings import Settings
from fourbet.workers.local import Processes

ATTEMPTS = 3
PAUSE_SECONDS = 5.0  # after a failure
_IDLE_SECONDS = 60  # after which the process that deals is let go
_NICENESS = 10
_LONGEST_FAULT = 4000
_log = logging.getLogger(__name__)


class Umpire:
    """Matches are dealt in another process, at low priority, so the tables stay quick."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self.playing: tuple[int, float] | None = None  # a match, and the share of it that is done
        self._database, self._settings = database, settings
        self._dealer: Processes | None = None
        self._missing_sandbox: str | None = None
        self._dealer_turn, self._trial_turn = threading.Lock(), threading.Lock()
        self._has_work, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def missing_sandbox(self) -> str:
        """Why there is no sandbox, or "" if there is one."""
        with self._trial_turn:
            if self._missing_sandbox is None:
                try:
                    require_sandbox(self._settings.database, self._settings.python)
                    self._missing_sandbox = ""
                except SandboxError as error:
                    self._missing_sandbox = str(error)
            return self._missing_sandbox

    def refusal(self) -> str | None:
        """Why no upload may be run."""
        if self._settings.trust_uploads or not (missing := self.missing_sandbox()):
            return None
        return (
            f"The ladder takes no uploads without a sandbox. {missing} Then restart the server. "
            "A teacher who trusts every team may pass --trust-uploads instead."
        )

    def read(self, upload: Upload) -> Recipe:
        if refusal := self.refusal():
            raise SandboxError(refusal)
        return read_upload(upload, sealed=not self.missing_sandbox(), python=self._settings.python)

    def wake(self) -> None:
        self._has_work.set()

    def close(self) -> None:
        """Stop at once. A match in play stays queued."""
        self._stopping.set()
        self.wake()
        self._dismiss_dealer()
        self._thread.join()

    def _work(self) -> None:
        while not self._stopping.is_set():
            try:
                challenge = next_challenge(self._database)
                if challenge and not self.refusal():
                    self._see_through(challenge)
                elif self._has_work.wait(_IDLE_SECONDS):
                    self._has_work.clear()
                else:
                    self._dismiss_dealer()
            except Exception:  # a full disk, say, which may pass
                _log.exception("The ladder's queue is held up.")
                self._stopping.wait(PAUSE_SECONDS)
            finally:
                self.playing = None

    def _see_through(self, challenge: Challenge) -> None:
        verdict = Verdict("failed")
        for _ in range(ATTEMPTS):
            try:
                verdict = self._play(challenge)
                break
            except Exception:
                self._dismiss_dealer()
                if self._stopping.wait(PAUSE_SECONDS):
                    return
                _log.exception("Match %d of the ladder was broken off.", challenge.id)
        settle(self._database, challenge, verdict)

    def _play(self, challenge: Challenge) -> Verdict:
        def progress(share: float) -> None:
            self.playing = challenge.id, share

        progress(0)
        rules, hands = self._settings.ladder_rules, self._settings.ladder_hands
        dealer, challenger = self._hire_dealer(), self.read(challenge.upload)
        if cause := dealer.submit(failure_to_start, challenger, rules).result():
            fault = _legible(Fault("error", "while loading", cause))
            return Verdict("refused", own_report={"faults": [fault]})
        holder = self.read(challenge.holders_upload) if challenge.holders_upload else None
        match = play_challenge(challenger, holder, rules, hands, challenge.seed, dealer, progress)
        own, holders = match.bots
        result = {"rules": rules.name, "hands": match.hands, **_part(own, "mbb_per_hand", "ci95")}
        return Verdict("won" if takes_flag(own) else "lost", result, _report(own), _report(holders))

    def _hire_dealer(self) -> Processes:
        with self._dealer_turn:
            if self._stopping.is_set():
                raise InterruptedError
            if self._dealer is None:
                self._dealer = Processes(1)
                if hasattr(os, "nice"):
                    self._dealer.submit(os.nice, _NICENESS)
            return self._dealer

    def _dismiss_dealer(self) -> None:
        with self._dealer_turn:
            if self._dealer:
                self._dealer.close()
            self._dealer = None


def _report(bot: BotResult) -> dict[str, Any]:
    figures = _part(bot, "fold", "call", "raise", "mean_ms", "p99_ms", "timeouts", "errors")
    return {**figures, "faults": [_legible(fault) for fault in bot.tally.faults]}


def _part(bot: BotResult, *keys: str) -> dict[str, Any]:
    return {key: value for key, value in bot.to_json().items() if key in keys}


def _legible(fault: Fault) -> dict[str, str]:
    """A bot chooses its own words, of any length and in any encoding."""
    detail = fault.detail[-_LONGEST_FAULT:].encode(errors="replace").decode()
    return fault._replace(detail=detail)._asdict()
