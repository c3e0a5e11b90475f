"""A range's play on the 13 × 13 grid, in the terminal."""

import numpy as np
from rich.text import Text

from fourbet.cards.grid import cell_sums
from fourbet.cards.notation import RANKS
from fourbet.cards.ranges import STARTING_HAND_NAMES
from fourbet.solver.lanes import Floats

_WIDTH = 5  # characters in a cell
_STYLES = ("black on bright_blue", "black on bright_green", "black on bright_red")  # by action


def range_grid(probs: Floats, reach: Floats, verbs: list[str]) -> Text:
    """A cell's colours are its mix. Its text is the commonest action, and that action's percent.

    `probs` is [hole, action], and `verbs` names the actions, with "" for one that is not allowed.
    """
    played = np.column_stack([cell_sums(reach * each) for each in probs.T])
    ranks = RANKS[::-1]
    grid = Text("  " + " ".join(rank.center(_WIDTH) for rank in ranks), no_wrap=True)
    for cell in range(len(STARTING_HAND_NAMES)):
        row, column = divmod(cell, len(ranks))
        grid.append(" " if column else f"\n{ranks[row]} ")
        grid.append(
            _cell(played[cell], verbs)
            if played[cell].sum() > 1e-4 * reach.max()
            else "·".center(_WIDTH)
        )
    grid.append("\n")
    for verb, style in zip(verbs, _STYLES, strict=True):
        if verb:
            grid.append("  ").append(f" {verb[0]} ", style).append(f" {verb}")
    return grid.append("    Suited hands are above the diagonal.")


def _cell(played: Floats, verbs: list[str]) -> Text:
    mix = played / played.sum()
    text = Text(f"{verbs[mix.argmax()][0]}{100 * mix.max():.0f}".center(_WIDTH))
    ends = np.rint(_WIDTH * mix.cumsum()).astype(int).tolist()
    for style, start, end in zip(_STYLES, [0, *ends], ends, strict=False):
        text.stylize(style, start, end)
    return text
