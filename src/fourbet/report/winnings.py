"""A match's winnings over time."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fourbet.arena.results import MatchResult, sample_of
from fourbet.arena.statistics import Doubles
from fourbet.report.figures import drawing

_MAX_POINTS = 2000


def plot_winnings(result: MatchResult, names: Sequence[str], path: Path) -> None:
    """Each bot's running total with its band. Heads-up, the second would only mirror the first."""
    with drawing(path) as figure:
        axes = figure.subplots()
        for player in range(len(names) if len(names) > 2 else 1):
            hands, won, band = running_total(result, player)
            (line,) = axes.plot(hands, won, linewidth=1.2, label=_label(result, names, player))
            axes.fill_between(
                hands, won - band, won + band, color=line.get_color(), alpha=0.18, lw=0
            )
        axes.axhline(0, color="grey", linewidth=0.6)
        adjusted = ", luck taken out" if result.method in ("aivat", "rollouts") else ""
        axes.set(xlabel="hands", ylabel=f"big blinds won{adjusted}", xlim=(0, result.hands))
        axes.set_title(f"{result.rules.name} rules, seed {result.seed}; 95% band", loc="left")
        axes.spines[["top", "right"]].set_visible(False)
        for text in axes.legend(frameon=False).get_texts():
            text.set_parse_math(False)


def running_total(result: MatchResult, player: int) -> tuple[Doubles, Doubles, Doubles]:
    """Hands played, big blinds won, and the band's half-width, which ends on the interval."""
    samples = [sample_of(games, player, result.rules) for games in result.rounds]
    totals, counts = (np.concatenate(([0], *parts)) for parts in zip(*samples, strict=True))
    shown = np.linspace(0, len(totals) - 1, min(len(totals), _MAX_POINTS)).round().astype(int)
    hands = counts.cumsum()[shown]
    ci95 = np.nan_to_num(result.bots[player].ci95, posinf=0)
    return hands, totals.cumsum()[shown] / 1000, ci95 * np.sqrt(hands * result.hands) / 1000


def _label(result: MatchResult, names: Sequence[str], player: int) -> str:
    bot = result.bots[player]
    against = f" against {names[1]}" if len(names) == 2 else ""
    # Matplotlib leaves out a label that starts with an underscore.
    return f" {names[player]}{against}: {bot.mbb_per_hand:+,.0f} ± {bot.ci95:,.0f} mbb per hand"
