"""Play a recorded hand on the rules engine, and check that its result follows from its play."""

from collections.abc import Iterator, Sequence

from fourbet.cards.evaluator import showdown_score
from fourbet.cards.notation import Cards, require_distinct
from fourbet.errors import IllegalActionError, MalformedError
from fourbet.game.actions import STREETS, Action
from fourbet.game.betting import Betting, button
from fourbet.game.hand import BOARD_SIZES
from fourbet.game.pots import pots, settle
from fourbet.game.rules import Rules
from fourbet.histories.record import (
    Deal,
    HandRecord,
    Move,
    Origin,
    Seating,
    last_street,
    usual_blinds,
)

# No house takes this much, so a larger gap is a payout that the file has lost.
MAX_RAKE = 0.3


class _HouseBetting(Betting):
    """Betting as houses allow it. There may be antes and no blinds.

    After an all-in for part of a bet, houses differ on the size of the next raise.
    """

    stated: int | None = None  # what the file says that the coming raise cost

    @property
    def to_raise(self) -> int:
        usual, size, price = super().to_raise, self.rules.bets[self.street], max(self.bets)
        if self.seat is None or self.stated is None or not price % size:
            return usual
        whole = price - price % size
        totals = (whole + size, price + size, whole + 2 * size)
        return self.stated if self.stated + self.bets[self.seat] in totals else usual

    @property
    def bar_to_raising(self) -> str | None:
        return None if self.seat is None else self._bar_to_raising(self.seat)

    def _post(self, blinds: Sequence[int] | None, dead: Sequence[int] | None) -> int:
        if blinds is None or any(blinds):
            return super()._post(blinds, dead)
        super()._post(None, dead)
        for seat, chips in enumerate(self.bets):
            self._pay(seat, -chips)
        self._price = self._last_full_bet = 0
        return button(self.rules, len(self.stacks))


class Replay:
    """A hand being replayed. A MalformedError says, in the file's terms, what is wrong with it."""

    def __init__(self, origin: Origin, seating: Seating) -> None:
        self.origin, self.seating = origin, seating
        self.betting = seating.betting(_HouseBetting)
        self.moves: list[Move] = []

    def play(self, action: Action, *, stated: int | None = None, decided: bool = True) -> int:
        """Play for the seat to act, and return the chips that it cost."""
        betting = self.betting
        seat, street = betting.seat, betting.street
        if seat is None:
            raise MalformedError("the actions go on after the betting is over")
        before, betting.stated = betting.stacks[seat], stated
        try:
            action = betting.act(action)
        except IllegalActionError as error:
            name = self.seating.players[seat]
            raise MalformedError(f"{name} cannot raise: {betting.bar_to_raising}") from error
        chips = before - betting.stacks[seat]
        self.moves.append(Move(seat, street, action, chips, decided))
        return chips

    def play_history(self, history: str) -> None:
        for letter in history.replace("/", ""):
            self.play(Action(letter))

    def staked(self) -> list[int]:
        """What each seat has in the pot, once an uncalled bet has gone back."""
        amounts = zip(self.betting.spent, self.betting.dead, self.uncalled(), strict=True)
        return [live + dead - back for live, dead, back in amounts]

    def require_over(self) -> None:
        if (seat := self.betting.seat) is not None:
            name, street = self.seating.players[seat], STREETS[self.betting.street]
            raise MalformedError(f"the hand stops with {name} still to act ({street})")

    def uncalled(self) -> list[int]:
        """What goes back to each seat because nobody matched it."""
        called = sorted(self.betting.spent)[-2]
        return [max(spent - called, 0) for spent in self.betting.spent]

    def finish(
        self,
        deal: Deal,
        net: Sequence[float] | None,
        *,
        raked: bool,
        cash_outs: Sequence[int] = (),
        board_size: int | None = None,
    ) -> HandRecord:
        """The record, with `net` as the file states it or, if it does not, as the cards decide.

        `net` includes any `cash_outs`. Give `board_size` if unknown cards were dealt to the board.
        """
        self.require_over()
        self._check_cards(deal, len(deal.board) if board_size is None else board_size)
        record = HandRecord(
            self.origin,
            self.seating,
            deal,
            tuple(self.moves),
            self.betting.history,
            tuple(self._fair_net(deal) if net is None else net),
            tuple(cash_outs) if any(cash_outs) else (),
        )
        if net is not None:
            self._check_payout(deal, record.pot_net, raked)
        return record

    def _check_cards(self, deal: Deal, board_size: int) -> None:
        require_distinct([*deal.board, *(card for hole in deal.holes for card in hole)])
        street = len(STREETS) - 1 if len(self._contenders(deal)) > 1 else last_street(self.moves)
        if board_size not in BOARD_SIZES[street:]:
            raise MalformedError(
                f"the hand reaches the {STREETS[street]} with {board_size} cards on the board"
            )

    def _for_pots(self) -> Betting:
        """Trimmed antes make side pots, as live chips do."""
        if not self.seating.trims_antes:
            return self.betting
        betting = self.betting.copy()
        betting.spent = [
            live + dead for live, dead in zip(betting.spent, betting.dead, strict=True)
        ]
        betting.dead = [0] * len(betting.dead)
        return betting

    def _live(self) -> list[int]:
        return [seat for seat, folded in enumerate(self.betting.folded) if not folded]

    def _contenders(self, deal: Deal) -> list[int]:
        return [seat for seat in self._live() if seat not in deal.mucked]

    def _fair_net(self, deal: Deal) -> list[int]:
        live, contenders = self._live(), self._contenders(deal)
        scores = dict.fromkeys(live, -1) | dict.fromkeys(contenders, 0)
        if len(contenders) > 1:
            order = self.seating.rules.showdown
            known = [seat for seat in contenders if deal.holes[seat]]
            if not known:
                raise MalformedError("nobody shows cards at the showdown, and no result is given")
            if len(deal.board) < BOARD_SIZES[-1]:
                raise MalformedError("the board is not known, and no result is given")
            scores |= {seat: showdown_score(deal.holes[seat], deal.board, order) for seat in known}
        return settle(self._for_pots(), scores)

    def _check_payout(self, deal: Deal, net: Sequence[float], raked: bool) -> None:
        money, staked = self.origin.money, self.staked()
        taken = [won + stake for won, stake in zip(net, staked, strict=True)]
        pot, paid = sum(staked), round(sum(taken))
        if not pot * (1 - MAX_RAKE * raked) <= paid <= pot:
            raise MalformedError(f"{money(paid)} is paid out of a pot of {money(pot)}")
        winners = [seat for seat, chips in enumerate(taken) if chips > 0]
        board_is_known = len(deal.board) == BOARD_SIZES[-1] or len(self._contenders(deal)) < 2
        cards_are_known = board_is_known and all(deal.holes[seat] for seat in winners)
        cards_decide = self.betting.live == 1 or cards_are_known
        due = self._due(deal, staked) if cards_decide else self._most_due()
        # Houses round a split pot in their own ways, to their smallest chip.
        slack = max(len(net), self.seating.rules.small_blind * raked) * (len(winners) > 1)
        for seat, name in enumerate(self.seating.players):
            least = (due[seat] * (1 - 2 * MAX_RAKE * raked) - slack) * cards_decide
            if not max(least, 0) <= taken[seat] <= due[seat] + slack * (due[seat] > 0):
                raise MalformedError(
                    f"{name} takes {money(taken[seat])} from the pot, "
                    f"but the play gives them {money(due[seat])}"
                )

    def _due(self, deal: Deal, staked: Sequence[int]) -> list[int]:
        return [won + stake for won, stake in zip(self._fair_net(deal), staked, strict=True)]

    def _most_due(self) -> list[int]:
        layers = pots(self._for_pots())
        seats = range(len(self.seating.players))
        return [sum(pot.chips for pot in layers if seat in pot.seats) for seat in seats]


class _RecordedBetting(_HouseBetting):
    """Knows what each move of a recorded hand cost."""

    costs: Iterator[int]

    def act(self, action: Action | str) -> Action:
        taken = super().act(action)
        self.stated = next(self.costs, None)
        return taken


def opening_of(record: HandRecord) -> Betting:
    """The betting before the first move, for the record's own moves to be played on."""
    betting = record.seating.betting(_RecordedBetting)
    betting.costs = iter([move.chips for move in record.moves])
    betting.stated = next(betting.costs, None)
    return betting


def steps(record: HandRecord) -> Iterator[tuple[Betting, Move]]:
    """Each move, with the betting as it stood before it."""
    betting = opening_of(record)
    for move in record.moves:
        yield betting, move
        betting.act(move.action)


def played_hand(
    rules: Rules,
    players: Sequence[str],
    stacks: Sequence[int],
    holes: Sequence[Cards],
    board: Cards,
    history: str,
    *,
    number: int,
    match: str = "",
) -> HandRecord:
    """The record of a hand that fourbet dealt. `stacks` are before the blinds; `board` as dealt."""
    seats = len(players)
    seating = Seating(
        rules, tuple(players), tuple(stacks), usual_blinds(rules, seats), (0,) * seats
    )
    replay = Replay(Origin("fourbet", str(number), match), seating)
    replay.play_history(history)
    return replay.finish(Deal(tuple(holes), tuple(board)), None, raked=False)
