"""Ways to finish a board, with every hand's buckets on each street, for play-outs."""

import contextlib
import functools
import hashlib
import itertools

import numpy as np

from fourbet.cards.holes import HOLE_COUNT
from fourbet.errors import StoredFileError
from fourbet.jit import cache_folder
from fourbet.solver.deck import Board
from fourbet.solver.multiway.boards import HOLE_SETS, BoardBatch, card_sets, fill_rivers
from fourbet.solver.multiway.buckets import TableAbstraction
from fourbet.solver.multiway.strength import yardstick
from fourbet.storage import Format

_PREFLOP_BOARDS = 4096
_RIVER_STRIDE = 3  # from a flop, every turn is taken, and one in so many rivers
_CACHE = Format("full-table runouts", 1, is_cache=True)


@functools.lru_cache(maxsize=4)
def runouts(abstraction: TableAbstraction, board: Board) -> BoardBatch:
    if not board:
        return _from_preflop(abstraction)
    deck = [card for card in range(52) if card not in board]
    endings = list(itertools.permutations(deck, 5 - len(board)))
    if len(board) == 3:
        endings = [(turn, river) for turn, river in endings if (turn + river) % _RIVER_STRIDE == 0]
    return _with_buckets(abstraction, [board + ending for ending in endings])


@functools.lru_cache(maxsize=1)
def _from_preflop(abstraction: TableAbstraction) -> BoardBatch:
    """These take some seconds, so they are kept on disk. The flops are spread evenly by rank."""
    name = hashlib.sha256(b"".join(map(bytes, abstraction.arrays().values()))).hexdigest()[:16]
    path = cache_folder(__name__) / f"{name}.safetensors"
    with contextlib.suppress(StoredFileError):
        return BoardBatch(**_CACHE.load_arrays(path)[1])
    rng, every_flop = np.random.default_rng(0), list(itertools.combinations(range(52), 3))
    by_rank = sorted(rng.permutation(every_flop).tolist(), key=lambda flop: [c // 4 for c in flop])
    cards = []
    for place in np.linspace(0, len(by_rank) - 1, _PREFLOP_BOARDS).astype(int):
        rest = np.delete(np.arange(52), by_rank[place])
        cards.append((*by_rank[place], *rng.choice(rest, 2, replace=False).tolist()))
    boards = _with_buckets(abstraction, cards)
    with contextlib.suppress(StoredFileError):
        _CACHE.save_arrays(path, {}, boards._asdict())
    return boards


def _with_buckets(abstraction: TableAbstraction, whole: list[Board]) -> BoardBatch:
    cards = np.array(whole, np.uint8)
    boards = BoardBatch(
        HOLE_SETS,
        card_sets(cards),
        np.zeros((len(whole), 4), np.uint8),
        np.empty((len(whole), 4, HOLE_COUNT), np.uint8),
        np.empty((len(whole), HOLE_COUNT), np.uint16),
    )
    for by_street, board in zip(boards.buckets, whole, strict=True):
        by_street[:3] = [abstraction.buckets(board[:size])[1] for size in (0, 3, 4)]
    fill_rivers(boards, yardstick(), cards, abstraction.river_centres)
    return boards
