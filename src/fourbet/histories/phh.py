"""Read the Poker Hand History format: one hand a file, or many, each under a [heading]."""

import datetime
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from fourbet.errors import MalformedError
from fourbet.game.betting import button
from fourbet.game.rules import RULE_SETS, Rules
from fourbet.histories.phh_actions import play_actions, to_chips
from fourbet.histories.phh_writer import VERSION, phh_seats
from fourbet.histories.record import (
    CHIPS,
    Entry,
    HandRecord,
    Origin,
    Rejected,
    Seating,
    Skipped,
    house_rules,
)
from fourbet.histories.replay import Replay
from fourbet.histories.sources import Line, TextSource

VARIANT = re.compile(r"""["']?variant["']?\s*=\s*["']""")
LIVE_CAP = 5  # casinos allow a bet and four raises
LONGEST_HAND = 1_000_000  # characters

_HEADING = re.compile(r"""\[\[?((?:"(?:[^"\\]|\\.)*+"|'[^']*+'|[^]["',])++)\]\]?\s*(?:#.*)?""")
_USERS_TABLE = re.compile(r"""(?:^|\.)\s*["']?_""")
_FIELD = re.compile(r"""["']?\w+["']?\s*=""")
_OPEN_STRING = re.compile(r"""[\w"' .-]+=\s*('{3}|"{3})(?!.*\1)""")
_AMOUNTS = ("antes", "blinds_or_straddles", "starting_stacks", "finishing_stacks", "winnings")

Fields = dict[str, Any]


def read_phh(source: TextSource) -> Iterator[Entry]:
    for first, text in _sections(source.lines):
        try:
            fields = tomllib.loads(text, parse_float=Decimal)
        except (ValueError, ArithmeticError, RecursionError) as error:
            reason = f"it is not valid TOML: {str(error).partition(' (at ')[0]}"
            yield Rejected(source.name, first, reason, text)
            continue
        # A heading such as [_first] is taken for a user's own table until it proves to be a hand.
        inner = [each for each in fields.values() if isinstance(each, dict) and "variant" in each]
        for place, hand in enumerate([fields, *inner]):
            yield _entry(hand, Rejected(source.name, first, "", f"{place} {text}"))


def _entry(fields: Fields, rejected: Rejected) -> Entry:
    try:
        is_limit = fields["variant"] == "FT" or "_small_bet" in fields
        return _read_hand(fields) if is_limit else Skipped(rejected.identity)
    except MalformedError as error:
        return rejected._replace(reason=str(error))
    except KeyError as error:
        return rejected._replace(reason=f"the field {error} is missing")
    except (TypeError, ValueError, AttributeError, ArithmeticError):
        return rejected._replace(reason="a field holds the wrong kind of value")


def _sections(lines: Iterator[Line]) -> Iterator[tuple[int, str]]:
    """Each hand's first line and text, so that one is parsed at a time."""
    first, size, section, open_quotes = 0, 0, list[str](), ""
    for number, text in lines:
        heading = None if open_quotes else _HEADING.fullmatch(text)
        if heading and not (section and _USERS_TABLE.search(heading[1])):
            yield from [(first, "\n".join(section))] if section else []
            first, size, section = number, 0, []
        elif section or _FIELD.match(text):
            first, size = first or number, size + len(text)
            if size > LONGEST_HAND:
                raise MalformedError(
                    f"the hand at line {first} is over {LONGEST_HAND:,} characters"
                )
            section.append(text)
            if open_quotes:
                open_quotes = "" if open_quotes in text else open_quotes
            elif opened := _OPEN_STRING.match(text):
                open_quotes = opened[1]
    yield from [(first, "\n".join(section))] if section else []


def _read_hand(fields: Fields) -> HandRecord:
    if fields.get("_fourbet", VERSION) > VERSION:
        raise MalformedError("it is from a newer fourbet. Upgrade fourbet to read it")
    origin = _origin(fields)
    seating, order = _seating(fields, origin)
    replay = Replay(origin, seating)
    cards = play_actions(replay, fields["actions"], order)
    replay.require_over()
    net = _net(fields, replay, order)
    deal = cards.deal(replay, has_result=net is not None)
    sold = _by_seat(_column(fields, "_cash_outs", origin), order) if "_cash_outs" in fields else ()
    return replay.finish(deal, net, raked=True, cash_outs=sold, board_size=len(cards.board))


def _bets(fields: Fields) -> list[Any]:
    return [fields.get(f"_{key}") or fields[key] for key in ("small_bet", "big_bet")]


def _origin(fields: Fields) -> Origin:
    amounts = [*_bets(fields), *(amount for key in _AMOUNTS for amount in fields.get(key, ()))]
    fractions = [amount for amount in amounts if isinstance(amount, Decimal) and amount.is_finite()]
    places = max([0, *(-int(amount.as_tuple().exponent) for amount in fractions)])
    time = None
    with suppress(KeyError, TypeError, ValueError):
        date = datetime.date(fields["year"], fields["month"], fields["day"])
        time = datetime.datetime.combine(date, fields.get("time", datetime.time()))
    return Origin(
        str(fields.get("venue", "PHH")),
        str(fields.get("hand", "")),
        str(fields.get("table", fields.get("event", ""))),
        time,
        str(fields.get("currency", fields.get("_chips", fields.get("currency_symbol", CHIPS)))),
        min(places, 6),
    )


def _column(fields: Fields, key: str, origin: Origin) -> list[int]:
    seats = len(fields["starting_stacks"])
    if len(fields[key]) != seats or seats < 2:
        raise MalformedError(f"{key} does not have one entry for each of two or more players")
    return [to_chips(amount, origin) for amount in fields[key]]


def _seating(fields: Fields, origin: Origin) -> tuple[Seating, list[int]]:
    """The seating, and our seat for each of PHH's players."""
    stacks, antes = _column(fields, "starting_stacks", origin), _column(fields, "antes", origin)
    posts = _column(fields, "blinds_or_straddles", origin)
    if len(stacks) == 2:  # heads-up, PHH lists the forced bets in reverse
        antes, posts = antes[::-1], posts[::-1]
    big_blind = max(posts[:2])
    if max(posts) > big_blind:
        raise MalformedError("it has a straddle, which fourbet's rules do not play")
    small_blind_first = len(stacks) == 2 and (posts[0] < posts[1] or not posts[1])
    rules = _rules(fields, origin, (max(min(posts[:2]), 0), big_blind), small_blind_first)
    order = phh_seats(len(stacks), button(rules, len(stacks)))
    names, anonymous = _players(fields, len(order))
    paid = [min(pair) for pair in zip(antes, stacks, strict=True)]
    if trims_antes := fields.get("ante_trimming_status") is True and len({*paid}) > 1:
        antes = [min(ante, sorted(paid)[-2]) for ante in antes]
    return Seating(
        rules,
        _by_seat(names, order),
        _by_seat(stacks, order),
        _by_seat([abs(post) for post in posts], order),
        _by_seat(antes, order),
        frozenset(seat for place, seat in enumerate(order, start=1) if place in anonymous),
        trims_antes,
    ), order


def _players(fields: Fields, seats: int) -> tuple[list[str], set[int]]:
    """The names, and the places from 1 of those who have none and so go by their position."""
    given = fields.get("players", [""] * seats)
    if len(given) != seats or isinstance(given, str):
        raise MalformedError("players does not have one name for each stack")
    names = dict(enumerate(map(str, given), start=1))
    unnamed = {place for place, name in names.items() if not name.strip()}
    shown = [f"p{place}" if place in unnamed else name for place, name in names.items()]
    return shown, unnamed | {*fields.get("_anonymous", ())}


def _by_seat(column: Sequence[Any], order: Sequence[int]) -> tuple[Any, ...]:
    return tuple(column[order.index(seat)] for seat in range(len(order)))


def _rules(
    fields: Fields, origin: Origin, blinds: tuple[int, int], small_blind_first: bool
) -> Rules:
    if fields.get("_rules") in RULE_SETS:
        return Rules.named(fields["_rules"], small_blind=blinds[0])
    bets = tuple(to_chips(bet, origin) for bet in _bets(fields))
    blinds = (blinds[0], blinds[1] or bets[0])  # rules need a big blind, even if nobody posts it
    return house_rules(blinds, bets, small_blind_first=small_blind_first, cap=LIVE_CAP)


def _net(fields: Fields, replay: Replay, order: Sequence[int]) -> list[int] | None:
    origin, stacks = replay.origin, replay.seating.stacks
    if "finishing_stacks" in fields and Decimal("inf") not in fields["starting_stacks"]:
        after = _by_seat(_column(fields, "finishing_stacks", origin), order)
        return [end - start for start, end in zip(stacks, after, strict=True)]
    if any(fields.get("winnings", ())):
        taken, staked = _by_seat(_column(fields, "winnings", origin), order), replay.staked()
        # Some writers count an uncalled bet among its maker's winnings.
        counted = [back * (sum(taken) > sum(staked)) for back in replay.uncalled()]
        return [won - back - stake for won, back, stake in zip(taken, counted, staked, strict=True)]
    return None


def parse_phh(text: str) -> HandRecord:
    """One hand that `format_phh` wrote."""
    return _read_hand(tomllib.loads(text, parse_float=Decimal))
