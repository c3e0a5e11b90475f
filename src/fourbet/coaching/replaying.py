"""From a recorded hand to the decisions of one seat, as champion can be asked about them."""

from collections.abc import Iterator
from typing import NamedTuple

from fourbet.game.actions import Action
from fourbet.game.betting import DEEP_STACK, Betting, button
from fourbet.game.hand import BOARD_SIZES, Hand, dealt_hand
from fourbet.game.rules import RULE_SETS, Rules
from fourbet.game.situations import Play, Situation, situation_of, stance_of
from fourbet.game.view import View
from fourbet.histories.record import HandRecord, Move, Seating
from fourbet.histories.replay import steps


class Faced(NamedTuple):
    place: int  # among the hand's moves
    view: View  # with deep stacks, and in the chips of a shipped rule set
    played: Action
    situation: Situation
    stance: str


class Unjudged(NamedTuple):
    place: int
    reason: str


def decisions_of(record: HandRecord, seat: int) -> Iterator[Faced | Unjudged]:
    """Each sees only the seat's own cards, and the board so far."""
    hand = _deep_hand(record, seat)
    seats, earlier = len(record.net), list[Play]()
    for place, (real, move) in enumerate(steps(record)):
        if isinstance(hand, Hand):
            hand = _obstacle(record, real, hand, move) or hand
        if move.seat == seat and move.decided:
            if isinstance(hand, Hand):
                spot = seats, earlier, seat, move.street
                situation, stance = situation_of(*spot), stance_of(hand.rules, *spot)
                yield Faced(place, hand.view(), move.action, situation, stance)
            else:
                yield Unjudged(place, hand)
        if isinstance(hand, Hand):
            hand.act(move.action)
        earlier.append(Play(move.seat, move.street, move.action))


def _deep_hand(record: HandRecord, seat: int) -> Hand | str:
    """The hand before its first move, or the reason why there is none."""
    seating, hole = record.seating, record.deal.holes[seat]
    seats, rules = len(seating.players), _nearest_rules(seating)
    if len(hole) < 2:
        return "the player's cards are unknown"
    if rules is None:
        return "champion does not play those stakes, or that order of play"
    if seats == 2 and not seating.has_usual_blinds:
        return "unusual blinds heads-up"
    real = seating.rules
    posts = {0: 0, real.small_blind: rules.small_blind, real.big_blind: rules.big_blind}
    if not set(seating.blinds) <= posts.keys():
        return "a straddle"
    blinds = None if seating.has_usual_blinds else [posts[each] for each in seating.blinds]
    dead = [round(each * rules.big_blind / real.big_blind) for each in seating.dead]
    betting = Betting(rules, [DEEP_STACK] * seats, blinds, dead if seats > 2 else None)
    return dealt_hand(betting, [hole] * seats, record.deal.board)


def _nearest_rules(seating: Seating) -> Rules | None:
    """The first shipped rule set with the same bets, in big blinds, and the same order of play."""
    real, seats = seating.rules, len(seating.players)
    for rules in RULE_SETS.values():
        bets = [[bet / each.big_blind for bet in each.bets] for each in (rules, real)]
        if (
            seats <= rules.max_seats
            and bets[0] == bets[1]
            and button(rules, seats) == button(real, seats)
        ):
            return rules
    return None


def _obstacle(record: HandRecord, real: Betting, hand: Hand, move: Move) -> str | None:
    """Why this move, and so all later ones, cannot be judged."""
    live = [chips for chips, folded in zip(real.stacks, real.folded, strict=True) if not folded]
    if 0 in live or real.stacks[move.seat] < real.to_call:
        return "a short all-in"
    if (hand.seat, hand.street) != (move.seat, move.street):
        return "an unusual order of play"
    if move.action not in hand.legal_actions():
        return "a bet past the cap"
    if len(record.deal.board) < BOARD_SIZES[move.street]:
        return "the board is unknown"
    return None
