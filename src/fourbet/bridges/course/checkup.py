"""Tell a bot's author what is wrong with it."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fourbet.arena.games import introduce
from fourbet.arena.tally import Fault
from fourbet.bots.hosting.faults import BotError, LoadError, as_load_error, describe_error
from fourbet.bots.recipe import Recipe
from fourbet.bridges.course.launch import SetupError
from fourbet.bridges.course.leaks import PlayedDecision, find_leaks
from fourbet.bridges.course.sparring import STRONG, WEAK, Record, drills, spar
from fourbet.bridges.course.submission import Submission
from fourbet.cards.notation import Cards, format_cards
from fourbet.game.actions import FOLD, RAISE, Action
from fourbet.game.rules import Rules
from fourbet.solver.blueprint import load_blueprint
from fourbet.workers import Progress

CHECK_HANDS = 1_000
MAX_TIMEOUTS = 10  # after which waiting for more teaches nothing
MAX_OF_A_KIND = 3
_STANDARD_ERRORS = 3
_SETUP_FAILS = "The course cannot build it with setup_ai()."


class Finding(NamedTuple):
    kind: str
    summary: str
    example: str | None = None  # a hand that shows it
    detail: str | None = None  # a traceback, or what the blueprint would do


class Checkup(NamedTuple):
    hands: int
    is_complete: bool
    faults: list[Finding]
    leaks: list[Finding]
    met_blueprint: bool = False


def examine(
    bot: Recipe,
    rules: Rules,
    hands: int,
    seed: int,
    progress: Progress = lambda done, total: None,
) -> Checkup:
    """Drill the bot, and play it `hands` against the blueprint, unless that is none."""
    blueprint = load_blueprint(rules) if hands else None
    try:
        introduce(bot, rules)
        faults = list(_setup_findings(bot, rules))
    except LoadError as error:
        return failed_checkup(error)
    planned = drills(rules, hands, seed)
    total, timeouts = sum(len(drill.deals) for drill in planned), 0
    records: list[Record] = []
    try:
        for record in (each for drill in planned for each in spar(bot, drill, rules, seed)):
            records.append(record)
            progress(len(records), total)
            timeouts += any(fault.kind == "timeout" for fault in record.faults)
            if timeouts >= MAX_TIMEOUTS:
                break
    except (BotError, TimeoutError) as error:  # it loaded once, but not for every drill
        return failed_checkup(as_load_error(error))
    faults += [*_failures(records), *_blunders(records), *_blindness(records)]
    if blueprint is None:
        return Checkup(len(records), len(records) == total, faults, [])
    fair = [record for record in records if record.drill is planned[-1]]
    judged = [(one.deal, [d for d in one.decisions if d.action in d.view.legal]) for one in fair]
    leaks = [
        Finding(
            "leak",
            f"{leak.habit}, which costs {leak.mbb_per_hand:,.0f} ± {leak.ci95:,.0f} mbb per hand.",
            _turn(leak.example.decision),
            _advice(leak.example.policy),
        )
        for leak in find_leaks(blueprint, judged)[:MAX_OF_A_KIND]
    ]
    return Checkup(len(records), len(records) == total, faults, leaks, met_blueprint=True)


def failed_checkup(error: LoadError) -> Checkup:
    kind = (
        ("setup", _SETUP_FAILS) if isinstance(error, SetupError) else ("load", "It does not load.")
    )
    return Checkup(0, False, [Finding(*kind, None, describe_error(error))], [])


def _setup_findings(bot: Recipe, rules: Rules) -> Iterator[Finding]:
    if isinstance(bot.factory, Submission):
        with bot.factory(rules) as player:
            if player.setup_note:
                yield Finding("setup", _SETUP_FAILS, None, player.setup_note)


def _failures(records: Sequence[Record]) -> Iterator[Finding]:
    """Time-outs and errors, with those that come from one place taken together."""
    alike: dict[tuple[str, str], list[tuple[Record, Fault]]] = defaultdict(list)
    for record in records:
        for fault in record.faults:
            alike[fault.kind, _origin(fault)].append((record, fault))
    for kind, verb in (("timeout", "ran out of time"), ("error", "failed")):
        groups = [cases for (found, _), cases in alike.items() if found == kind]
        for cases in sorted(groups, key=len, reverse=True)[:MAX_OF_A_KIND]:
            record, fault = cases[0]
            example = fault.where if fault.where.startswith("holding") else _whole_hand(record)
            yield Finding(kind, f"It {verb} {_times(len(cases))}.", example, fault.detail)
    if records[-1].near_limit and all(kind != "timeout" for kind, _ in alike):
        yield Finding("slow", "It often takes over half its time, so a slower machine may fold it.")


def _origin(fault: Fault) -> str:
    lines = fault.detail.splitlines() or [""]
    frames = [line for line in lines if line.lstrip().startswith('File "')]
    return frames[-1] if frames and fault.kind == "error" else lines[0]


def _blunders(records: Sequence[Record]) -> Iterator[Finding]:
    found: dict[tuple[str, str], list[PlayedDecision]] = defaultdict(list)
    for record in records:
        for decision in record.decisions:
            if blunder := _blunder(decision):
                found[blunder].append(decision)
    for (kind, summary), cases in found.items():
        view = cases[0].view
        chips = (
            f", with {view.stacks[view.seat]} chips left" if kind == "unaffordable-raise" else ""
        )
        yield Finding(kind, summary.format(_times(len(cases))), _turn(cases[0]) + chips)


def _blunder(decision: PlayedDecision) -> tuple[str, str] | None:
    view, action = decision
    if action not in view.offered:
        return "illegal-raise", "It raised {} when no raise was on offer, and was folded."
    if action is RAISE and action not in view.legal:
        return "unaffordable-raise", "It raised {} without the chips to pay, and was folded."
    if action is FOLD and not view.to_call:
        return "folded-free-check", "It folded {} when it could have checked for nothing."
    return None


def _blindness(records: Sequence[Record]) -> Iterator[Finding]:
    """Does it play three aces any more boldly than three high, against either opponent?"""
    probes = [one for one in records if one.drill.opponent != "blueprint" and not one.drill.stacks]
    contrasts = []
    for opponent in ("raise", "call"):
        played = [one for one in probes if one.drill.opponent == opponent and one.decisions]
        strong, weak = ([one for one in played if one.hole == hole] for hole in (STRONG, WEAK))
        if min(len(strong), len(weak)) < 20:
            return  # its faults left too little to judge
        contrasts.append(_differ([*map(_boldness, strong)], [*map(_boldness, weak)]))
    if not any(contrasts):
        yield Finding(
            "ignores-cards",
            "Its play ignores its cards: it treats three aces as it does three high.",
            f"{_whole_hand(strong[0])}; {_whole_hand(weak[0])}",
        )


def _boldness(record: Record) -> float:
    return statistics.fmean(list(Action).index(action) for _, action in record.decisions)


def _differ(first: Sequence[float], second: Sequence[float]) -> bool:
    error = math.sqrt(sum(statistics.variance(each) / len(each) for each in (first, second)))
    return abs(statistics.mean(first) - statistics.mean(second)) > _STANDARD_ERRORS * error


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _turn(decision: PlayedDecision) -> str:
    view = decision.view
    betting = f"after {view.history}" if view.history else "first to act"
    return f"{_cards(view.hole, view.board)}, {betting}"


def _whole_hand(record: Record) -> str:
    return f"{_cards(record.hole, record.played.board)} in the hand {record.played.history}"


def _cards(hole: Cards, board: Cards) -> str:
    return f"holding {format_cards(hole)}" + (f" on {format_cards(board)}" if board else "")


def _advice(policy: dict[Action, float]) -> str:
    shares = (f"{action.name.lower()} {prob:.0%}" for action, prob in policy.items() if prob)
    return f"There the blueprint plays: {', '.join(shares)}."
