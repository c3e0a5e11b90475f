"""Write hands in the Poker Hand History format, the TOML that PokerKit reads."""

import json
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from fourbet.cards.evaluator import showdown_score
from fourbet.cards.notation import format_cards
from fourbet.cards.ranking import Ranking
from fourbet.game.actions import CALL, FOLD, RAISE
from fourbet.game.betting import button
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.rules import RULE_SETS
from fourbet.histories.record import CHIPS, HandRecord
from fourbet.histories.replay import steps

VERSION = 1  # of the fields that start with an underscore, which PHH leaves to its users
NOT_DECIDED = "not a decision"
POKERKIT_RAISES = 4


def phh_seats(seats: int, last_after_flop: int) -> list[int]:
    """Our seat for each of PHH's players, who are listed with the button last."""
    return [(last_after_flop + 1 + place) % seats for place in range(seats)]


def format_phh(record: HandRecord) -> str:
    fields = _game(record) | _setting(record)
    given = {key: value for key, value in fields.items() if value not in (None, "", [])}
    return "".join(f"{key} = {_toml(value)}\n" for key, value in given.items())


def _game(record: HandRecord) -> dict[str, object]:
    seating, money = record.seating, record.origin.money
    rules, seats = seating.rules, len(seating.players)
    order = phh_seats(seats, button(rules, seats))
    # Heads-up, PHH lists the forced bets in reverse.
    posting_order = order[::-1] if seats == 2 else order
    big_blind = 1 if seating.has_usual_blinds else seating.blinds.index(max(seating.blinds))
    # A post out of position is negative, so that it is not taken for a straddle.
    blinds = [-chips if seat > big_blind else chips for seat, chips in enumerate(seating.blinds)]
    fixed = _fits_pokerkit_limit(record)
    return {
        "variant": "FT" if fixed else "NT",
        "ante_trimming_status": seating.trims_antes or None,
        "antes": [money(seating.dead[seat]) for seat in posting_order],
        "blinds_or_straddles": [money(blinds[seat]) for seat in posting_order],
        "small_bet" if fixed else "_small_bet": money(rules.bets[0]),
        "big_bet" if fixed else "_big_bet": money(rules.bets[-1]),
        "min_bet": None if fixed else money(1),
        "starting_stacks": [money(seating.stacks[seat]) for seat in order],
        "actions": list(_actions(record, order)),
        "players": [seating.players[seat] for seat in order],
        "finishing_stacks": [
            money(seating.stacks[seat]) + money(record.net[seat]) for seat in order
        ],
        "_cash_outs": [money(record.cash_outs[seat]) for seat in order if record.cash_outs],
        "_anonymous": [place + 1 for place, seat in enumerate(order) if seat in seating.anonymous],
    }


def _setting(record: HandRecord) -> dict[str, object]:
    origin, rules = record.origin, record.seating.rules
    in_money = origin.currency.isupper()
    fields: dict[str, object] = {
        "venue": origin.site,
        "table": origin.table,
        "hand": Decimal(origin.number) if origin.number.isdecimal() else origin.number,
        "currency" if in_money else "_chips": None if origin.currency == CHIPS else origin.currency,
    }
    if time := origin.time:
        fields |= {"year": time.year, "month": time.month, "day": time.day, "time": time.time()}
    return fields | {
        "_rake": origin.money(-round(sum(record.pot_net))) or None,
        "_rules": rules.name if rules.name in RULE_SETS else None,
        "_fourbet": VERSION,
    }


def _fits_pokerkit_limit(record: HandRecord) -> bool:
    """PokerKit's limit game has a cap of its own, and no raise that completes a short all-in."""
    sizes, raises = record.seating.rules.bets, [0] * len(BOARD_SIZES)
    for betting, (seat, street, action, chips, _) in steps(record):
        if action is RAISE:
            raises[street] += 1
            step = betting.bets[seat] + chips - max(betting.bets)
            if step > sizes[street] or (step < sizes[street] and chips < betting.stacks[seat]):
                return False
    return max(raises) <= POKERKIT_RAISES


def _actions(record: HandRecord, order: Sequence[int]) -> Iterator[str]:
    labels = {seat: f"p{place}" for place, seat in enumerate(order, start=1)}
    holes, street = record.deal.holes, 0
    for seat in order:
        yield f"d dh {labels[seat]} {format_cards(holes[seat]) or '????'}"
    for betting, move in steps(record):
        yield from _board(record, range(street + 1, move.street + 1))
        street = move.street
        verb = {FOLD: "f", CALL: "cc"}.get(move.action)
        verb = verb or f"cbr {record.origin.money(betting.bets[move.seat] + move.chips):f}"
        yield f"{labels[move.seat]} {verb}" + ("" if move.decided else f" # {NOT_DECIDED}")
    if record.showdown:
        showing, runout = _showing(record), range(street + 1, len(BOARD_SIZES))
        yield from (f"{labels[seat]} sm {format_cards(holes[seat])}" for seat in showing)
        hiding = [seat for seat in record.showdown if seat not in showing]
        mucking = [seat for seat in hiding if holes[seat] or seat in record.deal.mucked]
        if runout:  # PHH shows before an all-in's last cards, and allows no muck until after them
            yield from (f"{labels[seat]} sm ????" for seat in hiding)
            yield from _board(record, runout)
        yield from (f"{labels[seat]} sm" for seat in mucking)


def _showing(record: HandRecord) -> list[int]:
    """Who shows. Where the course's order of hands differs from PHH's, the losers muck."""
    holes, board, _ = record.deal

    def winners(order: Ranking) -> list[int]:
        scores = {seat: showdown_score(holes[seat], board, order) for seat in record.shown}
        return [seat for seat, score in scores.items() if score == max(scores.values())]

    order = record.seating.rules.showdown
    return (
        record.shown if order == "poker" or winners(order) == winners("poker") else winners(order)
    )


def _board(record: HandRecord, streets: Iterable[int]) -> Iterator[str]:
    for street in streets:
        start, stop = BOARD_SIZES[street - 1 : street + 1]
        yield f"d db {format_cards(record.deal.board[start:stop]) or '??' * (stop - start)}"


def _toml(value: object) -> str:
    match value:
        case list():
            return f"[{', '.join(map(_toml, value))}]"
        case bool() | str():
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case Decimal():
            return f"{value:f}"
        case _:
            return str(value)
