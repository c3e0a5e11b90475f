"""Amounts, cards and dates, in the ways that sites and their users' locales write them."""

import re
from datetime import datetime
from decimal import Decimal

from fourbet.cards.notation import Cards, parse_cards
from fourbet.errors import MalformedError

_SYMBOLS = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "Rs.": "INR", "¥": "CNY"}
_SYMBOL = r"(?:[$€£₹¥]|Rs\.)"
_CODE = r"(?:USD|EUR|GBP|CAD|INR|CNY|SEK|DKK|RON)"
_NUMBER = r"\d{1,15}(?:(?:[,.']| )\d{3}(?!\d)){0,5}(?:[.,]\d{1,2})?[KM]?"
AMOUNT = rf"(?:{_SYMBOL} ?)?{_NUMBER}(?: ?{_SYMBOL})?(?: +{_CODE})?"

_PARTS = re.compile(r"(\d.*?)(?:[.,](\d{1,2}))?([KM]?)(?: ?\D*)")
_MULTIPLES = {"": 1, "K": 1000, "M": 1_000_000}

# 888 translates the cards, and nothing else, into German, Dutch, Swedish or Russian.
_FOREIGN = {"Pik": "s", "Herz": "h", "Karo": "d", "Kreuz": "c"}
_FOREIGN |= {"Kn": "J", "B": "J", "D": "Q", "V": "Q", "H": "K"}
_FOREIGN |= zip("ВДКТ", "JQKA", strict=True)
_FOREIGN_WORD = re.compile("|".join(_FOREIGN))

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")
_DATES = [
    re.compile(r"(?P<year>\d{4})[/-](?P<month>\d\d?)[/-](?P<day>\d\d?)"),
    re.compile(r"\* (?P<day>\d\d) (?P<month>\d\d) (?P<year>\d{4})"),
    re.compile(
        rf"\b(?P<month>{'|'.join(_MONTHS)})[a-z]* (?P<day>\d\d?)\b.{{0,30}} (?P<year>\d{{4}})", re.I
    ),
]


def read_amount(text: str) -> Decimal:
    """An AMOUNT's value. No site has thousandths, so a mark before three digits groups them."""
    parts = _PARTS.fullmatch(text.removeprefix("Rs.").lstrip("$€£₹¥ "))
    assert parts is not None
    whole = "".join(filter(str.isdecimal, parts[1]))
    return Decimal(f"{whole}.{parts[2]}" if parts[2] else whole) * _MULTIPLES[parts[3]]


def read_currency(amount: str, header: str) -> str | None:
    """The currency of an AMOUNT, if it has one. The header may say whose dollars they are."""
    symbol = re.search(_SYMBOL, amount)
    if code := re.search(rf"{_CODE}\b", amount) or (symbol and re.search(rf"\d {_CODE}\b", header)):
        return code[0][-3:]
    return _SYMBOLS[symbol[0]] if symbol else None


def read_cards(text: str) -> Cards:
    try:
        return parse_cards(text)
    except MalformedError:
        try:
            return parse_cards(_FOREIGN_WORD.sub(lambda word: _FOREIGN[word[0]], text))
        except MalformedError:
            raise MalformedError(f"{text.strip()!r} cannot be read as distinct cards") from None


def read_time(header: str) -> datetime | None:
    """The first date and time in a header, if they can be read."""
    clock = _CLOCK.search(header)
    date = next(filter(None, (pattern.search(header) for pattern in _DATES)), None)
    if not (date and clock):
        return None
    month = date["month"].lower()
    try:
        return datetime(
            int(date["year"]),
            _MONTHS.index(month) + 1 if month in _MONTHS else int(month),
            int(date["day"]),
            *(int(part or 0) for part in clock.groups()),  # type: ignore[arg-type]
        )
    except ValueError:
        return None
