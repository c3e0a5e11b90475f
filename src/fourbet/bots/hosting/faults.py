"""How a bot's faults are judged and told."""

import traceback
from pathlib import Path

from fourbet.errors import FourbetError

_PLUMBING = {str(Path(__file__).parents[1] / name) for name in ("hosting/host.py", "recipe.py")}


class BotError(FourbetError):
    """A bot failed, or its process did. The message may be a whole traceback."""


def overrun(time_limit: float) -> TimeoutError:
    return TimeoutError(f"It took longer than {1000 * time_limit:,g} ms.")


def describe_error(error: BaseException) -> str:
    """Our own message as it is, or else the traceback from where the bot's code begins."""
    if isinstance(error, FourbetError | TimeoutError):
        return str(error)
    inner = error.__traceback__.tb_next if error.__traceback__ else None
    while inner and inner.tb_frame.f_code.co_filename in _PLUMBING:
        inner = inner.tb_next
    return "".join(traceback.format_exception(type(error), error, inner)).rstrip()
