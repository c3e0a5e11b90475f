"""A stored flop book: a folder with the play before the flop, and parts of solved flops."""

import functools
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from fourbet.cards.isomorphism import HOLE_MAPS, canonical, canonical_boards
from fourbet.errors import FourbetError, StoredFileError
from fourbet.game.rules import Rules, rules_from_json, rules_to_json, same_heads_up_game
from fourbet.solver.blueprint import SHIPPED
from fourbet.solver.book.coding import (
    SolvedFlop,
    decode,
    decompress,
    decompress_values,
    stored_columns,
)
from fourbet.solver.book.preflop import Policy, Table, preflop_tree
from fourbet.solver.deck import Board
from fourbet.solver.lanes import Floats
from fourbet.solver.search.lines import lines_after
from fourbet.storage import Format

PREFLOP = Format("flop book", 1)
PART = Format("flop book part", 1)
PREFLOP_NAME = "preflop.safetensors"


@dataclass(eq=False)
class Preflop:
    rules: Rules
    played: Policy
    assumed: Policy  # of either player, by the solves: `played`, with the hands that might err
    values: Table  # [decision, starting hand, action]: big blinds won in the whole hand
    record: dict[str, Any]  # how it was trained

    @property
    def fingerprint(self) -> str:
        """A part names the ranges that it was solved for by this."""
        return hashlib.sha256(self.assumed.tobytes()).hexdigest()[:16]

    def save(self, folder: Path) -> None:
        content = {"rules": rules_to_json(self.rules), "training": self.record}
        arrays = {"played": self.played, "assumed": self.assumed, "values": self.values}
        PREFLOP.save_arrays(folder / PREFLOP_NAME, content, arrays)


@dataclass(eq=False)
class Part:
    preflop: str  # its fingerprint
    flops: dict[Board, SolvedFlop] = field(default_factory=dict)  # canonical
    record: dict[str, Any] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        pieces = [piece for solved in self.flops.values() for piece in solved]
        arrays = {
            "flops": np.array(list(self.flops), np.uint8),
            "pieces": np.frombuffer(b"".join(pieces), np.uint8),
            "ends": np.cumsum([len(piece) for piece in pieces]),
        }
        PART.save_arrays(path, {"preflop": self.preflop, "training": self.record}, arrays)


class Book:
    def __init__(self, preflop: Preflop, parts: Sequence[Part]) -> None:
        self.preflop, self.parts, self.rules = preflop, list(parts), preflop.rules
        self.flops = {flop: solved for part in parts for flop, solved in part.flops.items()}
        self.probs = functools.lru_cache(maxsize=16)(self._probs)

    @property
    def is_whole(self) -> bool:
        return len(self.flops) == len(canonical_boards(3))

    def __contains__(self, flop: Board) -> bool:
        return canonical(flop)[0] in self.flops

    def values(self, flop: Board) -> Table:
        """[line, position, starting hand]: the big blinds that its solves expected to win."""
        return decompress_values(self.flops[canonical(flop)[0]].values)

    def _probs(self, flop: Board, line: str) -> list[Floats]:
        """By position, [hole, sequence] on that flop after that line."""
        stored, renaming = canonical(flop)
        holes, column_of = stored_columns(stored, self.rules.showdown)
        codes = decompress(self.flops[stored].strategies, len(holes))
        lines = list(preflop_tree(self.rules).lines)
        sizes = [2 * (lines_after(self.rules, each).cap + 1) for each in lines]
        by_position = np.split(np.split(codes, np.cumsum(sizes))[lines.index(line)], 2)
        return [decode(each)[column_of[HOLE_MAPS[renaming]]] for each in by_position]


def part_path(folder: Path, number: int) -> Path:
    return folder / f"flops-{number + 1:02}.safetensors"


def read_book(folder: Path) -> Book:
    content, arrays = PREFLOP.load_arrays(folder / PREFLOP_NAME)
    preflop = Preflop(rules_from_json(content["rules"]), **arrays, record=content["training"])
    paths = sorted(folder.glob("flops-*.safetensors"))
    return Book(preflop, [read_part(path, preflop) for path in paths])


def read_part(path: Path, preflop: Preflop) -> Part:
    content, arrays = PART.load_arrays(path)
    if content["preflop"] != preflop.fingerprint:
        raise StoredFileError(f"{path} is a part of another flop book. Move it out of that folder.")
    pieces = [each.tobytes() for each in np.split(arrays["pieces"], arrays["ends"][:-1])]
    solved = map(SolvedFlop, pieces[::2], pieces[1::2])
    flops = dict(zip(map(tuple, arrays["flops"].tolist()), solved, strict=True))
    return Part(content["preflop"], flops, content["training"])


def load_book(rules: Rules, folder: Path | None = None) -> Book | None:
    """The book in `folder`, which must be for these rules, or else the shipped one if it is."""
    place = folder or SHIPPED / "book-standard"
    book = _load(place, max((each.stat().st_mtime_ns for each in place.glob("*")), default=0))
    if same_heads_up_game(book.rules, rules):
        return book
    if folder:
        raise FourbetError(
            f"{folder} was trained for the {book.rules.name} rules, not {rules.name}. "
            f"Pass --rules {book.rules.name}, or train another."
        )
    return None


@functools.lru_cache(maxsize=2)
def _load(folder: Path, modified: int) -> Book:
    return read_book(folder)
