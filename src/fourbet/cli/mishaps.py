"""How a command ends when it does not finish: one line and an exit status, and no traceback."""

import errno
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import NoReturn

from cyclopts import CycloptsError

from fourbet.errors import FourbetError
from fourbet.text import printable

BAD_INPUT = 2
_SIGNALLED = 128  # plus the signal's number, as shells report it
_CLOSED_PIPE = _SIGNALLED + 13
_MAX_WORD = 400  # characters


@contextmanager
def ending_cleanly() -> Iterator[None]:
    with _signals_as_interrupts() as received:
        try:
            yield
            if sys.stdout:
                sys.stdout.flush()
        except KeyboardInterrupt:
            _exit(_SIGNALLED + (received or [signal.SIGINT])[0])
        except (FourbetError, CycloptsError) as error:
            _exit(BAD_INPUT, str(error))
        except BrokenPipeError:
            _exit(_CLOSED_PIPE)
        except OSError as error:
            _exit(_SIGNALLED + received[0] if received else BAD_INPUT, _explained(error))
        except MemoryError:
            _exit(BAD_INPUT, "There is not enough memory for this. Ask for a smaller run.")


def _explained(error: OSError) -> str:
    cause = error.strerror or str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        place = error.filename or "the output or a temporary file"
        return f"Cannot write {place}: {cause}. Make room, and run the command again."
    return f"Cannot use {error.filename}: {cause}. Check the path." if error.filename else cause


def _exit(status: int, message: str = "") -> NoReturn:
    if message:
        words = (word if len(word) <= _MAX_WORD else f"{word[:60]}..." for word in message.split())
        with suppress(OSError):
            print("fourbet:", *map(printable, words), file=sys.stderr)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


@contextmanager
def _signals_as_interrupts() -> Iterator[list[int]]:
    """A closed terminal and `kill` act as Ctrl-C does, so logs and checkpoints are finished."""
    received: list[int] = []

    def interrupt(number: int, frame: FrameType | None) -> None:
        received.append(number)
        if number == signal.SIGTERM or len(received) == 1:  # a terminal may hang up twice
            raise KeyboardInterrupt

    numbers = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
    taken = [
        number
        for number in numbers
        if signal.getsignal(number) is signal.SIG_DFL  # nohup's choice stands
        and threading.current_thread() is threading.main_thread()
    ]
    for number in taken:
        signal.signal(number, interrupt)
    try:
        yield received
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
