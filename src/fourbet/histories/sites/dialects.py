"""What each site's lines look like.

A phrase is what follows a player's name. It must match to the end of the line, so chat, which
has other punctuation after the name, is never taken for play.
`<cards>` stands for cards in brackets, and any other `<name>` for an amount:

    <paid> added to the pot    <total> the street's total    <either> one or the other
    <dead> not counted towards a call    <both> a big blind and dead chips together
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from fourbet.histories.sites.notation import AMOUNT


class Verb(Enum):
    SMALL_BLIND = auto()
    BIG_BLIND = auto()
    POST = auto()  # an ante, a dead blind, or a blind out of position
    FOLD = auto()
    CHECK = auto()
    CALL = auto()
    RAISE = auto()  # or bet
    ALL_IN = auto()  # a call or a raise, as its size decides
    HOLDS = auto()
    SHOWS = auto()
    MUCKS = auto()
    TAKES = auto()
    CASHES_OUT = auto()  # sells an all-in hand to the site, which keeps whatever it wins
    RETURNED = auto()
    LEAVES = auto()


Phrases = list[tuple[Verb, re.Pattern[str]]]


class Dialect(NamedTuple):
    site: str
    header: re.Pattern[str]  # found in a hand's first line
    limit_holdem: re.Pattern[str]  # found in the header of that game alone
    phrases: Phrases
    header_lines: int = 1
    stakes_are_blinds: bool = False
    takings_hold_uncalled_bet: bool = False
    names_are_positions: bool = False


def compile_pattern(pattern: str) -> re.Pattern[str]:
    pattern = pattern.replace("<cards>", r"\[(?P<cards>[^\]]*)\]")
    pattern = re.sub(r"(?<!P)<\w+>", lambda name: f"(?P{name[0]}{AMOUNT})", pattern)
    return re.compile(pattern, re.IGNORECASE)


def _phrases(before: str, after: str, *phrases: tuple[Verb, str]) -> Phrases:
    return [(verb, compile_pattern(f"{before}(?:{text}){after}")) for verb, text in phrases]


POKERSTARS = Dialect(
    "PokerStars",
    compile_pattern(
        r"(?:PokerStars|Full Tilt(?! Poker))(?: \w+){0,2} (?:Hand|Game) #(?P<number>\d+):"
    ),
    compile_pattern(r"(?<!6\+ )(?<!Split )(?<!Swap )(?<!Showtime )Hold.?em (?:Fixed )?Limit"),
    _phrases(
        ": ",
        "(?: and is all-in)?",
        (Verb.FOLD, r"folds(?: <cards>| \(\w+\))?"),
        (Verb.CHECK, "checks"),
        (Verb.CALL, "calls <paid>"),
        (Verb.RAISE, "bets <paid>|raises <step> to <total>"),
        (Verb.SMALL_BLIND, "posts small blind <paid>"),
        (Verb.BIG_BLIND, "posts big blind <paid>"),
        (Verb.POST, "posts small & big blinds? <both>|posts the ante <dead>"),
        (Verb.SHOWS, "shows <cards>.*"),
        (Verb.MUCKS, "mucks hand"),
    )
    + _phrases(
        " ",
        "",
        (Verb.TAKES, r"collected <paid> from (?:main |side )?pot(?:[- ]\d+)?"),
        (Verb.CASHES_OUT, r"cashed out the hand for <paid>(?: \|.*)?"),
        (Verb.LEAVES, "leaves the table"),
    ),
)

FULL_TILT = Dialect(
    "Full Tilt",
    compile_pattern(r"Full ?Tilt ?Poker Game #(?P<number>\d+):"),
    compile_pattern(r"- (?:\S+ Cap |Cap )?(?:Limit|Fixed Limit|FL) Hold.?em"),
    _phrases(
        " ",
        "(?:, and is all in)?",
        (Verb.FOLD, "folds"),
        (Verb.CHECK, "checks"),
        (Verb.CALL, "calls <paid>"),
        (Verb.RAISE, "bets <paid>|(?:raises|completes it) to <total>"),
        (Verb.SMALL_BLIND, "posts the small blind of <paid>"),
        (Verb.BIG_BLIND, "posts the big blind of <paid>"),
        (Verb.POST, "posts <paid>|(?:posts a dead \\w+ blind of|antes) <dead>"),
        (Verb.SHOWS, "shows <cards>.*"),
        (Verb.MUCKS, "mucks"),
        (Verb.TAKES, r"(?:wins|ties for) (?:the )?(?:main |side )?pot(?: #?\d+)? \(<paid>\).*"),
        (Verb.LEAVES, "stands up"),
    ),
)

# 888 began with PartyPoker's format, and each has since varied its brackets and spaces.
_IN, _OUT = r" *[\[(] *", r" *[\])]"
_BRACKETED = _phrases(
    " ",
    r"\.?",
    (Verb.FOLD, "(?:Forward )?folds"),
    (Verb.CHECK, "checks"),
    (Verb.CALL, f"calls{_IN}<paid>{_OUT}"),
    (Verb.RAISE, f"(?:bets|raises){_IN}<paid>{_OUT}|raises <step> to <total>"),
    (Verb.ALL_IN, f"is all-in{_IN}<paid>{_OUT}"),
    (Verb.SMALL_BLIND, f"posts small blind{_IN}<paid>{_OUT}"),
    (Verb.BIG_BLIND, f"posts big blind{_IN}<paid>{_OUT}"),
    (Verb.POST, rf"posts big blind \+ dead{_IN}<both>{_OUT}"),
    (Verb.POST, rf"posts (?:dead blind|ante(?: of)?){_IN}<dead>(?: \+ <paid>)?{_OUT}"),
    (Verb.SHOWS, "shows *<cards>.*"),
    (Verb.MUCKS, "(?:mucks|doesn't show) *<cards>.*"),
    (Verb.TAKES, f"collected{_IN}<paid>{_OUT}"),
    (Verb.TAKES, "wins +<paid>(?: +chips)?(?: +from .*| +with .*)?"),
    (Verb.TAKES, r"balance <left>, (?:bet <bet>, collected <paid>, )?[^\[]*(?:<cards>.*)?"),
    (Verb.LEAVES, r"has left the table|is sitting out|(?:could|did) not respond in time.*"),
)

PARTYPOKER = Dialect(
    "PartyPoker",
    compile_pattern(r"^\*{3,} Hand History for Game (?P<number>\w+) \*{3,}"),
    # Limit was the first game, so the oldest headers name no betting structure.
    compile_pattern(
        r"^(?!.*(?:\b(?:NL|PL)\b|\b(?:No|Pot)[- ]Limit|Double Hold)).*(?:Texas|FL|Limit) +Hold.?em"
    ),
    _BRACKETED,
    header_lines=2,
    takings_hold_uncalled_bet=True,
)

EIGHT_EIGHT_EIGHT = Dialect(
    "888",
    compile_pattern(
        r"^\*{3,} (?:888|Cassava|Pacific|LuckyAce).{0,40} History for Game (?P<number>\d+) \*{3,}"
    ),
    compile_pattern(r"Blinds (?:Fix(?:ed)? )?Limit Hold.?em"),
    _BRACKETED,
    header_lines=2,
    stakes_are_blinds=True,
)

_HOW = r"(?: ?\([\w -]+\))?"  # such as (timeout)
BOVADA = Dialect(
    "Bovada",
    compile_pattern(r"(?:Bovada|Bodog(?:\.\w+| \w+)?|Ignition) Hand #C?(?P<number>\d+)"),
    compile_pattern(r"HOLDEM.*(?<!No)(?<!Pot) Limit"),
    _phrases(
        r" *(?:\[ME\])? *: ",
        "",
        (Verb.HOLDS, "Card dealt to a spot <cards>"),
        (Verb.FOLD, f"Folds?{_HOW}(?: & shows <cards>.*)?"),
        (Verb.CHECK, f"Checks?{_HOW}"),
        (Verb.CALL, f"Calls?{_HOW} <paid>"),
        (Verb.RAISE, f"Bets?{_HOW} <paid>|Raises{_HOW} (?:<step> to <total>|<either>)"),
        (Verb.ALL_IN, f"All-in{_HOW} (?:<step> to <total>|<either>)"),
        (Verb.SMALL_BLIND, "(?:Ante/)?Small Blind <paid>"),
        (Verb.BIG_BLIND, "Big blind(?:/Bring in)? <paid>"),
        (Verb.POST, "Posts chip <paid>|Posts dead chip <both>|Ante chip <dead>"),
        (Verb.SHOWS, "Showdown.*"),  # followed by the best five cards
        (Verb.MUCKS, "Mucks(?: <cards>.*)?"),
        (Verb.TAKES, "Hand result(?:-Side pot)? <paid>"),
        (Verb.RETURNED, "Return uncalled portion of bet <paid>"),
        (Verb.LEAVES, r"Seat stand|Table leave user|Leave\(Auto\)"),
    ),
    names_are_positions=True,
)

DIALECTS = (POKERSTARS, FULL_TILT, PARTYPOKER, EIGHT_EIGHT_EIGHT, BOVADA)
