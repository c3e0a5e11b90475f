"""Start a bot's process, trade messages with it, and end it when it is stuck.

There are two child programs: `host` for our own kind of bot, and `course_host` for the course's.
The pipes block, and a watchdog thread keeps the time, because Windows cannot poll a pipe.
"""

import contextlib
import math
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from time import perf_counter

from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.clock import QUEUE_READ_EVERY, seconds_queued
from fourbet.bots.hosting.sandbox import MAX_REPLY_BYTES, Sandboxed
from fourbet.errors import FourbetError

EXIT_SECONDS = 1.0  # for a process to leave by itself, and so flush its bot's files
_TICK_SECONDS = 0.05


class ProcessLost(Exception):
    """The process is gone, and its bot's memory with it. The message says how it ended."""

    def __init__(self, fate: str, *, stuck: bool) -> None:
        super().__init__(fate)
        self.stuck = stuck


class Supervisor:
    """Runs a Python `command` in `folder`, and in a sandbox if `bundle` is sealed.

    Every reply is one line. Time spent waiting for a busy core is never held against the process.
    """

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        bundle: Bundle,
        environment: Mapping[str, str],
        stderr: int | None = subprocess.DEVNULL,
    ) -> None:
        self._process: subprocess.Popen[bytes]
        self._bot_process: int | str  # its name under /proc
        if bundle.is_sealed:
            self._process = Sandboxed(command, bundle, folder)
            self._bot_process = self._process.bot_process
        else:
            self._process = _start(command, folder, environment, stderr)
            self._bot_process = self._process.pid
        assert self._process.stdin and self._process.stdout
        self._pipes = self._process.stdin, self._process.stdout
        self._requests, self._replies = (pipe.fileno() for pipe in self._pipes)
        self._max_reply = MAX_REPLY_BYTES if bundle.is_sealed else math.inf
        self._fork: int | None = None
        self._dealer_thread = 0
        self._queued = self._next_reading = 0.0
        self._kill_at = math.inf
        self._stuck = False
        self._ended = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def exchange(self, request: bytes, seconds: float, grace: float) -> tuple[bytes, bool]:
        """Send `request`, and return the reply and whether it took more than `seconds`.

        Raises ProcessLost if the process dies, or if it is still silent `grace` seconds later.
        """
        if (start := perf_counter()) > self._next_reading:
            self._dealer_thread = threading.get_native_id()
            self._queued, self._next_reading = self._seconds_queued(), start + QUEUE_READ_EVERY
        deadline = start + seconds
        self._kill_at = deadline + grace
        try:
            sent = os.write(self._requests, request)
            while sent < len(request):
                sent += os.write(self._requests, request[sent:])
            reply = os.read(self._replies, 256)
            if reply[-1:] != b"\n":
                reply = self._whole_line(reply)
        except (OSError, EOFError):
            raise self.give_up() from None
        except BaseException:  # Ctrl-C, after which the pipes are out of step
            self.end()
            raise
        self._kill_at = math.inf
        return reply, perf_counter() > deadline and self._is_past(deadline)

    def follow(self, fork: int) -> None:
        """The bot lives in this fork of the process, which leads a process group of its own."""
        self._fork = self._bot_process = fork
        self._next_reading = 0.0

    def give_up(self) -> ProcessLost:
        """End a process that has died or that talks nonsense, and return the error to raise."""
        self._kill_at = math.inf
        self.end(EXIT_SECONDS)
        status = self._process.returncode
        fate = f"ended with status {status}" if status >= 0 else f"was killed by signal {-status}"
        return ProcessLost(fate, stuck=self._stuck)

    def end(self, seconds: float = 0.0) -> None:
        """Give the process `seconds` to leave, then kill it and whatever it started."""
        if self._ended.is_set():
            return
        self._ended.set()
        self._requests = self._replies = -1  # their numbers will be given to other files
        try:
            for pipe in self._pipes:
                pipe.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(seconds)
        finally:
            self._kill()
            self._process.wait()

    def _whole_line(self, start: bytes) -> bytes:
        line, part = bytearray(start), start
        while not part.endswith(b"\n"):
            if not part or len(line) > self._max_reply:
                raise EOFError
            line += (part := os.read(self._replies, 2**16))
        return bytes(line)

    def _watch(self) -> None:
        overdue = None
        while not self._ended.wait(_TICK_SECONDS):
            kill_at = self._kill_at
            if kill_at == overdue:  # a tick later, in case it was the dealer that was held up
                self._stuck = True
                self._kill()
            overdue = kill_at if self._is_past(kill_at) else None

    def _is_past(self, deadline: float) -> bool:
        late = perf_counter() - deadline
        return late > 0 and late > self._seconds_queued() - self._queued

    def _seconds_queued(self) -> float:
        dealer = f"self/task/{self._dealer_thread}"
        return seconds_queued(dealer) + seconds_queued(self._bot_process)

    def _kill(self) -> None:
        if hasattr(os, "killpg"):
            if self._fork:
                with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                    os.killpg(self._fork, signal.SIGKILL)
                    self._process.wait(EXIT_SECONDS)  # its server reaps it, and ends too
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        elif self._process.poll() is None:
            with contextlib.suppress(OSError):  # Windows's way to end a process with its children
                tree = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
                subprocess.run(tree, capture_output=True)
            self._process.terminate()


def _start(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], stderr: int | None
) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command,
            cwd=folder,
            env={**environment, "PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            # In a group of its own it is deaf to Ctrl-C, and whatever it starts ends with it.
            start_new_session=sys.platform != "win32",
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        raise FourbetError(f"Cannot run {command[0]}: {error.strerror}.") from error
