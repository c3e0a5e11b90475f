"""Write hands as the ACPC dealer logs them.

A STATE line has no room for stakes, stacks or posts. Where those are not the dealer's usual ones,
a comment before the line gives them, and holds until the next such comment.
"""

import functools
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from fourbet.cards.notation import format_cards
from fourbet.game.betting import button
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.rules import RULE_SETS, Rules, rules_to_json
from fourbet.histories.phh_writer import phh_seats
from fourbet.histories.record import CHIPS, HandRecord

VERSION = 1
NOTE = "# fourbet "
_RESERVED = re.compile(r"[:|%\s]")


class AcpcLog:
    """Turns hands into the lines of one log."""

    def __init__(self) -> None:
        self._note: dict[str, Any] | None = None
        self._hands = 0
        self._scores: Counter[str] = Counter()

    def format(self, record: HandRecord) -> str:
        note, text = _note(record), ""
        if note != self._note:
            self._note, text = note, f"{NOTE}{json.dumps(note)}\n"
        seating, origin = record.seating, record.origin
        order = phh_seats(len(seating.players), button(seating.rules, len(seating.players)))
        names = [_RESERVED.sub(lambda mark: quote(mark[0]), seating.players[s]) for s in order]
        values = [origin.money(record.net[seat]) for seat in order]
        self._scores.update(dict(zip(names, values, strict=True)))
        number = origin.number if origin.number.isdecimal() else self._hands
        self._hands += 1
        holes = "|".join(format_cards(record.deal.holes[seat]) for seat in order)
        streets = _streets(record)
        history = record.history + "/" * (len(streets) - record.history.count("/"))
        cards = "/".join([holes, *streets])
        return f"{text}STATE:{number}:{history}:{cards}:{_values(values)}:{'|'.join(names)}\n"

    def ending(self) -> str:
        scores = self._scores
        return f"SCORE:{_values(scores.values())}:{'|'.join(scores)}\n" if scores else ""


def _note(record: HandRecord) -> dict[str, Any]:
    origin, seating = record.origin, record.seating
    put_in = [blind + dead for blind, dead in zip(seating.blinds, seating.dead, strict=True)]
    for move in record.moves:
        put_in[move.seat] += move.chips
    # Under the course's rules a stack can matter without being used up.
    near = 2 * max(seating.rules.bets) * seating.rules.course_all_ins
    all_in = any(chips + near >= stack for chips, stack in zip(put_in, seating.stacks, strict=True))
    note = {
        "version": VERSION,
        "site": origin.site,
        "number": not origin.number.isdecimal() and origin.number,
        "table": origin.table,
        "time": origin.time and origin.time.isoformat(),
        "currency": origin.currency != CHIPS and origin.currency,
        "places": origin.places,
        "rules": _differences(seating.rules),
        "stacks": (all_in or not origin.number) and seating.stacks,
        "blinds": not seating.has_usual_blinds and seating.blinds,
        "dead": any(seating.dead) and seating.dead,
        "trims_antes": seating.trims_antes,
        "cash_outs": record.cash_outs,
        "unknown_board": not record.board_is_known,
        "anonymous": sorted(seating.anonymous),
        "mucked": sorted(record.deal.mucked),
        "paid": all_in and [move.chips for move in record.moves],
        "undecided": [index for index, move in enumerate(record.moves) if not move.decided],
    }
    return {key: value for key, value in note.items() if value or (key, value) == ("number", "")}


@functools.lru_cache(maxsize=256)
def _differences(rules: Rules) -> dict[str, Any]:
    """The rules' name, and how they differ from the set of that name, or else from `standard`."""
    usual = rules_to_json(RULE_SETS.get(rules.name, Rules())) | {"name": "standard"}
    return {key: value for key, value in rules_to_json(rules).items() if value != usual[key]}


def _streets(record: HandRecord) -> list[str]:
    board = record.deal.board
    spans = itertools.pairwise(BOARD_SIZES)
    return [format_cards(board[start:stop]) for start, stop in spans if stop <= len(board)]


def _values(amounts: Iterable[Decimal | int]) -> str:
    return "|".join(f"{Decimal(amount).normalize():f}" for amount in amounts)
