"""Play the ladder's matches in the background: the queue first, and then any final."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future

from fourbet.arena.games import Game, GameResult, play_game
from fourbet.arena.ladder import play_challenge, play_pairing, takes_flag, try_out
from fourbet.arena.results import MatchResult
from fourbet.bots.hosting.sandbox import SandboxError, require_sandbox
from fourbet.bots.recipe import Recipe
from fourbet.bridges.course.submission import find_pythons
from fourbet.errors import MalformedError
from fourbet.web.database import Database
from fourbet.web.ladder import challenges, finals, reports
from fourbet.web.ladder.challenges import Challenge, ChallengeOutcome
from fourbet.web.ladder.dealers import CalledOff, Dealers, first_done
from fourbet.web.ladder.finals import Final, Pairing
from fourbet.web.ladder.uploads import Unreadable, Upload, read_upload
from fourbet.web.settings import Settings

ATTEMPTS = 3
PAUSE_SECONDS = 5.0  # after a failure
_IDLE_SECONDS = 60  # after which the dealers are let go
_log = logging.getLogger(__name__)


class Umpire:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.playing: tuple[int, float] | None = None  # a match, and the share of it that is done
        self.is_held_up = False  # by a failure of the server's, since the last result
        self._database, self._settings = database, settings
        self._dealers = Dealers(settings.final_workers)
        self._missing_sandbox: str | None = None
        self._trial_turn = threading.Lock()
        self._has_work, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def missing_sandbox(self) -> str:
        """Why there is no sandbox, or "" if there is one."""
        with self._trial_turn:
            if self._missing_sandbox is None:
                try:
                    for python in dict.fromkeys([None, *find_pythons(self._settings.python)]):
                        require_sandbox(self._settings.database, python)
                    self._missing_sandbox = ""
                except SandboxError as error:
                    self._missing_sandbox = str(error)
            return self._missing_sandbox

    def refusal(self) -> str | None:
        """Why no upload may be run."""
        if self._settings.trust_uploads or not (missing := self.missing_sandbox()):
            return None
        return (
            "The ladder takes no uploads until your teacher has set up its sandbox. "
            f"For the teacher: {missing} Then restart the server. "
            "If you trust every team, you may pass --trust-uploads instead."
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
        self._thread.join()

    def _work(self) -> None:
        while not self._stopping.is_set():
            try:
                self._take_a_turn()
            except CalledOff:
                self._dealers.dismiss()
            except Exception:  # a full disk, say, which may pass
                _log.exception("The ladder is held up.")
                self.is_held_up = True
                self._dealers.dismiss()
                self._stopping.wait(PAUSE_SECONDS)
            finally:
                self.playing = None
        self._dealers.dismiss()

    def _take_a_turn(self) -> None:
        if (challenge := challenges.next_challenge(self._database)) and not self.refusal():
            self._see_through(challenge)
        elif (final := finals.in_play(self._database)) and not self.refusal():
            self._go_on_with(final)
        elif self._has_work.wait(_IDLE_SECONDS):
            self._has_work.clear()
        else:
            self._dealers.dismiss()

    def _see_through(self, challenge: Challenge) -> None:
        verdict = ChallengeOutcome("failed")
        for _ in range(ATTEMPTS):
            try:
                verdict = self._play(challenge)
                break
            except CalledOff:
                raise
            except Exception:
                self._dealers.dismiss()
                if self._stopping.wait(PAUSE_SECONDS):
                    return
                _log.exception("Match %d of the ladder was broken off.", challenge.id)
        challenges.settle(self._database, challenge, verdict)

    def _play(self, challenge: Challenge) -> ChallengeOutcome:
        rules, hands = self._settings.ladder_rules, self._settings.ladder_hands
        is_wanted = self._while(lambda: challenges.is_still_due(self._database, challenge))
        done = 0

        def play(game: Game) -> GameResult:
            nonlocal done
            self.playing = challenge.id, done / hands
            done += game.hands
            return self._dealers.run(is_wanted, play_game, game)

        self.playing = challenge.id, 0
        challenger = self._bot_of(challenge.id)
        tryout = self._dealers.run(is_wanted, try_out, challenger, rules)
        if tryout.failure:
            return ChallengeOutcome(
                "refused", own_report={"faults": [reports.loading_fault(tryout.failure)]}
            )
        holder = self._bot_of(challenge.holder) if challenge.holder else None
        match = play_challenge(challenger, holder, rules, hands, challenge.seed, play)
        own, holders = match.bots
        return ChallengeOutcome(
            "won" if takes_flag(own) else "lost",
            reports.result(match, hands),
            reports.challengers_report(own, tryout),
            reports.report(holders),
        )

    def _go_on_with(self, final: Final) -> None:
        """Try one of its bots out, or else play its pairings until an upload is waiting."""
        is_wanted = self._while(lambda: not finals.is_cancelled(self._database, final.id))
        if final.untried:
            entry = final.untried[0]
            bot = self._bot_of(entry.match)
            cause = self._dealers.run(is_wanted, try_out, bot, final.rules).failure
            fault = reports.loading_fault(cause) if cause else None
            finals.record_trial(self._database, final, entry, fault)
            return
        in_play: dict[Future[MatchResult], Pairing] = {}
        while True:
            if not (final.untried or challenges.queued_matches(self._database)):
                busy = set(map(finals.team_ids, in_play.values()))
                waiting = [each for each in final.unplayed if finals.team_ids(each) not in busy]
                for pairing in waiting[: self._dealers.count - len(in_play)]:
                    in_play[self._start(final, pairing)] = pairing
            if not in_play:
                return
            ended = first_done(in_play, is_wanted)
            sides = [reports.scored(bot) for bot in ended.result().bots]
            finals.record_pairing(self._database, final, in_play.pop(ended), sides)
            self.is_held_up = False
            final = finals.load(self._database, final.id)  # the teacher may have changed its teams

    def _start(self, final: Final, pairing: Pairing) -> Future[MatchResult]:
        bots = [self._bot_of(entry.match) for entry in pairing]
        seed = final.seed_of(pairing)
        return self._dealers.submit(play_pairing, *bots, final.rules, final.hands, seed)

    def _bot_of(self, match: int | None) -> Recipe:
        """An upload that an earlier release accepted may be one that this release refuses."""
        assert match is not None
        upload = challenges.upload_of(self._database, match)
        try:
            return self.read(upload)
        except MalformedError as error:
            return Recipe(upload.name, Unreadable(str(error)))

    def _while(self, condition: Callable[[], bool]) -> Callable[[], bool]:
        return lambda: not self._stopping.is_set() and condition()
