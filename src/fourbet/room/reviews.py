"""What the Review page shows of a player's recorded hands."""

from collections.abc import Iterable, Iterator
from typing import Any

from fourbet.coaching.leaks import Review, describe_hand
from fourbet.coaching.norms import statistics_of
from fourbet.coaching.pricing import PricedHand, verdict_on
from fourbet.coaching.replaying import Faced, decisions_of
from fourbet.coaching.topics import RULES
from fourbet.histories.record import CHIPS, HandRecord
from fourbet.histories.statistics import player_statistics
from fourbet.room.scenes import show_script
from fourbet.room.scripts import script_of_record

Json = dict[str, Any]
Held = tuple[int, HandRecord, int, PricedHand | None]  # its id, and the player's seat and prices


def report_on(player: str, hands: Iterable[Held]) -> Json:
    """The review, each hand's big blinds won and cost, and the statistics by size of table."""
    review, ids, won, costs = Review(player), [], [], []

    def noted() -> Iterator[HandRecord]:
        for number, record, seat, priced in hands:
            won.append(round(_big_blinds_won(record, seat), 2))
            costs.append(round(review.add(priced), 3) if priced else 0)
            ids.extend([number] if priced else [])
            # One row for each size of table, whatever the currency.
            yield record._replace(origin=record.origin._replace(currency=CHIPS))

    rows = [row for row in player_statistics(noted(), ["seats"]) if row["name"] == player]
    found = review.as_json()
    for group in (found["dearest_hands"], *(leak["examples"] for leak in found["leaks"])):
        for example in group:
            example["id"] = ids[example["number"] - 1]
    rows.sort(key=lambda row: -row["hands"])
    return found | {"won": won, "costs": costs, "statistics": rows}


def agents_statistics(seats: int) -> Json:
    return statistics_of("blueprint", min(seats, RULES.max_seats))


def list_hand(record: HandRecord, seat: int) -> Json:
    return describe_hand(record, seat) | {"won": _big_blinds_won(record, seat)}


def replay_hand(record: HandRecord, seat: int) -> Json:
    """The hand for the felt, and a verdict on each of the seat's decisions."""
    script, origin, rules = script_of_record(record, seat), record.origin, record.seating.rules
    verdicts = [
        {"decision": each.place, **verdict_on(each.view, each.played)}
        if isinstance(each, Faced)
        else {"decision": each.place, "best": None, "cost": None, "reason": each.reason}
        for each in decisions_of(record, seat)
    ]
    return list_hand(record, seat) | {
        "names": script.by_player(script.names),
        "blinds": [rules.small_blind, rules.big_blind],
        "chip": None if origin.currency == CHIPS else f"{origin.money(1):f} {origin.currency}",
        "replay": show_script(script),
        "verdicts": verdicts,
    }


def _big_blinds_won(record: HandRecord, seat: int) -> float:
    return record.net[seat] / record.seating.rules.big_blind
