"""`fourbet.review`"""

from collections.abc import Iterable
from typing import Any

from fourbet.arguments import PathLike, require_callable
from fourbet.coaching.leaks import Review
from fourbet.coaching.reviewing import Census, census_of, price_hands
from fourbet.errors import MalformedError
from fourbet.histories.reading import read_hands
from fourbet.workers import Progress
from fourbet.workers.choosing import WorkersLike, workers_for


def review(
    paths: Iterable[PathLike] | PathLike,
    player: str | None = None,
    *,
    workers: WorkersLike = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Price one player's decisions in hand histories, as `fourbet review` does.

    Without `player`, it is the one whose files they are. The result is the command's JSON, with
    `cost_mbb_per_hand`, its `ci95`, and the `leaks`, dearest first.
    """
    if not isinstance(player, str | None):
        raise MalformedError(f"Give player as a name, not {player!r}.")
    require_callable("progress", progress)
    files = [paths] if isinstance(paths, str) or not isinstance(paths, Iterable) else list(paths)
    return review_counted(files, census_of(read_hands(files)), player, workers, progress)


def review_counted(
    files: Iterable[PathLike],
    census: Census,
    player: str | None,
    workers: WorkersLike,
    progress: Progress | None,
) -> dict[str, Any]:
    """The files are read a second time, so that no hand need be kept."""
    found = Review(census.choose(player))
    with workers_for(workers) as pool:
        for done, hand in enumerate(price_hands(read_hands(files), found.player, pool), start=1):
            found.add(hand)
            if progress:
                progress(done, census.hands[found.player])
    return found.as_json()
