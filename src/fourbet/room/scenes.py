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
from fourbet.game.betting import DEEP_STACK, button
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.pots import Pot, pots
from fourbet.room.log import HandLog, Thought, visible_holes
from fourbet.room.offers import labels, offer, offers
from fourbet.room.scripts import Script, script_of_log
from fourbet.room.setup import PERSON, Setup
from fourbet.room.thoughts import show_thought

Json = dict[str, Any]


def show_hand(setup: Setup, log: HandLog) -> Json:
    """A hand at one of the app's tables."""
    shown = show_script(script_of_log(setup, log))
    return shown | {"winnings": log.by_player(log.winnings), "rebuys": log.by_player(log.rebuys)}


def show_script(script: Script) -> Json:
    stage, seats = _Stage(script), len(script.players)
    scenes = list(stage.scenes())
    mine = offers(stage.betting) if script.person is not None else {}
    return {
        "number": script.number,
        "over": bool(script.net),
        "button": script.players[button(script.betting.rules, seats)],
        "net": script.by_player(script.net),
        "rebuys": [0] * seats,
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

    def __init__(self, script: Script) -> None:
        self._script, self.betting, self._holes = script, script.betting, script.holes
        self.decisions: list[Json] = []
        betting, self._ranking = self.betting, self.betting.rules.showdown
        self._stacks, self._bets = betting.stacks.copy(), betting.bets.copy()
        posts = zip(betting.stacks, betting.bets, betting.dead, strict=True)
        self._starts = list(map(sum, posts))
        names = itertools.chain(["Small blind", "Big blind"], itertools.repeat("Post"))
        self._notes = [name * (bet > 0) for bet, name in zip(self._bets, names, strict=False)]
        self._board: Cards = ()
        # Swept, and not yet paid.
        self._pots = [Pot(sum(betting.dead), ())] if any(betting.dead) else []
        self._awards: list[Json] = []  # the pots that have been paid, the main pot first
        self._holding = ""

    def scenes(self) -> Iterator[Json]:
        script, betting = self._script, self.betting
        yield self._scene("deal", f"Hand {script.number}.", betting.seat)
        for move in script.moves:
            street = betting.street
            yield self._act(Action(move))
            if betting.street > street:
                self._sweep()
                yield self._deal(betting.street)
        if script.net:
            yield from self._finish()

    def _act(self, action: Action) -> Json:
        betting = self.betting
        seat, street, taken = betting.seat, betting.street, offer(betting, action)
        assert seat is not None
        self.decisions.append(
            {
                "player": self._script.players[seat],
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
        """The reasons for the decision at hand."""
        script = self._script
        if not script.thoughts:
            return None
        stake = self.betting.spent[seat] / self.betting.rules.big_blind
        thought = script.thoughts[len(self.decisions)]
        return show_thought(thought, stake, cards_shown=bool(script.holes_at_end[seat]))

    def _deal(self, street: int) -> Json:
        person, self._board = self._script.person, self._script.runout[: BOARD_SIZES[street]]
        if person is not None and self._holes[person] and self._board:
            self._holding = self._made(person)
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
        script, betting = self._script, self.betting
        self._sweep()
        won = [
            start + net - left
            for start, net, left in zip(self._starts, script.net, self._stacks, strict=True)
        ]
        live = [seat for seat, folded in enumerate(betting.folded) if not folded]
        winners = [seat for seat in live if won[seat] > 0]
        if len(live) > 1:
            self._holes = script.holes_at_end
            yield self._scene("showdown", "Showdown.", None)
            yield from map(self._deal, range(betting.street + 1, len(BOARD_SIZES)))
        # A hand history may leave out the board, or a winner's cards.
        known = [seat for seat in live if len(self._holes[seat] + self._board) == 7]
        if len(live) == 1 or not set(winners) <= set(known):
            self._pots = []
            yield self._pay(winners, won, ())
            return
        for seat in known:
            made = made_by(self._holes[seat] + self._board, self._ranking)
            self._notes[seat] = str(made.category).capitalize()
        holes, board = self._holes, self._board
        scores = {seat: showdown_score(holes[seat], board, self._ranking) for seat in winners}
        for score in sorted(set(scores.values())):  # side pots first, and the best hand last
            level = [seat for seat in winners if scores[seat] == score]
            self._award(scores, score)
            fives = [best_five(board + holes[seat], self._ranking) for seat in level]
            yield self._pay(level, won, tuple(sorted(set(itertools.chain(*fives)))))

    def _award(self, scores: dict[int, int], score: int) -> None:
        """Give away the pots that a hand with this `score` wins. They are the last ones left."""
        while self._pots:
            rivals = {seat: scores[seat] for seat in self._pots[-1].seats if seat in scores}
            if max(rivals.values(), default=None) != score:
                return
            takers = [seat for seat in rivals if rivals[seat] == score]
            award = {
                "chips": self._pots.pop().chips,
                "players": sorted(self._script.players[seat] for seat in takers),
                "hand": self._made(takers[0]),
            }
            self._awards = [award, *self._awards]

    def _pay(self, winners: list[int], won: list[int], best: Cards) -> Json:
        paid = [chips * (seat in winners) for seat, chips in enumerate(won)]
        self._stacks = [stack + chips for stack, chips in zip(self._stacks, paid, strict=True)]
        in_order = sorted(
            winners, key=self._script.players.__getitem__
        )  # so that "You" comes first
        text = ", ".join(f"{self._does(seat, 'win')} {won[seat]:,}" for seat in in_order)
        text += f": {self._made(winners[0])}." if best else "."
        scene = self._scene("win", text, None)
        return scene | {"won": self._script.by_player(paid), "best": _codes(best)}

    def _scene(self, kind: str, text: str, turn: int | None) -> Json:
        columns = self._stacks, self._bets, self.betting.folded, self._notes, self._holes
        seats = [
            {"stack": None if stack > DEEP_STACK // 2 else stack, "bet": bet, "folded": folded}
            | {"note": note, "cards": _codes(hole)}
            for stack, bet, folded, note, hole in zip(*columns, strict=True)
        ]
        return {
            "kind": kind,
            "text": text,
            "turn": None if turn is None else self._script.players[turn],
            "decided": len(self.decisions),
            "board": _codes(self._board),
            "holding": self._holding,
            "pots": [pot.chips for pot in self._pots],
            "awards": self._awards,
            "players": self._script.by_player(seats),
        }

    def _made(self, seat: int) -> str:
        return hand_name(self._holes[seat] + self._board, self._ranking)

    def _does(self, seat: int, verb: str) -> str:
        name = self._script.names[seat]
        return f"{name} {verb}{'' if seat == self._script.person else 's'}"


def _codes(cards: Cards) -> list[str]:
    return list(map(repr, cards))
