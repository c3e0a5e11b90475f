"""Time a bot fairly."""

import os

QUEUE_READ_EVERY = 0.02  # seconds; a reading costs more than a quick decision


def seconds_queued(process: int | str = "thread-self") -> float:
    """How long a process or thread, named as under /proc, has waited for a core. Zero off Linux.

    A busy machine is not a bot's fault, so this wait is taken off the bot's time.
    """
    try:
        statistics = os.open(f"/proc/{process}/schedstat", os.O_RDONLY)
        try:
            return int(os.read(statistics, 100).split()[1]) / 1e9
        finally:
            os.close(statistics)
    except OSError:
        return 0.0
