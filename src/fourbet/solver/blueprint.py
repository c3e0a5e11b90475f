"""A trained heads-up strategy: its abstraction and its table, quantised and compressed."""

import dataclasses
import functools
import lzma
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourbet.errors import FourbetError
from fourbet.game.rules import RULE_SETS, Rules, rules_from_json, rules_to_json, same_heads_up_game
from fourbet.solver.abstraction.buckets import Abstraction, Bucketing
from fourbet.solver.deck import Board, deck_for
from fourbet.solver.lanes import Floats
from fourbet.solver.strategy import Grouped
from fourbet.solver.tree import betting_tree
from fourbet.storage import Format
from fourbet.workers import open_workers

FORMAT = Format("blueprint", 1)
SHIPPED = Path(__file__).parent.parent / "weights"

Codes = NDArray[np.uint8]
Rows = list[int] | slice
ALL_ROWS = slice(None)

# A decision is stored as one byte: its row here, which holds twentieths of fold, call and raise.
STEPS = 20
MIXES = np.array(
    [
        (fold, STEPS - fold - bet, bet)
        for fold in range(STEPS + 1)
        for bet in range(STEPS + 1 - fold)
    ]
)
POLICIES = (MIXES / STEPS).astype(np.float32)
_CODES = np.zeros((STEPS + 1, STEPS + 1), np.uint8)
_CODES[MIXES[:, 0], MIXES[:, 2]] = range(len(MIXES))
_PART_BYTES = 48_000  # unpacked when a decision first needs it, in about 2 ms


class Bucketed:
    """A Strategy that is looked up by bucket."""

    rules: Rules
    abstraction: Bucketing

    @property
    def suit_symmetric(self) -> bool:
        return self.rules.is_holdem or len(self.rules.board_sizes) <= 2

    def probs(self, street: int, texture: int, rows: Rows = ALL_ROWS) -> Floats:
        """[history, cluster, action], for those rows of the street's `histories`."""
        raise NotImplementedError

    def strategy(self, board: Board, histories: Sequence[str]) -> Grouped:
        deck = deck_for(self.rules)
        street = deck.street(board)
        texture, clusters = self.abstraction.buckets(deck.numbers(board))
        index = betting_tree(self.rules)[street].index
        return Grouped(clusters, self.probs(street, texture, [index[each] for each in histories]))


@dataclasses.dataclass(eq=False)
class Blueprint(Bucketed):
    rules: Rules
    abstraction: Abstraction
    chunks: Sequence[Sequence[Sequence[bytes]]]  # [street][texture]: from `pack`
    record: Mapping[str, Any]  # how it was trained

    def __post_init__(self) -> None:
        self._parts: dict[tuple[int, int, int], Codes] = {}
        self._tables: dict[int, Codes] = {}

    def probs(self, street: int, texture: int, rows: Rows = ALL_ROWS) -> Floats:
        if isinstance(rows, slice) or len(rows) != 1 or street in self._tables:
            return np.asarray(POLICIES.take(self.codes(street, texture)[rows], axis=0))
        histories = len(betting_tree(self.rules)[street].histories)
        part, row = divmod(rows[0], math.ceil(histories / len(self.chunks[street][texture])))
        return np.asarray(POLICIES.take(self._part(street, texture, part)[[row]], axis=0))

    def codes(self, street: int, texture: int) -> Codes:
        """[history, cluster]: the row of MIXES."""
        if street in self._tables:
            return np.asarray(self._tables[street][texture])
        parts = range(len(self.chunks[street][texture]))
        return np.concatenate([self._part(street, texture, part) for part in parts])

    def table(self, street: int) -> Codes:
        """[texture, history, cluster]: all the street's codes, which take a while to unpack."""
        if street not in self._tables:
            with open_workers(threads=True) as threads:
                unpack = functools.partial(self.codes, street)
                textures = list(threads.map(unpack, range(len(self.chunks[street]))))
            self._tables[street], self._parts = np.stack(textures), {}
        return self._tables[street]

    def _part(self, street: int, texture: int, part: int) -> Codes:
        if (codes := self._parts.get((street, texture, part))) is None:
            flat = np.frombuffer(lzma.decompress(self.chunks[street][texture][part]), np.uint8)
            codes = flat.reshape(-1, self.abstraction.sizes[street][1])
            self._parts[street, texture, part] = codes
        return codes

    def save(self, path: Path) -> None:
        plain = self.abstraction.arrays()
        layouts = {name: [array.dtype.str, array.shape] for name, array in plain.items()}
        arrays = {name: np.frombuffer(_compress(array), np.uint8) for name, array in plain.items()}
        for street, textures in enumerate(self.chunks):
            parts = [part for texture in textures for part in texture]
            arrays[f"strategy.{street}"] = np.frombuffer(b"".join(parts), np.uint8)
            arrays[f"ends.{street}"] = np.cumsum([len(part) for part in parts])
        content = {"rules": rules_to_json(self.rules), "layouts": layouts, "training": self.record}
        FORMAT.save_arrays(path, content, arrays)


def quantise(probs: NDArray[np.floating]) -> Codes:
    """The nearest row of MIXES for each of [..., action]."""
    # Rounding the running sums keeps each mix whole, and never gives weight to a chance of zero.
    folds = np.rint(probs[..., 0] * STEPS).astype(int)
    bets = STEPS - np.rint((1 - probs[..., 2]) * STEPS).astype(int)
    return np.asarray(_CODES[folds, np.minimum(bets, STEPS - folds)])


def pack(probs: NDArray[np.floating]) -> list[bytes]:
    """Quantise one texture's [history, cluster, action], and compress it in parts by history."""
    codes = quantise(probs)
    height = math.ceil(len(codes) / math.ceil(codes.size / _PART_BYTES))
    return [_compress(codes[start : start + height]) for start in range(0, len(codes), height)]


def load_blueprint(rules: Rules, path: Path | None = None) -> Blueprint:
    """The blueprint at `path`, or the shipped one, provided that it plays these rules."""
    path = path or _shipped_path(rules)
    blueprint = _load(path, path.stat().st_mtime_ns if path.exists() else 0)
    require_trained_for(rules, blueprint.rules, path)
    return blueprint


def require_trained_for(rules: Rules, trained: Rules, path: Path) -> None:
    if not same_heads_up_game(trained, rules):
        raise FourbetError(
            f"{path} was trained for the {trained.name} rules, not {rules.name}. "
            f"Pass --rules {trained.name}, or train another."
        )


def _shipped_path(rules: Rules) -> Path:
    for name, named in RULE_SETS.items():
        if same_heads_up_game(named, rules):
            return SHIPPED / f"blueprint-{name}.safetensors"
    raise FourbetError(
        f"No blueprint is shipped for the {rules.name} rules. "
        "Make one with `fourbet train blueprint`."
    )


@functools.lru_cache(maxsize=4)
def _load(path: Path, modified: int) -> Blueprint:
    content, arrays = FORMAT.load_arrays(path)
    rules = rules_from_json(content["rules"])
    plain = {
        name: np.frombuffer(bytearray(lzma.decompress(arrays[name].data)), kind).reshape(shape)
        for name, (kind, shape) in content["layouts"].items()
    }
    abstraction, chunks = Abstraction(rules.showdown, **plain), []
    for street, (textures, _) in enumerate(abstraction.sizes):
        parts = np.split(arrays[f"strategy.{street}"], arrays[f"ends.{street}"][:-1])
        each = len(parts) // textures
        starts = range(0, len(parts), each)
        chunks.append([[part.tobytes() for part in parts[at : at + each]] for at in starts])
    return Blueprint(rules, abstraction, chunks, content["training"])


def _compress(array: NDArray[Any]) -> bytes:
    # Bytes here are not text: neither their place nor more than a little of the last one helps.
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 1 << 20, "lc": 4, "pb": 0}]
    return lzma.compress(array.tobytes(), check=lzma.CHECK_NONE, filters=filters)
