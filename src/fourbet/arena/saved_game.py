"""The file that holds a table's game: its settings, and every card and action so far.

It holds no bot's insides, so it outlives any change to them, and opening it runs no code that
it names. A bot gets its memory back by going through the game again.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fourbet.arena.shuffles import Deal, checked_deal
from fourbet.bots.catalog import BUILT_IN
from fourbet.cards.notation import format_cards
from fourbet.errors import MalformedError
from fourbet.game.rules import Rules, rules_from_json, rules_to_json
from fourbet.storage import Format

SAVED_GAME = Format("saved game", 1)
OWN_BOT = "?"  # stands for any bot but a built-in one that was given by its name


class RecordedHand(NamedTuple):
    stacks: tuple[int, ...]  # by player, before the blinds
    deal: Deal
    moves: str  # as they were asked for, so a raise that could not be paid is still a raise

    def __deepcopy__(self, memo: object) -> "RecordedHand":
        return self


class TableConfig(NamedTuple):
    """What a table was opened with."""

    rules: Rules
    players: tuple[str | None, ...]  # a built-in name, OWN_BOT, or None for a person
    hands: int
    stack: int | None
    small_blind: int
    seed: int


class SavedGame(NamedTuple):
    settings: TableConfig
    record: Sequence[RecordedHand]
    stacks: Sequence[int]
    hands_left: int
    shuffles: int  # how many of the table's own it has used

    def save(self, path: Path) -> None:
        settings = self.settings._asdict() | {"rules": rules_to_json(self.settings.rules)}
        record = [
            {
                "stacks": stacks,
                "holes": list(map(format_cards, deal.holes)),
                "board": format_cards(deal.board),
                "moves": moves,
            }
            for stacks, deal, moves in self.record
        ]
        SAVED_GAME.save_json(path, self._asdict() | {"settings": settings, "record": record})

    @staticmethod
    def load(path: Path) -> "SavedGame":
        content = SAVED_GAME.load_json(path)
        fields = content["settings"]
        fields |= {"rules": rules_from_json(fields["rules"]), "players": tuple(fields["players"])}
        record = [
            RecordedHand(
                tuple(hand["stacks"]),
                checked_deal((hand["holes"], hand["board"]), 2, fields["rules"]),
                hand["moves"],
            )
            for hand in content["record"]
        ]
        state = content["stacks"], content["hands_left"], content["shuffles"]
        return SavedGame(TableConfig(**fields), record, *state)

    def require_same_seats(self, bots: object, path: Path) -> None:
        """`bots` must seat people and bots as the game did, or be None if all are built in."""
        players = self.settings.players
        listed = ", ".join(
            "None" if each is None else repr(each) if each in BUILT_IN else "your bot"
            for each in players
        )
        if bots is None:
            fits = all(each is None or each in BUILT_IN for each in players)
        else:
            people = [each is None for each in players]
            fits = isinstance(bots, list | tuple) and [each is None for each in bots] == people
        if not fits:
            raise MalformedError(f"To load {path}, give its players again: bots=[{listed}].")
