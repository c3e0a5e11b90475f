"""Time a bot fairly."""

import os


def seconds_queued(process: int | str | None = None) -> float:
    """How long a process, or this thread, has waited for a core. Zero except on Linux.

    A busy machine is not a bot's fault, so this is taken off its time.
    """
    try:
        statistics = os.open(f"/proc/{process or 'thread-self'}/schedstat", os.O_RDONLY)
        try:
            return int(os.read(statistics, 100).split()[1]) / 1e9
        finally:
            os.close(statistics)
    except OSError:
        return 0.0
