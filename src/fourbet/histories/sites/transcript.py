"""What the text of one hand states, before any of it is believed."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from fourbet.cards.notation import Cards
from fourbet.errors import MalformedError
from fourbet.game.betting import DEEP_STACK
from fourbet.histories.sites.dialects import Dialect, Verb, compile_pattern
from fourbet.histories.sites.notation import read_amount, read_cards, read_currency
from fourbet.histories.sources import Line

UNKNOWN_STACK = Decimal(DEEP_STACK)
POSTS = (Verb.SMALL_BLIND, Verb.BIG_BLIND, Verb.POST)
_PLAYS = (Verb.FOLD, Verb.CHECK, Verb.CALL, Verb.RAISE, Verb.ALL_IN)

_SEAT = compile_pattern(
    r"Seat ?(?P<seat>\d{1,5}): (?P<name>.*?)(?P<me> +\[ME\])? ?\( *<stack>(?: in chips)?"
    r"(?:, [^)]*bounty)? *\)(?:,? (?:is sitting out|out of hand.*|\[hero\]|- .*))?"
)
_BUTTON = compile_pattern(
    r"(?:Table .* )?(?:Seat #?|The button is in seat #)(\d\d?)(?: is the button)?"
)
_POSTER = compile_pattern(r'([^:"]+?):? posts (?:the )?(?:small|big) blind.*')
_STREET = compile_pattern(
    r"(?:\*+ (?:Dealing )?(?:flop|turn|river) \*+|Card (?:dealt )?to (?:the )?table)"
    r"[ :]*(?:\[[^\]]*\] *){0,2}<cards>.*"
)
_DEAL = compile_pattern(r"\*+ (?:HOLE CARDS|Dealing down cards) \*+")
_SUMMARY = compile_pattern(r"\*\*\* SUMMARY \*\*\*")
_DEALT = compile_pattern(r"Dealt to (?P<name>.*?) ?<cards>")
_RETURNED = compile_pattern(r"Uncalled bet (?:of |\()<paid>\)? returned to (?P<name>.*)")
_BOARD = compile_pattern(r"Board:? *<cards>")
_POT = compile_pattern(r"Total pot ?\(?<pot>\)?(?:.*\| Rake \(?<rake>\)?)?(?P<more> *\|)?")
_OUTCOME = compile_pattern(
    r"Seat (?P<seat>\d\d?): .* (?:(?:mucked|showed) <cards>|collected(?= \())"
    r"(?:(?: and won)? \(<paid>\))?(?:,? (?:and|with|mucked|-).*)?"
)
_CANCELLED = compile_pattern(r"(?:Hand|Game) (?:#\d+ )?(?:has been |was )?cancell?ed\.?")
_RUN_TWICE = compile_pattern(
    r"\*+ (?:FIRST (?:FLOP|TURN|RIVER)|(?:FLOP|TURN|RIVER) 1) \*+.*|Players agree to Run It Twice"
)
_CASHED_OUT = re.compile(r"(?:\(|as player )cashed out\)")
# PartyPoker sometimes loses the line break after these.
_RUN_ON = re.compile(r" (?:does not show cards\.|is sitting out|wins .*? with [^.]*\.)(?=\S)")


class LineError(MalformedError):
    """What is wrong with a hand, where one line shows it."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line


class Statement(NamedTuple):
    line: int
    name: str
    verb: Verb
    amounts: dict[str, Decimal]  # by the names in `dialects`
    board: int  # the cards face up when it was made


class Chair(NamedTuple):
    number: int | None  # None for a player who sat down after the seats were listed
    stack: Decimal = UNKNOWN_STACK


@dataclass
class Transcript:
    dialect: Dialect
    header: str
    chairs: dict[str, Chair] = field(default_factory=dict)
    me: str | None = None  # Bovada's mark on the one player who is more than a position
    currency: str | None = None
    button: int | None = None
    statements: list[Statement] = field(default_factory=list)
    holes: dict[str, Cards] = field(default_factory=dict)
    board: Cards = ()
    final_board: Cards = ()
    winners: list[tuple[str, Decimal]] = field(default_factory=list)  # as the summary has them
    pot: Decimal | None = None
    rake: Decimal | None = None
    dealt: int = 0  # the line of the deal, once there has been one
    summed_up: bool = False

    def plays(self) -> list[Statement]:
        """The actions. One before the deal takes or declines a blind, and is not among them."""
        return [said for said in self.said(*_PLAYS) if said.line > self.dealt]

    def said(self, *verbs: Verb) -> list[Statement]:
        return [statement for statement in self.statements if statement.verb in verbs]


def transcribe(dialect: Dialect, header: str, lines: Sequence[Line]) -> Transcript:
    transcript = Transcript(dialect, header)
    waiting = deque(lines)
    while waiting:
        number, text = waiting.popleft()
        try:
            if transcript.summed_up:
                _read_summary(transcript, text)
            elif rest := _read_line(transcript, number, text):
                waiting.appendleft((number, rest))
        except MalformedError as error:
            raise LineError(number, str(error)) from error
    return transcript


def _read_line(transcript: Transcript, number: int, text: str) -> str | None:
    """Take in a line before the summary, and return any other line that it runs into."""
    if not (transcript.statements or transcript.dealt) and (seat := _SEAT.fullmatch(text)):
        _seat(transcript, seat)
        return None
    if not transcript.dealt and (poster := _POSTER.fullmatch(text)):
        transcript.chairs.setdefault(poster[1], Chair(None))
    speakers = sorted(filter(text.startswith, transcript.chairs), key=len, reverse=True)
    for name in speakers:
        phrase = text[len(name) :] if name else f" {text}"
        run_on = _RUN_ON.match(phrase)
        if _read_phrase(transcript, number, name, run_on[0] if run_on else phrase) or run_on:
            return phrase[run_on.end() :] if run_on else None
    _read_announcement(transcript, number, text)
    return None


def _seat(transcript: Transcript, seat: re.Match[str]) -> None:
    name = seat["name"].strip()
    if name in transcript.chairs:
        raise MalformedError(f"{name} is in two seats")
    # Bovada lists seats in order, whatever their numbers. A newcomer's stack may be listed as 0.
    number = len(transcript.chairs) if transcript.dialect.names_are_positions else int(seat["seat"])
    transcript.chairs[name] = Chair(number, read_amount(seat["stack"]) or UNKNOWN_STACK)
    transcript.currency = transcript.currency or read_currency(seat["stack"], transcript.header)
    if seat["me"]:
        transcript.me = name


def _read_phrase(transcript: Transcript, number: int, name: str, phrase: str) -> bool:
    for verb, pattern in transcript.dialect.phrases:
        if found := pattern.fullmatch(phrase):
            groups = {key: text for key, text in found.groupdict().items() if text is not None}
            _reveal(transcript, name, groups.pop("cards", ""))
            amounts = {key: read_amount(text) for key, text in groups.items()}
            board = len(transcript.board)
            transcript.statements.append(Statement(number, name, verb, amounts, board))
            return True
    return False


def _read_announcement(transcript: Transcript, number: int, text: str) -> None:
    if street := _STREET.fullmatch(text):
        transcript.board += read_cards(street["cards"])
    elif _DEAL.fullmatch(text):
        transcript.dealt = number
    elif _SUMMARY.fullmatch(text):
        transcript.summed_up = True
    elif dealt := _DEALT.fullmatch(text):
        _reveal(transcript, dealt["name"], dealt["cards"])
    elif returned := _RETURNED.fullmatch(text):
        amounts = {"paid": read_amount(returned["paid"])}
        transcript.statements.append(Statement(number, returned["name"], Verb.RETURNED, amounts, 0))
    elif _CANCELLED.fullmatch(text):
        raise MalformedError("the hand was cancelled")
    elif _RUN_TWICE.fullmatch(text):
        raise MalformedError("the board was run twice, which fourbet's rules do not play")
    elif transcript.button is None and (button := _BUTTON.fullmatch(text)):
        transcript.button = int(button[1])


def _read_summary(transcript: Transcript, text: str) -> None:
    if _CASHED_OUT.search(text) and not transcript.said(Verb.CASHES_OUT):
        raise MalformedError("a player cashed out, and no line says for how much")
    if board := _BOARD.fullmatch(text):
        transcript.final_board = read_cards(board["cards"])
    elif pot := _POT.match(text):
        transcript.pot = read_amount(pot["pot"])
        # What follows the rake is a further deduction, such as for a jackpot.
        transcript.rake = read_amount(pot["rake"]) if pot["rake"] and not pot["more"] else None
    elif outcome := _OUTCOME.fullmatch(text):
        for name, chair in transcript.chairs.items():
            if chair.number == int(outcome["seat"]):
                _reveal(transcript, name, outcome["cards"])
                transcript.winners += (
                    [(name, read_amount(outcome["paid"]))] if outcome["paid"] else []
                )


def _reveal(transcript: Transcript, name: str, text: str | None) -> None:
    cards = read_cards(re.sub(r"XX|\?\?", "", text)) if text else ()
    if len(cards) > 2:
        raise MalformedError(f"{name} has {len(cards)} hole cards")
    if len(cards) == 2 and {*transcript.holes.setdefault(name, cards)} != {*cards}:
        raise MalformedError(f"{name} has two different pairs of hole cards")
