"""Fork a fresh process for each game, which takes a tenth of the time of starting Python.

The server never runs a bot's code, so no game can leave anything in it for the next.
"""

import contextlib
import os
import signal
import sys

GAME_OVER = 75  # the exit status with which a fork asks for a successor


def can_fork() -> bool:
    """Windows cannot fork, and the libraries of macOS do not survive it."""
    needed = ("fork", "killpg", "setpgid")
    has_all = all(hasattr(os, name) for name in needed) and hasattr(signal, "setitimer")
    return sys.platform == "linux" and has_all


def fork_for_each_game(dealer: int, replies: int) -> None:
    """Return in each new fork, once it has written its id. The server ends as a lost fork did."""
    while fork := os.fork():
        status = _wait(fork, dealer)
        if status != GAME_OVER:
            if status < 0:
                with contextlib.suppress(OSError):
                    signal.signal(-status, signal.SIG_DFL)
                os.kill(os.getpid(), -status)
            os._exit(status)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    os.setpgid(0, 0)
    with contextlib.suppress(BrokenPipeError):
        os.write(replies, b"%d\n" % os.getpid())


def _wait(fork: int, dealer: int) -> int:
    """The fork's exit status. Whatever it started ends with it, and it ends with the dealer."""

    def kill() -> None:
        with contextlib.suppress(OSError):
            os.killpg(fork, signal.SIGKILL)

    def kill_if_orphaned(*_: object) -> None:
        if os.getppid() != dealer:
            kill()

    signal.signal(signal.SIGALRM, kill_if_orphaned)
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
    status = os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1])
    signal.setitimer(signal.ITIMER_REAL, 0)
    kill()
    return status
