"""A hand as the person may see it: a run of scenes, each a whole picture of the table.

All that is shown of a hand passes through here. Lists are by player, not by seat.
"""

import itertools
from collections.abc import Iterator
from typing import Any

from fourbet.cards.evaluator import evaluate, hand_name, made_by, showdown_score
from fourbet.cards.notation import Cards
from fourbet.cards.ranking import Ranking
from fourbet.game.actions import FOLD, STREETS, Action
from fourbet.game.betting import button
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.pots import Pot, pots
from fourbet.room.log import HandLog, Thought, visible_holes
from fourbet.room.offers import labels, offer, offers
from fourbet.room.setup import PERSON, Setup
from fourbet.room.thoughts import show_thought

Json = dict[str, Any]


def show_hand(setup: Setup, log: HandLog) -> Json:
    stage = _Stage(setup, log)
    scenes = list(stage.scenes())
    mine = {} if setup.watching else offers(stage.betting)
    return {
        "number": log.number,
        "over": log.is_over,
        "button": log.players[button(setup.rules, len(log.players))],
        "winnings": log.by_player(log.winnings),
        "net": log.by_player(log.net),
        "rebuys": log.by_player(log.rebuys),
        "scenes": scenes,
        "decisions": stage.decisions,
        "offers": [
            {"move": move, "label": each.label, **each._asdict()} for move, each in mine.items()
        ],
    }


def show_result(setup: Setup, log: HandLog) -> Json:
    """One line of a table's results."""
    hand = log.hand(setup.rules)
    holes = log.by_player([_codes(hole) for hole in visible_holes(setup, log, hand)])
    return {
        "number": log.number,
        "hole": holes[PERSON],
        "holes": holes,
        "board": _codes(hand.board),
        "net": log.by_player(log.net),
        "luck": log.by_player(log.luck),
    }


def best_five(cards: Cards, order: Ranking) -> Cards:
    """The five that make the hand. Of equal choices, the one with the earliest cards."""
    fives = itertools.combinations(cards, 5)
    return max(fives, key=lambda five: (made_by(five, order), evaluate(five)))


class _Stage:
    """Plays a hand again. It keeps its own chips, since the rules sweep and pay in one step."""

    def __init__(self, setup: Setup, log: HandLog) -> None:
        self._setup, self._log = setup, log
        self.betting, self._hand = log.opening(setup.rules)
        self.decisions: list[Json] = []
        names = setup.names
        self._names = [names[player] for player in log.players]
        self._holes = visible_holes(setup, log, self._hand)
        self._holes_at_end = visible_holes(setup, log, log.hand(setup.rules))
        self._stacks, self._bets = self.betting.stacks.copy(), self.betting.bets.copy()
        self._notes = ["Small blind", "Big blind", *[""] * (len(names) - 2)]
        self._board: Cards = ()
        self._pots: list[Pot] = []  # swept, and not yet paid
        self._awards: list[Json] = []  # the pots that have been paid, the main pot first
        self._holding = ""

    def scenes(self) -> Iterator[Json]:
        log, betting = self._log, self.betting
        yield self._scene("deal", f"Hand {log.number}.", betting.seat)
        for move in log.moves:
            street = betting.street
            yield self._act(Action(move))
            if betting.street > street:
                self._sweep()
                yield self._deal(betting.street)
        if log.is_over:
            yield from self._finish()

    def _act(self, action: Action) -> Json:
        betting, log = self.betting, self._log
        seat, street, taken = betting.seat, betting.street, offer(betting, action)
        assert seat is not None
        self.decisions.append(
            {
                "player": log.players[seat],
                "street": STREETS[street],
                "board": _codes(self._board),
                "action": action.name.lower(),
                "label": taken.label,
                "labels": labels(betting),
                "thought": self._thought(seat),
            }
        )
        betting.act(action)
        self._stacks[seat] -= taken.price
        self._bets[seat] += taken.price
        self._notes[seat] = "All-in" if taken.all_in else taken.label
        text = f"{self._does(seat, taken.verb)}{taken.amount}{', all-in' * taken.all_in}."
        return self._scene("action", text, betting.seat if betting.street == street else None)

    def _thought(self, seat: int) -> Thought:
        """The reasons for the decision at hand. Even rough ones must wait for the hand's end."""
        if not (self._setup.watching or self._log.is_over):
            return None
        stake = self.betting.spent[seat] / self._setup.rules.big_blind
        thought = self._log.thoughts[len(self.decisions)]
        return show_thought(thought, stake, cards_shown=bool(self._holes_at_end[seat]))

    def _deal(self, street: int) -> Json:
        self._board = self._log.runout[: BOARD_SIZES[street]]
        if not self._setup.watching:
            self._holding = self._made(self._log.players.index(PERSON))
        return self._scene("street", f"The {STREETS[street]}.", self.betting.seat)

    def _sweep(self) -> None:
        """Gather the bets into pots. What nobody called goes back."""
        betting = self.betting
        *_, called, most = sorted(betting.spent)
        *below, top = pots(betting)
        self._stacks = betting.stacks.copy()
        if not betting.folded[bettor := betting.spent.index(most)]:
            top = top._replace(chips=top.chips - (most - called))
            self._stacks[bettor] += most - called
        self._pots = [pot for pot in (*below, top) if pot.chips]
        self._bets = [0] * len(self._bets)
        self._notes = [
            FOLD.name.title() if folded else "" if stack else "All-in"
            for folded, stack in zip(betting.folded, self._stacks, strict=True)
        ]

    def _finish(self) -> Iterator[Json]:
        log, order = self._log, self._setup.rules.showdown
        self._sweep()
        won = [
            start + net - left
            for start, net, left in zip(log.stacks, log.net, self._stacks, strict=True)
        ]
        winners = [
            seat for seat, chips in enumerate(won) if chips and not self.betting.folded[seat]
        ]
        if not self._hand.shown():
            self._pots = []
            yield self._pay(winners, won, ())
            return
        self._holes = self._holes_at_end
        yield self._scene("showdown", "Showdown.", None)
        for street in range(self.betting.street + 1, len(BOARD_SIZES)):
            yield self._deal(street)
        for shown in self._hand.shown():
            self._notes[shown.seat] = str(shown.made.category).capitalize()
        scores = {seat: showdown_score(log.holes[seat], log.runout, order) for seat in winners}
        for score in sorted(set(scores.values())):  # side pots first, and the best hand last
            level = [seat for seat in winners if scores[seat] == score]
            self._award(scores, score)
            fives = [best_five(log.runout + log.holes[seat], order) for seat in level]
            yield self._pay(level, won, tuple(sorted(set(itertools.chain(*fives)))))

    def _award(self, scores: dict[int, int], score: int) -> None:
        """Give away the pots that a hand with this `score` wins. They are the last ones left."""
        log = self._log
        while self._pots:
            rivals = {seat: scores[seat] for seat in self._pots[-1].seats if seat in scores}
            if max(rivals.values()) != score:
                return
            takers = [seat for seat in rivals if rivals[seat] == score]
            award = {
                "chips": self._pots.pop().chips,
                "players": sorted(log.players[seat] for seat in takers),
                "hand": self._made(takers[0]),
            }
            self._awards = [award, *self._awards]

    def _pay(self, winners: list[int], won: list[int], best: Cards) -> Json:
        paid = [chips * (seat in winners) for seat, chips in enumerate(won)]
        self._stacks = [stack + chips for stack, chips in zip(self._stacks, paid, strict=True)]
        in_order = sorted(winners, key=self._log.players.__getitem__)  # so that "You" comes first
        text = ", ".join(f"{self._does(seat, 'win')} {won[seat]:,}" for seat in in_order)
        text += f": {self._made(winners[0])}." if best else "."
        scene = self._scene("win", text, None)
        return scene | {"won": self._log.by_player(paid), "best": _codes(best)}

    def _scene(self, kind: str, text: str, turn: int | None) -> Json:
        columns = self._stacks, self._bets, self.betting.folded, self._notes, self._holes
        seats = [
            {"stack": stack, "bet": bet, "folded": folded, "note": note, "cards": _codes(hole)}
            for stack, bet, folded, note, hole in zip(*columns, strict=True)
        ]
        return {
            "kind": kind,
            "text": text,
            "turn": None if turn is None else self._log.players[turn],
            "decided": len(self.decisions),
            "board": _codes(self._board),
            "holding": self._holding,
            "pots": [pot.chips for pot in self._pots],
            "awards": self._awards,
            "players": self._log.by_player(seats),
        }

    def _made(self, seat: int) -> str:
        return hand_name(self._holes[seat] + self._board, self._setup.rules.showdown)

    def _does(self, seat: int, verb: str) -> str:
        is_person = not self._setup.watching and self._log.players[seat] == PERSON
        return f"{self._names[seat]} {verb}{'' if is_person else 's'}"


def _codes(cards: Cards) -> list[str]:
    return list(map(repr, cards))
