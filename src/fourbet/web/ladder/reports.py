"""What is stored of a match: its result for everyone, and a report on each bot for its team."""

from typing import Any

from fourbet.arena.ladder import Tryout
from fourbet.arena.results import BotResult, MatchResult
from fourbet.arena.tally import Fault

Json = dict[str, Any]
_MAX_FAULT_LENGTH = 4000


def result(match: MatchResult, planned_hands: int) -> Json:
    return {
        "rules": match.rules.name,
        "hands": match.hands,
        "ended_early": match.hands < planned_hands,
        **_part(match.bots[0], "mbb_per_hand", "ci95"),
    }


def report(bot: BotResult) -> Json:
    figures = _part(bot, "fold", "call", "raise", "mean_ms", "p99_ms", "timeouts", "errors")
    return {**figures, "faults": [_legible(fault) for fault in bot.tally.faults]}


def challengers_report(bot: BotResult, tryout: Tryout) -> Json:
    """It also says which of the upload's classes played, and what was amiss in loading it."""
    found = report(bot)
    warnings = [loading_fault(tryout.warning)] if tryout.warning else []
    entry = tryout.entry and _shortened(tryout.entry)
    return {**found, "entry": entry, "faults": warnings + found["faults"]}


def scored(bot: BotResult) -> Json:
    return {**report(bot), **_part(bot, "mbb_per_hand", "ci95")}


def loading_fault(cause: str) -> Json:
    return _legible(Fault("error", "while loading", cause))


def _part(bot: BotResult, *keys: str) -> Json:
    return {key: value for key, value in bot.to_json().items() if key in keys}


def _legible(fault: Fault) -> Json:
    return fault._replace(detail=_shortened(fault.detail))._asdict()


def _shortened(text: str) -> str:
    """A bot chooses its own words, of any length and in any encoding."""
    return text[-_MAX_FAULT_LENGTH:].encode(errors="replace").decode()
