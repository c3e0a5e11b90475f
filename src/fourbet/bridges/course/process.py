"""The process in which a course bot lives, and the clock that ends it when it is stuck."""

import contextlib
import json
import math
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

from fourbet.bots.hosting.bundle import Bundle
from fourbet.bots.hosting.clock import seconds_queued
from fourbet.bots.hosting.sandbox import MAX_REPLY_BYTES, Sandboxed
from fourbet.errors import FourbetError

_RUNNER = Path(__file__).with_name("runner.py")
_TICK_SECONDS = 0.05
# Ours would point another interpreter at the wrong libraries.
_OWN_SETTINGS = ("PYTHONHOME", "PYTHONPATH")


class ProcessLostError(Exception):
    """The process is gone, and its bot's memory with it."""

    def __init__(self, fate: str, *, stuck: bool) -> None:
        super().__init__(fate)
        self.stuck = stuck


class RunnerProcess:
    """Runs runner.py in `folder`, and trades lines of JSON with it.

    If `bundle` is sealed, that is in a sandbox.
    """

    def __init__(self, python: str, folder: Path, bundle: Bundle) -> None:
        command = [python, "-B", str(_RUNNER)]
        self._child: subprocess.Popen[bytes]
        if bundle.is_sealed:
            self._child = Sandboxed(command, bundle, folder)
            self._id: int | str = self._child.bot_process
        else:
            self._child = _start(command, folder)
            self._id = self._child.pid
        self._deadline = math.inf
        self._queued = 0.0
        self._stuck = False
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def request(self, message: Any, seconds: float) -> dict[str, Any]:
        """Send `message`, and wait up to `seconds` for the reply."""
        assert self._child.stdin and self._child.stdout
        self._deadline = self._clock() + seconds
        try:
            self._child.stdin.write(json.dumps(message).encode() + b"\n")
            self._child.stdin.flush()
            return dict(json.loads(self._child.stdout.readline(MAX_REPLY_BYTES)))
        except (OSError, ValueError, TypeError, RecursionError):
            self.close()
        finally:
            self._deadline = math.inf
        raise ProcessLostError(f"died with exit status {self._child.returncode}", stuck=self._stuck)

    def close(self) -> None:
        if self._closed.is_set():
            return
        assert self._child.stdin and self._child.stdout
        self._closed.set()
        with contextlib.suppress(OSError):
            self._child.stdin.close()
        # Given a moment, it leaves by itself, and its bot's files are flushed.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(timeout=1)
        self._kill()
        self._child.wait()
        self._child.stdout.close()

    def _clock(self) -> float:
        return time.monotonic() - self._queued

    def _watch(self) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            self._queued = max(self._queued, seconds_queued(self._id))
            if self._clock() > self._deadline:
                self._stuck = True
                self._kill()

    def _kill(self) -> None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                self._child.kill()
            else:
                os.killpg(self._child.pid, signal.SIGKILL)


def _start(command: list[str], folder: Path) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command,
            cwd=folder,
            env=_environment(command[0]),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # so that whatever it starts can be ended with it
        )
    except OSError as error:
        raise FourbetError(f"Cannot run {command[0]}: {error.strerror}. Check --python.") from error


def _environment(python: str) -> dict[str, str]:
    dropped = () if python == sys.executable else _OWN_SETTINGS
    kept = {name: value for name, value in os.environ.items() if name not in dropped}
    return kept | {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"}
