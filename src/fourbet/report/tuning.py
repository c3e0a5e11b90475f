"""A tuning run as a figure: its learning curve, and vote's histograms as they sharpen."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fourbet.bots.parameters import Parameter
from fourbet.report.figures import drawing
from fourbet.training.tuning.curve import CurvePoint
from fourbet.training.tuning.run import TuningRun
from fourbet.training.tuning.vote import histograms_by_round

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = 5
_CURVE_INCHES, _ROW_INCHES = 3.0, 1.2


def plot_tuning(run: TuningRun, path: Path) -> None:
    histograms = histograms_by_round(run.state)
    rows = math.ceil(len(histograms) / _COLUMNS)
    heights = [_CURVE_INCHES, *[_ROW_INCHES] * rows]
    with drawing(path, (10, sum(heights))) as figure:
        grid = figure.add_gridspec(1 + rows, _COLUMNS, height_ratios=heights)
        _draw_curve(figure.add_subplot(grid[0, :]), run.curve)
        for place, (name, history) in enumerate(histograms.items()):
            axes = figure.add_subplot(grid[_COLUMNS + place])
            _draw_histograms(axes, name, run.method.task.space[name], history)
        if histograms:
            figure.supxlabel(
                "Each parameter's votes, from the first round (pale) to the last (dark)"
            )


def _draw_curve(axes: "Axes", curve: list[CurvePoint]) -> None:
    hands, gains = [point.hands for point in curve], [point.mbb_per_hand for point in curve]
    axes.errorbar(hands, gains, [point.ci95 or 0 for point in curve], marker="o", capsize=3)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(xlabel="hands of learning", ylabel="mbb per hand")
    axes.set_title("The best so far against the start, with 95% intervals")


def _draw_histograms(
    axes: "Axes", name: str, parameter: Parameter, history: list[list[float]]
) -> None:
    values = np.linspace(parameter.low, parameter.high, len(history[0]))
    for done, shares in enumerate(history, start=1):
        axes.plot(values, shares, color="C0", alpha=0.1 + 0.5 * done / len(history), linewidth=0.8)
    axes.plot(values, history[-1], color="navy")
    axes.set_title(name, fontsize="small", parse_math=False)
    axes.set(yticks=[], xlim=(parameter.low, parameter.high), ylim=(0, None))
    axes.tick_params(labelsize="x-small")
