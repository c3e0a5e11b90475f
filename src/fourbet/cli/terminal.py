"""Asking a person at the terminal, and showing them cards."""

from rich.text import Text

from fourbet.cards.notation import RANKS, SUIT_SYMBOLS, Cards
from fourbet.cli.output import results

_SUIT_COLOURS = ("green4", "blue", "red", "black")
_QUIT = ("q", "quit", "exit")


class Leaving(BaseException):
    """The person has quit. Like Ctrl-C, it passes through the referee."""


def ask(prompt: str) -> str:
    try:
        typed = input(prompt).strip().lower()
    except EOFError:
        raise Leaving from None
    except UnicodeDecodeError:
        return ""
    if typed in _QUIT:
        raise Leaving
    return typed


def faces(cards: Cards) -> Text:
    symbols = SUIT_SYMBOLS if results.encoding.startswith("utf") else "cdhs"
    return Text(" ").join(
        Text(f"{RANKS[card // 4]}{symbols[card % 4]}", f"{_SUIT_COLOURS[card % 4]} on bright_white")
        for card in cards
    )


def say(*parts: str | Text) -> None:
    results.print(Text.assemble(*parts))
