"""Read the ACPC dealer's logs. Heads-up, their first seat is the big blind."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any
from urllib.parse import unquote

from fourbet.cards.notation import parse_cards
from fourbet.errors import MalformedError
from fourbet.game.actions import Action
from fourbet.game.betting import DEEP_STACK, button
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.rules import RULE_SETS, Rules, rules_from_json, rules_to_json
from fourbet.histories.acpc_writer import NOTE, VERSION
from fourbet.histories.phh_writer import phh_seats
from fourbet.histories.record import (
    CHIPS,
    Deal,
    Entry,
    HandRecord,
    Origin,
    Rejected,
    Seating,
    Skipped,
    usual_blinds,
)
from fourbet.histories.replay import Replay
from fourbet.histories.sources import Line, TextSource

STATE = re.compile(r"STATE:(\d+):([fcr\d/]*):([^:]*):([-+\d.e|]+):(.+)")
_MATCH = re.compile(r"# name/game/hands/seed (\S+)")
_NO_LIMIT = re.compile(r"# name/game/hands/seed \S+ \S*no_?limit[^/ ]* |STATE:\d+:[fcr/]*r\d")


def read_acpc(source: TextSource, opening: Sequence[Line]) -> Iterator[Entry]:
    """A no-limit hand without a raise looks like limit, so `opening` says which game it is."""
    no_limit = any(_NO_LIMIT.match(text) for _, text in opening[:1000])
    match, note = "", dict[str, Any]()
    for number, text in source.lines:
        if named := _MATCH.match(text):
            match, note, no_limit = named[1], {}, bool(_NO_LIMIT.match(text))
        elif text.startswith(NOTE + "{"):
            note, no_limit = _read_note(number, text), False
        elif text.startswith("STATE:"):
            try:
                record = None if no_limit else _read_state(text, match, note)
                yield record or Skipped(match + text)
            except MalformedError as error:
                yield Rejected(source.name, number, str(error), match + text)
            except (TypeError, ValueError, AttributeError, ArithmeticError):
                yield Rejected(source.name, number, "the fourbet comment above is damaged", text)


def _read_note(line: int, text: str) -> dict[str, Any]:
    try:
        note: dict[str, Any] = json.loads(text.removeprefix(NOTE))
        newer = note["version"] > VERSION
    except (ValueError, KeyError, TypeError, RecursionError):
        return {"rules": "damaged"}  # which rejects the hands that depend on it
    if newer:
        raise MalformedError(f"line {line} is from a newer fourbet. Upgrade fourbet to read on")
    return note


def _read_state(text: str, match: str, note: dict[str, Any]) -> HandRecord | None:
    state = STATE.fullmatch(text)
    if not state:
        raise MalformedError("the line is not STATE:number:actions:cards:values:names")
    number, history, cards, values, names = state.groups()
    dealt, *streets = cards.split("/")
    holes = [parse_cards(hole) for hole in dealt.split("|")]
    if re.search(r"\d", history) or {len(hole) for hole in holes} in ({1}, {4}):
        return None
    players = [unquote(name) if note else name for name in names.split("|")]
    if not len(holes) == len(players) == values.count("|") + 1 or {*map(len, holes)} - {0, 2}:
        raise MalformedError("it does not give each player two cards, a value and a name")
    rules = _rules(note)
    order = phh_seats(len(players), button(rules, len(players)))
    places = [order.index(seat) for seat in range(len(order))]
    origin = _origin(number, match, note)
    replay = Replay(origin, _seating(rules, [players[place] for place in places], note))
    paid = dict(enumerate(note.get("paid", ())))
    for index, letter in enumerate(history.replace("/", "")):
        stated = paid.get(index)
        replay.play(Action(letter), stated=stated, decided=index not in note.get("undecided", ()))
    replay.require_over()
    if replay.betting.history.rstrip("/") != history.rstrip("/"):
        raise MalformedError(f"its rounds should end as in {replay.betting.history}")
    net = [_chips(values.split("|")[place], origin.places) for place in places]
    board, mucked = parse_cards("".join(streets)), frozenset(note.get("mucked", ()))
    deal = Deal(tuple(holes[place] for place in places), board, mucked)
    return replay.finish(
        deal,
        net,
        raked=origin.site not in ("ACPC", "fourbet"),
        cash_outs=note.get("cash_outs", ()),
        board_size=BOARD_SIZES[-1] if note.get("unknown_board") else None,
    )


def _rules(note: dict[str, Any]) -> Rules:
    if "rules" not in note:
        return RULE_SETS["standard"]
    usual = RULE_SETS.get(note["rules"].get("name", "standard"), Rules())
    return rules_from_json(rules_to_json(usual) | note["rules"])


def _origin(number: str, match: str, note: dict[str, Any]) -> Origin:
    return Origin(
        str(note.get("site", "ACPC")),
        str(note.get("number", number)),
        str(note.get("table", match)),
        datetime.fromisoformat(note["time"]) if "time" in note else None,
        str(note.get("currency", CHIPS)),
        min(max(int(note.get("places", 0)), 0), 9),
    )


def _seating(rules: Rules, players: Sequence[str], note: dict[str, Any]) -> Seating:
    seats, unnamed = len(players), {seat for seat, name in enumerate(players) if not name.strip()}
    return Seating(
        rules,
        tuple(f"seat {seat}" if seat in unnamed else name for seat, name in enumerate(players)),
        tuple(note.get("stacks", [DEEP_STACK] * seats)),
        tuple(note.get("blinds", usual_blinds(rules, seats))),
        tuple(note.get("dead", [0] * seats)),
        frozenset(note.get("anonymous", ())) | unnamed,
        bool(note.get("trims_antes")),
    )


def _chips(value: str, places: int) -> float:
    try:
        chips = round(float(value) * 10**places, 6)
        return int(chips) if chips == int(chips) else chips
    except (ValueError, OverflowError):
        raise MalformedError(f"{value!r} is not a number of chips") from None
