"""What both child programs do before they run a bot. Standard library only; Python 2.7 and 3."""

# mypy: ignore-errors

import os
import random
import signal
import sys
import threading
import time


def take_pipes():
    """Move the dealer's pipes off the standard streams, since bots print and some read."""
    pipes = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    if sys.version_info[0] == 2 and os.name == "posix":  # later Pythons do this unasked
        import fcntl

        for pipe in pipes:
            fcntl.fcntl(pipe, fcntl.F_SETFD, fcntl.FD_CLOEXEC)
    return pipes


def keep_from_forks(pipes):
    """A fork that held the pipes open would hide the death of the bot's process from the dealer."""

    def let_go():
        for pipe in pipes:
            os.dup2(0, pipe)

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=let_go)


def end_with(dealer):
    """Watch that process: a bot in an endless loop must not outlive a match that was killed."""
    watcher = threading.Thread(target=_watch, args=(dealer,))
    watcher.daemon = True
    watcher.start()


def _watch(dealer, os=os, sleep=time.sleep):  # Python 2 clears the globals as it exits
    if os.name == "nt":  # where an orphan keeps its parent's id
        import ctypes

        synchronize, for_ever, windows = 0x00100000, -1, ctypes.windll.kernel32
        handle = windows.OpenProcess(synchronize, False, dealer)
        if not handle:
            return
        windows.WaitForSingleObject(handle, for_ever)
    else:
        parent = os.getppid()
        while os.getppid() == parent:
            sleep(0.5)
        if hasattr(os, "killpg"):
            os.killpg(0, signal.SIGKILL)
    os._exit(1)


def seed_chance(seed):
    """Seed `random`, and every generator that the bot goes on to make without a seed.

    That covers `random.Random()`, `random.seed()`, `SystemRandom` and NumPy's `default_rng()`.
    """
    entropy, seed_from = random.Random(seed + 2**64), random.Random.seed

    def seed_without_the_system(self, a=None, *arguments, **options):
        seed_from(self, entropy.getrandbits(128) if a is None else a, *arguments, **options)

    random._urandom = lambda size: bytes(bytearray(entropy.getrandbits(8) for _ in range(size)))
    random.Random.seed = seed_without_the_system
    random.seed = random._inst.seed
    random.seed(seed)
