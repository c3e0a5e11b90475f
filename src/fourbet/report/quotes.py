"""Values from logs in running text, as `{{match.json bots.0.mbb_per_hand}}`."""

import re
from collections.abc import Callable
from typing import Any

from fourbet.errors import MalformedError
from fourbet.report.exhibits import with_interval
from fourbet.report.logs import Log
from fourbet.report.markup import shield

_BRACED = re.compile(r"\{\{([^{}]{1,500})\}\}")
_QUOTE = re.compile(r"(.+?\.(?:json|safetensors))(?: (.*?))? ?(?:: ?(\S+))?")
_DIVIDED = re.compile(r"(.*?) ?/ ?([1-9]\d*)")


def fill_quotes(text: str, log_at: Callable[[str], Log]) -> str:
    def filled(braced: re.Match[str]) -> str:
        quote = _QUOTE.fullmatch(re.sub(r"\s+", " ", braced[1]).strip())
        return _quote(log_at(quote[1]), quote[2] or "", quote[3]) if quote else braced[0]

    return _BRACED.sub(filled, text)


def _quote(log: Log, keys: str, style: str | None) -> str:
    divided = _DIVIDED.fullmatch(keys)
    value = _look_up(log, divided[1] if divided else keys)
    try:
        if isinstance(value, dict):
            value = value["bots"][0] if "hands" in value and "bots" in value else value
            mean = next(
                value[key] for key in ("mbb_per_hand", "mbb_from_turn", "score") if key in value
            )
            return with_interval(mean, value["ci95"])
        if isinstance(value, str):
            return shield(value)
        if re.search(r"\d{3}", style or ""):
            raise ValueError("no column is that wide")
        number = value / int(divided[2]) if divided else value
        usual = ",.0f" if abs(number) >= 10 or isinstance(number, int) else ".2g"
        return format(number, style or usual).replace("-", "−")
    except (StopIteration, LookupError, TypeError, ValueError, OverflowError) as error:
        raise MalformedError(
            f"Cannot quote '{keys}' of {log.path}. Name a number, a word, or a result with its "
            "interval, and give any format as Python does, such as :.1f."
        ) from error


def _look_up(log: Log, keys: str) -> Any:
    value = log.content
    for key in keys.split(".") if keys else ():
        try:
            value = value[int(key) if isinstance(value, list) else key]
        except (LookupError, TypeError, ValueError) as error:
            choices = f" Choose from {', '.join(value)}." if isinstance(value, dict) else ""
            raise MalformedError(f"{log.path} has no '{key}' in '{keys}'.{choices}") from error
    return value
