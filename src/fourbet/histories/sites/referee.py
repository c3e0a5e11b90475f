"""Hold a site's account of a hand to the rules: every turn, every amount, and the payout."""

from decimal import Decimal

from fourbet.errors import MalformedError
from fourbet.game.actions import CALL, FOLD, RAISE, STREETS, Action
from fourbet.game.hand import BOARD_SIZES
from fourbet.histories.record import Deal, HandRecord, Origin, Seating
from fourbet.histories.replay import Replay
from fourbet.histories.sites.dialects import Verb
from fourbet.histories.sites.seating import seatings, shown_name
from fourbet.histories.sites.transcript import LineError, Statement, Transcript


def referee(transcript: Transcript, origin: Origin) -> HandRecord:
    """The hand, by the first reading that replays; or the fault of the one that got furthest."""
    faults: list[tuple[int, MalformedError]] = []
    for seating in seatings(transcript, origin.places):
        attempt = _Attempt(transcript, origin, seating)
        try:
            return attempt.run()
        except MalformedError as fault:
            faults.append((len(attempt.replay.moves), fault))
    raise max(faults, key=lambda fault: fault[0])[1]


class _Attempt:
    def __init__(self, transcript: Transcript, origin: Origin, seating: Seating) -> None:
        self.transcript, self.origin, self.names = transcript, origin, seating.players
        self.replay = Replay(origin, seating)
        self.betting = self.replay.betting
        self.seats = {
            name: self.names.index(shown_name(transcript, name))
            for name in transcript.chairs
            if shown_name(transcript, name) in self.names
        }
        self.plays = transcript.plays()
        self.gone: set[int] = set()  # folded out of turn, or left the table
        self.unpaid = [0] * len(self.names)  # what nobody could have matched, so the site spared

    def run(self) -> HandRecord:
        last_plays = {said.name: said.line for said in self.plays}
        leavers = self._seats_that(Verb.LEAVES) - {*self._takings()}
        self.gone = leavers - {self.seats[name] for name in last_plays}
        for said in self.plays:
            try:
                self._play(said)
            except MalformedError as error:
                raise LineError(said.line, str(error)) from error
            if said.line == last_plays[said.name] and self.seats[said.name] in leavers:
                self.gone.add(self.seats[said.name])
        self._pass_over_absentees()
        self.replay.require_over()
        net, gains = self._net(), self._cash_outs()
        net = [won + gain for won, gain in zip(net, gains, strict=True)]
        return self.replay.finish(self._deal(), net, raked=True, cash_outs=gains)

    def _seats_that(self, verb: Verb) -> set[int]:
        said = self.transcript.said(verb)
        return {self.seats[each.name] for each in said if each.name in self.seats}

    def _chips(self, amount: Decimal) -> int:
        return int(amount.scaleb(self.origin.places))

    def _pass_over_absentees(self) -> None:
        while self.betting.seat in self.gone:
            self.replay.play(FOLD, decided=False)

    def _play(self, said: Statement) -> None:
        self._pass_over_absentees()
        betting, seat = self.betting, self.seats[said.name]
        name = self.names[seat]
        if betting.folded[seat] or seat in self.gone:
            raise MalformedError(f"{name} acts after folding")
        if seat != betting.seat:
            self._play_out_of_turn(said, seat)
            return
        if self.transcript.board and said.board != BOARD_SIZES[betting.street]:
            street = STREETS[betting.street]
            raise MalformedError(f"{name} acts with {said.board} cards out, in the {street} round")
        if said.verb is Verb.FOLD:
            self.replay.play(FOLD)
        else:
            self._pay(said, seat)

    def _play_out_of_turn(self, said: Statement, seat: int) -> None:
        due = self.betting.seat
        if said.verb is Verb.FOLD:
            self.gone.add(seat)
        elif due is not None:
            raise MalformedError(f"{self.names[seat]} acts when it is {self.names[due]}'s turn")
        elif said.verb is not Verb.CHECK or self.betting.live == 1:  # a check at all-in opponents
            raise MalformedError(f"{self.names[seat]} acts after the betting is over")

    def _pay(self, said: Statement, seat: int) -> None:
        betting, before = self.betting, self.betting.bets[seat]
        rivals = (other for other, out in enumerate(betting.folded) if not out and other != seat)
        reach = max(betting.bets[other] + betting.stacks[other] for other in rivals) - before
        readings = self._readings(said, before)
        paid = self.replay.play(self._action(said, reach), stated=readings[0])
        # Chips beyond any opponent's reach come back anyway, and sites differ on asking for them.
        stated = next((chips for chips in readings if min(paid, reach) <= chips), -1)
        stated = paid if paid in readings else stated
        if not 0 <= stated <= (paid if paid < reach else betting.stacks[seat] + paid):
            claimed, due = self.origin.money(readings[0]), self.origin.money(paid)
            raise MalformedError(f"{self.names[seat]} puts in {claimed} where the limit is {due}")
        self.unpaid[seat] += paid - stated

    def _readings(self, said: Statement, before: int) -> list[int]:
        """The chips that a statement may mean to add."""
        amounts = {key: self._chips(amount) for key, amount in said.amounts.items()}
        if "either" in amounts:
            return [amounts["either"] - before, amounts["either"]]
        return [amounts["total"] - before if "total" in amounts else amounts.get("paid", 0)]

    def _action(self, said: Statement, reach: int) -> Action:
        betting = self.betting
        assert betting.seat is not None
        aggressive = said.verb is Verb.RAISE or said.verb is Verb.ALL_IN
        # A raise that only all-in players face, or that is no more than a call, is a call.
        matters = min(reach, betting.stacks[betting.seat]) > betting.to_call
        return RAISE if aggressive and matters else CALL

    def _deal(self) -> Deal:
        transcript = self.transcript
        board = transcript.board or transcript.final_board
        if transcript.final_board and {*board} != {*transcript.final_board}:
            raise MalformedError("the summary's board is not the one that was dealt")
        holes = tuple(transcript.holes.get(name, ()) for name in sorted(self.seats, key=self._seat))
        live = {seat for seat, folded in enumerate(self.betting.folded) if not folded}
        gave_up = self._seats_that(Verb.MUCKS) | (self.gone - self._seats_that(Verb.SHOWS))
        return Deal(holes, board, frozenset(gave_up & live - {*self._takings()}))

    def _seat(self, name: str) -> int:
        return self.seats[name]

    def _takings(self) -> dict[int, list[int]]:
        payouts = [
            (each.name, each.amounts.get("paid")) for each in self.transcript.said(Verb.TAKES)
        ]
        if payouts:  # only the summary says what a hand won after it was sold
            paid = {name for name, _ in payouts}
            sellers = {each.name for each in self.transcript.said(Verb.CASHES_OUT)} - paid
            payouts += (won for won in self.transcript.winners if won[0] in sellers)
        takings: dict[int, list[int]] = {}
        for name, amount in payouts or self.transcript.winners:
            if amount and name in self.seats:
                takings.setdefault(self.seats[name], []).append(self._chips(amount))
        return takings

    def _cash_outs(self) -> list[int]:
        """For each seat that sold its hand, the price less what the hand went on to win."""
        takings, gains = self._takings(), [0] * len(self.names)
        for seat in self._seats_that(Verb.CASHES_OUT):
            gains[seat] -= sum(takings.get(seat, ()))
        for said in self.transcript.said(Verb.CASHES_OUT):
            if said.name in self.seats:
                gains[self.seats[said.name]] += self._chips(said.amounts["paid"])
        return gains

    def _net(self) -> list[int]:
        takings, staked = self._takings(), self.replay.staked()
        if not takings:
            raise MalformedError("nobody is paid the pot: the hand is cut short")
        spent, dead = self.betting.spent, self.betting.dead
        top = spent.index(max(spent))
        uncalled = spent[top] + dead[top] - staked[top] - self.unpaid[top]
        taken = [sum(takings.get(seat, ())) for seat in range(len(staked))]
        pot = sum(staked)
        held = (
            uncalled if self._takings_hold(takings.get(top, []), uncalled, sum(taken) - pot) else 0
        )
        taken[top] -= held
        self._check_summary(pot, sum(taken), held)
        return [chips - stake for chips, stake in zip(taken, staked, strict=True)]

    def _takings_hold(self, takings: list[int], uncalled: int, surplus: int) -> bool:
        """Whether an uncalled bet is counted in its maker's takings, and not handed back."""
        if self.transcript.said(Verb.RETURNED) or sum(takings) < uncalled:
            return False
        if self.transcript.pot is not None:
            return self._chips(self.transcript.pot) > sum(self.replay.staked())
        own_pot = self.betting.live > 1 and uncalled in takings
        return self.transcript.dialect.takings_hold_uncalled_bet or surplus > 0 or own_pot

    def _check_summary(self, pot: int, taken: int, held: int) -> None:
        transcript, money = self.transcript, self.origin.money
        if transcript.pot is not None and self._chips(transcript.pot) != pot + held:
            raise MalformedError(f"the pot is given as {transcript.pot}, but {money(pot)} went in")
        if transcript.rake is not None and taken + self._chips(transcript.rake) != pot:
            raise MalformedError(
                f"{money(taken)} is paid out and {transcript.rake} raked, of a pot of {money(pot)}"
            )
