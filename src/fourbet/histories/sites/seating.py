"""Who was dealt in, in what order and at what stakes.

Order comes from the blinds, since sites often name the wrong button. Where the text leaves a choice
open, each reading is offered, the likeliest first, and the replay settles it.
"""

import itertools
from collections.abc import Iterator, Sequence
from decimal import Decimal

from fourbet.errors import MalformedError
from fourbet.histories.record import Seating, house_rules
from fourbet.histories.sites.dialects import Verb, compile_pattern
from fourbet.histories.sites.notation import read_amount
from fourbet.histories.sites.transcript import POSTS, LineError, Statement, Transcript

ME = "[ME]"
_STAKES = compile_pattern(r"(?<![\d/])<low> ?/ ?<high>(?![\d/])")


def places_of(transcript: Transcript) -> int:
    """The decimal places that make all of the hand's amounts whole."""
    amounts = [chair.stack for chair in transcript.chairs.values()]
    amounts += (amount for said in transcript.statements for amount in said.amounts.values())
    return 2 if transcript.currency or any(amount % 1 for amount in amounts) else 0


def seatings(transcript: Transcript, places: int) -> Iterator[Seating]:
    players = _dealt_in(transcript)
    for small_bet, big_bet in _bets(transcript):
        bets = (int(small_bet.scaleb(places)), int(big_bet.scaleb(places)))
        for posts in _posts(transcript, players, small_bet):
            for extra_blind_is_live in (True, False):
                yield from _seatings(transcript, players, posts, bets, places, extra_blind_is_live)


def shown_name(transcript: Transcript, name: str) -> str:
    return ME if name == transcript.me else name or "(no name)"


def _dealt_in(transcript: Transcript) -> list[str]:
    """Those who post, act or get cards, in the order of their chairs."""
    chairs = transcript.chairs
    if all(chair.number is None for chair in chairs.values()):
        raise MalformedError("no seats are listed")
    if not transcript.dealt:
        raise MalformedError("the hand was cancelled or cut short before any cards were dealt")
    turns = [*transcript.plays(), *transcript.said(*POSTS, Verb.ALL_IN, Verb.SHOWS)]
    turns += (said for said in transcript.said(Verb.TAKES) if "paid" in said.amounts)
    active = dict.fromkeys([*(said.name for said in turns), *transcript.holes])
    players = [name for name in active if name in chairs]
    if len(players) < 2:
        raise MalformedError("fewer than two seated players take part")
    if any(chairs[name].number is None for name in players):
        return players  # in the order in which they first act
    return sorted(players, key=chairs.__getitem__)


def _bets(transcript: Transcript) -> list[tuple[Decimal, Decimal]]:
    """The small and big bet. The header gives either those or the blinds; Bovada's, neither."""
    posted = [
        said.amounts["paid"]
        for said in transcript.said(Verb.BIG_BLIND)
        if said.amounts["paid"] < transcript.chairs[said.name].stack
    ]
    if stakes := list(_STAKES.finditer(transcript.header)):
        low, high = read_amount(stakes[-1]["low"]), read_amount(stakes[-1]["high"])
        are_blinds = transcript.dialect.stakes_are_blinds or "Blinds" in transcript.header
        if high in posted or (are_blinds and low not in posted):
            return [(high, 2 * high)]
        return [(low, high)]
    if not posted:  # the big blind is all-in, so go by the small blind or by the first to enter
        posted += (2 * said.amounts["paid"] for said in transcript.said(Verb.SMALL_BLIND)[:1])
        posted += (said.amounts["paid"] for said in transcript.said(Verb.CALL)[:1])
        posted += (max(said.amounts.values()) / 2 for said in transcript.said(Verb.RAISE)[:1])
    if not posted:
        raise MalformedError("neither the header nor the blinds give the stakes")
    return [(bet, 2 * bet) for bet in posted]


def _posts(
    transcript: Transcript, players: Sequence[str], big_blind: Decimal
) -> Iterator[list[Statement]]:
    posts = transcript.said(*POSTS)
    if forced := _forced_all_ins(transcript):
        yield sorted(posts + [_as_blind(said, players) for said in forced])
    elif transcript.said(Verb.SMALL_BLIND, Verb.BIG_BLIND) or transcript.button is None:
        yield posts
    else:  # PartyPoker's tournaments leave the blinds unsaid
        button, chairs = transcript.button, transcript.chairs
        order = sorted(players, key=lambda name: (chairs[name].number or 0) <= button)
        for small, big in ([order[::-1]] if len(order) == 2 else []) + [order[:2]]:
            yield [
                *posts,
                Statement(0, small, Verb.SMALL_BLIND, {"paid": big_blind / 2}, 0),
                Statement(0, big, Verb.BIG_BLIND, {"paid": big_blind}, 0),
            ]
        yield [*posts, Statement(0, order[0], Verb.BIG_BLIND, {"paid": big_blind}, 0)]


def _forced_all_ins(transcript: Transcript) -> list[Statement]:
    """Bovada writes a blind that takes a whole stack as a plain all-in, before the deal."""
    return [said for said in transcript.said(Verb.ALL_IN) if said.line < transcript.dealt]


def _as_blind(all_in: Statement, players: Sequence[str]) -> Statement:
    heads_up_button = all_in.name == "Dealer" and len(players) == 2
    verb = Verb.SMALL_BLIND if all_in.name == "Small Blind" or heads_up_button else Verb.POST
    verb = Verb.BIG_BLIND if all_in.name == "Big Blind" else verb
    kind = "dead" if verb is Verb.POST else "paid"
    return all_in._replace(verb=verb, amounts={kind: max(all_in.amounts.values())})


def _seatings(
    transcript: Transcript,
    players: Sequence[str],
    posts: Sequence[Statement],
    bets: tuple[int, int],
    places: int,
    extra_blind_is_live: bool,
) -> Iterator[Seating]:
    small, big = _blinds(posts, players)
    start = players.index((small or big).name)
    order = (*players[start:], *players[:start])
    stacks = tuple(int(transcript.chairs[name].stack.scaleb(places)) for name in order)
    live, dead = [0] * len(order), [0] * len(order)
    for post in posts:
        seat = order.index(post.name)
        chips = {key: int(amount.scaleb(places)) for key, amount in post.amounts.items()}
        if post.verb is Verb.SMALL_BLIND and post is not small and not extra_blind_is_live:
            chips = {"dead": chips["paid"]}
        if "both" in chips:
            chips = {"paid": min(chips["both"], bets[0]), "dead": max(chips["both"] - bets[0], 0)}
        live[seat] += chips.get("paid", 0)
        dead[seat] += chips.get("dead", 0)
    for seat, name in enumerate(order):
        if name == big.name and live[seat] + dead[seat] >= stacks[seat]:
            live[seat] = max(live[seat], bets[0])
        if live[seat] > bets[0] or (name == big.name and live[seat] < bets[0]):
            line = next(post.line for post in reversed(posts) if post.name == name)
            raise LineError(line, f"{name} posts a blind that does not fit the stakes")
    by_position = transcript.dialect.names_are_positions
    names = tuple(shown_name(transcript, name) for name in order)
    anonymous = frozenset(
        seat for seat, name in enumerate(names) if (by_position and name != ME) or not order[seat]
    )
    blinds = (live[0] if small else 0, bets[0])
    for first_in_turn in _heads_up_orders(transcript, order, has_small_blind=small is not None):
        rules = house_rules(blinds, bets, small_blind_first=first_in_turn)
        yield Seating(rules, names, stacks, tuple(live), tuple(dead), anonymous)


def _blinds(
    posts: Sequence[Statement], players: Sequence[str]
) -> tuple[Statement | None, Statement]:
    """The true small blind, if there is one, and the true big blind: newcomers post them too."""
    smalls = [post for post in posts if post.verb is Verb.SMALL_BLIND]
    bigs = [post for post in posts if post.verb is Verb.BIG_BLIND]
    if not bigs:
        raise MalformedError("no seated player posts a big blind")
    for small, big in itertools.product(smalls, bigs):
        if players.index(big.name) == (players.index(small.name) + 1) % len(players):
            return small, big
    return (smalls[0] if smalls and smalls[0].line < bigs[0].line else None), bigs[0]


def _heads_up_orders(
    transcript: Transcript, order: Sequence[str], *, has_small_blind: bool
) -> list[bool]:
    """Whether the first seat leads after the flop: at two, only if it is not the button."""
    if len(order) > 2 or (has_small_blind and transcript.button is None):
        return [False]
    on_button = transcript.chairs[order[0]].number == transcript.button
    return [False] if on_button and has_small_blind else [not has_small_blind, has_small_blind]
